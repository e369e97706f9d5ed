package dev.qanat.definition.route;

import static dev.qanat.definition.route.Nodes.dump;
import static dev.qanat.definition.route.Nodes.entries;
import static dev.qanat.definition.route.Nodes.items;
import static dev.qanat.definition.route.Nodes.key;
import static dev.qanat.definition.route.Nodes.mapping;
import static dev.qanat.definition.route.Nodes.node;
import static dev.qanat.definition.route.Nodes.same;

import dev.qanat.definition.bind.YamlDocument;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.nodes.CollectionNode;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/** Makes a YAML file say what an edited tree of it says. Lines that need no change stay as they are, comments and all. */
final class TextPatch {
    private record Splice(int start, int end, String text) {}

    private final String text;
    private final List<Splice> splices = new ArrayList<>();

    private TextPatch(String text) {
        this.text = text;
    }

    /** The items that were added to the lists of {@code edited} have no place in the text, and all others their own. */
    static String apply(String text, Node edited) {
        TextPatch patch = new TextPatch(text.endsWith("\n") ? text : text + "\n");
        Node parsed = new YamlDocument("").parse(patch.text).orElseThrow();
        if (!patch.patchInside(parsed, edited)) {
            return dump(edited);
        }
        patch.splices.sort(Comparator.comparing(Splice::start).thenComparing(Splice::end));
        StringBuilder result = new StringBuilder();
        int copied = 0;
        for (Splice splice : patch.splices) {
            result.append(patch.text, copied, Math.max(copied, splice.start())).append(splice.text());
            copied = Math.max(copied, splice.end());
        }
        return result.append(patch.text, copied, patch.text.length()).toString();
    }

    /** False if the node cannot be changed in parts, so that what holds it must be written anew. */
    private boolean patchInside(Node was, Node now) {
        if (same(was, now)) {
            return true;
        }
        if (was instanceof ScalarNode && now instanceof ScalarNode) {
            String value = dump(node(List.of(now))).substring("- ".length()).stripTrailing();
            boolean oneLine = !(value + text.substring(start(was), end(was))).contains("\n") && end(was) > start(was);
            return oneLine && splices.add(new Splice(start(was), end(was), value));
        }
        if (!(was instanceof CollectionNode<?> collection) || collection.getFlowStyle() == FlowStyle.FLOW) {
            return false;
        }
        return was instanceof SequenceNode ? patchItems(items(was), items(now)) : patchEntries(was, now);
    }

    private boolean patchItems(List<Node> was, List<Node> now) {
        int column = dash(was.get(0)) - lineStart(dash(was.get(0)));
        int at = lineStart(dash(was.get(0)));
        List<Node> left = new ArrayList<>(was);
        for (Node item : now) {
            Node old = left.stream()
                    .filter(each -> index(each.getStartMark()) == index(item.getStartMark()))
                    .findFirst()
                    .orElse(null);
            if (old == null) {
                write(at, at, node(List.of(item)), column);
                continue;
            }
            left.remove(old);
            at = lineEnd(old);
            if (!patchInside(old, item)) {
                write(lineStart(dash(old)), at, node(List.of(item)), column);
            }
        }
        left.forEach(old -> splices.add(new Splice(lineStart(dash(old)), lineEnd(old), "")));
        return true;
    }

    private boolean patchEntries(Node was, Node now) {
        List<String> oldKeys = entries(was).stream().map(Nodes::key).toList();
        List<String> newKeys = entries(now).stream().map(Nodes::key).toList();
        List<String> kept = oldKeys.stream().filter(newKeys::contains).toList();
        int first = start(entries(was).get(0).getKeyNode());
        int column = first - lineStart(first);
        // The first key may share its line with a list's dash.
        boolean shared = !text.substring(lineStart(first), first).isBlank();
        if (!(now instanceof MappingNode)
                || newKeys.isEmpty()
                || !kept.equals(newKeys.stream().filter(oldKeys::contains).toList())
                || (shared && !newKeys.get(0).equals(oldKeys.get(0)))) {
            return false;
        }
        int at = lineStart(first);
        for (NodeTuple entry : entries(now)) {
            Node alone = mapping(List.of(entry), null);
            if (!kept.contains(key(entry))) {
                write(at, at, alone, column);
                continue;
            }
            NodeTuple old = entries(was).get(oldKeys.indexOf(key(entry)));
            at = lineEnd(old.getValueNode());
            if (!patchInside(old.getValueNode(), entry.getValueNode())) {
                splices.add(new Splice(
                        start(old.getKeyNode()), at, indented(alone, column).substring(column)));
            }
        }
        entries(was).stream()
                .filter(old -> !kept.contains(key(old)))
                .forEach(old ->
                        splices.add(new Splice(lineStart(start(old.getKeyNode())), lineEnd(old.getValueNode()), "")));
        return true;
    }

    private void write(int start, int end, Node node, int column) {
        splices.add(new Splice(start, end, indented(node, column)));
    }

    private static String indented(Node node, int column) {
        return dump(node).replaceAll("(?md)^(?=.)", " ".repeat(column));
    }

    private int dash(Node item) {
        return text.lastIndexOf('-', start(item) - 1);
    }

    private int lineStart(int offset) {
        return text.lastIndexOf('\n', offset - 1) + 1;
    }

    /** A block's own end is where the next token starts, after any comments that belong to that. */
    private int lineEnd(Node node) {
        if (node instanceof CollectionNode<?> block && block.getFlowStyle() != FlowStyle.FLOW) {
            return lineEnd(
                    node instanceof SequenceNode
                            ? items(node).get(items(node).size() - 1)
                            : entries(node).get(entries(node).size() - 1).getValueNode());
        }
        return text.indexOf('\n', end(node) - 1) + 1;
    }

    private int start(Node node) {
        return text.offsetByCodePoints(0, index(node.getStartMark()));
    }

    private int end(Node node) {
        return text.offsetByCodePoints(0, index(node.getEndMark()));
    }

    private static int index(Optional<Mark> mark) {
        return mark.map(Mark::getIndex).orElse(-1);
    }
}
