package dev.qanat.load.diff;

import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.rows.Workspace;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * The difference between a query's rows and a table.
 *
 * @param relation a row for each change: {@link #KIND}, {@link Rows#ROW}, whether the table's row is {@code marked} as
 *     deleted, and for each mapped column its value (c0…), whether that differs (d0…) and in a dry run its old value
 *     (o0…). A row to delete has only its key.
 * @param ordered whether the relation is in the order of the source
 * @param missing how many table rows are deleted because the source lacks them
 * @param flagged how many table rows are deleted because of {@code delete-when}
 * @param skipped how many source rows are left out because their key is new and the mode is update
 * @param differing the mapped columns whose value differs in some row
 */
public record ChangeSet(
        String relation,
        boolean ordered,
        long inserted,
        long updated,
        long missing,
        long flagged,
        long skipped,
        long unchanged,
        List<Integer> differing) {

    public static final String KIND = Rows.HIDDEN + "kind";
    public static final String INSERT = "'insert'";
    public static final String UPDATE = "'update'";
    public static final String MISSING = "'missing'";
    public static final String FLAGGED = "'flagged'";
    static final String SKIPPED = "'skipped'";

    /** The changes of a load that updates nothing, since it has no key or the table has no rows. */
    public static ChangeSet ofInserts(
            String relation, boolean ordered, long inserted, long missing, long skipped, long unchanged) {
        return new ChangeSet(relation, ordered, inserted, 0, missing, 0, skipped, unchanged, List.of());
    }

    public long deleted() {
        return missing + flagged;
    }

    /** Leaves out the missing rows that have a null in their key, since no update can find them. */
    public ChangeSet withoutNullKeys(int keySize, Workspace workspace) {
        String whole = Sql.each(keySize, " AND ", i -> "c" + i + " IS NOT NULL");
        long keyless =
                missing == 0 ? 0 : workspace.number("SELECT count(*)" + of(MISSING) + " AND NOT (" + whole + ")");
        if (keyless == 0) {
            return this;
        }
        String rest = workspace.view("FROM " + relation + " WHERE " + KIND + " <> " + MISSING + " OR (" + whole + ")");
        return new ChangeSet(
                rest, ordered, inserted, updated, missing - keyless, flagged, skipped, unchanged, differing);
    }

    /** Leaves out the inserts and updates of the rows whose numbers are in the relation {@code rows}. */
    public ChangeSet without(String rows, Workspace workspace) {
        String among = "coalesce(" + Rows.ROW + " IN (SELECT " + Rows.ROW + " FROM " + rows + "), false)";
        ToLongFunction<String> lost =
                kind -> workspace.number("SELECT count(DISTINCT " + Rows.ROW + ")" + of(kind) + " AND " + among);
        return new ChangeSet(
                workspace.view("FROM " + relation + " WHERE NOT " + among),
                ordered,
                inserted - lost.applyAsLong(INSERT),
                updated - lost.applyAsLong(UPDATE),
                missing,
                flagged,
                skipped,
                unchanged,
                differing);
    }

    /** Moves this many rows from the unchanged count to the updated count. */
    public ChangeSet plusUpdated(long rows) {
        return new ChangeSet(
                relation, ordered, inserted, updated + rows, missing, flagged, skipped, unchanged - rows, differing);
    }

    /** The FROM and WHERE clauses of a query for the changes of these kinds, with the alias {@code m}. */
    public String of(String... kinds) {
        return " FROM " + relation + " m WHERE " + KIND + " IN (" + String.join(", ", kinds) + ")";
    }
}
