package dev.qanat.route;

import static java.util.Objects.requireNonNullElse;

import dev.qanat.definition.Dataflow;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.project.Definitions;
import dev.qanat.project.Project;
import dev.qanat.project.RouteFiles;
import dev.qanat.project.RunOrder;
import dev.qanat.route.queue.Queues;
import dev.qanat.run.Environment;
import dev.qanat.run.RunResult;
import dev.qanat.spi.Options;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.main.Main;
import org.apache.camel.main.SimpleMainShutdownStrategy;
import org.apache.camel.model.ModelCamelContext;
import org.apache.camel.spi.PropertiesSource;
import org.jspecify.annotations.Nullable;

/** Camel Main, started for a project, with routes that run when they are asked to and at no other time. */
public final class Engine implements AutoCloseable {
    private final Main main;
    private final Definitions definitions;
    private final Wiring wiring;
    private final OnDemandRoutes onDemandRoutes;
    private final LoadedRoutes routes;

    public Engine(Project project) {
        this(new RouteFiles(project), "qanat", false, null);
    }

    /**
     * An engine for a command, or for a service.
     *
     * @param base the environment whose settings, libraries and runs it shares, if it has none of its own
     */
    public Engine(Definitions definitions, String name, boolean serving, @Nullable Environment base) {
        this(definitions, name, serving, base, null);
    }

    /** An engine inside another Camel application, whose properties it sees and whose shutdown it follows. */
    static Engine inside(CamelContext host, Project project) {
        return new Engine(new RouteFiles(project), host.getName() + "-qanat", false, null, host);
    }

    private Engine(
            Definitions definitions,
            String name,
            boolean serving,
            @Nullable Environment base,
            @Nullable CamelContext host) {
        this.definitions = definitions;
        this.onDemandRoutes = new OnDemandRoutes(serving);
        Project project = definitions.project();
        if (base == null) {
            project.checkSettings();
        }
        ClassLoader libraries = base == null
                ? project.libraries()
                : base.connections().camel().getCamelContext().getApplicationContextClassLoader();
        main = new Main() {
            @Override
            protected CamelContext createCamelContext() {
                CamelContext context = super.createCamelContext();
                LibraryResolver.install(context, libraries);
                SecretPlaceholders.watch(context);
                ((ModelCamelContext) context).addModelLifecycleStrategy(onDemandRoutes);
                if (host != null) {
                    context.getPropertiesComponent().addPropertiesSource(new HostProperties(host));
                }
                return context;
            }
        };
        if (base != null || host != null) {
            // Camel never removes its shutdown hook, which would keep the context of every edit in memory.
            main.setShutdownStrategy(new SimpleMainShutdownStrategy());
        }
        main.setDefaultPropertyPlaceholderLocation("false");
        main.setInitialProperties(project.properties());
        main.configure().withRoutesCollectorEnabled(false).withName(name);
        main.bind("qanatOnDemand", onDemandRoutes);
        try {
            main.start();
            wiring = new Wiring(main.getCamelContext(), definitions, serving, base);
        } catch (RuntimeException e) {
            main.stop();
            throw Failure.within(e)
                    .orElseGet(() -> new Failure(
                            Failure.Kind.DEFINITION,
                            "Cannot start Camel: " + Exchanges.reason(e) + ". Check config/application.properties.",
                            e));
        }
        routes = new LoadedRoutes(definitions, wiring);
        wiring.onRequest(this::run);
    }

    /** The values of another application's placeholders. Camel's own settings there are not for this engine. */
    private record HostProperties(CamelContext host) implements PropertiesSource {
        @Override
        public String getName() {
            return host.getName();
        }

        @Override
        public @Nullable String getProperty(String name) {
            return name.startsWith("camel.")
                    ? null
                    : host.getPropertiesComponent().resolveProperty(name).orElse(null);
        }
    }

    public Wiring wiring() {
        return wiring;
    }

    /** Runs every dataflow, and then, unless this is a plan, every hand-written route that has a clock. */
    public void runAll(Options options, Consumer<RunResult> results) {
        definitions
                .project()
                .unreadFiles()
                .forEach((file, failure) -> results.accept(RunResult.refused(file, failure)));
        runEach(RunOrder.of(definitions.project()), options, results);
        if (options.writes()) {
            routes.addHandWritten(true).forEach((file, failure) -> results.accept(RunResult.refused(file, failure)));
            onDemandRoutes.clocked().forEach(name -> run(name, options).forEach(results));
        }
    }

    /** Runs these in order, but for those that need not wait for one that is held up. */
    public void runEach(List<String> names, Options options, Consumer<RunResult> results) {
        RelatedTables related = new RelatedTables(wiring.environment().connections());
        RunSequence.run(names, (name, earlier) -> mayPass(name, earlier, related), name -> {
            List<RunResult> own = run(name, options);
            synchronized (results) {
                own.forEach(results);
            }
        });
    }

    /** Nothing is known of what a route that someone wrote or edited does. A dataflow with a mistake loads nothing. */
    private boolean mayPass(String name, String earlier, RelatedTables related) {
        try {
            return isGenerated(name)
                    && isGenerated(earlier)
                    && RunOrder.mayOvertake(definitions.project(), name, earlier)
                    && !related.between(wiring.dataflow(name), wiring.dataflow(earlier));
        } catch (Failure invalid) {
            return true;
        }
    }

    private boolean isGenerated(String name) {
        return definitions.dataflowNames().contains(name) && !wiring.route(name).edited();
    }

    /**
     * Runs a dataflow, as often as its {@code retries} allow, or a hand-written route that starts at {@code direct:name}
     * or has that id and a clock.
     */
    public List<RunResult> run(String name, Options options) {
        try {
            if (!definitions.dataflowNames().contains(name)) {
                requireHandWritten(name, options);
                return wiring.send(name, null, options);
            }
            int retries = options.writes()
                    ? requireNonNullElse(wiring.dataflow(name).spec().retries(), 0)
                    : 0;
            for (int number = 1; ; number++) {
                Attempt attempt = new Attempt(options.progress());
                List<RunResult> results = runOnce(name, options.with(attempt));
                Optional<Duration> pause = attempt.pause(outcome(name, results), number, retries);
                if (pause.isEmpty()) {
                    if (options.writes()) {
                        reportFailure(outcome(name, results));
                    }
                    return results;
                }
                Thread.sleep(pause.get().toMillis());
            }
        } catch (Failure e) {
            return List.of(RunResult.refused(name, e));
        } catch (InterruptedException e) {
            return List.of(RunResult.refused(name, Failure.interrupted(e)));
        }
    }

    /** Runs a dataflow once. One that reads a queue loads the messages that are waiting. */
    public List<RunResult> runOnce(String name, Options options) {
        Dataflow dataflow = wiring.dataflow(name);
        return Queues.hasQueueSource(dataflow)
                ? Queues.drain(
                        wiring.environment(),
                        dataflow,
                        options,
                        (batch, each) -> outcome(name, send(name, batch, each)))
                : send(name, null, options);
    }

    /** Sends a message through a dataflow's route. Gives its result, and those of other loads that the route makes. */
    public List<RunResult> send(String name, @Nullable Object message, Options options) {
        try {
            routes.addDataflow(name, options.writes());
        } catch (Failure e) {
            return List.of(RunResult.refused(name, e));
        }
        return wiring.send(name, message, options);
    }

    /** Of the results of a dataflow's route, its own. */
    public static RunResult outcome(String name, List<RunResult> results) {
        return results.stream()
                .filter(result -> result.dataflow().equals(name))
                .reduce((earlier, later) -> later)
                .orElse(results.get(results.size() - 1));
    }

    /** Tells a dataflow's {@code on-failure} of a run, if that failed. */
    public void reportFailure(RunResult result) {
        if (result.status().equals("failed") && definitions.dataflowNames().contains(result.dataflow())) {
            Dataflow dataflow = wiring.dataflow(result.dataflow());
            String address = dataflow.spec().onFailure();
            if (address != null) {
                routes.addHandWritten(true);
                FailureAlert.send(wiring.environment().connections(), dataflow.name(), address, result);
            }
        }
    }

    private void requireHandWritten(String name, Options options) {
        Map<String, Failure> broken = routes.addHandWritten(options.writes());
        for (Map.Entry<String, Failure> file : broken.entrySet()) {
            if (definitions.handWrittenRoutes().getOrDefault(file.getKey(), "").contains(name)) {
                throw file.getValue();
            }
        }
        if (!onDemandRoutes.callable().contains(name)) {
            definitions.project().unreadFiles().forEach((file, failure) -> {
                if (("/" + file + ".").contains("/" + name + ".")) {
                    throw failure;
                }
            });
            throw Failure.definition("Cannot find the dataflow " + Wording.quoted(name) + " in config/dataflows. "
                    + Wording.suggestion(
                            name,
                            Stream.concat(definitions.dataflowNames().stream(), onDemandRoutes.callable().stream())
                                    .toList()));
        }
        if (!options.writes()) {
            throw Failure.definition("Cannot plan the hand-written route " + name
                    + ": its steps might write. Only dataflows have plans.");
        }
    }

    /** Adds the routes that people wrote or edited, and gives the failures of those that are broken, by file. */
    public Map<String, Failure> addWritten() {
        return routes.addWritten();
    }

    /** Builds those routes only to find their mistakes. After this, the engine runs nothing. */
    public Map<String, Failure> check() {
        onDemandRoutes.onlyRead();
        return addWritten();
    }

    /** The ids of the hand-written routes that start by themselves, once a service lets them. */
    public List<String> heldRoutes() {
        return onDemandRoutes.held();
    }

    @Override
    public void close() {
        main.stop();
    }
}
