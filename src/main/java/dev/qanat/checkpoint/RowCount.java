package dev.qanat.checkpoint;

import dev.qanat.definition.IncrementalSpec;
import dev.qanat.failure.Wording;
import dev.qanat.spi.Options;
import dev.qanat.table.Filter;
import dev.qanat.table.Table;
import dev.qanat.table.Tables;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Detects rows lost since the last run, by comparing the row count of a load's scope with the one in its checkpoint.
 * After someone truncates the table or restores an older copy, the checkpoint claims rows that are not there.
 *
 * @param now the current row count; -1 if the rows were not counted
 * @param needsFullRefresh whether the loss calls for reading the whole source again
 */
record RowCount(long now, long lost, boolean needsFullRefresh) {
    static final RowCount UNKNOWN = new RowCount(-1, 0, false);

    /** Beyond this, counting a table would take longer than loading a few rows, and an estimate serves. */
    private static final long LARGE = 1_000_000;

    /**
     * Rows may have been deleted on purpose, as when a log is pruned, and must not come back. So a loss counts only if it
     * includes the newest rows. Where no cursor shows which those are, it must be most of the table.
     */
    static RowCount check(
            StateTable state, Table table, Filter scope, StoredCheckpoint stored, @Nullable IncrementalSpec cursor) {
        String left = stored.get(StoredCheckpoint.ROWS);
        if (left == null) {
            return UNKNOWN;
        }
        Tables tables = state.tables();
        long before = Long.parseLong(left);
        long now = count(tables, table, scope);
        boolean rough = scope.equals(Filter.ALL) && before > LARGE;
        if (now >= (rough ? before / 2 : before)) {
            return new RowCount(now, 0, false);
        }
        now = tables.count(table, scope);
        boolean most = 2 * now < before;
        // Another load may have put its own rows back, which hides how many of this load's rows are gone.
        boolean hidden = scope.equals(Filter.ALL)
                && (most || !stored.wasKeyed())
                && !state.otherLoads(table.name()).isEmpty();
        boolean refill =
                hidden || lacksNewest(tables, table, scope, stored, cursor).orElse(most);
        return new RowCount(now, Math.max(0, before - now), refill && now < before);
    }

    static long count(Tables tables, Table table, Filter scope) {
        long estimate = scope.equals(Filter.ALL) ? tables.estimate(table) : 0;
        return estimate > LARGE ? estimate : tables.count(table, scope);
    }

    /** Whether the table has no row in the lookback window; empty if it has no cursor. */
    private static Optional<Boolean> lacksNewest(
            Tables tables, Table table, Filter scope, StoredCheckpoint stored, @Nullable IncrementalSpec cursor) {
        if (cursor == null || !stored.has(StoredCheckpoint.WATERMARK)) {
            return Optional.empty();
        }
        CursorRange range = CursorRange.of(cursor, List.of(stored), new Options.ReadRange(false, null, null), "UTC");
        return table.find(cursor.column()).map(column -> {
            String rows = tables.scan(table, List.of(column), range.narrow(scope, column));
            return !tables.workspace().exists("FROM " + rows + " WHERE " + range.containsStored("c0", column.type()));
        });
    }

    /** As in "the table has lost 4 rows". */
    String loss() {
        return "the table has lost " + Wording.count(lost, "row") + " since the last run";
    }
}
