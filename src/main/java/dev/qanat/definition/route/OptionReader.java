package dev.qanat.definition.route;

import static dev.qanat.definition.route.Nodes.copy;
import static dev.qanat.definition.route.Nodes.entries;
import static dev.qanat.definition.route.Nodes.get;
import static dev.qanat.definition.route.Nodes.key;
import static dev.qanat.definition.route.Nodes.map;
import static dev.qanat.definition.route.Nodes.mapping;
import static dev.qanat.definition.route.Nodes.node;
import static dev.qanat.definition.route.Nodes.put;
import static dev.qanat.definition.route.Nodes.scalar;
import static dev.qanat.definition.route.Nodes.sequence;
import static dev.qanat.definition.route.Nodes.text;

import dev.qanat.definition.bind.Key;
import dev.qanat.definition.bind.YamlDocument;
import dev.qanat.failure.Wording;
import java.lang.reflect.AnnotatedType;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/**
 * Turns an endpoint's options into the keys of a definition, for {@link YamlBinder}. Beside what {@link OptionWriter}
 * writes, it takes the forms that Camel's users know: {@code deleteMissing}, {@code fields.title} and {@code RAW(text)}.
 */
public final class OptionReader {
    static final Pattern RAW = Pattern.compile("(?s)RAW\\((.*)\\)");

    private OptionReader() {}

    /** The definition of a {@code qanat:upsert}, from the parameters that Camel found in its address. */
    public static Node upsert(Map<String, Object> parameters) {
        return upsert(entries(node(new TreeMap<>(parameters))), null);
    }

    /** The same, from the options as a route's file has them. */
    public static Node upsert(List<NodeTuple> options, @Nullable Node at) {
        List<Key> keys = Operation.UPSERT.keys();
        return map("source", map(), "destination", decoded(keys, nested(keys, options, at)));
    }

    /** Reports the options that the operation does not take, and leaves them out. */
    static MappingNode read(Operation operation, EndpointAddress address, YamlDocument document) {
        MappingNode options = nested(operation.keys(), address.options(), address.uri());
        List<String> names = operation.keys().stream().map(Key::name).toList();
        for (NodeTuple option : List.copyOf(entries(options))) {
            String name = key(option);
            if (!names.contains(name)) {
                document.add(
                        option.getKeyNode(),
                        operation.uri() + " has no option " + Wording.quoted(name) + ". " + remedy(name, names));
                put(options, name, null);
            }
        }
        return decoded(operation.keys(), options);
    }

    private static String remedy(String name, List<String> names) {
        if (name.equals(Operation.BEFORE.word()) || name.equals(Operation.AFTER.word())) {
            return "Add a step qanat:" + name + ", with the parameter sql.";
        }
        return Stream.of(Operation.values())
                .filter(other -> Key.named(other.keys(), name).isPresent())
                .findFirst()
                .map(other -> "It belongs to " + other.uri() + ".")
                .orElseGet(() -> names.isEmpty() ? "Remove it." : Wording.suggestion(name, names));
    }

    /** The options under the definition's names, with dotted ones nested. Their values are not touched. */
    static MappingNode nested(List<Key> keys, List<NodeTuple> options, @Nullable Node at) {
        MappingNode nested = mapping(List.of(), at);
        // Whole values go first, so that a dotted option adds to one wherever it stands.
        options.stream()
                .sorted(Comparator.comparing(option -> key(option).contains(".")))
                .forEach(option -> putKey(nested, keys, key(option), option));
        return nested;
    }

    private static void putKey(Node target, List<Key> keys, String name, NodeTuple option) {
        String[] parts = name.split("\\.", 2);
        Optional<Key> key = Key.named(keys, Key.dashed(parts[0]));
        if (key.isPresent() && parts.length == 2 && hasKeys(key.get().type())) {
            putInside(
                    child(target, key.get().name(), key.get().type(), option),
                    key.get().type(),
                    parts[1],
                    option);
        } else {
            append(target, key.isPresent() && parts.length == 1 ? key.get().name() : name, option);
        }
    }

    /** A column's name may have dots, so in a map the name ends only where a key of its value follows. */
    private static void putInside(Node target, AnnotatedType type, String name, NodeTuple option) {
        if (Key.isMapping(Key.rawType(type))) {
            putKey(target, Key.of(Key.rawType(type)), name, option);
            return;
        }
        AnnotatedType content = Key.rawType(type) == Map.class ? Key.elementType(type) : type;
        List<Key> keys = Key.isMapping(Key.rawType(content)) ? Key.of(Key.rawType(content)) : List.of();
        for (int dot = name.indexOf('.'); dot >= 0; dot = name.indexOf('.', dot + 1)) {
            String rest = name.substring(dot + 1);
            if (Key.named(keys, Key.dashed(rest.split("\\.", 2)[0])).isPresent()) {
                putKey(child(target, name.substring(0, dot), content, option), keys, rest, option);
                return;
            }
        }
        Node value = option.getValueNode();
        boolean leftAlone = Key.nullable(content)
                && !keys.isEmpty()
                && value instanceof ScalarNode
                && text(value).isEmpty();
        append(target, name, leftAlone ? new NodeTuple(option.getKeyNode(), node(null)) : option);
    }

    private static boolean hasKeys(AnnotatedType type) {
        Class<?> raw = Key.rawType(type);
        return raw == Map.class || raw == Object.class || Key.isMapping(raw);
    }

    /** The mapping under a key, which is made if it is missing. A record in its shorthand is spelled out. */
    private static Node child(Node target, String name, AnnotatedType type, NodeTuple option) {
        Node known = get(target, name);
        MappingNode child = mapping(entries(known), option.getKeyNode());
        Optional<Key> shorthand = known instanceof ScalarNode ? Key.shorthand(Key.rawType(type)) : Optional.empty();
        shorthand.ifPresent(key -> put(child, key.name(), known));
        if (known instanceof MappingNode || shorthand.isPresent()) {
            put(target, name, child);
        } else {
            // Beside a value of another kind this is a second key, which the binder reports.
            append(target, name, new NodeTuple(option.getKeyNode(), child));
        }
        return child;
    }

    private static void append(Node target, String name, NodeTuple option) {
        Node key = key(option).equals(name) ? option.getKeyNode() : scalar(name, option.getKeyNode());
        entries(target).add(new NodeTuple(key, option.getValueNode()));
    }

    private static MappingNode decoded(List<Key> keys, Node options) {
        return withValues(options, (name, value) -> Key.named(keys, name)
                .map(key -> decoded(key, value))
                .orElse(value));
    }

    private static Node decoded(Key key, Node node) {
        boolean list = key.doc().keysAlone()
                || (Key.rawType(key.type()) == List.class && !key.doc().statements());
        if (!list
                || !(node instanceof ScalarNode)
                || node.getTag().equals(Tag.NULL)
                || RAW.matcher(text(node)).matches()) {
            return decoded(key.type(), node);
        }
        return bracketed(node)
                .orElseGet(() -> sequence(
                        Stream.of(text(node).split(","))
                                .map(item -> scalar(item.strip(), node))
                                .toList(),
                        node));
    }

    private static Node decoded(AnnotatedType type, Node node) {
        Class<?> raw = Key.rawType(type);
        if (node instanceof MappingNode && hasKeys(type)) {
            return Key.isMapping(raw)
                    ? decoded(Key.of(raw), node)
                    : withValues(
                            node, (name, value) -> decoded(raw == Map.class ? Key.elementType(type) : type, value));
        }
        Matcher wrapped = RAW.matcher(text(node));
        if (wrapped.matches()) {
            return scalar(Tag.STR, wrapped.group(1), ScalarStyle.DOUBLE_QUOTED, node);
        }
        return raw == Object.class ? bracketed(node).orElse(node) : node;
    }

    /** The list that a text such as {@code ["a,b", c]} stands for, at the text's own line. */
    private static Optional<Node> bracketed(Node node) {
        return Optional.of(text(node))
                .filter(text -> text.startsWith("["))
                .flatMap(text -> new YamlDocument("").parseWhole(text))
                .map(list -> copy(list, any -> node));
    }

    private static MappingNode withValues(Node mapping, BiFunction<String, Node, Node> change) {
        return mapping(
                entries(mapping).stream()
                        .map(entry -> new NodeTuple(entry.getKeyNode(), change.apply(key(entry), entry.getValueNode())))
                        .toList(),
                mapping);
    }
}
