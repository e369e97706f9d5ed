package dev.qanat.definition.route;

import static dev.qanat.definition.route.Nodes.all;
import static dev.qanat.definition.route.Nodes.body;
import static dev.qanat.definition.route.Nodes.entries;
import static dev.qanat.definition.route.Nodes.get;
import static dev.qanat.definition.route.Nodes.items;
import static dev.qanat.definition.route.Nodes.kind;
import static dev.qanat.definition.route.Nodes.map;
import static dev.qanat.definition.route.Nodes.node;
import static dev.qanat.definition.route.Nodes.put;
import static dev.qanat.definition.route.Nodes.same;
import static dev.qanat.definition.route.Nodes.text;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.github.difflib.DiffUtils;
import dev.qanat.definition.Dataflow;
import dev.qanat.definition.bind.YamlDocument;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.ScalarNode;

/**
 * A three-way merge that carries a definition's change over to its edited route. Routes and steps are paired by their
 * ids, so the user's own steps, comments and nesting stay.
 */
public final class RouteMerge {
    /** The options whose entries only make sense together, or in their order. */
    private static final Set<String> INDIVISIBLE = Set.of("columns", "widths");

    private final Node edited;
    private final List<String> conflicts = new ArrayList<>();

    /**
     * The outcome of a merge.
     *
     * @param text the edited route with the change; of no use if there are conflicts
     * @param conflicts a few words for each place that both sides changed
     */
    public record Result(String text, List<String> conflicts) {}

    /** A route or a step of the edited file, and the list that it is in. */
    private record Place(List<Node> list, Node item) {}

    private RouteMerge(Node edited) {
        this.edited = edited;
    }

    /** {@code edited} is a sound route, which was generated from {@code before}. */
    public static Result merge(Dataflow before, Dataflow after, String edited) {
        RouteMerge merge = new RouteMerge(new YamlDocument("").parse(edited).orElseThrow());
        merge.mergeLists(items(RouteWriter.nodes(before)), items(RouteWriter.nodes(after)), items(merge.edited));
        String text = TextPatch.apply(edited, merge.edited);
        if (!same(new YamlDocument("").parse(text).orElse(null), merge.edited)) {
            merge.conflicts.add("a part that is written in a way that cannot be edited, as with an alias");
            return new Result(edited, merge.conflicts);
        }
        return new Result(text, merge.conflicts);
    }

    private void mergeLists(List<Node> before, List<Node> after, List<Node> target) {
        List<String> oldIds = before.stream().map(RouteMerge::id).toList();
        List<String> newIds = after.stream().map(RouteMerge::id).toList();
        // A step that has moved is taken out and put in again.
        Set<String> stayed = new HashSet<>(oldIds);
        DiffUtils.diff(oldIds, newIds)
                .getDeltas()
                .forEach(delta -> delta.getSource().getLines().forEach(stayed::remove));
        before.stream().filter(item -> !stayed.contains(id(item))).forEach(this::remove);
        for (int i = 0; i < after.size(); i++) {
            Node item = after.get(i);
            if (!stayed.contains(id(item))) {
                insert(after, i, target);
            } else if (!same(before.get(oldIds.indexOf(id(item))), item)) {
                update(before.get(oldIds.indexOf(id(item))), item);
            }
        }
    }

    /** Where the id is gone, the step may still be there without it. */
    private void remove(Node item) {
        find(item)
                .filter(place -> same(place.item(), item))
                .ifPresentOrElse(
                        place -> place.list().remove(place.item()), () -> conflict(item, "", "removed or moved"));
    }

    /** A new step goes right after the one before it, so that no step of the user's sees rows that it is to change. */
    private void insert(List<Node> after, int index, List<Node> target) {
        Node item = after.get(index);
        Optional<Place> known = find(item);
        Optional<Place> previous = index == 0 ? Optional.empty() : find(after.get(index - 1));
        Optional<Place> next = after.stream()
                .skip(index + 1L)
                .flatMap(later -> find(later).stream())
                .findFirst();
        if (known.isPresent()) {
            if (!same(known.get().item(), item)) {
                conflict(item, "", "added");
            }
        } else if (previous.isPresent()) {
            previous.get()
                    .list()
                    .add(previous.get().list().indexOf(previous.get().item()) + 1, item);
        } else if (next.isPresent()) {
            next.get().list().add(next.get().list().indexOf(next.get().item()), item);
        } else {
            target.add(item);
        }
    }

    private void update(Node before, Node after) {
        Node target = find(after).map(place -> body(place.item())).orElse(null);
        if (target == null || !isStill(before, target)) {
            conflict(after, "", "changed");
            return;
        }
        Node endpoint = kind(after).equals("route") ? get(target, "from") : target;
        EndpointAddress.of(endpoint).ifPresent(address -> spellOut(requireNonNull(endpoint), address));
        if (EndpointAddress.ofStep(after)
                .filter(address -> address.is(Operation.STEP))
                .isPresent()) {
            // A step's id follows its position among those of its kind, so its old options may be another step's.
            mergeValue(
                    after,
                    "parameters",
                    "",
                    get(body(before), "parameters"),
                    get(body(after), "parameters"),
                    target,
                    false);
        } else {
            mergeMaps(after, "", body(before), body(after), target);
        }
    }

    /** Whether a step is still the stage that was generated, and was not made another or switched off. */
    private static boolean isStill(Node generated, Node edited) {
        Optional<Operation> operation = EndpointAddress.ofStep(generated).flatMap(EndpointAddress::operation);
        return !text(get(edited, "disabled")).equalsIgnoreCase("true")
                && EndpointAddress.of(edited)
                        .flatMap(EndpointAddress::operation)
                        .equals(operation);
    }

    /** Writes an endpoint's options as the generator does, so that none is missed under another spelling. */
    private static void spellOut(Node endpoint, EndpointAddress address) {
        Node written = get(endpoint, "parameters");
        Node options = OptionReader.nested(
                address.operation().map(Operation::keys).orElse(List.of()), address.options(), written);
        if (!same(options, requireNonNullElse(written, map()))) {
            put(endpoint, "uri", node(address.scheme() + ":" + address.path()));
            put(endpoint, "parameters", options);
        }
    }

    private void mergeMaps(Node item, String path, @Nullable Node before, @Nullable Node after, Node target) {
        Stream.concat(entries(after).stream(), entries(before).stream())
                .map(Nodes::key)
                .distinct()
                .forEach(key -> {
                    if (key.equals("steps") && path.isEmpty()) {
                        mergeLists(items(get(before, key)), items(get(after, key)), items(get(target, key)));
                    } else {

                        mergeValue(
                                item, key, path, get(before, key), get(after, key), target, !INDIVISIBLE.contains(key));
                    }
                });
    }

    private void mergeValue(
            Node item,
            String key,
            String path,
            @Nullable Node before,
            @Nullable Node after,
            Node target,
            boolean divisible) {
        Node own = get(target, key);
        String at = key.equals("from") && path.isEmpty() ? "" : path + "." + key;
        if (same(before, after) || same(own, after)) {
            return;
        }
        if (same(own, before)) {
            put(target, key, after);
        } else if (divisible
                && own instanceof MappingNode
                && !(before instanceof ScalarNode)
                && !(after instanceof ScalarNode)) {
            mergeMaps(item, at, before, after, own);
        } else {
            conflict(
                    item,
                    at.replaceFirst("^\\.parameters\\.?", ""),
                    before == null ? "added" : after == null ? "removed" : "changed");
        }
    }

    private void conflict(Node item, String option, String how) {
        conflicts.add((option.isEmpty() ? "" : option.replaceFirst("^\\.", "") + " of ") + text(get(body(item), "id"))
                + ", which the definition " + how);
    }

    private Optional<Place> find(Node generated) {
        return all(edited)
                .flatMap(list -> items(list).stream()
                        .filter(item -> id(item).equals(id(generated)))
                        .map(item -> new Place(items(list), item)))
                .findFirst();
    }

    private static String id(Node item) {
        return kind(item) + " " + text(get(body(item), "id"));
    }
}
