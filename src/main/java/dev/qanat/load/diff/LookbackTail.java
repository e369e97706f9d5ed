package dev.qanat.load.diff;

import static java.util.Objects.requireNonNull;

import dev.qanat.checkpoint.CursorRange;
import dev.qanat.checkpoint.LoadCheckpoint;
import dev.qanat.checkpoint.OlderRows;
import dev.qanat.checkpoint.SourceIncrement;
import dev.qanat.definition.DestinationSpec;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.load.map.MappedRows;
import dev.qanat.load.map.ReadOverlap;
import dev.qanat.load.map.TableMapping;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Workspace;
import java.math.BigDecimal;
import java.util.Optional;

/**
 * The rows that a run appended to a table with no key, and that the next run's lookback will read again. If by then
 * some are gone and others are new, the new rows may be edits of the old, and appending them would duplicate them. The
 * table itself cannot show this, since it may have other writers.
 *
 * @param lowest the lowest cursor position among the rows
 */
public record LookbackTail(BigDecimal lowest, long rows) {
    /** Fails if rows may have been edited. {@code all} is the source's rows; {@code fresh} inserts the new ones. */
    public static void check(ReadOverlap overlap, MappedRows all, ChangeSet fresh) {
        TableMapping mapping = overlap.mapping();
        DestinationSpec spec = mapping.spec();
        LoadCheckpoint checkpoint = overlap.checkpoint();
        Optional<Integer> cursor = overlap.cursorColumn();
        SourceIncrement read = Optional.of(checkpoint.increment())
                .filter(found -> found.positions() != null)
                .orElse(null);
        boolean guessed =
                mapping.mode() == DestinationSpec.Mode.APPEND && spec.mode() == null && !spec.deletesMissing();
        if (read == null || cursor.isEmpty() || !guessed || checkpoint.source().picksNew() || overlap.readsOnce()) {
            return;
        }
        CursorRange range = requireNonNull(read.range());
        Workspace workspace = all.workspace();
        OlderRows olderRows = checkpoint.olderRows();
        String position = range.positionStored("m.c" + cursor.get(), mapping.type(cursor.get()));
        String positions = workspace.view("SELECT %s, %s AS position FROM %s m WHERE %s AND %1$s >= 0"
                .formatted(Rows.ROW, position, all.relation(), MappedRows.GOOD));
        long gone = olderRows
                .tail()
                .map(LookbackTail::parse)
                .filter(last -> fresh.inserted() > 0
                        && !olderRows.areReadAgain()
                        && range.until() == null
                        && last.isCovered(overlap, read, positions, fresh))
                .map(last -> last.rows
                        - workspace.number("SELECT count(*) FROM %s ANTI JOIN %s USING (%s) WHERE position >= %s"
                                .formatted(positions, fresh.relation(), Rows.ROW, CursorRange.literal(last.lowest))))
                .orElse(0L);
        if (gone > 0) {
            throw Failure.data(
                    "Cannot append to " + mapping.table().name() + ": the source no longer has "
                            + Wording.count(gone, "row")
                            + " as loaded before, and with no key its new rows may be the same ones, changed."
                            + " Give a key; or set delete-missing: true to replace such rows, or mode: append to keep every version.");
        }
        read.nextStart()
                .ifPresent(start -> workspace.forEach(
                        "SELECT min(position), count(*) FROM %s WHERE position >= %s HAVING count(*) > 0"
                                .formatted(positions, CursorRange.literal(start)),
                        row -> olderRows.keepTail(new LookbackTail(row.getBigDecimal(1), row.getLong(2)).text())));
    }

    private String text() {
        return lowest.stripTrailingZeros().toPlainString() + " " + rows;
    }

    private static LookbackTail parse(String text) {
        int space = text.indexOf(' ');
        return new LookbackTail(new BigDecimal(text.substring(0, space)), Long.parseLong(text.substring(space + 1)));
    }

    /** Whether the source resent its rows from {@link #lowest} on. Many files and feeds have only the latest rows. */
    private boolean isCovered(ReadOverlap overlap, SourceIncrement read, String positions, ChangeSet fresh) {
        Workspace workspace = overlap.tables().workspace();
        BigDecimal since = requireNonNull(read.range()).since();
        boolean hasOlder =
                workspace.count(requireNonNull(read.positions())) > read.rows().size();
        return (since == null || since.compareTo(lowest) <= 0)
                && workspace.count("(FROM %s WHERE position <= %s)".formatted(positions, CursorRange.literal(lowest)))
                        > 0
                && (fresh.unchanged() > 0 || hasOlder || overlap.isDatabase())
                && !overlap.isTableEmpty();
    }
}
