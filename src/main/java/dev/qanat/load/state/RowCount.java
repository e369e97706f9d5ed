package dev.qanat.load.state;

import dev.qanat.connection.Filter;
import dev.qanat.connection.Table;
import dev.qanat.connection.Tables;
import dev.qanat.definition.IncrementalSpec;
import dev.qanat.failure.Wording;
import dev.qanat.run.Options;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How many rows a load's share of a table has, against how many its last run left. The bookmark says that these were
 * loaded, which is no longer so once someone has truncated the table or restored an older copy.
 *
 * @param now -1 if they were not counted
 * @param refill whether so many are gone, or such ones, that the source must be read again
 */
record RowCount(long now, long lost, boolean refill) {
    static final RowCount UNKNOWN = new RowCount(-1, 0, false);

    /** Beyond this, counting a table would take longer than loading a few rows, and an estimate serves. */
    private static final long LARGE = 1_000_000;

    /**
     * With a key, a few rows may have been deleted on purpose, as by another dataflow or a cascade, and an old file would
     * bring them back. Then only the loss of half the table, or of its newest rows, counts.
     */
    static RowCount check(Tables tables, Table table, Filter scope, Bookmark stored, @Nullable IncrementalSpec cursor) {
        String left = stored.get(Bookmark.ROWS);
        if (left == null) {
            return UNKNOWN;
        }
        boolean keyed = "true".equals(stored.get(Bookmark.KEYED));
        long before = Long.parseLong(left);
        long now = count(tables, table, scope);
        boolean rough = scope.equals(Filter.ALL) && before > LARGE;
        if (now >= (rough ? before / 2 : before)) {
            return new RowCount(now, 0, false);
        }
        now = tables.count(table, scope);
        return new RowCount(
                now,
                Math.max(0, before - now),
                !keyed || 2 * now < before || lacksNewest(tables, table, scope, stored, cursor));
    }

    static long count(Tables tables, Table table, Filter scope) {
        long estimate = scope.equals(Filter.ALL) ? tables.estimate(table) : 0;
        return estimate > LARGE ? estimate : tables.count(table, scope);
    }

    private static boolean lacksNewest(
            Tables tables, Table table, Filter scope, Bookmark stored, @Nullable IncrementalSpec cursor) {
        if (cursor == null || stored.get(Bookmark.WATERMARK) == null) {
            return false;
        }
        Span span = Span.of(cursor, List.of(stored), new Options.Reach(false, null, null), "UTC");
        return table.find(cursor.column())
                .filter(column -> {
                    String rows = tables.scan(Tables.Scan.of(table, List.of(column), span.narrow(scope, column)));
                    return tables.workspace()
                                    .count("(FROM %s WHERE %s >= %s LIMIT 1)"
                                            .formatted(
                                                    rows,
                                                    span.positionStored("c0", column.type()),
                                                    Span.constant(Span.watermark(stored, cursor))))
                            == 0;
                })
                .isPresent();
    }

    /** As in "the table has lost 4 rows". */
    String loss() {
        return "the table has lost " + Wording.count(lost, "row") + " since the last run";
    }
}
