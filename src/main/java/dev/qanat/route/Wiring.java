package dev.qanat.route;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.DeserializationFeature;
import dev.qanat.connection.Connections;
import dev.qanat.connection.Database;
import dev.qanat.connection.http.CamelRequests;
import dev.qanat.definition.ConnectionSpec;
import dev.qanat.definition.Dataflow;
import dev.qanat.definition.Settings;
import dev.qanat.definition.route.Operation;
import dev.qanat.definition.route.RouteLinker;
import dev.qanat.definition.route.RouteWriter;
import dev.qanat.failure.Failure;
import dev.qanat.project.DataflowRoute;
import dev.qanat.project.Definitions;
import dev.qanat.project.Project;
import dev.qanat.run.Environment;
import dev.qanat.run.RunResult;
import dev.qanat.run.Runs;
import dev.qanat.spi.Connectors;
import dev.qanat.spi.Options;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.camel.CamelContext;
import org.apache.camel.Component;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.DefaultErrorHandlerBuilder;
import org.apache.camel.component.jackson.AbstractJacksonDataFormat;
import org.apache.camel.model.ModelCamelContext;
import org.apache.camel.spi.DataFormatCustomizer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.snakeyaml.engine.v2.nodes.Node;

/** What a Camel context needs to run a project's routes: the component, the policies and the data sources. */
public final class Wiring {
    private final CamelContext context;
    private final Definitions definitions;
    private final Environment environment;
    private final Map<String, DataflowRoute> routes = new ConcurrentHashMap<>();
    private final ProducerTemplate producer;
    private volatile Requests requests = (name, options) -> send(name, null, options);
    private boolean ownSteps;

    /** Takes a request for a run of a dataflow, and gives the results of what has run by the time it returns. */
    @FunctionalInterface
    public interface Requests {
        List<RunResult> request(String dataflow, Options options);
    }

    /**
     * Binds everything to a context whose properties are set. Nothing is opened until a route needs it.
     *
     * @param base the environment whose settings and runs these routes share, if they have none of their own
     */
    Wiring(CamelContext context, Definitions definitions, boolean serving, @Nullable Environment base) {
        Project project = definitions.project();
        this.definitions = definitions;
        this.context = context;
        if (context.getApplicationContextClassLoader() == null) {
            context.setApplicationContextClassLoader(project.libraries());
        }
        this.producer = context.createProducerTemplate();
        Settings settings = base != null
                ? base.settings()
                : project.settings(key -> context.getPropertiesComponent().resolveProperty(key), serving);
        Connectors connectors = Connectors.of(requireNonNull(context.getApplicationContextClassLoader()));
        Connections connections =
                new Connections(project.connections(), project.folder(), settings, connectors, producer);
        this.environment = new Environment(
                project,
                settings,
                connectors,
                connections,
                base != null ? base.runs() : new Runs(settings, connections));
        context.addComponent(Operation.SCHEME, new QanatComponent(this));
        context.getRegistry().bind(RouteWriter.RUN, new RunPolicy(environment, this::dataflow));
        context.getRegistry().bind("file-component", Component.class, () -> new ProjectFolders(project.folder()));
        context.getRegistry().bind("qanatExactJson", (DataFormatCustomizer) (name, format) -> {
            if (format instanceof AbstractJacksonDataFormat json) {
                json.enableFeature(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);
                // Of JSON Lines, only the first would be read.
                json.enableFeature(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
            }
        });
        context.getCamelContextExtension().registerEndpointCallback(this::adjusted);
        bindTransaction(ConnectionSpec.FILES);
        for (Database database : connections.databases()) {
            context.getRegistry().bind(database.name(), database);
            bindTransaction(database.name());
        }
    }

    /** Goes by the address first, so that no component's classes are loaded for a project that does not use it. */
    private Endpoint adjusted(String address, Endpoint endpoint) {
        if (address.startsWith("http")) {
            CamelRequests.watch(endpoint);
        } else if (address.startsWith("sql") || address.startsWith("jdbc")) {
            SqlEndpoints.adjust(endpoint, environment.project().folder());
        }
        return endpoint;
    }

    private void bindTransaction(String connection) {
        context.getRegistry().bind(RouteLinker.transaction(connection), new TransactionPolicy(connection));
    }

    public CamelContext context() {
        return context;
    }

    public Environment environment() {
        return environment;
    }

    /** The dataflow with this name. Fails with its mistakes, if it has any. */
    public Dataflow dataflow(String name) {
        return route(name).dataflow();
    }

    public DataflowRoute route(String name) {
        return routes.computeIfAbsent(name, definitions::route);
    }

    /**
     * A dataflow that has no file, and whose rows arrive in a message. It is named after its table.
     *
     * @param place what to call it in the message about a mistake
     */
    public Dataflow adHoc(String prefix, String place, Node tree) {
        return adHoc(prefix, place, tree, null);
    }

    /** The same, for the corrected rejects of a load. */
    public synchronized Dataflow adHoc(String prefix, String place, Node tree, Dataflow.@Nullable LoadName corrects) {
        Dataflow unnamed = environment.project().messageDataflow(prefix, place, tree);
        String target = requireNonNull(unnamed.spec().destination()).target();
        String stem = prefix + "-" + target.replaceAll("[^\\p{L}\\p{N}_.-]+", "-");
        for (int n = 1; ; n++) {
            Dataflow dataflow = environment
                    .project()
                    .messageDataflow(n == 1 ? stem : stem + "-" + n, place, tree)
                    .correcting(corrects);
            if (!definitions.dataflowNames().contains(dataflow.name())
                    && routes.computeIfAbsent(dataflow.name(), name -> DataflowRoute.generated(dataflow, ""))
                            .dataflow()
                            .equals(dataflow)) {
                return dataflow;
            }
        }
    }

    /** Sends rows, or a file's path, through the generated route of an {@link #adHoc} dataflow. */
    public RunResult send(Dataflow dataflow, @Nullable Object body, Options options) {
        synchronized (this) {
            if (context.getRoute(dataflow.name()) == null) {
                add(route(dataflow.name()));
            }
        }
        return send(dataflow.name(), body, options).get(0);
    }

    /** Sends a message to {@code direct:name}, and gives the results of the loads on its way; at least one. */
    List<RunResult> send(String name, @Nullable Object body, Options options) {
        long started = System.currentTimeMillis();
        List<RunResult> results = new CopyOnWriteArrayList<>();
        Exchange exchange = producer.send("direct:" + name + "?block=false", message -> {
            message.setProperty(Exchanges.OPTIONS, options);
            message.setProperty(Exchanges.RESULTS, results);
            message.setProperty(Exchanges.CALLED, name);
            message.setProperty(RouteLinker.PLAN, !options.writes());
            message.getMessage().setBody(body);
        });
        Exception thrown = exchange.getException();
        Failure failure = thrown == null ? null : Exchanges.failure(thrown, name);
        if (failure == null) {
            logIfSkipped(name, results);
        }
        if (results.isEmpty() || (failure != null && results.stream().noneMatch(result -> result.failure() != null))) {
            results.add(new RunResult(name, (System.currentTimeMillis() - started) / 1000.0, failure, List.of()));
        }
        return results;
    }

    /** A filter, a choice or a stop may end a route before it has any counts to show. */
    private void logIfSkipped(String name, List<RunResult> results) {
        Logger log = LoggerFactory.getLogger(Wiring.class);
        if (routes.containsKey(name)
                && results.stream().noneMatch(result -> result.dataflow().equals(name))) {
            log.info("{}: The route ended without starting its run, so the dataflow loaded nothing.", name);
        } else if (results.isEmpty()) {
            log.info("{}: The route ended without starting a load.", name);
        }
    }

    /**
     * Sends a schedule's firing through the steps that the user gave its route, if any, and says whether it reached
     * {@code qanat:request}.
     */
    public boolean admits(String dataflow, String words) {
        String address = RouteLinker.schedule(dataflow, words);
        if (context.hasEndpoint(address) == null) {
            return true;
        }
        Request.Firing firing = new Request.Firing(dataflow, new AtomicBoolean());
        Exchange exchange = producer.send(address, message -> message.setProperty(Exchanges.FIRING, firing));
        if (exchange.getException() != null && !firing.requested().get()) {
            throw Exchanges.failure(exchange.getException(), "of the schedule " + words);
        }
        return firing.requested().get();
    }

    /** Readies the context for routes that people wrote or edited. */
    synchronized void expectOwnSteps() {
        if (!ownSteps) {
            ownSteps = true;
            // Camel's own handler logs a stack trace.
            DefaultErrorHandlerBuilder handler = new DefaultErrorHandlerBuilder();
            handler.logStackTrace(false).logExhaustedMessageHistory(false);
            context.getCamelContextExtension().setErrorHandlerFactory(handler);
            context.getCamelContextExtension().addInterceptStrategy(new OwnSteps(producer));
        }
    }

    /** Says what {@code qanat:request} does. */
    public void onRequest(Requests handler) {
        requests = handler;
    }

    Requests requests() {
        return requests;
    }

    /** Adds a file of routes that has no dataflow. */
    public void add(String file, String yaml) {
        RouteLoader.load(context, file, yaml, root -> root);
    }

    /** Adds a dataflow's routes. */
    public void add(DataflowRoute route) {
        boolean configured = !((ModelCamelContext) context)
                .getRouteConfigurationDefinitions()
                .isEmpty();
        RouteLoader.load(
                context, route.file(), route.text(), root -> RouteLinker.link(route.dataflow(), root, configured));
    }
}
