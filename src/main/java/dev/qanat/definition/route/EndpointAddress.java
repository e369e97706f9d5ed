package dev.qanat.definition.route;

import static dev.qanat.definition.route.Nodes.body;
import static dev.qanat.definition.route.Nodes.entries;
import static dev.qanat.definition.route.Nodes.get;
import static dev.qanat.definition.route.Nodes.key;
import static dev.qanat.definition.route.Nodes.kind;
import static dev.qanat.definition.route.Nodes.mapping;
import static dev.qanat.definition.route.Nodes.scalar;
import static dev.qanat.definition.route.Nodes.text;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.camel.util.URISupport;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;

/**
 * An endpoint as a route writes it: an address alone, or {@code uri} with {@code parameters}.
 *
 * @param path what stands between the scheme and the options, such as "request/orders"
 * @param uri the address's own node, for the line of a mistake
 * @param options those of the address's query and then those under {@code parameters}, as they are written
 */
public record EndpointAddress(String scheme, String path, Node uri, List<NodeTuple> options) {
    private static final Pattern PARTS = Pattern.compile("(?s)([\\w+.-]+)(?::/*([^?]*))?(?:\\?(.*))?");

    /** Camel lets the parts of a path be written as parameters too, and visual editors do. */
    private static final Map<String, List<String>> PATH_PARAMETERS = Map.of(
            Operation.SCHEME,
            List.of("operation", "dataflow"),
            "direct",
            List.of("name"),
            "quartz",
            List.of("groupName", "triggerName"),
            "timer",
            List.of("timerName"),
            "scheduler",
            List.of("name"));

    /** The address of a {@code to} or a {@code from}, given what stands under that key. */
    public static Optional<EndpointAddress> of(@Nullable Node endpoint) {
        Node uri = endpoint instanceof ScalarNode ? endpoint : get(endpoint, "uri");
        Matcher parts = PARTS.matcher(text(uri).strip());
        if (uri == null || !parts.matches()) {
            return Optional.empty();
        }
        List<NodeTuple> options = new ArrayList<>(query(requireNonNullElse(parts.group(3), ""), uri));
        options.addAll(entries(get(endpoint, "parameters")));
        String path = parts.group(2);
        if (path == null) {
            List<String> names = PATH_PARAMETERS.getOrDefault(parts.group(1), List.of());
            Node given = mapping(options, uri);
            path = names.stream()
                    .map(name -> text(get(given, name)))
                    .filter(part -> !part.isEmpty())
                    .collect(joining("/"));
            options.removeIf(option -> names.contains(key(option)));
        }
        return Optional.of(new EndpointAddress(parts.group(1), path, uri, options));
    }

    /** The address of a step, if it is a {@code to}. */
    static Optional<EndpointAddress> ofStep(Node item) {
        return kind(item).equals("to") ? of(body(item)) : Optional.empty();
    }

    /** A query that cannot be decoded counts as the name of an option, and is reported as an unknown one. */
    private static List<NodeTuple> query(String query, Node at) {
        try {
            return URISupport.parseQuery(query).entrySet().stream()
                    .flatMap(option -> (option.getValue() instanceof List<?> repeated
                                    ? repeated
                                    : List.of(option.getValue()))
                            .stream()
                                    .map(value ->
                                            new NodeTuple(scalar(option.getKey(), at), scalar(value.toString(), at))))
                    .toList();
        } catch (URISyntaxException | IllegalArgumentException e) {
            return List.of(new NodeTuple(scalar(query, at), scalar("", at)));
        }
    }

    public boolean isQanat() {
        return scheme.equals(Operation.SCHEME);
    }

    /** The path up to its first slash. */
    public String word() {
        return path.replaceFirst("(?s)/.*", "");
    }

    /** The path after its first slash, which in a {@code qanat:} address is a dataflow's name. */
    public String dataflow() {
        return path.replaceFirst("^[^/]*/?", "");
    }

    public Optional<Operation> operation() {
        return isQanat() ? Operation.named(word()) : Optional.empty();
    }

    public boolean is(Operation operation) {
        return operation().equals(Optional.of(operation));
    }

    boolean isDirect(String name) {
        return scheme.equals("direct") && path.equals(name);
    }

    public @Nullable Node option(String name) {
        return get(mapping(options, uri), name);
    }
}
