package dev.qanat.load.map;

import dev.qanat.checkpoint.CursorRange;
import dev.qanat.checkpoint.SourceIncrement;
import dev.qanat.rows.Rows;
import dev.qanat.rows.SqlTemplate;
import dev.qanat.table.KeyMatch;
import dev.qanat.table.TableColumn;
import java.util.List;
import java.util.Optional;

/**
 * Finds source rows that are older than the table's version, where the run did not read that version: it lies past the
 * end of a backfill, or came from a file that is not read again.
 */
final class StaleRows {
    private StaleRows() {}

    /** A query for the {@link Rows#ROW} of each, among about {@code count} rows; empty if there can be none. */
    static Optional<String> among(KeyMatch keys, long count, ReadOverlap overlap) {
        TableMapping mapping = overlap.mapping();
        CursorRange range =
                overlap.checkpoint().increment().map(SourceIncrement::range).orElse(null);
        // A key that is left out would count as missing, and a child is as old as its parent.
        boolean readOnce = overlap.readsOnce() && !mapping.spec().deletesMissing();
        if (range == null
                || (range.until() == null && !readOnce)
                || mapping.spec().parent() != null
                || overlap.hasOneVersion()
                || overlap.isTableEmpty()) {
            return Optional.empty();
        }
        return overlap.cursorColumn()
                .filter(cursor -> cursor >= mapping.keySize())
                .map(cursor -> {
                    TableColumn column = mapping.column(cursor);
                    String theirs = "d.c" + mapping.keySize();
                    // Inside a range that was read whole, a cursor value that the source lacks is a manual edit to
                    // overwrite.
                    return SqlTemplate.of(
                                    "SELECT DISTINCT m.{ROW} FROM {rows} m JOIN {table} d ON {sameKey} WHERE {theirs} > {ours} AND ({readOnce} OR NOT {inside})")
                            .with("rows", keys.rows())
                            .with("table", keys.scanMatching(List.of(column), mapping.currentRows(), count))
                            .with("sameKey", keys.on("m", "d"))
                            .with("theirs", range.positionStored(theirs, column.type()))
                            .with("ours", range.positionStored("m.c" + cursor, column.type()))
                            .with("readOnce", readOnce)
                            .with("inside", range.containsStored(theirs, column.type()))
                            .sql();
                });
    }
}
