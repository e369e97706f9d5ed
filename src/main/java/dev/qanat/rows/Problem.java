package dev.qanat.rows;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What makes a row bad, as workspace SQL: a JSON array of the column, the value and the reason. */
public final class Problem {
    private Problem() {}

    /** A problem with a value, in the rows that meet {@code condition}. The last two arguments are SQL. */
    public static String when(String condition, String column, String value, String reason) {
        return "CASE WHEN " + condition + " THEN CAST(json_array(" + Sql.text(column) + ", " + value + ", " + reason
                + ") AS VARCHAR) END";
    }

    /** A problem with a whole row. {@code reason} is a phrase, such as "has no parent". */
    public static String ofRow(String condition, String reason) {
        return "CASE WHEN " + condition + " THEN CAST(json_array(NULL, NULL, " + Sql.text(reason) + ") AS VARCHAR) END";
    }

    /** The same problem, as a value. */
    public static String ofRow(String reason) {
        return Json.write(Arrays.asList(null, null, reason));
    }

    /** The problem, as a value, of a row whose cells fit no columns. Its columns are null, and its cells go here. */
    public static String misshapen(String reason, List<@Nullable String> cells) {
        return Json.write(Arrays.asList(null, null, reason, cells));
    }
}
