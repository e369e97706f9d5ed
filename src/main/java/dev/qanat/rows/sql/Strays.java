package dev.qanat.rows.sql;

import static java.util.stream.Collectors.joining;

import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.rows.Column;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.rows.TextValues;
import dev.qanat.rows.spelling.Survey;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the values, such as "n/a", that have made text of a column of numbers or dates. As text, 9 comes after 10. */
final class Strays {
    static final String COMPARE = "compare by value";
    static final String CALCULATE = "calculate";

    /** A column whose values have more shapes than this is text by nature. */
    private static final int SHAPES = 200;

    private final String sql;
    private final Map<TextValues, Optional<TextValues>> cleared = new HashMap<>();

    /** The first of the values that differ only in their digits. */
    private record Shape(long row, String value, long count, boolean codes) {}

    Strays(String sql) {
        this.sql = sql;
    }

    /**
     * The column without its strays; empty if it is text by nature. Fails unless the SQL names each stray, and so knows
     * of it.
     */
    Optional<TextValues> without(TextValues values, String action) {
        return cleared.computeIfAbsent(values, unseen -> {
            List<Shape> strays = find(values);
            for (Shape stray : strays) {
                if (!sql.contains(Sql.text(stray.value()))) {
                    throw Failure.data("Cannot " + action + ". The column "
                            + Wording.quoted(values.column().name()) + " is text, because "
                            + values.rows().origin().place(stray.row()) + " has " + Wording.quoted(stray.value())
                            + ". Correct it, list it under the source's nulls, or give the column's type under types.");
                }
            }
            String named = strays.stream().map(stray -> Sql.text(stray.value())).collect(joining(", "));
            return strays.isEmpty()
                    ? Optional.empty()
                    : Optional.of(values.where(values.column().text() + " NOT IN (" + named + ")"));
        });
    }

    private static List<Shape> find(TextValues values) {
        Rows rows = values.rows();
        Column column = values.column();
        List<Shape> shapes = rows.workspace()
                .list(
                        """
                        SELECT min(%s), arg_min(%s, %1$s), count(*), bool_or(regexp_full_match(%2$s, '[0+]\\d+')) FROM %s
                        WHERE %2$s IS NOT NULL GROUP BY regexp_replace(%2$s, '\\d+', '0', 'g') ORDER BY 1 LIMIT %s""".formatted(Rows.ROW, column.text(), rows.relation(), SHAPES),
                        row -> new Shape(row.getLong(1), row.getString(2), row.getLong(3), row.getBoolean(4)));
        if (shapes.size() == SHAPES || shapes.stream().anyMatch(Shape::codes)) {
            return List.of();
        }
        List<Shape> strays = shapes.stream()
                .filter(shape -> {
                    Survey survey = new Survey(values.notation());
                    survey.add(shape.value());
                    return survey.provesText();
                })
                .toList();
        return 2 * count(strays) <= count(shapes) ? strays : List.of();
    }

    private static long count(List<Shape> shapes) {
        return shapes.stream().mapToLong(Shape::count).sum();
    }
}
