package dev.qanat.load;

import static java.util.Objects.requireNonNull;

import dev.qanat.definition.DestinationSpec;
import dev.qanat.definition.SourceSpec;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.load.state.Increment;
import dev.qanat.load.state.Share;
import dev.qanat.load.state.Span;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Workspace;
import java.math.BigDecimal;
import java.util.Optional;

/**
 * The rows that a run gave a table with no key, and that the next run will read again. If some of them are gone by then
 * and others are new, the new ones may be the old ones with other values, and appending them would double them. The
 * table itself cannot tell, since it may have other writers.
 *
 * @param lowest the position on the cursor of the first of them
 */
record Tail(BigDecimal lowest, long rows) {
    /** Fails if rows may have changed. {@code all} are the source's, and {@code fresh} inserts those that the table lacks. */
    static void check(Overlap overlap, Mapped all, Changes fresh) {
        Mapping mapping = overlap.mapping();
        DestinationSpec spec = mapping.spec();
        Share share = overlap.share();
        Optional<Integer> cursor = overlap.cursor();
        Increment read =
                share.increment().filter(found -> found.positions() != null).orElse(null);
        boolean guessed =
                mapping.mode() == DestinationSpec.Mode.APPEND && spec.mode() == null && !spec.deletesMissing();
        if (read == null
                || cursor.isEmpty()
                || !guessed
                || share.lineage().root().source().pick() == SourceSpec.Pick.NEW
                || share.readsOnce()) {
            return;
        }
        Span span = requireNonNull(read.span());
        Workspace workspace = all.workspace();
        String positions = workspace.view("SELECT %s, %s AS position FROM %s m WHERE %s AND %1$s >= 0"
                .formatted(
                        Rows.ROW,
                        span.positionStored(
                                "m.c" + cursor.get(),
                                mapping.columns().get(cursor.get()).type()),
                        all.relation(),
                        Mapped.GOOD));
        long gone = share.older()
                .tail()
                .map(Tail::parse)
                .filter(last -> fresh.inserted() > 0
                        && !share.older().areReadAgain()
                        && span.until() == null
                        && last.isCovered(overlap, read, positions, fresh))
                .map(last -> last.rows
                        - workspace.number("SELECT count(*) FROM %s ANTI JOIN %s USING (%s) WHERE position >= %s"
                                .formatted(positions, fresh.relation(), Rows.ROW, Span.constant(last.lowest))))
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
                                .formatted(positions, Span.constant(start)),
                        row -> share.older()
                                .keepTail(row.getBigDecimal(1)
                                                .stripTrailingZeros()
                                                .toPlainString() + " " + row.getLong(2))));
    }

    private static Tail parse(String text) {
        int space = text.indexOf(' ');
        return new Tail(new BigDecimal(text.substring(0, space)), Long.parseLong(text.substring(space + 1)));
    }

    /** Whether the source gave its rows from here on once more. Many a file or feed has only the latest ones. */
    private boolean isCovered(Overlap overlap, Increment read, String positions, Changes fresh) {
        Workspace workspace = overlap.tables().workspace();
        BigDecimal since = requireNonNull(read.span()).since();
        boolean hasOlder = workspace.count(requireNonNull(read.positions()))
                > read.reading().rows().size();
        return (since == null || since.compareTo(lowest) <= 0)
                && workspace.count("(FROM %s WHERE position <= %s)".formatted(positions, Span.constant(lowest))) > 0
                && (fresh.unchanged() > 0 || hasOlder || overlap.isDatabase())
                && overlap.tables().estimate(overlap.mapping().table()) > 0;
    }
}
