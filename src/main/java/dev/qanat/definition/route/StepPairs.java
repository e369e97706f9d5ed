package dev.qanat.definition.route;

import static dev.qanat.definition.route.Nodes.all;
import static dev.qanat.definition.route.Nodes.body;
import static dev.qanat.definition.route.Nodes.copy;
import static dev.qanat.definition.route.Nodes.get;
import static dev.qanat.definition.route.Nodes.items;
import static dev.qanat.definition.route.Nodes.kind;
import static dev.qanat.definition.route.Nodes.put;
import static dev.qanat.definition.route.Nodes.same;
import static dev.qanat.definition.route.Nodes.text;

import com.github.difflib.DiffUtils;
import com.github.difflib.patch.AbstractDelta;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;

/**
 * Tells which routes and steps are the same ones in two files. The id of a step, a hook or a trigger only counts those of
 * its kind, and so passes to another when one is added before it. Those go by what they say.
 */
final class StepPairs {
    private StepPairs() {}

    /** For each item of a generated list that an earlier one had too, that earlier item. One that moved has none. */
    static Map<Node, Node> earlier(List<Node> before, List<Node> after) {
        List<Node> gone = new ArrayList<>();
        List<Node> added = new ArrayList<>();
        Map<Node, Node> pairs = new HashMap<>();
        for (AbstractDelta<Node> delta :
                DiffUtils.diff(before, after, StepPairs::isSame).getDeltas()) {
            List<Node> old = delta.getSource().getLines();
            List<Node> now = delta.getTarget().getLines();
            gone.addAll(old);
            added.addAll(now);
            // In the place of as many of its own kind, it is one that was changed.
            for (Node item : now) {
                List<Node> were = ofKind(item, old);
                List<Node> are = ofKind(item, now);
                if (are.contains(item) && were.size() == are.size()) {
                    pairs.put(item, were.get(are.indexOf(item)));
                }
            }
        }
        Iterator<Node> kept =
                before.stream().filter(item -> !gone.contains(item)).iterator();
        after.stream().filter(item -> !added.contains(item)).forEach(item -> pairs.put(item, kept.next()));
        return pairs;
    }

    private static List<Node> ofKind(Node item, List<Node> items) {
        return items.stream()
                .filter(other -> isCounted(other) && stem(other).equals(stem(item)))
                .toList();
    }

    private static String stem(Node item) {
        return id(item).replaceFirst("[-.]\\d+$", "");
    }

    private static boolean isSame(Node one, Node other) {
        return isCounted(one) ? saysTheSame(one, other) : id(one).equals(id(other));
    }

    private static boolean isCounted(Node item) {
        return kind(item).equals("route")
                ? !hasRun(item)
                : operation(item)
                        .filter(EnumSet.of(Operation.STEP, Operation.BEFORE, Operation.AFTER)::contains)
                        .isPresent();
    }

    /** Whether two items are alike but for their names. */
    static boolean saysTheSame(Node one, Node other) {
        return same(unnamed(one), unnamed(other));
    }

    private static Node unnamed(Node item) {
        Node copy = copy(item, node -> node);
        if (body(copy) instanceof MappingNode body) {
            put(body, "id", null);
            Node from = get(body, "from");
            if (from != null && text(get(from, "uri")).startsWith("quartz:")) {
                put(from, "uri", null);
            }
        }
        return copy;
    }

    /** The item of an edited file that was generated as this one: by its id or, among those with none, by what it is. */
    static Optional<Node> edited(Node generated, Node file) {
        List<Node> items = all(file).flatMap(list -> items(list).stream()).toList();
        List<Node> alike = items.stream()
                .filter(item -> get(body(item), "id") == null && isLike(generated, item))
                .toList();
        return items.stream()
                .filter(item -> id(item).equals(id(generated)))
                .findFirst()
                .or(() -> alike.stream().filter(any -> alike.size() == 1).findFirst());
    }

    private static boolean isLike(Node generated, Node item) {
        if (isCounted(generated)) {
            return saysTheSame(generated, item);
        }
        if (kind(generated).equals("policy")) {
            return RunSteps.isPolicy(item, text(get(body(generated), "ref")));
        }
        return kind(generated).equals("route")
                ? kind(item).equals("route") && hasRun(item)
                : operation(item).equals(operation(generated))
                        && queryName(item).equals(queryName(generated));
    }

    private static boolean hasRun(Node route) {
        return all(route).anyMatch(node -> RunSteps.isPolicy(node, RouteWriter.RUN));
    }

    static Optional<Operation> operation(Node item) {
        return EndpointAddress.ofStep(item).flatMap(EndpointAddress::operation);
    }

    private static String queryName(Node item) {
        return EndpointAddress.ofStep(item)
                .map(address -> text(address.option(Operation.QUERY_NAME)))
                .orElse("");
    }

    static String id(Node item) {
        return kind(item) + " " + text(get(body(item), "id"));
    }
}
