package dev.qanat.load.diff;

import dev.qanat.checkpoint.LoadCheckpoint;
import dev.qanat.definition.DestinationSpec;
import dev.qanat.definition.DocumentSourceSpec;
import dev.qanat.definition.Lineage;
import dev.qanat.failure.Failure;
import dev.qanat.load.map.MappedRows;
import dev.qanat.load.map.ReadOverlap;
import dev.qanat.load.map.TableMapping;
import dev.qanat.rows.Column;
import dev.qanat.rows.Names;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.rows.SqlTemplate;
import dev.qanat.rows.Workspace;
import dev.qanat.rows.type.Type;
import dev.qanat.table.Filter;
import dev.qanat.table.TableColumn;
import dev.qanat.table.Tables;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Keeps a table with no key from getting a row twice, by counting the copies of each row on both sides. */
final class KeylessDeduplication {
    private final ReadOverlap overlap;
    private final TableMapping mapping;
    private final LoadCheckpoint checkpoint;
    private final Tables tables;
    private final Workspace workspace;

    KeylessDeduplication(ReadOverlap overlap) {
        this.overlap = overlap;
        this.mapping = overlap.mapping();
        this.checkpoint = overlap.checkpoint();
        this.tables = overlap.tables();
        this.workspace = tables.workspace();
    }

    /** The source rows that remain after each table row has cancelled one equal source row. */
    MappedRows unmatched(MappedRows rows) {
        if (checkpoint.overlap().refusal() != null) {
            throw Failure.data(checkpoint.overlap().refusal());
        }
        if (!overlap.rereads() || mapping.mode() != DestinationSpec.Mode.APPEND) {
            return rows;
        }
        Optional<TableColumn> cursor = Optional.ofNullable(checkpoint.source().incremental())
                .map(spec -> mapping.column(overlap.requireCursor("append to", "give a key")));
        if (overlap.isTableEmpty()) {
            return rows;
        }
        List<Integer> stable = overlap.stableColumns().stream()
                .filter(i -> !mapping.column(i).is(TableColumn.Trait.PLANNED))
                .toList();
        List<TableColumn> columns = mapping.columns(stable);
        Filter near = checkpoint
                .window()
                .filter(range -> !checkpoint.olderRows().areReadAgain())
                .map(range -> range.narrow(mapping.scope(), cursor.orElseThrow()))
                .orElse(mapping.scope());
        String present = "FROM " + tables.scan(mapping.table(), columns, near);
        if (!near.equals(mapping.scope())) {
            present += " UNION ALL FROM "
                    + tables.scan(mapping.table(), columns, mapping.scope().and(cursor.orElseThrow(), "=", null));
        }
        List<Integer> compared = filledBefore(rows, present, stable);
        String matched = matched(rows, present, stable, compared, "");
        List<Integer> carried =
                compared.stream().filter(i -> sourceName(i).isPresent()).toList();
        if (carried.size() < compared.size() && (identifies(carried) || resendsWindow(carried))) {
            // What a lookup or a parameter adds may have changed since, and the row is still the same one.
            matched = matched(rows, present, stable, carried, Rows.ROW + " NOT IN (FROM " + matched + "), ");
        }
        FileOverlapGuard.requireNew(matched, overlap);
        return rows.where("m." + Rows.ROW + " NOT IN (FROM " + matched + ")");
    }

    /**
     * The mapped columns, less those that {@code schema: evolve} added after some of these rows were loaded: the
     * table's rows with the same cursors have more nulls there than the source's.
     */
    private List<Integer> filledBefore(MappedRows rows, String present, List<Integer> mappedColumns) {
        if (mapping.spec().schema() != DestinationSpec.Schema.EVOLVE) {
            return mappedColumns;
        }
        Optional<Integer> cursor = overlap.cursorColumn().filter(mappedColumns::contains);
        String again = cursor.map(mappedColumn -> {
                    Type type = mapping.type(mappedColumn);
                    return " d SEMI JOIN " + rows.relation() + " m ON " + type.comparable("m.c" + mappedColumn)
                            + " IS NOT DISTINCT FROM " + type.comparable("d.c" + mappedColumns.indexOf(mappedColumn));
                })
                .orElse("");
        IntFunction<String> nulls = column -> "count(*) - count(c" + column + ")";
        long[] theirs = workspace.numbers(
                "SELECT " + Sql.each(mappedColumns.size(), ", ", nulls) + " FROM (" + present + ")" + again);
        long[] ours = workspace.numbers(
                "SELECT " + Sql.each(mappedColumns.size(), ", ", i -> nulls.apply(mappedColumns.get(i))) + " FROM "
                        + rows.relation());
        List<Integer> filled = IntStream.range(0, mappedColumns.size())
                .filter(i -> theirs[i] <= ours[i] || cursor.equals(Optional.of(mappedColumns.get(i))))
                .mapToObj(mappedColumns::get)
                .toList();
        return filled.isEmpty() ? mappedColumns : filled;
    }

    /** Numbers of the rows that equal a table row in the {@code compared} columns. {@code present} is the table scan. */
    private String matched(
            MappedRows rows, String present, List<Integer> scanned, List<Integer> compared, String first) {
        IntFunction<Type> type = i -> mapping.type(compared.get(i));
        IntFunction<String> ours = i -> type.apply(i).comparable("m.c" + compared.get(i));
        IntFunction<String> theirs = i -> type.apply(i).comparable("c" + scanned.indexOf(compared.get(i)));
        String same = Sql.each(compared.size(), " AND ", i -> ours.apply(i) + " IS NOT DISTINCT FROM d.v" + i);
        return workspace.table(SqlTemplate.of("""
                SELECT m.{ROW} FROM (SELECT *, row_number() OVER (PARTITION BY {ours} ORDER BY {first}{ROW}) AS nth FROM {rows} m WHERE {reread}) m
                JOIN (SELECT {theirs}, count(*) AS copies FROM ({present}) GROUP BY ALL) d ON {same} WHERE nth <= copies""")
                .with("ours", Sql.each(compared.size(), ", ", ours))
                .with("first", first)
                .with("rows", rows.relation())
                .with("reread", MappedRows.GOOD + " AND " + overlap.mayBeLoaded())
                .with("theirs", Sql.each(compared.size(), ", ", i -> theirs.apply(i) + " AS v" + i))
                .with("present", present)
                .with("same", same)
                .sql());
    }

    /** The names of the source's columns, except the file name, which does not identify a row. */
    private List<String> sourceNames() {
        return checkpoint.sourceColumns().stream()
                .map(Column::name)
                .filter(name -> !(checkpoint.source() instanceof DocumentSourceSpec files
                        && name.equals(files.layout().fileColumn())))
                .toList();
    }

    /** The source's column that a mapped column carries into the table as it is. */
    private Optional<String> sourceName(int mappedColumn) {
        Lineage lineage = checkpoint.lineage();
        String label = mapping.at(mappedColumn).label();
        return (overlap.isDatabase() ? lineage.assumedSourceColumn(label) : lineage.sourceColumn(label))
                .filter(name -> mapping.at(mappedColumn).lookup() == null)
                .flatMap(name -> Names.find(name, sourceNames()));
    }

    /** A database resends the whole window, so it includes the table's rows whichever columns are compared. */
    private boolean resendsWindow(List<Integer> mappedColumns) {
        return overlap.isDatabase() && hasCursor(mappedColumns);
    }

    /** Whether these mapped columns tell the source's rows apart as well as the source itself does. */
    private boolean identifies(List<Integer> mappedColumns) {
        List<String> loaded =
                mappedColumns.stream().flatMap(i -> sourceName(i).stream()).toList();
        List<String> key = checkpoint.sourceKey();
        return !loaded.isEmpty()
                && (loaded.containsAll(sourceNames())
                        || (!key.isEmpty() && loaded.containsAll(key) && hasCursor(mappedColumns)));
    }

    private boolean hasCursor(List<Integer> mappedColumns) {
        return overlap.cursorColumn().filter(mappedColumns::contains).isPresent();
    }
}
