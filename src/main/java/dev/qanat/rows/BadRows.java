package dev.qanat.rows;

import static java.util.stream.Collectors.joining;

import dev.qanat.rows.spelling.NumberSpelling;
import java.sql.Array;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The rows of {@code relation} that have a problem, traced back to their origin. */
public record BadRows(Workspace workspace, String relation, Origin origin) {
    public long count() {
        return workspace.number("SELECT count(" + Rows.PROBLEM + ") FROM " + relation);
    }

    /** Whether some value at the origin has a decimal comma, or dots that can only be thousands separators. */
    public boolean hasDecimalCommas() {
        List<String> tests = origin.columns().stream()
                .filter(Column::isFreeText)
                .map(column -> "regexp_full_match(%s, '%s')".formatted(column.text(), NumberSpelling.COMMA_STYLE))
                .toList();
        return workspace.count("(FROM " + origin.relation() + " WHERE " + Sql.any(tests) + " LIMIT 1)") > 0;
    }

    /** Passes the first {@code limit} bad rows to the action, in the source's order. */
    public void forEach(long limit, Consumer<BadRow> action) {
        List<String> names = origin.columns().stream().map(Column::name).toList();
        String query = SqlTemplate.of("""
                SELECT bad.n, problem ->> 0, problem ->> 1, problem ->> 2,
                       coalesce(CAST(problem -> 3 AS VARCHAR[]), cells, list_resize([]::VARCHAR[], {width}))
                FROM (SELECT DISTINCT {ROW} AS n, {PROBLEM} AS problem FROM {rows} WHERE {PROBLEM} IS NOT NULL ORDER BY 1 LIMIT {limit}) bad
                LEFT JOIN (SELECT {ROW} AS n, CAST([{cells}] AS VARCHAR[]) AS cells FROM {origin}) origin ON origin.n = bad.n >> {shift}
                ORDER BY bad.n""")
                .with("rows", relation)
                .with("limit", limit)
                .with("cells", origin.columns().stream().map(Column::text).collect(joining(", ")))
                .with("origin", origin.relation())
                .with("shift", origin.shift())
                .with("width", names.size())
                .sql();
        workspace.forEach(query, row -> {
            List<@Nullable String> cells = texts(row.getArray(5));
            action.accept(new BadRow(
                    origin.place(row.getLong(1)),
                    row.getString(2),
                    withoutUnparsedMark(row.getString(3), cells),
                    row.getString(4),
                    names,
                    cells));
        });
    }

    /**
     * Retried rows are converted to plain text before they join the others, which puts a ? before any value that does
     * not parse. This removes the mark again.
     */
    private static @Nullable String withoutUnparsedMark(@Nullable String value, List<@Nullable String> cells) {
        return value != null && value.startsWith("?") && !cells.contains(value) && cells.contains(value.substring(1))
                ? value.substring(1)
                : value;
    }

    private static List<@Nullable String> texts(Array cells) throws SQLException {
        List<@Nullable String> texts = new ArrayList<>();
        for (Object cell : (Object[]) cells.getArray()) {
            texts.add((String) cell);
        }
        return texts;
    }
}
