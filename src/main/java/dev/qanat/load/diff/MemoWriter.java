package dev.qanat.load.diff;

import dev.qanat.load.map.TableMapping;
import dev.qanat.rows.Sql;
import dev.qanat.rows.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Writes the entries of a {@link Memo} for a table as it is after some changes.
 *
 * @param unhashed queries for keys that need an entry with no digest, unless they are deleted or have one with a digest
 */
record MemoWriter(TableMapping mapping, Workspace workspace, ChangeSet changes, List<String> unhashed) {
    /** Empty if the entries could not account for every row. {@code hashed} is a query for those that have a digest. */
    Optional<Path> write(String hashed) {
        String keys = Sql.columns(mapping.keySize());
        String entries = hashed;
        String deleted = changes.deleted() == 0
                ? ""
                : " EXCEPT SELECT " + keys + changes.of(ChangeSet.MISSING, ChangeSet.FLAGGED);
        String left = unhashed.isEmpty()
                ? ""
                : workspace.table("SELECT DISTINCT * FROM (" + String.join(" UNION ALL ", unhashed) + ")" + deleted);
        if (!left.isEmpty() && workspace.count(left) > 0) {
            if (workspace.exists("FROM " + left + " WHERE " + mapping.hasNullKey())) {
                return Optional.empty();
            }
            entries = "FROM %s UNION ALL SELECT %s, NULL, NULL FROM %s ANTI JOIN %1$s USING (%2$s)"
                    .formatted(workspace.table(hashed), keys, left);
        }
        Path file = workspace.file("memo.parquet");
        workspace.execute("COPY (" + entries + ") TO " + Sql.file(file)
                + " (FORMAT parquet, COMPRESSION uncompressed, DICTIONARY_SIZE_LIMIT 0, PRESERVE_ORDER false)");
        workspace.verifyInputs();
        // Equal rows that a filter leaves out could not be counted by their entries.
        String repeats =
                "SELECT count(*) - count(DISTINCT digest) FROM read_parquet(" + Sql.file(file) + ") WHERE c0 IS NULL";
        return Optional.of(file).filter(any -> workspace.number(repeats) == 0);
    }
}
