package dev.qanat.definition.route;

import static dev.qanat.definition.route.Nodes.all;
import static dev.qanat.definition.route.Nodes.body;
import static dev.qanat.definition.route.Nodes.entries;
import static dev.qanat.definition.route.Nodes.get;
import static dev.qanat.definition.route.Nodes.items;
import static dev.qanat.definition.route.Nodes.key;
import static dev.qanat.definition.route.Nodes.kind;
import static dev.qanat.definition.route.Nodes.text;

import dev.qanat.definition.bind.YamlDocument;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.nodes.Node;

/** Refuses the uses of Camel's patterns that could lose rows, commit half a load, or never take effect. */
public final class PatternRules {
    private static final Set<String> SENDERS = Set.of("to", "toD", "wireTap", "from");

    private PatternRules() {}

    /** Checks a file of routes that has no dataflow. */
    public static void checkHandWritten(Node root, YamlDocument document) {
        items(root).forEach(item -> checkOutsideRun(item, Set.of(), document));
        checkHandlers(root, document);
    }

    /** The addresses and policies, at or below a node, that have a meaning only in a dataflow's own route. */
    static Stream<Node> stages(Node node) {
        return all(node)
                .filter(each -> RunSteps.isPolicy(each, RouteWriter.RUN)
                        || RunSteps.isPolicy(each, RouteWriter.TRANSACTION)
                        || address(each).filter(PatternRules::isStage).isPresent());
    }

    private static Optional<EndpointAddress> address(Node item) {
        return entries(item).stream()
                .filter(entry -> SENDERS.contains(key(entry)))
                .findFirst()
                .flatMap(entry -> EndpointAddress.of(entry.getValueNode()));
    }

    private static boolean isStage(EndpointAddress address) {
        return address.isQanat()
                && address.operation()
                        .filter(found -> found.role() == Operation.Role.PRODUCER)
                        .isEmpty();
    }

    /** Why an address cannot stand outside a run, or outside a trigger's route. */
    static String misplaced(EndpointAddress address) {
        return address.operation().map(PatternRules::misplaced).orElseGet(() -> Operation.unknown(address.word()));
    }

    public static String misplaced(Operation operation) {
        return operation.role() == Operation.Role.TRIGGER
                ? operation.uri() + " only starts a route, in the file of the dataflow that it triggers."
                : operation.uri() + " works only inside the policy " + RouteWriter.RUN
                        + ", in a dataflow's file routes/NAME.camel.yaml. Elsewhere, use qanat:upsert.";
    }

    /** Checks an item of a file, but for the nodes that were {@code understood} as a run or a trigger. */
    static void checkOutsideRun(Node item, Set<Node> understood, YamlDocument document) {
        stages(item)
                .filter(stage -> !understood.contains(stage))
                .findFirst()
                .ifPresent(stage -> document.add(
                        address(stage).map(EndpointAddress::uri).orElse(stage),
                        kind(item).equals("routeTemplate")
                                ? "A dataflow's route cannot be a template, since Qanat reads its source and tables before Camel"
                                        + " starts. Use qanat:upsert in the template."
                                : address(stage)
                                        .map(PatternRules::misplaced)
                                        .orElse(
                                                "This policy belongs in a dataflow's route, of which routes/NAME.camel.yaml has one."
                                                        + " Give it a file of that name, or use qanat:upsert.")));
    }

    /** Checks a step of the user's own inside a run. {@code kind} is what the message calls it. */
    static void checkOwn(String kind, Node item, boolean inTransaction, YamlDocument document) {
        stages(item)
                .findFirst()
                .ifPresent(stage -> document.add(
                        address(stage).map(EndpointAddress::uri).orElse(stage),
                        "Qanat's steps cannot stand inside " + kind
                                + ": each must run exactly once, in order, or the load would"
                                + " not be whole. Move this one out. A condition on rows goes into a qanat:step, and a second"
                                + " table takes another query, or qanat:upsert."));
        for (Node node : all(item).toList()) {
            if (pollsQuery(node)) {
                document.add(node, "A poll takes only the first row of a query. Use to in its place.");
            } else if (kind(node).equals("transacted")) {
                document.add(
                        node,
                        "A run has its own transactions. Put these steps inside the policy " + RouteWriter.TRANSACTION
                                + ".");
            } else if (kind(node).equals("onException")) {
                document.add(
                        node, "onException stands at the top of the file, before the routes. For one step, use doTry.");
            } else if (inTransaction && usesThreads(node)) {
                document.add(
                        node,
                        "This uses other threads inside a transaction, and their SQL would escape it. Remove"
                                + " parallelProcessing, threads or seda, or move it out of " + RouteWriter.TRANSACTION
                                + ".");
            } else if (kind(node).equals("threads")) {
                document.add(
                        node,
                        "threads would move the run off the thread that holds its lock. Remove it, or use parallelProcessing.");
            } else if (Set.of("aggregate", "resequence").contains(kind(node))) {
                document.add(
                        node,
                        kind(node) + " holds messages back until later, and the run might end without them. Give the"
                                + " split an aggregationStrategy, or use a qanat:step with sql.");
            }
        }
    }

    private static boolean pollsQuery(Node step) {
        return kind(step).matches("poll|pollEnrich")
                && all(step).anyMatch(value -> text(value).strip().matches("(?s)sql(:.*)?"));
    }

    private static boolean usesThreads(Node node) {
        return kind(node).equals("threads")
                || text(get(node, "parallelProcessing")).matches("(?i)(?!false).+")
                || get(node, "executorService") != null
                || address(node).filter(to -> to.scheme().equals("seda")).isPresent();
    }

    /** Camel accepts these handlers, and never calls them. */
    static void checkHandlers(Node root, YamlDocument document) {
        List<Node> routes = items(root).stream()
                .filter(item -> Set.of("route", "from", "routeTemplate", "rest").contains(kind(item)))
                .toList();
        boolean unhandled =
                routes.stream().allMatch(route -> get(get(body(route), "errorHandler"), "noErrorHandler") != null);
        items(root).stream()
                .filter(item -> kind(item).equals("onException") && unhandled)
                .forEach(item -> document.add(
                        item,
                        routes.isEmpty()
                                ? "onException applies only to the routes in its own file. For all routes, put it in a routeConfiguration."
                                : "onException never fires for a route with noErrorHandler. Remove one of the two."));
    }
}
