package dev.qanat.load.write;

import dev.qanat.checkpoint.CursorRange;
import dev.qanat.load.diff.ChangeSet;
import dev.qanat.load.map.MappedRows;
import dev.qanat.load.map.ReadOverlap;
import dev.qanat.load.map.TableMapping;
import dev.qanat.rows.SqlTemplate;
import dev.qanat.rows.Workspace;
import dev.qanat.rows.type.Type;
import dev.qanat.table.Filter;
import dev.qanat.table.TableColumn;
import dev.qanat.table.Tables;
import dev.qanat.table.Write;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Keeps the cursor window of a table with no key equal to the source. A row can be found only by its cursor, so if the
 * table has a row that the source lacks, all the rows with that cursor value are replaced.
 *
 * @param stale a relation with each such cursor, as c0, and the number of the table's rows that have it, as n
 */
public record WindowReplacement(Workspace workspace, int cursor, Type type, String stale) {
    /** {@code all} is the source's rows, and {@code fresh} inserts the rows that the table does not have. */
    public static Optional<WindowReplacement> of(ReadOverlap overlap, MappedRows all, ChangeSet fresh) {
        TableMapping mapping = overlap.mapping();
        Tables tables = overlap.tables();
        // An empty answer proves nothing about the window.
        boolean empty = fresh.inserted() + fresh.unchanged() == 0;
        if (mapping.keyed() || !mapping.deletesInWindow() || empty || overlap.isTableEmpty()) {
            return Optional.empty();
        }
        CursorRange range = overlap.checkpoint().window().orElseThrow();
        int cursor = overlap.cursorColumn().orElseThrow();
        TableColumn column = mapping.column(cursor);
        Type type = column.type();
        Function<Filter, String> scan = filter -> tables.scan(mapping.table(), List.of(column), filter);
        String stale = tables.workspace()
                .table(SqlTemplate.of("""
                SELECT c0, n FROM (
                    SELECT c0, count(*) AS n FROM (
                        SELECT c0 FROM {window} d WHERE {inside} UNION ALL SELECT c0 FROM {undated}) GROUP BY c0) d
                LEFT JOIN (
                    SELECT {ourCursor} AS v, count(*) AS same FROM {rows} m WHERE {good} AND {ROW} NOT IN (SELECT {ROW} FROM {fresh}) GROUP BY v) s
                ON s.v IS NOT DISTINCT FROM {theirCursor} WHERE n > coalesce(same, 0)""")
                        .with("window", scan.apply(range.narrow(mapping.scope(), column)))
                        .with("inside", range.containsStored("d.c0", type))
                        .with("undated", scan.apply(mapping.scope().and(column, "=", null)))
                        .with("ourCursor", type.comparable("m.c" + cursor))
                        .with("rows", all.relation())
                        .with("good", MappedRows.GOOD)
                        .with("fresh", fresh.relation())
                        .with("theirCursor", type.comparable("d.c0"))
                        .sql());
        return Optional.of(new WindowReplacement(tables.workspace(), cursor, type, stale));
    }

    /** Adds to the changes a delete of all rows with a stale cursor, and an insert of the source's rows for it. */
    public ChangeSet changes(MappedRows all, ChangeSet fresh) {
        String inserts = workspace.table(SqlTemplate.of("""
                SELECT *, {insert} AS {kind} FROM {rows} m WHERE {good} AND (
                    m.{ROW} IN (SELECT {ROW} FROM {fresh}) OR EXISTS (FROM {stale} d WHERE {theirCursor} IS NOT DISTINCT FROM {ourCursor}))""")
                .with("insert", ChangeSet.INSERT)
                .with("kind", ChangeSet.KIND)
                .with("rows", all.relation())
                .with("good", MappedRows.GOOD)
                .with("fresh", fresh.relation())
                .with("stale", stale)
                .with("theirCursor", type.comparable("d.c0"))
                .with("ourCursor", type.comparable("m.c" + cursor))
                .sql());
        long inserted = workspace.count(inserts);
        long deleted = workspace.number("SELECT sum(n) FROM " + stale);
        return ChangeSet.ofInserts(
                inserts, false, inserted, deleted, 0, fresh.inserted() + fresh.unchanged() - inserted);
    }

    /** Replaces the delete of the whole table with deletes by cursor value. */
    public WriteSet writes(TableMapping mapping, WriteSet whole) {
        TableColumn column = mapping.column(cursor);
        long[] counts = workspace.numbers(
                "SELECT count(c0), sum(n) FILTER (c0 IS NOT NULL), sum(n) FILTER (c0 IS NULL) FROM " + stale);
        String cursors = "SELECT c0 FROM " + stale + " WHERE c0 IS NOT NULL";
        Filter unplaced = mapping.scope().and(column, "=", null);
        List<Write> deletes = Stream.of(
                        Write.delete(mapping.table(), List.of(column), mapping.scope(), cursors, counts[0], counts[1]),
                        Write.delete(mapping.table(), List.of(), unplaced, "", 0, counts[2]))
                .filter(write -> write.expected() > 0)
                .toList();
        return new WriteSet(deletes, whole.upserts());
    }
}
