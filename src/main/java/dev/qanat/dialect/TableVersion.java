package dev.qanat.dialect;

import dev.qanat.table.Write;
import java.util.Optional;

/**
 * Tells which rows of a table have been written since an earlier transaction, at far less cost than reading them. A
 * <em>version</em> is a text that stands for the rows as that transaction read them, and as it wrote them through this.
 */
public interface TableVersion {
    /**
     * How a table differs from a version. Deleted rows show only in the counts.
     *
     * @param rows how many rows the table has
     * @param written how many of them the version does not vouch for
     * @param condition SQL that selects those, from the table {@code t}
     */
    record Drift(long rows, long written, String condition) {}

    /**
     * Counts the rows that meet a condition on the table {@code t}. Empty if the version says nothing about them, as after
     * a change of columns or the restore of a backup.
     */
    Optional<Drift> since(String version, String condition);

    /** Runs a statement that inserts so many rows. */
    void insert(long rows, Runnable statement);

    /** Like {@link Statements#update}, for all the staged rows. */
    long update(Write write, String stage);

    /** The version that holds once this transaction is committed, for rows that it has read after this object was made. */
    String current();
}
