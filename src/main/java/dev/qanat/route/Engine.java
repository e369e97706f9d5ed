package dev.qanat.route;

import dev.qanat.definition.Project;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.run.Options;
import dev.qanat.run.RunResult;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.main.Main;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Camel Main, started for a project, with routes that run when they are asked to and at no other time. */
public final class Engine implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Engine.class);
    private static final Pattern CALL = Pattern.compile("direct:([\\p{L}\\p{N}_.-]+)");

    private final Main main;
    private final Project project;
    private final RouteFiles files;
    private final Wiring wiring;
    private final OnDemand onDemand = new OnDemand();
    /** The files that were added, each with its failure if it had one. */
    private final Map<String, Optional<Failure>> loaded = new LinkedHashMap<>();

    public Engine(Project project) {
        this.project = project;
        this.files = new RouteFiles(project);
        ClassLoader libraries = Libraries.loader(project);
        main = new Main() {
            @Override
            protected CamelContext createCamelContext() {
                CamelContext context = super.createCamelContext();
                context.setApplicationContextClassLoader(libraries);
                return context;
            }
        };
        main.setDefaultPropertyPlaceholderLocation("false");
        main.setInitialProperties(project.properties());
        main.configure().withRoutesCollectorEnabled(false).withName("qanat");
        main.bind("qanatOnDemand", onDemand);
        try {
            main.start();
            wiring = new Wiring(main.getCamelContext(), project);
        } catch (RuntimeException e) {
            main.stop();
            throw Failure.within(e)
                    .orElseGet(() -> new Failure(
                            Failure.Kind.DEFINITION,
                            "Cannot start Camel: " + Exchanges.reason(e) + ". Check config/application.properties.",
                            e));
        }
    }

    public Wiring wiring() {
        return wiring;
    }

    /** Runs every dataflow, and then, unless this is a plan, every hand-written route that has a clock. */
    public void runAll(Options options, Consumer<RunResult> results) {
        project.dataflowNames().forEach(name -> run(name, options).forEach(results));
        if (options.writes()) {
            loadHandWritten(true).forEach((file, failure) -> results.accept(RunResult.refused(file, failure)));
            onDemand.clocked().forEach(name -> run(name, options).forEach(results));
        }
    }

    /** Runs a dataflow once, or a hand-written route that starts at {@code direct:name} or has that id and a clock. */
    public List<RunResult> run(String name, Options options) {
        try {
            if (project.dataflowNames().contains(name)) {
                load(name, options.writes());
            } else {
                requireHandWritten(name, options);
            }
        } catch (Failure e) {
            return List.of(RunResult.refused(name, e));
        }
        return wiring.send(name, null, options);
    }

    private void requireHandWritten(String name, Options options) {
        Map<String, Failure> broken = loadHandWritten(options.writes());
        for (Map.Entry<String, Failure> file : broken.entrySet()) {
            if (files.read(file.getKey()).contains(name)) {
                throw file.getValue();
            }
        }
        if (!onDemand.callable().contains(name)) {
            throw Failure.definition("Cannot find the dataflow " + Wording.quoted(name) + " in config/dataflows. "
                    + Wording.suggestion(
                            name,
                            Stream.concat(project.dataflowNames().stream(), onDemand.callable().stream())
                                    .toList()));
        }
        if (!options.writes()) {
            throw Failure.definition("Cannot plan the hand-written route " + name
                    + ": its steps might write. Only dataflows have plans.");
        }
    }

    /** Fails if Camel cannot read the routes in a file. After this, the engine runs nothing. */
    public void check(String file) {
        onDemand.onlyRead();
        wiring.add(file, files.read(file));
    }

    private void load(String name, boolean save) {
        RouteFiles.Route route = files.of(wiring.dataflow(name));
        if (route.state() == RouteFiles.State.DIVERGED && !loaded.containsKey(route.file())) {
            LOG.warn("{}", route.divergence());
        }
        if (route.state() == RouteFiles.State.STALE && save) {
            try {
                files.write(route.file(), route.generated());
            } catch (IOException readOnly) {
                LOG.debug("{} follows its dataflow in memory only.", route.file(), readOnly);
            }
        }
        add(route.file(), route.text(), route.edited() || wiring.dataflow(name).callsRoutes(), save)
                .ifPresent(failure -> {
                    throw failure;
                });
    }

    /** Gives the failures of those that are broken. */
    private Map<String, Failure> loadHandWritten(boolean save) {
        Map<String, Failure> broken = new LinkedHashMap<>();
        files.handWritten().forEach(file -> add(file, files.read(file), true, save)
                .ifPresent(failure -> broken.put(file, failure)));
        return broken;
    }

    /** A route that someone wrote or edited may call any other, so those are added with it. */
    private Optional<Failure> add(String file, String text, boolean byHand, boolean save) {
        if (loaded.putIfAbsent(file, Optional.empty()) == null) {
            try {
                if (byHand) {
                    wiring.logFailuresBriefly();
                }
                wiring.add(file, text);
                if (byHand) {
                    loadHandWritten(save);
                    CALL.matcher(text)
                            .results()
                            .map(call -> call.group(1))
                            .filter(project.dataflowNames()::contains)
                            .forEach(name -> load(name, save));
                }
            } catch (Failure e) {
                loaded.put(file, Optional.of(e));
            }
        }
        return loaded.getOrDefault(file, Optional.empty());
    }

    @Override
    public void close() {
        main.stop();
    }
}
