package dev.qanat.definition.bind;

import dev.qanat.failure.Wording;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/**
 * Binds YAML to records, and reports every mistake. A value with a mistake is left out, so that the rest is still
 * checked.
 */
public final class YamlBinder {
    private static final int MAX_DEPTH = 40;

    private final YamlDocument document;
    private final Set<String> broken = new HashSet<>();
    private final Map<String, List<String>> strayKeys = new HashMap<>();

    public YamlBinder(YamlDocument document) {
        this.document = document;
    }

    public <T extends Record> Optional<T> bind(Class<T> type, Node node, String path) {
        return Optional.ofNullable(record(type, node, path)).map(type::cast);
    }

    /** Whether a mistake was found at or below {@code path}, so that a further error there would only repeat it. */
    public boolean isBroken(String path) {
        return broken.stream().anyMatch(other -> other.equals(path) || other.startsWith(path + "/"));
    }

    private @Nullable Object value(AnnotatedType type, Node node, String path) {
        Class<?> raw = Key.rawType(type);
        if (path.split("/", -1).length > MAX_DEPTH) {
            return reportMistake(path, "This is nested too deeply.");
        }
        if (raw == List.class) {
            return list(Key.elementType(type), node, path, "");
        }
        if (raw == Map.class) {
            return map(Key.elementType(type), node, path);
        }
        if (Key.isMapping(raw)) {
            return record(raw, node, path);
        }
        if (raw == Object.class && !(node instanceof ScalarNode)) {
            return node instanceof SequenceNode ? list(type, node, path, "") : map(type, node, path);
        }
        if (!(node instanceof ScalarNode scalar) || isNull(node)) {
            return reportMistake(
                    path, name(path) + " takes a single value. Put it in quotes if it starts with { or [.");
        }
        return scalar(raw, scalar, path);
    }

    private @Nullable Object scalar(Class<?> type, ScalarNode node, String path) {
        String text = node.getValue();
        if (type == boolean.class
                || type == Boolean.class
                || (type == Object.class && node.getTag().equals(Tag.BOOL))) {
            return text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")
                    ? Boolean.valueOf(text)
                    : reportMistake(path, name(path) + " is true or false, not " + Wording.quoted(text) + ".");
        }
        if (type == Integer.class) {
            return text.matches("\\d{1,9}")
                    ? Integer.valueOf(text)
                    : reportMistake(
                            path, name(path) + " takes a whole number from 0 up, not " + Wording.quoted(text) + ".");
        }
        if (type.isEnum()) {
            List<String> words =
                    Arrays.stream(type.getEnumConstants()).map(Key::word).toList();
            int index = words.indexOf(text.toLowerCase(Locale.ROOT));
            return index >= 0
                    ? type.getEnumConstants()[index]
                    : reportMistake(
                            path,
                            name(path) + " cannot be " + Wording.quoted(text) + ". " + Wording.suggestion(text, words));
        }
        return type == Object.class && node.isPlain() && text.matches("-?(0|[1-9]\\d*)(\\.\\d+)?")
                ? new BigDecimal(text)
                : text;
    }

    private @Nullable Object value(Key key, Node node, String path) {
        if (key.doc().keysAlone() && node instanceof SequenceNode keys) {
            Node empty = new ScalarNode(Tag.STR, "", ScalarStyle.DOUBLE_QUOTED);
            List<NodeTuple> entries = keys.getValue().stream()
                    .map(name -> new NodeTuple(name, empty))
                    .toList();
            return map(Key.elementType(key.type()), new MappingNode(Tag.MAP, entries, FlowStyle.AUTO), path);
        }
        return key.doc().single().isEmpty()
                ? value(key.type(), node, path)
                : list(Key.elementType(key.type()), node, path, key.doc().single());
    }

    /** Binds a list, or a lone value as a list of one. For {@code single}, see {@link Doc#single}. */
    private @Nullable Object list(AnnotatedType item, Node node, String path, String single) {
        List<Node> nodes = node instanceof SequenceNode sequence ? sequence.getValue() : List.of(node);
        if (node instanceof MappingNode && single.isEmpty()) {
            return reportMistake(path, name(path) + " takes a list. Start each item with \"- \".");
        }
        List<Object> items = new ArrayList<>();
        for (Node each : nodes) {
            // Only the items that are kept are numbered, so that later checks find their line numbers.
            String at = path + "/" + items.size();
            document.recordLocation(at, each);
            Object value = single.isEmpty() || each instanceof MappingNode
                    ? value(item, each, at)
                    : reportMistake(at, "A " + name(path) + " has keys, as in " + single + ".");
            if (value != null) {
                items.add(value);
            } else {
                // The next item takes this number, and its own mistakes must still be reported.
                broken.removeIf(other -> other.equals(at) || other.startsWith(at + "/"));
                broken.add(path);
            }
        }
        return List.copyOf(items);
    }

    private @Nullable Object map(AnnotatedType content, Node node, String path) {
        Map<String, @Nullable Object> map = new LinkedHashMap<>();
        boolean nullable = Key.nullable(content) || Key.rawType(content) == Object.class;
        entries(node, path).forEach((key, entry) -> {
            Object value = isNull(entry) && nullable ? null : value(content, entry, path + "/" + key);
            if (value != null || (isNull(entry) && nullable)) {
                map.put(key, value);
            }
        });
        return Collections.unmodifiableMap(map);
    }

    /** The entries of a mapping, in order. */
    public Map<String, Node> entries(Node node, String path) {
        Map<String, Node> entries = new LinkedHashMap<>();
        if (!(node instanceof MappingNode mapping)) {
            reportMistake(path, name(path) + " takes keys with values, such as { key: value }.");
            return entries;
        }
        for (NodeTuple tuple : mapping.getValue()) {
            if (!(tuple.getKeyNode() instanceof ScalarNode key)) {
                reportMistake(path, "A key is a single word. Put quotes around a value that starts with {{.");
                continue;
            }
            document.recordLocation(path + "/" + key.getValue(), key);
            if (entries.put(key.getValue(), tuple.getValueNode()) != null) {
                reportMistake(
                        path + "/" + key.getValue(), Wording.quoted(key.getValue()) + " is given twice. Remove one.");
            }
        }
        return entries;
    }

    private @Nullable Object record(Class<?> type, Node node, String path) {
        List<Key> keys = Key.of(type);
        Map<String, Node> entries = node instanceof ScalarNode && !isNull(node)
                ? Key.shorthand(type).map(key -> Map.of(key.name(), node)).orElseGet(() -> entries(node, path))
                : entries(node, path);
        List<String> names = keys.stream().map(Key::name).toList();
        entries.keySet().stream()
                .filter(name -> !names.contains(name))
                .forEach(name -> reportMistake(
                        path + "/" + name,
                        "There is no key " + Wording.quoted(name) + " here. " + Wording.suggestion(name, names)));
        Map<String, Object> given = new LinkedHashMap<>();
        boolean complete = true;
        for (Key key : keys) {
            Node entry = entries.get(key.name());
            String at = path + "/" + key.name();
            if (entry != null && isNull(entry) && key.defaultValue() == null) {
                reportMistake(at, key.name() + " has no value. Give it one, or remove it.");
            }
            // A shorthand's mistake is named after the key that the user wrote.
            Object value =
                    entry == null || isNull(entry) ? null : value(key, entry, node instanceof ScalarNode ? path : at);
            if (value == null && key.required()) {
                complete = false;
                if (!isBroken(path)) {
                    reportMistake(
                            path,
                            name(path) + " needs " + key.name() + ". "
                                    + key.doc().value());
                }
            }
            if (value != null && !value.equals(key.defaultValue())) {
                given.put(key.name(), value);
            }
        }
        return complete ? assemble(type, given, path) : null;
    }

    private @Nullable Object assemble(Class<?> type, Map<String, Object> given, String path) {
        for (RecordComponent component :
                Specs.variant(type, given).orElseThrow().getRecordComponents()) {
            Inline inline = component.getAnnotation(Inline.class);
            if (inline != null && Specs.variant(component.getType(), given).isEmpty()) {
                return isBroken(path) ? null : reportMistake(path, inline.missing());
            }
        }
        Object spec = Specs.of(type, given);
        List<String> unused = new ArrayList<>(given.keySet());
        unused.removeAll(Specs.given(spec));
        Specs.pickingKeys(spec.getClass(), given)
                .skip(1)
                .filter(key -> !unused.contains(key))
                .forEach(unused::add);
        strayKeys.put(path, unused);
        return spec;
    }

    /**
     * The keys under {@code path} that belong to a different record of a sealed interface than the one that was picked.
     */
    public List<String> strayKeys(String path) {
        return strayKeys.getOrDefault(path, List.of());
    }

    private static boolean isNull(Node node) {
        return node.getTag().equals(Tag.NULL);
    }

    private static String name(String path) {
        String name = path.substring(path.lastIndexOf('/') + 1);
        return name.isEmpty() ? "The file" : name.matches("\\d+") ? "This item" : name;
    }

    private @Nullable Object reportMistake(String path, String message) {
        broken.add(path);
        document.add(path, message);
        return null;
    }
}
