package dev.qanat.load;

import static java.util.Objects.requireNonNull;

import dev.qanat.definition.DestinationSpec;
import dev.qanat.definition.Query;
import dev.qanat.dialect.UserSql;
import dev.qanat.failure.Failure;
import dev.qanat.load.map.FieldLookups;
import dev.qanat.load.map.ParentKeys;
import dev.qanat.load.map.RowMapper;
import dev.qanat.load.write.ConstraintRetry;
import dev.qanat.rows.Rows;
import dev.qanat.run.Run;
import dev.qanat.run.TableResult;
import dev.qanat.spi.Sink;
import dev.qanat.table.TableName;
import dev.qanat.table.Write;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The loads of one connection, which commit together. The route calls their phases in turn. This class orders the
 * writes, so that parents are written before their children and deleted after them, whatever the route's order.
 */
public final class Transaction {
    private final Pipeline pipeline;
    private final Run run;
    private final Sink sink;
    private final Map<String, Load> loads = new LinkedHashMap<>();
    private final Map<Load, Set<TableName>> referrers = new HashMap<>();
    private final Map<Load, List<Load>> parentLoads = new HashMap<>();
    private final Set<Load> merged = new LinkedHashSet<>();
    private final Set<Load> written = new LinkedHashSet<>();
    private final Set<Load> done = new HashSet<>();
    private final Thread thread = Thread.currentThread();
    private @Nullable Load ownMerge;

    Transaction(Pipeline pipeline, String connection, Sink sink, ConstraintRetry constraintRetry) {
        this.pipeline = pipeline;
        this.run = pipeline.run();
        this.sink = sink;
        for (Query query : run.dataflow().loads().getOrDefault(connection, List.of())) {
            loads.put(query.name(), new Load(pipeline, query, sink, constraintRetry));
        }
    }

    /** Fails unless the route has done all that a commit needs, and gives what each load would then report. */
    Map<Load, TableResult> finish() {
        requireFinished();
        if (run.options().dryRun()) {
            loads.values().forEach(Load::countCascades);
        }
        loads.values().forEach(Load::checkDeferred);
        Map<Load, TableResult> results = new LinkedHashMap<>();
        loads.values().forEach(load -> results.put(load, load.result()));
        return results;
    }

    private void requireFinished() {
        boolean dryRun = run.options().dryRun();
        if (!loads.values().stream().allMatch(load -> dryRun ? load.compared() : done.contains(load))) {
            throw run.endedEarly();
        }
    }

    /** Says that the route has steps of the user's own, which may run SQL in this transaction. */
    public void expectUserSql() {
        run.fetchSources();
        sink.userSql().ifPresent(UserSql::expect);
    }

    /** Locks every table, in an order that all runs share. {@code rows} gives each query's rows. */
    public void begin(Function<Query, Rows> rows) {
        requireOwnThread();
        run.fetchSourcesIn(sink);
        loads.values().stream()
                .map(Load::name)
                .distinct()
                .sorted(Comparator.comparing(name -> name.toString().toLowerCase(Locale.ROOT)))
                .forEach(sink::lock);

        loads.values().forEach(Load::begin);
        if (sink.ddlCommits() && !run.options().dryRun()) {
            loads.values().forEach(load -> load.reconcileSchema(rows.apply(load.query())));
        }
        if (loads.values().stream()
                .map(Load::spec)
                .anyMatch(spec -> !spec.before().isEmpty() || !spec.after().isEmpty())) {
            expectUserSql();
        }
        sink.userSql().ifPresent(UserSql::armIfExpected);
    }

    /** Runs one of a query's {@code before} statements. */
    public void before(Query query, int index) {
        sink.hook(load(query).spec().before().get(index), "before", run.parameters());
    }

    public void after(Query query, int index) {
        sink.hook(load(query).spec().after().get(index), "after", run.parameters());
    }

    /** Saves each load's checkpoint, if any has one. A dry run saves nothing. */
    public void saveState() {
        requireOwnThread();
        requireFinished();
        boolean needed =
                run.dataflow().corrects() != null || loads.values().stream().anyMatch(Load::needsState);
        if (needed && !run.options().dryRun()) {
            run.perform(run.dataflow().name() + ".state", () -> {
                loads.values().forEach(Load::saveState);
                return Optional.empty();
            });
        }
    }

    /** {@code into} is the table that the route's own MERGE reads; empty if it has none. */
    public long map(Query query, Rows rows, String into) {
        Load load = load(query);
        return load.map(rows, into, this::pendingTables, child -> parents(load, child));
    }

    private Optional<FieldLookups.PendingTable> pendingTables(TableName table) {
        return loads.values().stream()
                .filter(load -> load.name().equals(table) && load.compared())
                .filter(load -> !written.contains(load)
                        || (defersDeletes(load) && !load.writes().deletes().isEmpty()))
                .findFirst()
                .flatMap(load -> load.postLoadView(written.contains(load)));
    }

    private Optional<ParentKeys> parents(Load load, RowMapper child) {
        DestinationSpec.Parent parent = load.spec().parent();
        if (parent == null) {
            return Optional.empty();
        }
        Optional<Load> ended = pipeline.endedLoad(parent.query());
        return Optional.ofNullable(loads.get(parent.query()))
                .flatMap(owner -> owner.asParentsOf(child))
                .or(() -> ParentKeys.ofQuery(child, run, pipeline.reads(), parent.query())
                        .map(read -> ended.map(owner -> owner.withMissing(read, child))
                                .orElse(read)));
    }

    public long compare(Query query) {
        Load load = load(query);
        long changes = load.compare();
        if (run.options().showsSql()) {
            load.rehearse(loads.values().stream()
                    .noneMatch(other -> !other.equals(load) && referrers(other).contains(load.name())));
        }
        return changes;
    }

    /** Stages the rows of each statement that the merge will run, and gives their number. */
    public long stage(Query query) {
        Load load = load(query);
        long rows = 0;
        for (Write write : load.writes().all()) {
            List<Write> first = defersDeletes(load)
                    ? load.writes().upserts()
                    : load.writes().all();
            run.journal().open();
            if (!load.stage(write, parentsAreWritten(load) && first.indexOf(write) == 0)) {
                // The load fell back from streaming, and has new writes.
                return stage(query);
            }
            rows += write.rows();
        }
        if (!load.hasOwnMerge()) {
            return rows;
        }
        run.journal().open();
        if (!defersDeletes(load)) {
            load.applyDeletes();
        }
        ownMerge = load;
        return rows + load.stageForOwnMerge();
    }

    /** Whether rows have been staged for the route's own MERGE, which is to run before the next {@link #merge}. */
    public boolean awaitsOwnMerge() {
        return ownMerge != null;
    }

    /** Makes the table's writes as soon as its parents' are made. The last merge also makes the deletes that waited. */
    public long merge(Query query) {
        Load load = load(query);
        merged.add(load);
        if (load.equals(ownMerge)) {
            load.measureOwnMerge();
            written.add(load);
            ownMerge = null;
        }
        boolean last = merged.size() == loads.size();
        while (true) {
            List<Load> waiting =
                    merged.stream().filter(other -> !written.contains(other)).toList();
            // Tables that refer to each other in a circle go in the route's order.
            Optional<Load> next = waiting.stream()
                    .filter(this::parentsAreWritten)
                    .findFirst()
                    .or(() -> waiting.stream().filter(any -> last).findFirst());
            if (next.isEmpty()) {
                break;
            }
            write(next.get());
        }
        if (last) {
            List<Load> childrenFirst = new ArrayList<>(written);
            Collections.reverse(childrenFirst);
            childrenFirst.forEach(Load::resolveDeferredLookups);
            for (Load each : childrenFirst) {
                if (defersDeletes(each)) {
                    each.applyDeletes();
                }
                done.add(each);
            }
        }
        return load.changedRows();
    }

    /** Deletes go first where they can, since a unique value may move from a deleted row to a new one. */
    private void write(Load load) {
        if (!defersDeletes(load)) {
            load.applyDeletes();
        }
        load.write();
        written.add(load);
    }

    private Set<TableName> referrers(Load load) {
        return referrers.computeIfAbsent(load, Load::referrers);
    }

    /** Whether rows of this transaction may still refer to rows that the load deletes. */
    private boolean defersDeletes(Load load) {
        return load.keyed()
                && loads.values().stream()
                        .anyMatch(other -> referrers(load).contains(other.name()) || looksUpParents(other, load));
    }

    /** A child that looks up its parent's id can find a deleted parent's children only while the parent row exists. */
    private boolean looksUpParents(Load child, Load parent) {
        DestinationSpec.Parent named = child.spec().parent();
        return named != null
                && named.query().equals(parent.query().name())
                && child.spec().lookupTables().stream()
                        .map(sink.tables()::resolve)
                        .anyMatch(parent.name()::equals);
    }

    /** Whether every table of this transaction that the load's rows refer to has been written. */
    private boolean parentsAreWritten(Load load) {
        return written.containsAll(parentLoads.computeIfAbsent(load, child -> loads.values().stream()
                .filter(other ->
                        !other.name().equals(child.name()) && referrers(other).contains(child.name()))
                .toList()));
    }

    private Load load(Query query) {
        requireOwnThread();
        return requireNonNull(loads.get(query.name()));
    }

    private void requireOwnThread() {
        if (!Thread.currentThread().equals(thread)) {
            throw Failure.definition("Cannot go on: the route moved to another thread inside a transaction, and would"
                    + " escape it. Remove parallelProcessing, threads or seda from that part of the route.");
        }
    }
}
