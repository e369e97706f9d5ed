package dev.qanat.load.diff;

import dev.qanat.failure.Failure;
import dev.qanat.load.map.ReadOverlap;
import dev.qanat.spi.RowOverlap;
import java.util.List;

/** Stops a load whose files may duplicate or overwrite rows, where only a comparison with the table can tell. */
public final class FileOverlapGuard {
    private FileOverlapGuard() {}

    /** For a table with no key. {@code matched} has the numbers of the source rows that the table already has. */
    static void requireNew(String matched, ReadOverlap overlap) {
        if (!overlap.rereadsAny()) {
            requireNone(overlap.checkpoint().overlap().repeats(), " FROM " + matched + " m WHERE true", overlap);
        }
    }

    /** A file that arrives after a later file may add rows, but may not change any. */
    public static void requireInOrder(ChangeSet changes, ReadOverlap overlap) {
        List<RowOverlap.Range> late = overlap.checkpoint().overlap().late();
        if (!late.isEmpty() && changes.updated() + changes.flagged() > 0) {
            requireNone(late, changes.of(ChangeSet.UPDATE, ChangeSet.FLAGGED), overlap);
        }
    }

    /** {@code rows} is a FROM clause with the alias {@code m}, and a WHERE clause. */
    private static void requireNone(List<RowOverlap.Range> ranges, String rows, ReadOverlap overlap) {
        List<RowOverlap.Range> doubtful =
                ranges.stream().filter(range -> range.doubt() != null).toList();
        if (doubtful.isEmpty()) {
            return;
        }
        List<String> tests = doubtful.stream()
                .map(range -> "count(*) FILTER (" + overlap.isInRange(range) + " IS NOT false)")
                .toList();
        long[] counts = overlap.tables().workspace().numbers("SELECT " + String.join(", ", tests) + rows);
        for (int i = 0; i < counts.length; i++) {
            if (counts[i] > 0) {
                throw Failure.data(String.valueOf(doubtful.get(i).doubt()));
            }
        }
    }
}
