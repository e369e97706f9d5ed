package dev.qanat.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.qanat.concurrent.Cancellation;
import dev.qanat.connection.Connections;
import dev.qanat.connection.jdbc.Snapshot;
import dev.qanat.definition.ConnectionSpec;
import dev.qanat.definition.Dataflow;
import dev.qanat.definition.DestinationSpec;
import dev.qanat.definition.Durations;
import dev.qanat.definition.Query;
import dev.qanat.definition.TableSourceSpec;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Workspace;
import dev.qanat.spi.Connector;
import dev.qanat.spi.Options;
import dev.qanat.spi.Parameters;
import dev.qanat.spi.RunContext;
import dev.qanat.spi.Sink;
import dev.qanat.spi.SinkConnector;
import dev.qanat.spi.TableConnector;
import dev.qanat.spi.TableService;
import dev.qanat.table.TableName;
import dev.qanat.table.TablePatterns;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedSet;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One run of a dataflow, from taking its lock to its result. */
public final class Run implements RunContext {
    private final Environment environment;
    private Dataflow dataflow;
    private final Map<Class<?>, Object> connectorStates = new HashMap<>();
    private final StepRunner steps = new StepRunner(this);
    private final Options options;
    private final long started = System.nanoTime();
    private final Map<String, Rows> held = new LinkedHashMap<>();
    private final LiveRun live;
    private final Map<String, TableResult> tables = new LinkedHashMap<>();
    private final Workspace workspace;
    private final Journal journal;
    private final List<Runnable> endActions = new ArrayList<>();
    private final List<Snapshot> snapshots = new ArrayList<>();
    private final Parameters parameters;
    private final Map<String, AutoCloseable> shared = new LinkedHashMap<>();
    private @Nullable Failure failure;
    private boolean previewed;

    private Run(
            Environment environment,
            Dataflow dataflow,
            Options options,
            LiveRun live,
            Workspace workspace,
            Journal journal) {
        this.live = live;
        this.environment = environment;
        this.dataflow = dataflow;
        this.options = options.with(live);
        this.workspace = workspace;
        this.journal = journal;
        this.parameters = new Parameters(dataflow, options.parameters(), environment.connections());
    }

    /** Waits for the dataflow's lock, lets {@code route} work with the run, and records how it ended. */
    public static RunResult execute(Environment environment, Dataflow dataflow, Options options, Consumer<Run> route) {
        return execute(environment, dataflow, options, Collections.emptySortedSet(), route);
    }

    /** Executes a run of only some {@code parts} of the source. Other machines may load the other parts meanwhile. */
    public static RunResult execute(
            Environment environment,
            Dataflow dataflow,
            Options options,
            SortedSet<Integer> parts,
            Consumer<Run> route) {
        LiveRun live = new LiveRun(dataflow.name(), options, parts);
        return environment.runs().track(live, () -> {
            try (Cancellation.Scope entered = live.cancellation().enter();
                    Cancellation.Scope waiting = live.waits().enter();
                    Cancellation.Scope timed = timeout(dataflow.spec().timeout(), live.cancellation())) {
                return execute(environment, dataflow, options, live, route);
            }
        });
    }

    private static Cancellation.Scope timeout(@Nullable String timeout, Cancellation cancellation) {
        return timeout == null
                ? () -> {}
                : cancellation.after(
                        Durations.parse(timeout).orElseThrow(),
                        Failure.data(
                                "Cannot finish within the timeout of " + timeout
                                        + ", so the run was stopped. Raise timeout, or look in the history for the activity that took the time."));
    }

    private static RunResult execute(
            Environment environment, Dataflow dataflow, Options options, LiveRun live, Consumer<Run> route) {
        RunResult result = null;
        List<Runnable> unused = dataflow.loads().keySet().stream()
                .filter(connection -> options.preview() == null && !connection.equals(ConnectionSpec.FILES))
                .map(connection ->
                        environment.connections().database(connection).connectAhead())
                .toList();
        try (RunLock lock = new RunLock(environment.settings(), dataflow.name(), "start", "the dataflow");
                Journal journal = environment.history().journal(live);
                Workspace workspace = new Workspace(
                        lock.scratch(),
                        environment.settings().memory(),
                        environment.settings().largeRows());
                Cancellation.Scope share = MemoryBudget.share(live, workspace)) {
            Run run = new Run(environment, dataflow, options, live, workspace, journal);
            try {
                route.accept(run);
            } catch (RuntimeException e) {
                run.fail(e);
            } finally {
                live.cancellation().shield();
                run.endReading();
                run.snapshots.forEach(Snapshot::close);
                run.endActions.forEach(Runnable::run);
            }
            result = run.result();
            journal.end(result, live.activities());
        } catch (Failure e) {
            if (result == null) {
                return RunResult.refused(
                        dataflow.name(), live.cancellation().reason().orElse(e));
            }
            // The tables are as the result says, whatever went wrong in tidying up.
            LoggerFactory.getLogger(Run.class).warn("{}: {}", dataflow.name(), e.message());
        } finally {
            unused.forEach(Runnable::run);
            options.progress().end();
        }
        return result;
    }

    private RunResult result() {
        boolean unfinished = options.preview() != null
                ? !previewed
                : dataflow.queries().stream()
                        .anyMatch(query -> query.destination() != null && !tables.containsKey(query.name()));
        if (unfinished) {
            fail(endedEarly());
        }
        return new RunResult(dataflow.name(), seconds(started), failure, List.copyOf(tables.values()));
    }

    public Failure endedEarly() {
        return Failure.data("Cannot finish: the route ended before every table was merged, so what it had written was"
                + " rolled back. Look for a stop, filter or error handler in routes/" + dataflow.name()
                + ".camel.yaml.");
    }

    private static double seconds(long since) {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - since) / 1000.0;
    }

    public Environment environment() {
        return environment;
    }

    @Override
    public Dataflow dataflow() {
        return dataflow;
    }

    @Override
    public Options options() {
        return options;
    }

    @Override
    public Workspace workspace() {
        return workspace;
    }

    public Journal journal() {
        return journal;
    }

    /** Gives a dataflow with {@code tables} a query for each table that its patterns select, in a fixed order. */
    public void findTables(TableSourceSpec patterns) {
        dataflow = dataflow.forTables(TablePatterns.select(
                tables(patterns.connectionName()).names(),
                patterns.tables().stream().map(this::fill).toList(),
                patterns.exclude().stream().map(this::fill).toList()));
    }

    /** With {@code tables}, {{table}} and {{schema}} are those of its source. */
    @Override
    public String target(Query query) {
        DestinationSpec spec = requireNonNull(query.destination());
        if (!dataflow.copiesTables()) {
            return fill(spec.target());
        }
        TableName source = TableName.parse(query.name());
        UnaryOperator<String> filled = text -> parameters.fill(
                text,
                Map.of("table", source.name(), "schema", requireNonNullElse(source.schema(), "")),
                value -> !spec.isFile() ? value : value.replaceAll("[/\\\\]", "_"));
        if (spec.isFile()) {
            return filled.apply(spec.target());
        }
        TableName pattern = TableName.parse(spec.target());
        return new TableName(
                        pattern.schema() == null ? null : filled.apply(pattern.schema()), filled.apply(pattern.name()))
                .written();
    }

    @Override
    public Runnable lock(String name, String shown) {
        return new RunLock(environment.settings(), name, "write " + shown, "it")::close;
    }

    @Override
    public <T> T connectorState(Class<T> type, Supplier<T> make) {
        return type.cast(connectorStates.computeIfAbsent(type, missing -> make.get()));
    }

    @Override
    public Connections connections() {
        return environment.connections();
    }

    @Override
    public Path home() {
        return environment.settings().home();
    }

    @Override
    public List<String> observation(String name) {
        return journal.sourceObservation(name);
    }

    @Override
    public void noteObservation(String name, List<String> items) {
        journal.noteSourceObservation(name, items);
    }

    public StepRunner steps() {
        return steps;
    }

    @Override
    public <T extends Connector> Optional<T> connector(String connection, Class<T> kind) {
        return Optional.of(environment.connector(connection))
                .filter(kind::isInstance)
                .map(kind::cast);
    }

    @Override
    public TableService tables(String connection) {
        return connector(connection, TableConnector.class)
                .orElseThrow(() -> notOffered("read tables from " + connection))
                .tables(this, connection);
    }

    /** Opens the transactions that load a connection's tables. */
    public Sink.Opener sink(String connection) {
        return connector(connection, SinkConnector.class)
                .orElseThrow(() -> notOffered("load tables into " + connection))
                .sink(this, connection);
    }

    /** See {@link Connector#hasRollback}. */
    public boolean hasRollback(String connection) {
        return environment.connector(connection).hasRollback();
    }

    private static Failure notOffered(String action) {
        return Failure.definition("Cannot " + action + ": its connector does not offer that. Use another connection.");
    }

    @Override
    public boolean committed() {
        return options.writes()
                && failure == null
                && dataflow.queries().stream()
                        .allMatch(query -> query.destination() == null || tables.containsKey(query.name()));
    }

    @Override
    public Parameters parameters() {
        return parameters;
    }

    @Override
    public <T extends AutoCloseable> T shared(String key, Class<T> type, Supplier<T> open) {
        return type.cast(shared.computeIfAbsent(key, missing -> open.get()));
    }

    @Override
    public void atEnd(Runnable ending) {
        endActions.add(ending);
    }

    /** Closes what the sources shared, but for the snapshots from which a load may still fetch rows. */
    public void endReading() {
        for (AutoCloseable resource : shared.values()) {
            if (resource instanceof Snapshot snapshot) {
                snapshots.add(snapshot);
                snapshot.release();
            } else {
                close(resource);
            }
        }
        shared.clear();
    }

    /** Fetches the rows that are left in those snapshots, which ends them. SQL that alters or empties a source would wait for them. */
    public void fetchSources() {
        snapshots.forEach(Snapshot::fetchAll);
    }

    /** The same for the snapshots of a sink's own database. A session that the load waits for might be waiting for one of them. */
    public void fetchSourcesIn(Sink sink) {
        snapshots.stream()
                .filter(snapshot -> snapshot.isOpenOn(sink::databaseId))
                .forEach(Snapshot::fetchAll);
    }

    private static void close(AutoCloseable resource) {
        try {
            resource.close();
        } catch (Exception e) {
            LoggerFactory.getLogger(Run.class).debug("A source did not close cleanly.", e);
        }
    }

    /** Keeps a query's finished rows, for its load and for the queries that read it. */
    public void hold(String query, Rows rows) {
        held.put(query, rows);
    }

    public Map<String, Rows> held() {
        return Collections.unmodifiableMap(held);
    }

    public Rows held(String query) {
        Rows rows = held.get(query);
        if (rows == null) {
            throw Failure.definition("Cannot use the query " + Wording.quoted(query)
                    + " before the route has worked it out. Put its steps first.");
        }
        return rows;
    }

    /**
     * Does one activity of the route. Once one has failed, so does every other: a route that catches the error, or
     * tries again inside the broken transaction, must not get as far as a commit.
     */
    public void perform(String activity, Supplier<Optional<Long>> work) {
        requireHealthy();
        options.progress().begin(activity, 0);
        long start = System.nanoTime();
        Long rows = null;
        try {
            live.resume();
            rows = work.get().orElse(null);
        } catch (RuntimeException e) {
            throw fail(e);
        } finally {
            live.finished(new Activity(activity, rows, seconds(start)));
        }
    }

    @Override
    public Cancellation cancellation() {
        return live.cancellation();
    }

    public void requireHealthy() {
        cancellation().reason().ifPresent(this::fail);
        if (failure != null) {
            throw failure;
        }
    }

    /** Records a failure unless the run already has one, and returns the run's failure. */
    public Failure fail(Throwable thrown) {
        if (failure == null) {
            // Work that a cancellation aborted throws errors of its own, which would hide the reason.
            failure = cancellation().reason().orElseGet(() -> Failure.of(thrown));
        }
        return failure;
    }

    /** Clears the failure of a transaction that was rolled back, so that the transaction can be retried. */
    public void resume() {
        failure = null;
        cancellation().unshield();
    }

    /** Passes the rows to the viewer if a preview stops at this step, and returns whether the preview is done. */
    public boolean offerToPreview(String query, @Nullable String step, Supplier<Rows> rows) {
        Options.Preview preview = options.preview();
        if (preview != null && preview.query().equals(query) && Objects.equals(preview.step(), step)) {
            options.progress().end();
            preview.viewer().accept(rows.get());
            previewed = true;
        }
        return previewed;
    }

    /** Records the result of a query's load, once it is committed or its dry run is over. */
    public void finished(String query, TableResult table) {
        tables.put(query, table);
    }
}
