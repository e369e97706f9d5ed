package dev.qanat.route.service;

import dev.qanat.concurrent.Background;
import dev.qanat.definition.Dataflow;
import dev.qanat.definition.Durations;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.project.DataflowRoute;
import dev.qanat.project.Project;
import dev.qanat.project.RouteFiles;
import dev.qanat.route.Engine;
import dev.qanat.rows.Json;
import dev.qanat.run.Backlog;
import dev.qanat.run.LiveRun;
import dev.qanat.run.RunResult;
import dev.qanat.run.Runs;
import dev.qanat.spi.Options;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.camel.CamelContext;
import org.apache.camel.spi.ExecutorServiceManager;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A project running as a service: its triggers request runs, and edits to its files are reloaded. All methods may block
 * briefly.
 */
public final class Service implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Service.class);
    private static final int POLL_MILLIS = 250;

    private final Engine base;
    private final Duration grace;
    private final boolean triggersEnabled;
    private final HealthRegistry healthRegistry = new HealthRegistry();
    private final Backlog backlog;
    private final ProjectReloader reloader;
    private final Dispatcher dispatcher;
    private final Triggers triggers;
    private final Subscriptions subscriptions;
    private final ScheduledExecutorService polls;
    private volatile Map<String, Failure> failedRoutes = Map.of();
    private volatile boolean started;
    private volatile boolean stopping;

    /** Opens a project. Nothing runs by itself until {@link #start}. */
    public Service(Project project) {
        base = new Engine(new RouteFiles(project), "qanat", true, null);
        try {
            grace = setting("qanat.grace", "25s", "a length of time", Durations::parse);
            triggersEnabled = setting(
                    "qanat.triggers", "true", "true or false", text -> Optional.of(text.equalsIgnoreCase("true"))
                            .filter(on -> on || text.equalsIgnoreCase("false")));
            int concurrency = setting("qanat.concurrency", "4", "a number from 1 to 99", text -> Optional.of(text)
                    .filter(number -> number.matches("[1-9]\\d?"))
                    .map(Integer::valueOf));
            CamelContext context = base.wiring().context();
            ExecutorServiceManager threads = context.getExecutorServiceManager();
            backlog = runs().serve();
            reloader = new ProjectReloader(base.wiring().environment(), this::onRequest);
            dispatcher = new Dispatcher(
                    backlog,
                    reloader,
                    runs(),
                    healthRegistry,
                    concurrency,
                    triggersEnabled,
                    Background.cachedPool("run"));
            triggers = new Triggers(context, backlog, reloader, dispatcher, healthRegistry);
            subscriptions = new Subscriptions(reloader, dispatcher, healthRegistry);
            polls = threads.newScheduledThreadPool(this, "poll", 4);
        } catch (RuntimeException e) {
            runs().close();
            base.close();
            throw e;
        }
    }

    /** Starts the triggers, takes up the backlog, and watches the project's files. */
    public void start() {
        runs().listen(this::ended);
        if (triggersEnabled) {
            triggers.reconcile();
            subscriptions.reconcile();
            startRoutes();
            every(2 * POLL_MILLIS, new HealthRegistry.Topic("watch", ""), triggers::pollFiles);
            every(8 * POLL_MILLIS, new HealthRegistry.Topic("after", ""), triggers::pollSuccesses);
        }
        every(POLL_MILLIS, new HealthRegistry.Topic("reload", ""), this::reload);
        every(POLL_MILLIS, HealthRegistry.STORE, () -> {
            if (triggersEnabled) {
                triggers.reconcile();
                triggers.storeFirings();
            }
            dispatcher.poll();
        });
        started = true;
    }

    private List<RunResult> onRequest(String name, Options options) {
        dispatcher.signal(name, options.cause());
        return List.of();
    }

    private void ended(LiveRun run, RunResult result) {
        if (result.failure() != null) {
            return;
        }
        // The dispatcher logs its own runs, and consumers their failures.
        if (List.of(Subscriptions.CAUSE, "route").contains(run.cause())) {
            log(result);
        }
        if (triggersEnabled) {
            healthRegistry.guard(HealthRegistry.STORE, () -> triggers.succeeded(run));
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void every(int millis, HealthRegistry.Topic topic, Runnable work) {
        polls.scheduleWithFixedDelay(() -> healthRegistry.guard(topic, work), 0, millis, TimeUnit.MILLISECONDS);
    }

    private void reload() {
        reloader.reloadIfChanged().ifPresent(last -> {
            try {
                Set<String> gone = new HashSet<>(last.snapshot().versions().keySet());
                gone.removeAll(reloader.current().snapshot().versions().keySet());
                healthRegistry.forget(topic -> !subscriptions.has(topic.subject()));
                if (triggersEnabled) {
                    subscriptions.reconcile();
                    last.stopRoutes(Duration.ofDays(1));
                    startRoutes();
                }
                gone.forEach(backlog::cancelAll);
            } finally {
                last.release();
            }
        });
    }

    private void startRoutes() {
        failedRoutes = stopping ? Map.of() : reloader.current().startRoutes();
        failedRoutes.values().forEach(failure -> LOG.error("{}", failure.message()));
    }

    /** A setting from config/application.properties or the environment, as it was at the start. */
    public Optional<String> setting(String name) {
        return base.wiring()
                .environment()
                .project()
                .setting(base.wiring().context().getPropertiesComponent()::resolveProperty, name);
    }

    private <T> T setting(String name, String fallback, String form, Function<String, Optional<T>> parse) {
        String text = setting(name).orElse(fallback);
        return parse.apply(text)
                .orElseThrow(() -> Failure.definition(
                        "Cannot use " + name + "=" + text + ": it takes " + form + ", such as " + fallback + "."));
    }

    /** The history, the runs under way in this process, and a way to hear of those that end. */
    public Runs runs() {
        return base.wiring().environment().runs();
    }

    /** Whether it has started, is not stopping, and can reach its store. */
    public boolean ready() {
        return started && !stopping && !healthRegistry.has(HealthRegistry.STORE);
    }

    /** Whether it shares its store, and so its work, with other replicas. */
    public boolean clustered() {
        return backlog.shared().isPresent();
    }

    /** Every dataflow, by name. */
    public List<DataflowStatus> dataflows() {
        ProjectSnapshot snapshot = reloader.current().snapshot();
        Map<String, Failure> errors = errors();
        Map<String, Instant> next = triggers.nextFireTimes();
        Map<String, Backlog.Entry> heads = backlog.heads();
        Set<String> live = runs().live().stream()
                .filter(run -> !run.plan())
                .map(LiveRun::dataflow)
                .collect(Collectors.toSet());
        return names(snapshot).stream()
                .map(name -> {
                    DataflowRoute version = snapshot.versions().get(name);
                    Backlog.Entry head = heads.get(name);
                    String error = Optional.ofNullable(errors.get(name))
                            .map(Failure::message)
                            .orElse(null);
                    if (version == null) {
                        return new DataflowStatus(name, null, null, DataflowStatus.State.INVALID, error, null);
                    }
                    DataflowStatus.State state = live.contains(name)
                            ? DataflowStatus.State.RUNNING
                            : head == null ? DataflowStatus.State.IDLE : state(head);
                    return new DataflowStatus(
                            name,
                            version.dataflow(),
                            version,
                            state,
                            error,
                            head != null && state == DataflowStatus.State.RETRYING ? head.due() : next.get(name));
                })
                .toList();
    }

    private static DataflowStatus.State state(Backlog.Entry head) {
        return switch (head.state()) {
            case RUNNING, WRITING -> DataflowStatus.State.RUNNING;
            case RETRYING ->
                head.due().isAfter(Instant.now()) ? DataflowStatus.State.RETRYING : DataflowStatus.State.WAITING;
            case WAITING -> DataflowStatus.State.WAITING;
        };
    }

    private Set<String> names(ProjectSnapshot snapshot) {
        Set<String> names = new TreeSet<>(snapshot.versions().keySet());
        snapshot.project().dataflowNames().stream()
                .filter(reloader.errors()::containsKey)
                .forEach(names::add);
        return names;
    }

    /** Whether there is a dataflow of this name, valid or not. */
    public boolean has(String name) {
        ProjectSnapshot snapshot = reloader.current().snapshot();
        return snapshot.versions().containsKey(name) || names(snapshot).contains(name);
    }

    /** The version of a dataflow that runs. Fails with its mistakes if there is none. */
    public Dataflow dataflow(String name) {
        ProjectSnapshot snapshot = reloader.current().snapshot();
        Failure mistakes = reloader.errors().get(name);
        if (mistakes != null && !snapshot.versions().containsKey(name)) {
            throw mistakes;
        }
        return snapshot.dataflow(name);
    }

    /** The problems that belong to no one dataflow: the connections, a hand-written route, the store. */
    public List<String> problems() {
        Map<String, Failure> errors = errors();
        errors.keySet().removeAll(names(reloader.current().snapshot()));
        return errors.values().stream().map(Failure::message).distinct().toList();
    }

    private Map<String, Failure> errors() {
        Map<String, Failure> errors = new TreeMap<>(healthRegistry.all());
        errors.putAll(failedRoutes);
        errors.putAll(reloader.errors());
        return errors;
    }

    /**
     * Asks for a run, which is on record when this returns, or for a plan. Gives the JSON of its result, after any retries.
     * That fails if the service stops first; the run is then left for the next process.
     */
    public CompletableFuture<String> request(String name, Options options) {
        dataflow(name);
        if (options.writes()) {
            return dispatcher.request(name, options.because("api"));
        }
        return dispatcher.inSlotLater(() -> reloader.use(deployment -> Json.write(
                dispatcher.run(name, options.because("api"), deployment).json())));
    }

    /** Cancels a dataflow's run under way, on whichever replica, or else the one that is next. Says if there was one. */
    public boolean cancel(String name) {
        return dispatcher.cancel(name);
    }

    static void log(RunResult result) {
        if (result.failure() != null) {
            LOG.error("{}: {}", result.dataflow(), result.failure().message());
            LOG.debug("{}: where it went wrong.", result.dataflow(), result.failure());
        }
        result.tables().forEach(table -> LOG.info("{}", result.summary(table, false)));
    }

    static Failure stopping() {
        return new Failure(
                Failure.Kind.INTERRUPTED,
                "Cannot finish: Qanat is stopping. A run that was asked for is made after the restart, or by another replica.",
                null);
    }

    /** Lets the runs under way finish, and rolls back those that would outlast {@code qanat.grace}. */
    @Override
    public void close() {
        stopping = true;
        base.wiring().environment().settings().waits().stop();
        if (started) {
            LOG.info("Stopping, with {} under way.", Wording.count(runs().live().size(), "run"));
        }
        Instant deadline = Instant.now().plus(grace);
        Duration patience = grace.multipliedBy(4).dividedBy(5);
        Instant rollBack = Instant.now().plus(patience);
        polls.shutdown();
        healthRegistry.guard(new HealthRegistry.Topic("schedules", ""), triggers::stop);
        dispatcher.stop();
        CountDownLatch consumers = new CountDownLatch(1);
        Background.execute(() -> {
            try {
                subscriptions.close();
                reloader.current().stopRoutes(patience);
            } finally {
                consumers.countDown();
            }
        });
        try {
            boolean idle = dispatcher.awaitIdle(rollBack);
            while (!idle && Instant.now().isBefore(deadline)) {
                runs().live().forEach(run -> run.cancellation().cancel(stopping()));
                idle = dispatcher.awaitIdle(Instant.now().plusMillis(POLL_MILLIS));
            }
            consumers.await(Duration.between(Instant.now(), deadline).toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        dispatcher.failWaiters();
        for (Engine engine : List.of(reloader.current().engine(), base)) {
            engine.wiring().context().getShutdownStrategy().setTimeout(1);
        }
        reloader.current().release();
        base.close();
        runs().close();
    }
}
