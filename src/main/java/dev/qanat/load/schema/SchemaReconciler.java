package dev.qanat.load.schema;

import dev.qanat.checkpoint.LoadCheckpoint;
import dev.qanat.checkpoint.OlderRows;
import dev.qanat.definition.DestinationSpec;
import dev.qanat.load.map.ColumnMapping;
import dev.qanat.load.map.LoadContext;
import dev.qanat.load.map.SourceProjection;
import dev.qanat.load.map.TableMapping;
import dev.qanat.rows.Column;
import dev.qanat.rows.Converter;
import dev.qanat.rows.Rows;
import dev.qanat.run.Run;
import dev.qanat.spi.Sink;
import dev.qanat.table.Table;
import dev.qanat.table.TableColumn;
import dev.qanat.table.TableName;
import dev.qanat.table.Tables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Creates or evolves a query's table as its rows require, and maps the rows' columns to the table's columns. */
public final class SchemaReconciler {
    private final LoadContext load;
    private final Run run;
    private final TableName name;
    private final LoadCheckpoint checkpoint;
    private final Sink sink;
    private final Tables tables;
    /** The connection's tables that a dry run has so far created or altered, as they would then be. */
    private final Map<TableName, Table> planned;

    private final List<String> statements = new ArrayList<>();
    private final List<Runnable> afterRows = new ArrayList<>();
    private final Set<String> notes = new LinkedHashSet<>();
    private final InferredColumns inferredColumns;
    private final UntypedColumns untypedColumns;
    private @Nullable Table reconciledTable;

    /** The rows and their mapping, after any schema change. */
    public record Reconciled(
            SourceProjection projection, TableMapping mapping, Converter converter, List<String> notes) {}

    public SchemaReconciler(LoadContext load, Map<TableName, Table> planned) {
        this.load = load;
        this.planned = planned;
        this.run = load.run();
        this.name = load.name();
        this.checkpoint = load.checkpoint();
        this.sink = load.sink();
        this.tables = load.tables();
        this.inferredColumns = new InferredColumns(run.journal(), tablePath());
        this.untypedColumns = new UntypedColumns(run.journal(), tablePath(), sink);
    }

    private String tablePath() {
        return load.spec().connectionName() + "/" + name;
    }

    /** Empty if there are no rows and nothing to delete. May be called again, as after a user's SQL. */
    public Optional<Reconciled> reconcile(Rows read) {
        Sink.Terms terms = sink.interpret(name, load.spec(), checkpoint.withRetries(read));
        DestinationSpec spec = terms.spec();
        Rows given = terms.rows();
        sink.expect(name, spec, given, () -> TableDesigner.columns(spec, name, given, sink));
        Optional<Table> found = tables.describe(name);
        boolean noRowsOrTypes =
                given.estimate() == 0 && given.columns().stream().allMatch(Column::hasShownNoType);
        boolean nothingToDelete = given.columns().isEmpty()
                && !spec.deletesMissing()
                && spec.mode() != DestinationSpec.Mode.REPLACE
                && spec.parent() == null;
        if (noRowsOrTypes
                && given.origin().earlier().isEmpty()
                && (found.isEmpty() ? !Boolean.FALSE.equals(spec.create()) : nothingToDelete)) {
            return Optional.empty();
        }
        SourceProjection projection = given.columns().isEmpty()
                ? SourceProjection.nothing(found.orElseGet(() -> tables.table(load.target())), run.workspace())
                : SourceProjection.of(given, spec, found);
        DestinationSpec keyed = SourceKey.adopt(spec, checkpoint, projection, found, sink);
        AtomicReference<Converter> profiling = new AtomicReference<>();
        Supplier<Converter> converter =
                () -> profiling.updateAndGet(made -> made != null ? made : Converter.profiling(projection.rows()));
        Optional<Table> existing =
                found.map(table -> retyped(table, untypedColumns.retypings(table, keyed, projection, converter)));
        List<String> last = run.journal().lastColumns(target());
        found.filter(table -> last.isEmpty()).ifPresent(table -> inferredColumns.adopt(table, sink));
        TableDesigner.Design design =
                new TableDesigner(keyed, projection, converter, sink, name, planned).design(existing);
        Sink.SchemaChange change = design.schemaChange();
        TableMapping.ReadExtent readExtent = readExtent();
        TableMapping mapping = TableMapping.of(keyed, projection, design.table(), sink, readExtent);
        if (existing.isPresent() && !noRowsOrTypes) {
            SchemaDrift drift = new SchemaDrift(mapping, projection, last, checkpoint);
            drift.check();
            // Where DDL runs before the load, only the first call sees the table as it was.
            notes.addAll(drift.changes(existing.get()));
        }

        if (!change.statements().isEmpty()) {
            change.statements().stream()
                    .filter(statement -> !statements.contains(statement))
                    .forEach(statements::add);
            if (load.dryRun()) {
                planned.put(name, design.table());
            } else {
                change.first().run();
                afterRows.add(change.last());
                Table made = tables.describe(name).orElseThrow();
                afterRows.add(() -> inferredColumns.note(existing, made));
                Table table = existing.isPresent() ? made : made.withKeysOf(design.table());
                mapping = TableMapping.of(keyed, projection, table, sink, readExtent);
                untypedColumns.add(existing, mapping, checkpoint.lineage(), converter);
            }
        }
        reconciledTable = mapping.table();
        if (sink.ddlCommits()) {
            // In such a sink, the schema change stays even if the load fails.
            saveUntypedColumns();
        }
        if (!noRowsOrTypes) {
            recordMapping(mapping);
        }
        if (existing.isPresent()) {
            mapping = mapping.withInferredTypes(column -> spec.isFile() || inferredColumns.has(column));
        }
        Converter used = Objects.requireNonNullElseGet(profiling.get(), () -> Converter.optimistic(projection.rows()));
        List<String> all = new ArrayList<>(SourceTables.notes(run, load.query()));
        all.addAll(terms.notes());
        all.addAll(notes);
        all.addAll(checkpoint.olderRows().notes());
        all.addAll(SchemaDrift.notLoaded(mapping));
        return Optional.of(new Reconciled(projection, mapping, used, all));
    }

    private TableMapping.ReadExtent readExtent() {
        if (checkpoint.window().isPresent()) {
            return TableMapping.ReadExtent.WINDOW;
        }
        return checkpoint.source().partial() || run.dataflow().corrects() != null
                ? TableMapping.ReadExtent.NEW_ROWS
                : TableMapping.ReadExtent.WHOLE;
    }

    /** Tells the checkpoint how each column is filled, so that a later run can see which rows are out of date. */
    private void recordMapping(TableMapping mapping) {
        OlderRows olderRows = checkpoint.olderRows();
        for (ColumnMapping mapped : mapping.columnMappings()) {
            olderRows.recordMapping(
                    mapping.table(),
                    mapped.column().name(),
                    mapped.label(),
                    mapped.input().field());
        }
    }

    /** Alters the {@link UntypedColumns} that have got their first values, and returns the resulting table. */
    private Table retyped(Table table, List<UntypedColumns.Retyping> retypings) {
        Map<TableColumn, TableColumn> typed = new HashMap<>();
        for (UntypedColumns.Retyping retyping : retypings) {
            notes.add(retyping.note());
            retyping.schemaChange().ifPresent(schemaChange -> {
                statements.addAll(schemaChange.statements());
                typed.put(retyping.column(), retyping.typed().with(TableColumn.Trait.PLANNED, true));
                if (!load.dryRun()) {
                    schemaChange.first().run();
                }
            });
        }
        if (typed.isEmpty() || load.dryRun()) {
            return table.withColumns(table.columns().stream()
                    .map(column -> typed.getOrDefault(column, column))
                    .toList());
        }
        Table altered = tables.describe(name).orElseThrow();
        Table others = table.withColumns(table.columns().stream()
                .filter(column -> !typed.containsKey(column))
                .toList());
        afterRows.add(() -> inferredColumns.note(Optional.of(others), altered));
        return altered;
    }

    /** Records which columns were loaded with some rows, which the next run checks for drift. */
    public void recordLoaded(TableMapping mapping) {
        run.journal().loaded(target(), TableColumn.names(mapping.columns()));
    }

    /** Records which columns still wait for a type, and which tables were copied. Called after the commit. */
    public void recordInHistory() {
        SourceTables.recordInHistory(run, load.query());
        saveUntypedColumns();
    }

    private void saveUntypedColumns() {
        if (reconciledTable != null && !load.spec().isFile()) {
            untypedColumns.save(reconciledTable);
        }
    }

    /** The name of this load's table in the history. */
    private String target() {
        return tablePath()
                + (load.query().id().isEmpty() ? "" : "/" + load.query().name());
    }

    /** The DDL that was run, or that a dry run would run. */
    public List<String> statements() {
        return statements;
    }

    /** Runs the steps that had to wait for the rows, such as building a new table's key. */
    public void finish() {
        afterRows.forEach(Runnable::run);
    }
}
