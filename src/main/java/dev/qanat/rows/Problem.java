package dev.qanat.rows;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Builds the value of {@link Rows#PROBLEM}, which says why a row is bad: a JSON array of the column, the value and the
 * reason.
 */
public final class Problem {
    private Problem() {}

    /** Returns SQL for a problem with a value, in rows that meet a condition. Only {@code column} is not SQL. */
    public static String when(String condition, String column, String value, String reason) {
        return "CASE WHEN " + condition + " THEN CAST(json_array(" + Sql.text(column) + ", " + value + ", " + reason
                + ") AS VARCHAR) END";
    }

    /** Like {@link #when}, for a problem that no user will be shown. It is much cheaper for DuckDB to plan. */
    static String unexplained(String condition) {
        return "CASE WHEN " + condition + " THEN '[null,null,\"is not plain\"]' END";
    }

    /** Returns SQL for a problem from {@link #when}, or null, with more words at the end of its reason. */
    public static String withRemark(String problem, String remark) {
        return "left(" + problem + ", -2) || " + Sql.text(Json.write(remark).substring(1) + "]");
    }

    /** Returns SQL for a problem with a whole row. {@code reason} is a phrase, such as "has no parent". */
    public static String ofRow(String condition, String reason) {
        return "CASE WHEN " + condition + " THEN CAST(json_array(NULL, NULL, " + Sql.text(reason) + ") AS VARCHAR) END";
    }

    /** Returns a problem with a whole row as JSON text, not as SQL. */
    public static String ofRow(String reason) {
        return Json.write(Arrays.asList(null, null, reason));
    }

    /**
     * Returns the JSON text for a row whose cells do not fit the columns. The row's columns are null, so the problem
     * keeps its cells.
     */
    public static String misshapen(String reason, List<@Nullable String> cells) {
        return Json.write(Arrays.asList(null, null, reason, cells));
    }
}
