package dev.qanat.definition.route;

import static dev.qanat.definition.route.Nodes.all;
import static dev.qanat.definition.route.Nodes.body;
import static dev.qanat.definition.route.Nodes.copy;
import static dev.qanat.definition.route.Nodes.entries;
import static dev.qanat.definition.route.Nodes.get;
import static dev.qanat.definition.route.Nodes.items;
import static dev.qanat.definition.route.Nodes.kind;
import static dev.qanat.definition.route.Nodes.mapping;
import static dev.qanat.definition.route.Nodes.put;
import static dev.qanat.definition.route.Nodes.sequence;
import static dev.qanat.definition.route.Nodes.text;

import dev.qanat.definition.Dataflow;
import dev.qanat.definition.bind.YamlDocument;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;

/**
 * Reads a dataflow's file of routes back into a definition. Camel could not hand the options over: it joins them into
 * an address and fills in {@code {{…}}}, which would change SQL, and it starts too late for ordering runs or schedules.
 */
public final class RouteReader {
    /** Why a user's step may not change the rows of a dataflow that {@linkplain Dataflow#tracesRows traces} them. */
    public static final String CHANGED_ROWS =
            "Cannot load the rows that a step of the route changed: to retry rejected rows and keep messages in order,"
                    + " Qanat must know where each came from. Change them in a qanat:step with route: direct:NAME.";

    private final String name;
    private final Node root;
    private final Node own;
    private final Node run;
    private final YamlDocument document;
    private final TriggerReader triggers;
    private final List<RunStep> steps;
    private final StageOrder order;

    private RouteReader(String name, Node root, Node own, Node run, YamlDocument document) {
        this.name = name;
        this.root = root;
        this.own = own;
        this.run = run;
        this.document = document;
        this.triggers = new TriggerReader(name, items(root), own, document);
        int before = document.mistakes().size();
        this.steps = RunSteps.of(body(run), document);
        // A step that was not understood would only make the next one seem out of order.
        this.order = new StageOrder(run, steps, document.mistakes().size() > before ? new YamlDocument("") : document);
        checkOutsideRun();
    }

    /** Reports the mistakes in the routes' shape. Empty if those leave no dataflow to check further. */
    public static Optional<RouteReader> read(String name, Node written, YamlDocument document) {
        Node root = copy(written, node -> node);
        for (Node item : items(root)) {
            Optional<Node> run = Optional.ofNullable(TriggerReader.from(item)).flatMap(from -> all(from)
                    .filter(node -> RunSteps.isPolicy(node, RouteWriter.RUN))
                    .findFirst());
            if (run.isPresent()) {
                return Optional.of(new RouteReader(name, root, item, run.get(), document))
                        .filter(reader -> !reader.queries().isEmpty());
            }
        }
        PatternRules.checkHandWritten(root, document);
        if (document.mistakes().isEmpty()) {
            document.add(
                    root,
                    "No route here has the policy " + RouteWriter.RUN + ", so none is the dataflow " + name
                            + ". Give this file another name, or delete the definition.");
        }
        return Optional.empty();
    }

    private void checkOutsideRun() {
        Node id = get(body(own), "id");
        if (kind(own).equals("route") && id != null && !text(id).equals(name)) {
            document.add(id, "A dataflow's route is named like its file. Write id: " + name + ", or rename the file.");
        }
        all(own).flatMap(node -> EndpointAddress.ofStep(node).stream())
                .filter(to -> to.isDirect(name)
                        || (to.is(Operation.REQUEST) && to.dataflow().equals(name)))
                .forEach(to ->
                        document.add(to.uri(), "The dataflow would start itself again, for ever. Remove this step."));
        Node startup = get(body(own), "autoStartup");
        if (startup != null && !text(startup).equalsIgnoreCase("true")) {
            document.add(
                    startup,
                    "A dataflow's route runs only when it is asked to. To pause it, put this on its triggers' routes.");
        }
        Set<Node> inside = new HashSet<>(all(run).toList());
        triggers.routes().forEach(route -> all(route.item())
                .filter(node -> get(node, "from") != null)
                .forEach(inside::add));
        for (Node item : items(root)) {
            PatternRules.checkOutsideRun(item, inside, document);
        }
        PatternRules.checkHandlers(root, document);
    }

    /** The definition, whose nodes have the lines of the options that they came from. */
    public Node definition() {
        MappingNode definition = mapping(List.of(), own);
        put(definition, "description", kind(own).equals("route") ? get(body(own), "description") : null);
        order.configures().forEach(step -> entries(definition).addAll(entries(step.options())));
        put(definition, "trigger", sequence(triggers.triggers(), own));
        MappingNode named = mapping(List.of(), own);
        for (QueryStages query : queries()) {
            MappingNode part = query.name == null ? definition : mapping(List.of(), query.name);
            query.addTo(part);
            if (query.name != null) {
                entries(named).add(new NodeTuple(query.name, part));
            }
        }
        put(definition, "queries", named);
        triggers.queues().forEach(this::feedFrom);
        return definition;
    }

    /** A consumer's queue is the source of the query whose qanat:read names none. */
    private void feedFrom(Node queue) {
        Optional<Node> source = queries().stream()
                .map(query -> query.source)
                .filter(options -> Operation.READ.keys().stream()
                        .noneMatch(key -> key.doc().picks() && get(options, key.name()) != null))
                .findFirst();
        if (source.isEmpty()) {
            document.add(
                    queue,
                    "No qanat:read takes these messages, since each has a source of its own. Remove that"
                            + " source, or end this route at qanat:request/" + name + " to only ask for a run.");
        } else if (!triggers.triggers().isEmpty()) {
            document.add(
                    queue,
                    "A dataflow with a trigger reads its queue only when that fires. Move these parameters to"
                            + " its qanat:read, and remove this route.");
        }
        source.ifPresent(options -> entries(options).addAll(entries(queue)));
    }

    /** Reports what the route's steps cannot do for the dataflow that {@link #definition} gave. */
    public void check(Dataflow dataflow, Predicate<String> isDatabase) {
        new LoadRules(dataflow, this, document).check(isDatabase);
    }

    /** The file's items other than the dataflow's route and its triggers, which Camel gets as they are. */
    public List<Node> otherItems() {
        List<Node> others = new ArrayList<>(items(root));
        others.remove(own);
        triggers.routes().forEach(trigger -> others.remove(trigger.item()));
        return others;
    }

    Node root() {
        return root;
    }

    /** The dataflow's own route. */
    Node own() {
        return own;
    }

    /** The body of the run's policy. */
    Node run() {
        return body(run);
    }

    List<TriggerReader.TriggerRoute> triggerRoutes() {
        return triggers.routes();
    }

    List<RunStep> steps() {
        return steps;
    }

    List<QueryStages> queries() {
        return order.queries();
    }
}
