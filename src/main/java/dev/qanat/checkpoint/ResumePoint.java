package dev.qanat.checkpoint;

import dev.qanat.table.Table;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where a load resumes: its checkpoint and its table, as found before the source is read.
 *
 * @param usable the part of the stored checkpoint that is still valid
 * @param sourceDigest a digest of the settings that identify the source now
 * @param key the columns by which rows will be matched, as far as the definition and the table tell
 * @param table null if there is none yet
 * @param unaccounted whether the table is there, and no checkpoint says where its rows are from
 */
record ResumePoint(
        LoadDefinition load,
        StoredCheckpoint stored,
        StoredCheckpoint usable,
        String sourceDigest,
        List<String> key,
        @Nullable Table table,
        RetrySpellings spellings,
        RowCount rows,
        boolean unaccounted,
        CheckpointHandover handover) {

    /** The source entries that the load has stored; null if its table has rows that no checkpoint accounts for. */
    @Nullable
    Map<String, String> loaded() {
        Map<String, String> loaded =
                usable.has(StoredCheckpoint.SOURCE) ? usable.sourceEntries() : handover.sourceEntries();
        return unaccounted && loaded.isEmpty() ? null : loaded;
    }
}
