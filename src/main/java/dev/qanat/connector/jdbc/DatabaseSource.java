package dev.qanat.connector.jdbc;

import static java.util.Objects.requireNonNull;

import dev.qanat.connection.Database;
import dev.qanat.connection.jdbc.FetchedRows;
import dev.qanat.connection.jdbc.Snapshot;
import dev.qanat.connection.jdbc.SnapshotTables;
import dev.qanat.connection.jdbc.TableOrQuery;
import dev.qanat.connection.jdbc.TableReads;
import dev.qanat.definition.Dataflow;
import dev.qanat.definition.Lineage;
import dev.qanat.definition.QueryStep;
import dev.qanat.definition.TableSourceSpec;
import dev.qanat.rows.Rows;
import dev.qanat.rows.type.TextType;
import dev.qanat.spi.ReadRequest;
import dev.qanat.spi.ReadResult;
import dev.qanat.spi.RunContext;
import dev.qanat.spi.Source;
import dev.qanat.table.TableColumn;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a table or a query of a database, from the snapshot that the run shares. */
record DatabaseSource(TableSourceSpec spec, Database database, Snapshot snapshot) implements Source {

    @Override
    public ReadResult read(RunContext run, ReadRequest request) {

        ReadRequest.Window window = request.window();
        Optional<TableOrQuery> selection =
                spec.table() == null && window == null ? Optional.empty() : selection(run, snapshot);
        List<String> key = selection.map(found -> found.table().primaryKey()).orElse(List.of());
        String name = spec.table() == null
                ? "query"
                : selection.orElseThrow().table().name().toString();
        Rows rows = selection
                .filter(any -> window == null)
                .flatMap(table -> snapshot.readLazily(table, spec))
                .map(table -> table.rows(name, key))
                .orElseGet(() -> TableReads.rows(fetch(run, selection, window), name, key, spec));
        return ReadResult.ofTable(rows, key, (columns, keys) -> recheck(run, columns, keys));
    }

    private FetchedRows fetch(RunContext run, Optional<TableOrQuery> selection, ReadRequest.@Nullable Window window) {
        return selection
                .map(found ->
                        snapshot.read(found, Optional.ofNullable(window).flatMap(wanted -> new Pushdown(snapshot, spec)
                                .condition(found.table(), wanted))))
                .orElseGet(() -> snapshot.read(query(run, snapshot)));
    }

    private Optional<TableOrQuery> selection(RunContext run, Snapshot snapshot) {
        return spec.table() != null
                ? Optional.of(snapshot.table(run.fill(spec.table())))
                : needsOrder(run.dataflow())
                        ? snapshot.orderedSubquery(query(run, snapshot))
                        : snapshot.subquery(query(run, snapshot));
    }

    private static boolean needsOrder(Dataflow dataflow) {
        return dataflow.queries().stream()
                .map(query -> Lineage.of(dataflow, query))
                .anyMatch(lineage ->
                        lineage.dependsOnOrder() || lineage.steps().stream().anyMatch(QueryStep::partial));
    }

    private String query(RunContext run, Snapshot snapshot) {
        TableColumn text = TableColumn.of("parameter", TextType.ANY, "text");
        String query = requireNonNull(spec.query()).replaceFirst(";[;\\s]*+(--[^\n']*+\\s*+)*+$", "");
        return run.parameters().bind(query, value -> snapshot.literal(text, value));
    }

    /**
     * Finds which keys the source still has, in a new snapshot: the run's is closed by now, and the answer should be
     * fresh.
     */
    private String recheck(RunContext run, List<String> columns, String keys) {
        try (Snapshot fresh = new Snapshot(database, run.workspace())) {
            return selection(run, fresh)
                    .map(found -> TableReads.present(new SnapshotTables(fresh, found).lookup(columns, List.of()), keys))
                    .orElseGet(() -> TableReads.present(
                            TableReads.rows(fresh.read(query(run, fresh)), "query", List.of(), spec), columns, keys));
        }
    }
}
