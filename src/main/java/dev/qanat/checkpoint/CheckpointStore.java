package dev.qanat.checkpoint;

import static java.util.Objects.requireNonNull;

import dev.qanat.definition.Dataflow;
import dev.qanat.definition.DestinationSpec;
import dev.qanat.definition.SourceSpec;
import dev.qanat.run.Run;
import dev.qanat.spi.Sink;
import dev.qanat.spi.Source;
import dev.qanat.table.Filter;
import dev.qanat.table.Table;
import dev.qanat.table.TableName;
import dev.qanat.table.Tables;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;

/** Finds a load's stored checkpoint, and decides how much of it still holds. */
record CheckpointStore(LoadDefinition load) {
    /** Reads the checkpoint and decides where to resume, in a transaction of its own. */
    ResumePoint resumePoint(Source reader) {
        Run run = load.run();
        DestinationSpec spec = load.destination();
        SourceSpec source = load.source();
        String identity = load.fingerprint().ofSource();
        CheckpointHandover handover = new CheckpointHandover(load);
        AtomicReference<ResumePoint> found = new AtomicReference<>();
        run.sink(spec.connectionName()).inTransaction(sink -> {
            Tables tables = sink.tables();
            TableName name = tables.resolve(run.target(load.query()));
            StateTable state = stateTable(name, sink);
            StoredCheckpoint own = state.forScope(scope()).read();
            Optional<Table> existing = tables.describe(name);
            StoredCheckpoint stored = own.isEmpty() && existing.isPresent()
                    ? handover.find(state, name, scope(), identity)
                            .or(() -> legacyCheckpoint(state, existing.get()))
                            .orElse(own)
                    : own;
            List<String> key = !spec.key().isEmpty() || !stored.wasKeyed()
                    ? spec.key()
                    : existing.map(Table::primaryKey).orElse(List.of());
            boolean full = run.options().range().full();
            RowCount rows = existing.filter(table -> countsRows() && !full)
                    .map(table ->
                            RowCount.check(state, table, scopeFilter(table, tables), stored, source.incremental()))
                    .orElse(RowCount.UNKNOWN);
            boolean gone = !source.isStream()
                    && existing.map(table ->
                                    hadRows(stored) && (rows.now() < 0 ? isEmpty(table, tables) : rows.now() == 0))
                            .orElse(true);
            StoredCheckpoint usable;
            if (source.isStream()) {
                usable = StreamState.usable(load, stored, existing.isPresent(), reader);
            } else if (gone || full) {
                // Once a file has been moved away, its retry rows are the only copy left.
                usable = new StoredCheckpoint(
                        Map.of(), gone && source.movesInput() ? stored.retryRows() : RetryRows.NONE);
            } else {
                usable = identity.equals(stored.get(StoredCheckpoint.SOURCE)) ? stored : afterEdit(stored, reader);
            }
            // With no rollback, the rows of a failed run would make an invalid checkpoint look valid again.
            boolean forget = (gone || existing.isEmpty())
                    && usable.isEmpty()
                    && run.options().writes()
                    && !hasRollback();
            if (forget) {
                state.forScope(scope()).write(own, StoredCheckpoint.NONE);
            }
            Table table = existing.orElse(null);
            RetrySpellings spellings = RetrySpellings.of(table, load);
            boolean unaccounted = table != null
                    && !usable.has(StoredCheckpoint.SOURCE)
                    && !(own.isEmpty() && handover.hasOtherLoad(state, name));
            StoredCheckpoint left = forget ? StoredCheckpoint.NONE : own;
            found.set(
                    new ResumePoint(load, left, usable, identity, key, table, spellings, rows, unaccounted, handover));
            return forget;
        });
        return requireNonNull(found.get());
    }

    /** The part of a checkpoint that stays valid when the definition reads something else. A watermark never does. */
    private StoredCheckpoint afterEdit(StoredCheckpoint stored, Source reader) {
        if (!reader.checkpointSurvivesEdits()) {
            return StoredCheckpoint.NONE;
        }
        return load.source().incremental() == null ? stored : new StoredCheckpoint(stored.sourceEntries());
    }

    /** The checkpoint that all scopes of a table shared before 0.3.0. A load with a key neither used nor needs it. */
    private Optional<StoredCheckpoint> legacyCheckpoint(StateTable state, Table table) {
        return scope().isEmpty() || isEmpty(table, state.tables())
                ? Optional.empty()
                : Optional.of(state.read()).filter(shared -> !shared.wasKeyed());
    }

    private boolean hasRollback() {
        return load.run().hasRollback(load.destination().connectionName());
    }

    /** A table with no key may be a staging area, which each run's own SQL empties on purpose. */
    private boolean hadRows(StoredCheckpoint stored) {
        String rows = stored.get(StoredCheckpoint.ROWS);
        return stored.wasKeyed()
                || (rows == null
                        ? stored.has(StoredCheckpoint.KEYED)
                                && load.destination().after().isEmpty()
                        : !rows.equals("0"));
    }

    private boolean isEmpty(Table table, Tables tables) {
        Filter scope = scopeFilter(table, tables);
        return (scope.equals(Filter.ALL) ? tables.estimate(table) : tables.count(table, scope)) == 0;
    }

    private Filter scopeFilter(Table table, Tables tables) {
        Map<String, String> scope = load.destination().scope();
        return scope.keySet().stream().allMatch(column -> table.find(column).isPresent())
                ? Filter.of(table, filled(scope), tables.workspace())
                : Filter.ALL;
    }

    /** Tombstones may empty a queue's table, and a service with no rollback would have to send every row to count them. */
    private boolean countsRows() {
        return !load.source().isStream() && hasRollback();
    }

    /** The {@link StoredCheckpoint#ROWS} entry for a table as it is now, if its load keeps one. */
    Optional<String> count(TableName name, Tables tables) {
        return countsRows()
                ? tables.describe(name)
                        .map(table -> Long.toString(RowCount.count(tables, table, scopeFilter(table, tables))))
                : Optional.empty();
    }

    /** The scope's values that come from parameters. Runs with different values must keep separate checkpoints. */
    private Map<String, String> scope() {
        Map<String, String> scope = new TreeMap<>(load.destination().scope());
        scope.values().removeIf(value -> !value.contains("{{") || load.source().isStream());
        return filled(scope);
    }

    private Map<String, String> filled(Map<String, String> scope) {
        Map<String, String> filled = new TreeMap<>(scope);
        filled.replaceAll((column, value) -> load.run().fill(value));
        return filled;
    }

    /** Where the load keeps its checkpoint. */
    StateTable table(TableName table, Sink sink) {
        return stateTable(table, sink).forScope(scope());
    }

    private StateTable stateTable(TableName table, Sink sink) {
        Dataflow.LoadName owner = load.run().dataflow().stateOwner(load.query());
        return StateTable.forTable(table, sink, owner.dataflow(), owner.query());
    }
}
