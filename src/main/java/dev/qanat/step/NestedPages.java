package dev.qanat.step;

import dev.qanat.connection.http.Outline;
import dev.qanat.definition.UnnestSpec;
import dev.qanat.rows.Column;
import dev.qanat.rows.JsonValues;
import dev.qanat.rows.Names;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.source.http.Completeness;
import dev.qanat.source.http.Signs;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** APIs also page the lists inside a record, such as an invoice's lines. Such a list must be whole to be unnested. */
final class NestedPages {
    private static final String PROBLEM = "unnest has only the items in the row. Read the list by an http step with"
            + " paging, or add partial: true to unnest's keys to take those";

    /** Spares the parsing of rows that have none of the words which signs are made of. */
    private static final String WORDS = "(?i)more|next|total|count|truncated|incomplete|done|last|remaining|continu";

    private NestedPages() {}

    /** Fails if, in any row, the fields beside the list say that it has further items. */
    static void requireWhole(Rows rows, UnnestSpec spec) {
        if (spec.partial()) {
            return;
        }
        String path = spec.column();
        List<Column> annotations = rows.columns().stream()
                .filter(column -> column.name().regionMatches(true, 0, path + "@", 0, path.length() + 1))
                .toList();
        if (!annotations.isEmpty()) {
            String fields = annotations.stream()
                    .map(column -> Sql.text(path + column.name().substring(path.length())) + ", " + column.text())
                    .collect(Collectors.joining(", "));
            String list = "TRY_CAST(" + rows.column(path).text() + " AS JSON)";
            requireWhole(rows, "json_object(%s, %s, %s)::VARCHAR".formatted(Sql.text(path), list, fields), path, path);
        }
        for (int dot = path.lastIndexOf('.'); dot > 0; dot = path.lastIndexOf('.', dot - 1)) {
            Optional<Column> outer = Names.find(path.substring(0, dot), rows.columns(), Column::name);
            if (outer.isPresent() && JsonValues.isText(outer.get())) {
                requireWhole(rows, outer.get().text(), path.substring(dot + 1), path);
                return;
            }
        }
    }

    /** {@code json} is SQL for an object that has the list at {@code inner}. */
    private static void requireWhole(Rows rows, String json, String inner, String column) {
        String query = "SELECT * FROM (SELECT %s AS json, %s FROM %s WHERE %s IS NULL) WHERE regexp_matches(json, %s)"
                .formatted(json, Rows.ROW, rows.relation(), Rows.PROBLEM, Sql.text(WORDS));
        rows.workspace().forEach(query, row -> {
            long number = row.getLong(2);
            Completeness.signOfMore(Signs.inRow(Outline.parse(row.getString(1)), inner))
                    .ifPresent(sign -> {
                        throw Completeness.failure(
                                "all of " + column + " in " + rows.origin().place(number), sign + ", but " + PROBLEM);
                    });
        });
    }
}
