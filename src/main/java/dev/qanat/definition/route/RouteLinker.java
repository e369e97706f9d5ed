package dev.qanat.definition.route;

import static dev.qanat.definition.route.Nodes.all;
import static dev.qanat.definition.route.Nodes.body;
import static dev.qanat.definition.route.Nodes.entries;
import static dev.qanat.definition.route.Nodes.get;
import static dev.qanat.definition.route.Nodes.items;
import static dev.qanat.definition.route.Nodes.kind;
import static dev.qanat.definition.route.Nodes.map;
import static dev.qanat.definition.route.Nodes.node;
import static dev.qanat.definition.route.Nodes.put;
import static dev.qanat.definition.route.Nodes.scalar;
import static dev.qanat.definition.route.Nodes.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.qanat.definition.Dataflow;
import dev.qanat.definition.MessageSourceSpec;
import dev.qanat.definition.Query;
import dev.qanat.definition.TriggerSpec;
import dev.qanat.definition.bind.YamlBinder;
import dev.qanat.definition.bind.YamlDocument;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;

/**
 * Turns a dataflow's routes, once they are read, into those that Camel builds. Each of Qanat's steps then names its part
 * of the dataflow, as {@code qanat:step/orders?query=lines&part=0} does, in place of options that Camel would change.
 */
public final class RouteLinker {
    /** The exchange property that is true in a plan. */
    public static final String PLAN = "QanatPlan";

    /** The exchange property that is true if a table has been staged for the route's own MERGE. With no rows, none is. */
    public static final String STAGED = "QanatStaged";

    /** How the names of the routes start that only Qanat calls. */
    public static final String INTERNAL = "qanat/";

    private final Dataflow dataflow;
    private final RouteReader route;

    private RouteLinker(Dataflow dataflow, RouteReader route) {
        this.dataflow = dataflow;
        this.route = route;
    }

    /** The name under which a connection's transaction is in Camel's registry. */
    public static String transaction(String connection) {
        return connection + ".transaction";
    }

    /** The address of the route that a schedule's firings go through, if it has steps of the user's. */
    public static String schedule(String dataflow, String words) {
        return "direct:" + INTERNAL + dataflow + "/" + UUID.nameUUIDFromBytes(words.getBytes(UTF_8));
    }

    /**
     * Gives the routes for Camel.
     *
     * @param root a file that {@link RouteReader} has found sound, or that was generated
     * @param configured whether a routeConfiguration, in any file, may handle this route's errors
     */
    public static Node link(Dataflow dataflow, Node root, boolean configured) {
        RouteReader route =
                RouteReader.read(dataflow.name(), root, new YamlDocument("")).orElseThrow();
        RouteLinker linker = new RouteLinker(dataflow, route);
        route.queries().forEach(linker::link);
        linker.linkOtherSteps();
        linker.linkRoutes();
        linker.scopeErrors(configured);
        return route.root();
    }

    /**
     * Camel pastes parameters after a path as they are, so that a + or an &amp; is misread and a mapping is lost. Where the
     * operation is a parameter too, it asks the component to build the address.
     */
    public static Node linkUpserts(Node root) {
        for (Node endpoint : all(root).toList()) {
            Node parameters = get(endpoint, "parameters");
            if (text(get(endpoint, "uri")).equals(Operation.UPSERT.uri()) && parameters instanceof MappingNode) {
                put(endpoint, "uri", node(Operation.SCHEME));
                put(parameters, "operation", node(Operation.UPSERT.word()));
            }
        }
        return root;
    }

    private void link(QueryStages stages) {
        Query query = stages.in(dataflow);
        if (query.source() instanceof MessageSourceSpec) {
            streamInto(stages.first);
        }
        if (stages.first.operation() != Operation.READ) {
            Node read = to(Operation.READ, query, "");
            Node transaction = stages.first.transaction();
            if (transaction == null) {
                stages.first.insertBefore(read);
            } else {
                insertBeforePolicy(transaction, read);
            }
        }
        if (!stages.stagedInto.isEmpty()) {
            // It checks what the route's own MERGE did, and counts the changes.
            Node merge = to(Operation.MERGE, query, "");
            if (stages.afterOwnMerge != null) {
                stages.afterOwnMerge.insertBefore(merge);
            } else {
                items(get(stages.find(Operation.STAGE).orElseThrow().transaction(), "steps"))
                        .add(merge);
            }
        }
        for (RunStep step : stages.stages) {
            Operation operation = requireNonNull(step.operation());
            String options = "&part=" + stages.all(operation).indexOf(step);
            if (operation == Operation.MAP) {
                put(
                        requireNonNull(step.transaction()),
                        "ref",
                        node(transaction(requireNonNull(query.destination()).connectionName())));
                options += "&into=" + stages.stagedInto;
            }
            put(step.item(), "to", to(operation, query, options, get(body(step.item()), "id")));
        }
    }

    private void insertBeforePolicy(Node transaction, Node step) {
        for (Node list : all(route.own()).toList()) {
            items(list).stream()
                    .filter(item -> body(item).equals(transaction))
                    .findFirst()
                    .ifPresent(policy -> items(list).add(items(list).indexOf(policy), step));
        }
    }

    /** A query that stands in for the read hands its rows over as they come, and not in a list that memory must hold. */
    private void streamInto(RunStep reader) {
        int index = route.steps().indexOf(reader);
        Node item = route.steps().get(Math.max(0, index - 1)).item();
        EndpointAddress.ofStep(item)
                .filter(to -> Set.of("sql", "jdbc").contains(to.scheme()) && to.option("outputType") == null)
                .ifPresent(to -> {
                    Node endpoint = body(item) instanceof MappingNode written ? written : map("uri", to.uri());
                    if (get(endpoint, "parameters") == null) {
                        put(
                                endpoint,
                                "uri",
                                scalar(
                                        text(to.uri()) + (to.options().isEmpty() ? "?" : "&") + "outputType=StreamList",
                                        to.uri()));
                    } else {
                        put(requireNonNull(get(endpoint, "parameters")), "outputType", node("StreamList"));
                    }
                    put(item, "to", endpoint);
                });
    }

    /**
     * Makes a plan skip the user's steps after the first qanat:compare: none can change it by then, but any may write. A
     * MERGE of the user's also waits for staged rows. qanat:configure has been read, and is dropped.
     */
    private void linkOtherSteps() {
        Set<RunStep> ownMerges = route.queries().stream()
                .filter(query -> !query.stagedInto.isEmpty())
                .flatMap(query -> query.find(Operation.STAGE).stream())
                .collect(toSet());
        String condition = null;
        RunStep last = null;
        for (RunStep step : route.steps()) {
            if (step.operation() == Operation.CONFIGURE) {
                items(step.list()).remove(step.item());
            } else if (step.operation() != null) {
                last = step;
                condition =
                        step.operation() == Operation.COMPARE ? "${exchangeProperty." + PLAN + "} != true" : condition;
            } else if (condition != null) {
                boolean merges = ownMerges.contains(last)
                        && Objects.equals(
                                step.transaction(), requireNonNull(last).transaction());
                Node test = map(
                        "simple", map("expression", merges ? "${exchangeProperty." + STAGED + "} == true" : condition));
                step.replaceBy(map("filter", map("expression", test, "steps", List.of(step.item()))));
            }
        }
    }

    /** The service carries the triggers out, so only a schedule with steps of the user's stays, for it to call. */
    private void linkRoutes() {
        Node from = requireNonNull(TriggerReader.from(route.own()));
        startAt(from, "direct:" + dataflow.name());
        Node own = kind(route.own()).equals("route") ? body(route.own()) : map("from", from);
        put(own, "id", node(dataflow.name()));
        put(own, "description", null);
        put(own, "streamCache", requireNonNullElse(get(own, "streamCache"), node(false)));
        put(route.own(), "from", null);
        put(route.own(), "route", own);
        for (TriggerReader.TriggerRoute trigger : route.triggerRoutes()) {
            if (trigger.ownSteps()) {
                TriggerSpec spec = new YamlBinder(new YamlDocument(""))
                        .bind(TriggerSpec.class, requireNonNull(trigger.trigger()), "")
                        .orElseThrow();
                startAt(requireNonNull(TriggerReader.from(trigger.item())), schedule(dataflow.name(), spec.words()));
            } else {
                items(route.root()).remove(trigger.item());
            }
        }
    }

    /**
     * An error handler would act on each step by itself: it would try one again inside a transaction that has failed,
     * or carry on with a part of the rows. So the run's steps move to a route that has none, and the handler sees the
     * run as one step, after its rollback.
     */
    private void scopeErrors(boolean configured) {
        Node own = requireNonNull(get(route.own(), "route"));
        Node none = map("noErrorHandler", map());
        boolean handled = configured
                || Stream.concat(
                                items(route.root()).stream().map(Nodes::kind),
                                entries(own).stream().map(Nodes::key))
                        .anyMatch(key -> key.matches("onException|errorHandler(Ref)?|routeConfiguration(Id)?"));
        if (!handled) {
            put(own, "errorHandler", none);
            return;
        }
        String id = INTERNAL + dataflow.name();
        Node from = map("uri", "direct:" + id, "steps", get(route.run(), "steps"));
        put(route.run(), "steps", node(List.of(map("to", map("uri", get(from, "uri"))))));
        items(route.root())
                .add(map(
                        "route",
                        map("id", id, "streamCache", get(own, "streamCache"), "errorHandler", none, "from", from)));
    }

    private static void startAt(Node from, String uri) {
        put(from, "uri", node(uri));
        put(from, "parameters", null);
    }

    private Node to(Operation operation, Query query, String options) {
        return map("to", to(operation, query, options, null));
    }

    private Node to(Operation operation, Query query, String options, @Nullable Node id) {
        return map("id", id, "uri", operation.uri() + "/" + dataflow.name() + "?query=" + query.id() + options);
    }
}
