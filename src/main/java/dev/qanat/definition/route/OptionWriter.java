package dev.qanat.definition.route;

import static java.util.stream.Collectors.joining;

import dev.qanat.definition.bind.Key;
import java.lang.reflect.AnnotatedType;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;

/**
 * Writes a definition's keys as an endpoint's {@code parameters}; {@link OptionReader} reads them back. Camel's YAML
 * takes mappings there but no lists, so a list becomes text: {@code a, b} or, where that would be ambiguous, JSON.
 */
final class OptionWriter {
    private static final Pattern PLAIN_ITEM =
            Pattern.compile("(?U)(?!RAW)[^\\s\\p{Cc},\\[](?:[^\\p{Cc},]*[^\\s\\p{Cc},])?");

    private OptionWriter() {}

    /** {@code tree} is a {@link Specs#tree}. Its keys that the operation does not take are left out. */
    static MappingNode write(Operation operation, Map<?, ?> tree) {
        return entries(operation.keys(), tree);
    }

    private static MappingNode entries(List<Key> keys, Map<?, ?> tree) {
        MappingNode options = Nodes.map();
        tree.forEach((name, value) -> Key.named(keys, name.toString())
                .ifPresent(key -> Nodes.put(options, key.name(), value(key.type(), value))));
        return options;
    }

    private static Node value(AnnotatedType type, @Nullable Object value) {
        Class<?> raw = Key.rawType(type);
        if (value instanceof Map<?, ?> map) {
            return Key.isMapping(raw)
                    ? record(Key.of(raw), map)
                    : map(raw == Map.class ? Key.elementType(type) : type, map);
        }
        if (value instanceof List<?> items) {
            boolean plain = raw == List.class
                    && items.stream()
                            .allMatch(
                                    item -> PLAIN_ITEM.matcher(item.toString()).matches());
            return Nodes.node(plain ? items.stream().map(Object::toString).collect(joining(", ")) : Nodes.json(items));
        }
        boolean misread = value instanceof String text
                && (OptionReader.RAW.matcher(text).matches() || (raw == Object.class && text.startsWith("[")));
        return Nodes.node(misread ? "RAW(" + value + ")" : value);
    }

    private static Node record(List<Key> keys, Map<?, ?> tree) {
        return keys.stream()
                .filter(key -> key.doc().shorthand() && tree.keySet().equals(Set.of(key.name())))
                .findFirst()
                .map(key -> value(key.type(), tree.get(key.name())))
                .orElseGet(() -> entries(keys, tree));
    }

    private static Node map(AnnotatedType content, Map<?, ?> map) {
        return Nodes.mapping(
                map.entrySet().stream()
                        .map(entry -> new NodeTuple(Nodes.node(entry.getKey()), value(content, entry.getValue())))
                        .toList(),
                null);
    }
}
