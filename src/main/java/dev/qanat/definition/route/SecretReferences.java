package dev.qanat.definition.route;

import static dev.qanat.definition.route.Nodes.all;
import static dev.qanat.definition.route.Nodes.scalar;
import static dev.qanat.definition.route.Nodes.text;
import static java.util.Objects.requireNonNull;

import dev.qanat.definition.DataflowSpec;
import dev.qanat.definition.bind.Specs;
import dev.qanat.definition.bind.YamlDocument;
import dev.qanat.failure.Secrets;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/**
 * Keeps a secret that was typed into a definition out of its route. The route has a reference in its place, such as
 * {@code {{definition:/source/headers/Authorization}}}, whose path is a JSON Pointer. A value's second secret has #2 after it.
 */
public final class SecretReferences {
    private static final Pattern REFERENCE = Pattern.compile("(?s)\\{\\{definition:(/.*?)}}");

    /** The keys under which addresses, headers and settings stand. Elsewhere "password" is the name of a column. */
    private static final Pattern MAY_BE_SECRET = Pattern.compile("(?s)(/parameters|/on-failure|(/queries/[^/]*)?"
            + "(/source/(file|http|camel|params|headers|body|with)|/steps/\\d+/(http/(path|params)|with)))(/.*)?");

    private static final Pattern HOOK = Pattern.compile(".*/destination/(before|after)/\\d+");

    private SecretReferences() {}

    /** The {@link Specs#tree} of a dataflow, with a reference for each secret. */
    public static Map<?, ?> masked(DataflowSpec spec) {
        return (Map<?, ?>) requireNonNull(masked(Specs.tree(spec), "", "", new HashMap<>()));
    }

    private static @Nullable Object masked(
            @Nullable Object value, String name, String path, Map<String, String> secrets) {
        if (value instanceof Map<?, ?> map) {
            Map<Object, @Nullable Object> copy = new LinkedHashMap<>();
            map.forEach((key, entry) -> copy.put(
                    key,
                    masked(
                            entry,
                            key.toString(),
                            path + "/" + key.toString().replace("~", "~0").replace("/", "~1"),
                            secrets)));
            return copy;
        }
        if (value instanceof List<?> list) {
            return IntStream.range(0, list.size())
                    .mapToObj(i -> masked(list.get(i), name, path + "/" + i, secrets))
                    .toList();
        }
        UnaryOperator<String> reference = secret -> {
            long earlier = secrets.keySet().stream()
                    .filter(other -> other.equals(path) || other.startsWith(path + "#"))
                    .count();
            String pointer = earlier == 0 ? path : path + "#" + (earlier + 1);
            secrets.put(pointer, secret);
            return "{{definition:" + pointer + "}}";
        };
        if (value instanceof String text && MAY_BE_SECRET.matcher(path).matches()) {
            return Secrets.replaceSpelledOut(name, text, reference);
        }
        return value instanceof String sql && HOOK.matcher(path).matches()
                ? Secrets.replaceInSql(sql, reference)
                : value;
    }

    /** Replaces the references in what was read from a route, and reports those that the definition does not answer. */
    public static void resolve(Node read, @Nullable DataflowSpec definition, YamlDocument document) {
        Map<String, String> secrets = new HashMap<>();
        if (definition != null) {
            masked(Specs.tree(definition), "", "", secrets);
        }
        UnaryOperator<Node> resolved = node -> {
            List<String> pointers = REFERENCE
                    .matcher(text(node))
                    .results()
                    .map(found -> found.group(1))
                    .toList();
            if (!secrets.keySet().containsAll(pointers)) {
                document.add(
                        node,
                        "This has a reference to a secret that the definition no longer has. Write {{env:NAME}}"
                                + " in its place, or move the secret to a connection.");
            } else if (!pointers.isEmpty()) {
                String whole = REFERENCE
                        .matcher(text(node))
                        .replaceAll(found -> Matcher.quoteReplacement(requireNonNull(secrets.get(found.group(1)))));
                return scalar(Tag.STR, whole, ScalarStyle.DOUBLE_QUOTED, node);
            }
            return node;
        };
        for (Node node : all(read).toList()) {
            if (node instanceof SequenceNode list) {
                list.getValue().replaceAll(resolved);
            } else if (node instanceof MappingNode mapping) {
                mapping.getValue()
                        .replaceAll(entry -> new NodeTuple(entry.getKeyNode(), resolved.apply(entry.getValueNode())));
            }
        }
    }
}
