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

import dev.qanat.definition.Dataflow;
import dev.qanat.definition.bind.YamlDocument;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.ScalarNode;

/**
 * A three-way merge that carries a definition's change over to its edited route. It changes only the routes and steps
 * that {@link StepPairs} pairs, so the user's own steps, comments and nesting stay.
 */
public final class RouteMerge {
    /** The options whose entries only make sense together, or in their order. */
    private static final Set<String> INDIVISIBLE = Set.of("columns", "widths");

    private final Node edited;
    private final List<String> conflicts = new ArrayList<>();

    /** For each generated route or step, the one that stands for it in the edited file. */
    private final Map<Node, Node> counterparts = new HashMap<>();

    /**
     * The outcome of a merge.
     *
     * @param text the edited route with the change; of no use if there are conflicts
     * @param conflicts a few words for each place that both sides changed
     */
    public record Result(String text, List<String> conflicts) {}

    private RouteMerge(Node edited) {
        this.edited = edited;
    }

    /** {@code edited} is a sound route, which was generated from {@code before}. */
    public static Result merge(Dataflow before, Dataflow after, String edited) {
        RouteMerge merge = new RouteMerge(new YamlDocument("").parse(edited).orElseThrow());
        Node base = RouteWriter.nodes(before);
        all(base)
                .flatMap(list -> items(list).stream())
                .filter(item -> get(body(item), "id") != null)
                .forEach(item ->
                        StepPairs.edited(item, merge.edited).ifPresent(own -> merge.counterparts.put(item, own)));
        merge.mergeLists(items(base), items(RouteWriter.nodes(after)), items(merge.edited));
        String text = TextPatch.apply(edited, merge.edited);
        if (!same(new YamlDocument("").parse(text).orElse(null), merge.edited)) {
            merge.conflicts.add("the route has the changed part in a form that cannot be edited, such as an alias");
            return new Result(edited, merge.conflicts);
        }
        return new Result(text, merge.conflicts);
    }

    private void mergeLists(List<Node> before, List<Node> after, List<Node> target) {
        Map<Node, Node> earlier = StepPairs.earlier(before, after);
        before.stream().filter(item -> !earlier.containsValue(item)).forEach(this::remove);
        earlier.forEach(
                (item, was) -> Optional.ofNullable(counterparts.get(was)).ifPresent(own -> {
                    counterparts.put(item, own);
                    renumber(was, item, own);
                }));
        for (Node item : after) {
            Node was = earlier.get(item);
            if (was == null) {
                insert(item, after, target);
            } else if (!StepPairs.saysTheSame(was, item)) {
                update(was, item);
            }
        }
    }

    /** One that is not found may still be there, in other words. One that stays gives up its id, which another may need. */
    private void remove(Node item) {
        Node own = counterparts.get(item);
        if (own != null && StepPairs.saysTheSame(own, item)) {
            listOf(own).remove(own);
            return;
        }
        conflict(item, "", "removed or moved");
        if (own != null
                && body(own) instanceof MappingNode kept
                && entries(kept).size() > 1) {
            put(kept, "id", null);
        }
    }

    private static void renumber(Node before, Node after, Node own) {
        if (get(body(own), "id") != null) {
            put(body(own), "id", get(body(after), "id"));
        }
        Node from = get(body(own), "from");
        if (from != null && same(get(from, "uri"), get(get(body(before), "from"), "uri"))) {
            put(from, "uri", get(get(body(after), "from"), "uri"));
        }
    }

    /** A new step goes right after the one before it, so that no step of the user's sees rows that it is to change. */
    private void insert(Node item, List<Node> after, List<Node> target) {
        int index = after.indexOf(item);
        Node previous = index == 0 ? null : counterparts.get(after.get(index - 1));
        Node next = after.stream()
                .skip(index + 1L)
                .map(counterparts::get)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        Node own = StepPairs.edited(item, edited)
                .filter(found -> !counterparts.containsValue(found))
                .orElse(null);
        List<Node> order = all(edited).toList();
        if (own != null) {
            counterparts.put(item, own);
            if (!StepPairs.saysTheSame(own, item)) {
                conflict(item, "", "added");
            }
            return;
        }
        if (previous != null
                && next != null
                && kind(item).equals("to")
                && order.indexOf(next) < order.indexOf(previous)) {
            conflicts.add("the definition added " + text(get(body(item), "id"))
                    + " between steps that the route has reordered");
        }
        if (previous != null) {
            listOf(previous).add(listOf(previous).indexOf(previous) + 1, item);
        } else if (next != null) {
            listOf(next).add(listOf(next).indexOf(next), item);
        } else {
            target.add(item);
        }
        counterparts.put(item, item);
    }

    private void update(Node before, Node after) {
        Node own = counterparts.get(before);
        if (own == null
                || !StepPairs.operation(own).equals(StepPairs.operation(before))
                || Switches.isDisabled(body(own))) {
            conflict(before, "", "changed");
            return;
        }
        if (body(own) instanceof ScalarNode address) {
            put(own, kind(own), map("uri", address));
        }
        Node target = body(own);
        Node endpoint = kind(after).equals("route") ? get(target, "from") : target;
        EndpointAddress.of(endpoint).ifPresent(address -> spellOut(requireNonNull(endpoint), address));
        if (StepPairs.operation(after).equals(Optional.of(Operation.STEP))) {
            // A step's expressions may depend on each other, so they are not merged one by one.
            mergeValue(
                    before,
                    "parameters",
                    "",
                    get(body(before), "parameters"),
                    get(body(after), "parameters"),
                    target,
                    false);
        } else {
            mergeMaps(before, "", body(before), body(after), target);
        }
    }

    private List<Node> listOf(Node item) {
        return all(edited)
                .map(Nodes::items)
                .filter(list -> list.contains(item))
                .findFirst()
                .orElseThrow();
    }

    private void conflict(Node item, String option, String how) {
        String place = (option.isEmpty() ? "" : option.replaceFirst("^\\.", "") + " of ") + text(get(body(item), "id"));
        conflicts.add("the definition " + how + " " + place + ", which the route has "
                + (counterparts.containsKey(item) ? "changed" : "replaced or left without its id"));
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
                .filter(key -> !(key.equals("id") && path.isEmpty()))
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
}
