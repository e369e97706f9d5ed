package dev.qanat.definition.route;

import dev.qanat.rows.Json;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.StreamDataWriter;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.emitter.Emitter;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.schema.CoreSchema;
import org.snakeyaml.engine.v2.serializer.Serializer;

/** Reads and edits a YAML tree in place. A node that is made {@code at} another takes that one's line and column. */
public final class Nodes {
    /** An emitter would fold these into plain line ends, or an editor would. */
    private static final Pattern ODD_LINE_ENDS = Pattern.compile("[\\r\\x85\\u2028\\u2029\\uFEFF]");

    /** JSON leaves these as they are, but YAML refuses or changes them. */
    private static final Pattern NOT_YAML = Pattern.compile("[\\x7F-\\x9F\\u2028\\u2029\\uFEFF\\uFFFE\\uFFFF]");

    private static final DumpSettings LAYOUT = DumpSettings.builder()
            .setSchema(new CoreSchema())
            .setIndicatorIndent(2)
            .setIndentWithIndicator(true)
            .setSplitLines(false)
            .build();

    private Nodes() {}

    /** JSON that a YAML parser reads as it is meant. */
    public static String json(Object value) {
        return NOT_YAML.matcher(Json.write(value))
                .replaceAll(
                        odd -> "\\\\u" + HexFormat.of().toHexDigits(odd.group().charAt(0)));
    }

    public static List<NodeTuple> entries(@Nullable Node node) {
        return node instanceof MappingNode mapping ? mapping.getValue() : List.of();
    }

    public static List<Node> items(@Nullable Node node) {
        return node instanceof SequenceNode sequence ? sequence.getValue() : List.of();
    }

    /** A scalar's text; empty for any other node. */
    public static String text(@Nullable Node node) {
        return node instanceof ScalarNode scalar ? scalar.getValue() : "";
    }

    public static String key(NodeTuple entry) {
        return text(entry.getKeyNode());
    }

    public static @Nullable Node get(@Nullable Node mapping, String key) {
        return entries(mapping).stream()
                .filter(entry -> key(entry).equals(key))
                .map(NodeTuple::getValueNode)
                .findFirst()
                .orElse(null);
    }

    /** What an item of a route's list is, such as "to" or "policy": its one key. */
    public static String kind(Node item) {
        return entries(item).isEmpty() ? "" : key(entries(item).get(0));
    }

    /** What stands under an item's {@link #kind}. */
    public static Node body(Node item) {
        return entries(item).isEmpty() ? item : entries(item).get(0).getValueNode();
    }

    /** The node and all the values below it, in the order of the text. */
    public static Stream<Node> all(Node node) {
        return Stream.concat(
                Stream.of(node),
                Stream.concat(items(node).stream(), entries(node).stream().map(NodeTuple::getValueNode))
                        .flatMap(Nodes::all));
    }

    /** Sets a key where it stands, or at the end. Null removes it. */
    static void put(Node mapping, String key, @Nullable Node value) {
        List<NodeTuple> entries = entries(mapping);
        if (value == null) {
            entries.removeIf(entry -> key(entry).equals(key));
        } else if (get(mapping, key) == null) {
            entries.add(new NodeTuple(scalar(key, value), value));
        } else {
            entries.replaceAll(entry -> key(entry).equals(key) ? new NodeTuple(entry.getKeyNode(), value) : entry);
        }
    }

    static ScalarNode scalar(String text, @Nullable Node at) {
        ScalarStyle style = ODD_LINE_ENDS.matcher(text).find()
                ? ScalarStyle.DOUBLE_QUOTED
                : text.contains("\n") ? ScalarStyle.LITERAL : ScalarStyle.PLAIN;
        return scalar(Tag.STR, text, style, at);
    }

    static ScalarNode scalar(Tag tag, String text, ScalarStyle style, @Nullable Node at) {
        return new ScalarNode(tag, true, text, style, start(at), start(at));
    }

    static MappingNode mapping(List<NodeTuple> entries, @Nullable Node at) {
        return new MappingNode(Tag.MAP, true, new ArrayList<>(entries), FlowStyle.BLOCK, start(at), start(at));
    }

    static SequenceNode sequence(List<? extends Node> items, @Nullable Node at) {
        return new SequenceNode(Tag.SEQ, true, new ArrayList<>(items), FlowStyle.BLOCK, start(at), start(at));
    }

    private static Optional<Mark> start(@Nullable Node at) {
        return at == null ? Optional.empty() : at.getStartMark();
    }

    /** A mapping of alternating keys and values. A null value leaves its key out. */
    static MappingNode map(@Nullable Object... keysAndValues) {
        MappingNode mapping = mapping(List.of(), null);
        for (int i = 0; i < keysAndValues.length; i += 2) {
            if (keysAndValues[i + 1] != null) {
                put(mapping, String.valueOf(keysAndValues[i]), node(keysAndValues[i + 1]));
            }
        }
        return mapping;
    }

    /** The node for maps, lists, text, numbers and booleans. */
    static Node node(@Nullable Object value) {
        if (value instanceof Node node) {
            return node;
        }
        if (value instanceof Map<?, ?> map) {
            return mapping(
                    map.entrySet().stream()
                            .map(entry -> new NodeTuple(node(entry.getKey()), node(entry.getValue())))
                            .toList(),
                    null);
        }
        if (value instanceof List<?> list) {
            return sequence(list.stream().map(Nodes::node).toList(), null);
        }
        if (value instanceof String text) {
            return scalar(text, null);
        }
        String text = value instanceof BigDecimal number ? number.toPlainString() : String.valueOf(value);
        Tag tag = value == null
                ? Tag.NULL
                : value instanceof Boolean ? Tag.BOOL : text.contains(".") ? Tag.FLOAT : Tag.INT;
        return scalar(tag, text, ScalarStyle.PLAIN, null);
    }

    /** Whether two nodes have the same keys and texts in the same order, however they are quoted or laid out. */
    static boolean same(@Nullable Node one, @Nullable Node other) {
        return Objects.equals(content(one), content(other));
    }

    private static @Nullable Object content(@Nullable Node node) {
        if (node instanceof MappingNode) {
            return entries(node).stream()
                    .map(entry -> Arrays.asList(key(entry), content(entry.getValueNode())))
                    .toList();
        }
        if (node instanceof SequenceNode) {
            return items(node).stream().map(Nodes::content).toList();
        }
        return node == null ? null : node.getTag().equals(Tag.NULL) ? Tag.NULL : text(node);
    }

    /** A copy in which each alias is written out, so that editing one place changes no other. */
    static Node copy(Node node, UnaryOperator<Node> at) {
        if (node instanceof ScalarNode scalar) {
            return scalar(scalar.getTag(), scalar.getValue(), scalar.getScalarStyle(), at.apply(node));
        }
        return node instanceof SequenceNode
                ? sequence(items(node).stream().map(item -> copy(item, at)).toList(), at.apply(node))
                : mapping(
                        entries(node).stream()
                                .map(entry ->
                                        new NodeTuple(copy(entry.getKeyNode(), at), copy(entry.getValueNode(), at)))
                                .toList(),
                        at.apply(node));
    }

    static String dump(Node root) {
        StringBuilder text = new StringBuilder();
        Serializer serializer = new Serializer(LAYOUT, new Emitter(LAYOUT, new StreamDataWriter() {
            @Override
            public void write(String part) {
                text.append(part);
            }

            @Override
            public void write(String part, int offset, int length) {
                text.append(part, offset, offset + length);
            }
        }));
        serializer.emitStreamStart();
        serializer.serializeDocument(root);
        serializer.emitStreamEnd();
        // The indent that suits nested lists is given to the outermost one too.
        return root instanceof SequenceNode ? text.toString().replaceAll("(?md)^  ", "") : text.toString();
    }
}
