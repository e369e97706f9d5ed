package dev.qanat.load;

import static java.util.Objects.requireNonNull;

import dev.qanat.checkpoint.LoadCheckpoint;
import dev.qanat.checkpoint.StreamState;
import dev.qanat.definition.DestinationSpec;
import dev.qanat.definition.Query;
import dev.qanat.load.diff.ChangeSet;
import dev.qanat.load.diff.RowHashCache;
import dev.qanat.load.map.FieldLookups;
import dev.qanat.load.map.LoadContext;
import dev.qanat.load.map.ParentKeys;
import dev.qanat.load.map.PostLoadView;
import dev.qanat.load.map.Rejects;
import dev.qanat.load.map.RowMapper;
import dev.qanat.load.map.TableMapping;
import dev.qanat.load.plan.Obstacle;
import dev.qanat.load.schema.SchemaReconciler;
import dev.qanat.load.write.Cascades;
import dev.qanat.load.write.ConstraintRetry;
import dev.qanat.load.write.ConstraintScreening;
import dev.qanat.load.write.DeferredLookups;
import dev.qanat.load.write.DeleteGuard;
import dev.qanat.load.write.WriteSet;
import dev.qanat.rows.Rows;
import dev.qanat.run.TableResult;
import dev.qanat.spi.Progress;
import dev.qanat.spi.Sink;
import dev.qanat.table.Filter;
import dev.qanat.table.Table;
import dev.qanat.table.TableName;
import dev.qanat.table.Tables;
import dev.qanat.table.Write;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The load of one query into one table. The route calls its phases in turn: map, compare, stage and write. */
final class Load {
    private final LoadContext load;
    private final Query query;
    private final Sink sink;
    private final Tables tables;
    private final TableName name;
    private final LoadCheckpoint checkpoint;

    private final LoadReport report;
    private final SchemaReconciler reconciler;
    private final ConstraintRetry constraintRetry;

    private @Nullable PreparedLoad prepared;
    private @Nullable ChangeSet changes;
    private @Nullable OwnMerge ownMerge;
    private WriteSet writes = new WriteSet(List.of(), List.of());
    private boolean idle;

    private long updatedByServer;

    Load(Pipeline pipeline, Query query, Sink sink, ConstraintRetry constraintRetry) {
        this.load = LoadContext.of(pipeline.run(), query, sink, pipeline.reads());
        this.constraintRetry = constraintRetry;
        this.query = query;
        this.sink = sink;
        this.tables = load.tables();
        this.name = load.name();
        this.checkpoint = load.checkpoint();
        this.report = new LoadReport(load);
        this.reconciler = new SchemaReconciler(load, pipeline.plannedTables(spec().connectionName()));
    }

    void begin() {
        checkpoint.begin();
    }

    boolean needsState() {
        return load.needsState();
    }

    void saveState() {
        checkpoint.save(
                prepared == null ? null : prepared.resolved().rows().relation(),
                prepared == null ? List.of() : prepared.rejects().retriable(),
                prepared == null || !keyed() ? null : prepared.mapping().exactKey());
    }

    Query query() {
        return query;
    }

    DestinationSpec spec() {
        return load.spec();
    }

    TableName name() {
        return name;
    }

    /** Creates or evolves the table, if the rows call for it. */
    void reconcileSchema(Rows rows) {
        reconciler.reconcile(constraintRetry.rows(query, rows));
    }

    /**
     * Plans the load and converts the rows to the table's columns. Returns their number.
     *
     * @param into the table that the route's own MERGE reads; empty if it has none
     */
    long map(
            Rows given,
            String into,
            Function<TableName, Optional<FieldLookups.PendingTable>> pendingTables,
            Function<RowMapper, Optional<ParentKeys>> parentsOf) {
        constraintRetry.keep(query, given);
        Rows rows = constraintRetry.rows(query, given);
        report.unreadable(Rejects.ofUnreadableMessages(load, rows));
        Optional<SchemaReconciler.Reconciled> schema =
                checkpoint.stream().filter(StreamState::isLoaded).isPresent()
                        ? Optional.empty()
                        : reconciler.reconcile(rows);
        if (schema.isEmpty()) {
            idle = true;
            checkpoint.olderRows().notes().forEach(report::note);
            if (tables.describe(name).isEmpty()) {
                report.note("The table was not created, because there are no rows to tell its columns' types from.");
            }
            return 0;
        }
        SchemaReconciler.Reconciled reconciled = schema.get();
        TableMapping mapping = reconciled.mapping();
        reconciled.notes().forEach(report::note);

        FieldLookups lookups = FieldLookups.of(mapping, tables, pendingTables);
        Obstacles obstacles = new Obstacles()
                .add(Obstacle.OWN_MERGE, !into.isEmpty())
                .add(Obstacle.PENDING_LOOKUP, lookups.mayBePending(mapping))
                .add(Obstacle.REFUSED_ROWS, constraintRetry.searching())
                .add(Obstacle.SCHEMA_CHANGE, !reconciler.statements().isEmpty());
        PlannedLoad planned = new PlannedLoad(load, reconciled, obstacles);
        prepared = new PreparedLoad(load, reconciled, lookups, parentsOf, planned, constraintRetry);
        ownMerge = into.isEmpty() ? null : new OwnMerge(load, prepared, into);
        return prepared.prepare();
    }

    /** Calls {@link Sink#stage}. False if streaming failed, in which case all of {@link #writes} have been replaced. */
    boolean stage(Write write, boolean next) {
        if (constraintRetry.searching() && !writes.deletes().contains(write)) {
            // The bisector stages the rows itself.
            return true;
        }
        Progress progress = load.run().options().progress();
        progress.begin("Writing " + name, write.rows());
        WriteSet planned = writes;
        constraintRetry.retryIfRefused(() -> {
            if (!prepared().stage(write, next, progress::advance)) {
                compare();
            }
        });
        return writes.equals(planned);
    }

    /** Finds the changes and the writes that make them, and returns the number of changes. */
    long compare() {
        if (idle) {
            return 0;
        }
        ChangeFinder.Found found = new ChangeFinder(load, prepared(), report).find(mappingForWrites());
        changes = found.changes();
        writes = ownMerge == null ? found.writes() : new WriteSet(found.writes().deletes(), List.of());
        return found.count();
    }

    private PreparedLoad prepared() {
        return requireNonNull(prepared);
    }

    boolean keyed() {
        return prepared != null && prepared.mapping().keyed();
    }

    boolean compared() {
        return idle || changes != null;
    }

    WriteSet writes() {
        return writes;
    }

    /** The tables whose foreign keys point at this one. */
    Set<TableName> referrers() {
        return (prepared == null
                        ? tables.describe(name)
                        : Optional.of(prepared.mapping().table()))
                .stream()
                        .flatMap(table -> table.referrers().stream())
                        .map(Table.Referrer::child)
                        .collect(Collectors.toSet());
    }

    /** This load's rows, as they will be in the table. */
    Optional<FieldLookups.PendingTable> postLoadView(boolean written) {
        return Optional.ofNullable(prepared)
                .map(own ->
                        new PostLoadView(tables, own.mapping(), own.resolved().rows(), mappedColumn -> true, written));
    }

    /** This load's rows as the parents of another's; empty if it has no key to know them by. */
    Optional<ParentKeys> asParentsOf(RowMapper child) {
        return Optional.ofNullable(prepared)
                .filter(own -> own.mapping().keyed())
                .map(own -> ParentKeys.ofLoad(
                        child,
                        own.mapping(),
                        own.resolved().rows(),
                        own.overlap().origin(),
                        own.resolved().duplicateRows()))
                .map(read -> withMissing(read, child));
    }

    /** Adds to a child load's parents the keys that this load deletes as missing from the source. */
    ParentKeys withMissing(ParentKeys read, RowMapper child) {
        return prepared == null
                        || changes == null
                        || changes.missing() == 0
                        || !prepared.mapping().keyed()
                ? read
                : read.withMissing(child, prepared.mapping(), changes.of(ChangeSet.MISSING));
    }

    /** Counts the rows that the deletes will cascade to, and applies the delete guard to their tables too. */
    void countCascades() {
        for (Write delete : writes.deletes()) {
            Cascades.of(delete, tables).forEach((child, count) -> {
                report.cascade(child, count);
                LongSupplier size = () -> tables.count(tables.describe(child).orElseThrow(), Filter.ALL);
                DeleteGuard.of(load).check(child, count, size, " along with those of " + name);
            });
        }
    }

    void applyDeletes() {
        countCascades();
        writes.deletes().forEach(sink::apply);
    }

    boolean hasOwnMerge() {
        return ownMerge != null;
    }

    /** Readies the table, its key included, and the staged rows for the route's own MERGE. Returns their number. */
    long stageForOwnMerge() {
        reconciler.finish();
        long rows = requireNonNull(ownMerge).stage(requireNonNull(changes));
        ownMerge.begin();
        return rows;
    }

    void measureOwnMerge() {
        changes = requireNonNull(ownMerge).measure(requireNonNull(changes), report::note);
    }

    /** Notes the statements that the writes would take. {@code direct} is {@code next} of the first one's {@link #stage}. */
    void rehearse(boolean direct) {
        if (prepared != null && changes != null) {
            LoadScript script = new LoadScript(load, prepared, changes);
            report.sql(ownMerge == null ? script.of(writes, direct) : script.of(writes, ownMerge));
        }
    }

    void write() {
        applyOrScreen(writes.upserts(), this::apply);
        report.skippedInserts(sink.skippedInserts(name));
        reconciler.finish();
        Optional.ofNullable(prepared).flatMap(PreparedLoad::hashCache).ifPresent(RowHashCache::finish);
    }

    private void apply() {
        for (Write write : writes.upserts()) {
            long found = prepared().apply(write);
            updatedByServer += found;
            changes = requireNonNull(changes).plusUpdated(found);
        }
    }

    /** How many rows the load's writes have changed. */
    long changedRows() {
        if (ownMerge != null && changes != null) {
            return changes.inserted() + changes.updated() + changes.deleted();
        }
        return updatedByServer
                + writes.all().stream()
                        .mapToLong(write -> prepared().knownChanges(write))
                        .sum();
    }

    private Optional<ConstraintScreening> screening() {
        PreparedLoad mapped = prepared;
        ChangeSet found = changes;
        if (!constraintRetry.searching() || mapped == null || found == null) {
            return Optional.empty();
        }
        boolean divisible = checkpoint.stream().filter(StreamState::isDivisible).isPresent();
        return sink.capabilities()
                .refusalSearch(mapped.mapping().table())
                .map(search -> new ConstraintScreening(
                        constraintRetry, query, search, mapped.mapping(), mapped.resolved(), found, divisible));
    }

    /** The mapping that writes are made from. A search for refused rows needs to know each one's number. */
    private TableMapping mappingForWrites() {
        TableMapping mapping = prepared().mapping();
        return constraintRetry.searching() ? mapping.withRowNumbers() : mapping;
    }

    /** If an earlier commit was refused, looks for the rows that break a deferred constraint. */
    void checkDeferred() {
        screening().filter(any -> constraintRetry.deferred()).ifPresent(ConstraintScreening::checkDeferredKeys);
    }

    /**
     * Makes writes through {@code apply}, or else searches them for refused rows. Rejects the rows that the sink
     * refused.
     */
    private void applyOrScreen(List<Write> upserts, Runnable apply) {
        Progress progress = load.run().options().progress();
        screening()
                .ifPresentOrElse(
                        screen -> screen.write(upserts, progress), () -> constraintRetry.retryIfRefused(apply));
        sink.refused(name).ifPresent(refused -> {
            prepared().refuse(refused);
            changes = requireNonNull(changes).without(refused, load.workspace());
        });
    }

    /** Fills in the values that were not known until the rows they refer to were written. */
    void resolveDeferredLookups() {
        if (prepared != null && changes != null) {
            List<Write> pending =
                    DeferredLookups.writes(prepared.mapper(), mappingForWrites(), prepared.resolved(), changes);
            applyOrScreen(
                    pending,
                    () -> pending.forEach(write -> {
                        sink.stage(write, false, rows -> {});
                        sink.apply(write);
                    }));
        }
    }

    /** The result, to be reported once it is committed. */
    TableResult result() {
        return prepared == null || changes == null
                ? report.idle()
                : report.of(prepared, changes, reconciler.statements(), ownMerge != null);
    }

    /** Records what later runs need to know of this one, such as which columns were loaded. Called after the commit. */
    void recordInHistory() {
        Optional.ofNullable(prepared).flatMap(PreparedLoad::hashCache).ifPresent(RowHashCache::committed);
        reconciler.recordInHistory();
        if (prepared != null
                && prepared.resolved().read() > 0
                && !load.run().dataflow().adHoc()) {
            reconciler.recordLoaded(prepared.mapping());
        }
    }
}
