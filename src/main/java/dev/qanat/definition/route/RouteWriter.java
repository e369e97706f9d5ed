package dev.qanat.definition.route;

import static dev.qanat.definition.route.Nodes.dump;
import static dev.qanat.definition.route.Nodes.entries;
import static dev.qanat.definition.route.Nodes.map;
import static dev.qanat.definition.route.Nodes.node;
import static dev.qanat.definition.route.Nodes.put;
import static dev.qanat.definition.route.Nodes.sequence;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.qanat.definition.Dataflow;
import dev.qanat.definition.Query;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.nodes.Node;

/** Writes all of a dataflow as routes in the long form of Camel's YAML: one for each trigger, and then its own. */
public final class RouteWriter {
    /** The policy whose steps are one run. */
    public static final String RUN = "qanatRun";

    /** The policy whose steps are one transaction, on the connection of the tables that they load. */
    public static final String TRANSACTION = "qanatTransaction";

    private final Dataflow dataflow;
    private final Map<?, ?> tree;

    private RouteWriter(Dataflow dataflow) {
        this.dataflow = dataflow;
        this.tree = SecretReferences.masked(dataflow.spec());
    }

    /** The same bytes every time, for the same dataflow. */
    public static String yaml(Dataflow dataflow) {
        return dump(nodes(dataflow));
    }

    static Node nodes(Dataflow dataflow) {
        RouteWriter writer = new RouteWriter(dataflow);
        List<Node> routes = new ArrayList<>(TriggerWriter.routes(dataflow));
        routes.add(route(
                dataflow.name(),
                dataflow.spec().description(),
                map("uri", "direct:" + dataflow.name()),
                policy(dataflow.name() + "-run", RUN, writer.run())));
        return sequence(routes, null);
    }

    static Node route(String id, @Nullable String description, Node from, Node step) {
        put(from, "steps", node(List.of(step)));
        return map("route", map("id", id, "description", description, "from", from));
    }

    private List<Node> run() {
        List<Node> steps = new ArrayList<>();
        if (!entries(OptionWriter.write(Operation.CONFIGURE, tree)).isEmpty()) {
            steps.add(to(dataflow.name() + "-configure", Operation.CONFIGURE, tree));
        }
        for (Query query : dataflow.queries()) {
            Map<Object, Object> source = named(query, part(query).get("source"));
            if (dataflow.isConsumed() && query.source().isStream()) {
                Operation.QUEUE.keys().forEach(key -> source.remove(key.name()));
            }
            steps.add(to(query, Operation.READ, source));
            Iterator<?> written = ((List<?>) requireNonNullElse(part(query).get("steps"), List.of())).iterator();
            query.steps()
                    .keySet()
                    .forEach(id ->
                            steps.add(to(dataflow.activity(query, id), Operation.STEP, (Map<?, ?>) written.next())));
            if (!query.id().isEmpty()) {
                steps.add(to(query, Operation.HOLD, Map.of()));
            }
        }
        dataflow.loads().forEach((connection, queries) -> steps.add(transaction(connection, queries)));
        return steps;
    }

    private Node transaction(String connection, List<Query> queries) {
        String stem = dataflow.name() + (dataflow.loads().size() > 1 ? "." + connection : "");
        List<Node> steps = new ArrayList<>(List.of(to(stem + ".begin", Operation.BEGIN, Map.of())));
        queries.forEach(query -> addSql(steps, query, Operation.BEFORE));
        for (Query query : queries) {
            steps.add(to(query, Operation.MAP, named(query, part(query).get("destination"))));
            Stream.of(Operation.COMPARE, Operation.STAGE, Operation.MERGE)
                    .forEach(operation -> steps.add(to(query, operation, Map.of())));
        }
        queries.forEach(query -> addSql(steps, query, Operation.AFTER));
        return policy(stem + "-transaction", TRANSACTION, steps);
    }

    private void addSql(List<Node> steps, Query query, Operation operation) {
        Map<?, ?> destination = (Map<?, ?>) requireNonNull(part(query).get("destination"));
        List<?> statements = (List<?>) requireNonNullElse(destination.get(operation.word()), List.of());
        for (int i = 0; i < statements.size(); i++) {
            String id = dataflow.activity(query, operation.word()) + (i == 0 ? "" : "." + (i + 1));
            steps.add(to(id, operation, named(query, Map.of("sql", statements.get(i)))));
        }
    }

    /** The part of the tree that has a query's source, steps and destination. */
    private Map<?, ?> part(Query query) {
        return query.id().isEmpty()
                ? tree
                : (Map<?, ?>) requireNonNull(((Map<?, ?>) requireNonNull(tree.get("queries"))).get(query.name()));
    }

    /** Some options, after the query's name if the dataflow has several. */
    private static Map<Object, Object> named(Query query, @Nullable Object options) {
        Map<Object, Object> named = new LinkedHashMap<>();
        if (!query.id().isEmpty()) {
            named.put(Operation.QUERY_NAME, query.name());
        }
        named.putAll((Map<?, ?>) requireNonNull(options));
        return named;
    }

    private Node to(Query query, Operation operation, Map<?, ?> options) {
        return to(dataflow.activity(query, operation.word()), operation, options);
    }

    private static Node to(String id, Operation operation, Map<?, ?> options) {
        Node parameters = OptionWriter.write(operation, options);
        return map(
                "to",
                map(
                        "id",
                        id,
                        "uri",
                        operation.uri(),
                        "parameters",
                        entries(parameters).isEmpty() ? null : parameters));
    }

    private static Node policy(String id, String ref, List<Node> steps) {
        return map("policy", map("id", id, "ref", ref, "steps", steps));
    }
}
