package dev.qanat.step;

import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.rows.Column;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.rows.Typing;
import dev.qanat.rows.spelling.Survey;
import dev.qanat.rows.type.TextType;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Finds the value, such as "n/a", that has made text of a column of numbers or dates. As text, 9 comes after 10. */
final class Strays {
    /** A column whose values have more shapes than this is text by nature. */
    private static final int SHAPES = 200;

    private static final String RELIES_ON_TYPE = """
            (?iux) %1$s \\s* ( <(?!>) | > | (not\\s+)? between\\b | (=|<>|!=|(not\\s+)?in\\s*\\() \\s* -?\\d )
            | ( < | (?<![<>-])> ) =? \\s* %1$s
            | ( \\b(min|max|least|greatest) \\s*\\( \\s* | \\barg_?(min|max) \\s*\\( [^()]* , \\s* ) %1$s
            | \\bover \\s*\\( [^()]* \\border\\s+by\\b [^()]* %1$s""";

    private Strays() {}

    /** Fails if the SQL compares or ranks such a column, unless it names the value and so knows of it. */
    static void refuse(Rows rows, Rows typed, String sql) {
        Predicate<Column> compared = column -> typed.column(column.name()).type() instanceof TextType
                && Pattern.compile(RELIES_ON_TYPE.formatted(word(column)))
                        .matcher(sql)
                        .find();
        explain(rows, sql, compared).ifPresent(why -> {
            throw Failure.data("Cannot compare by value. " + why);
        });
    }

    private static String word(Column column) {
        return "(?<![\\w'])(\\w+\\.)?\"?" + Pattern.quote(column.name()) + "\"?(?![\\w'])";
    }

    /** Says which of the columns that the SQL mentions is text by such a value, and what to do. */
    static Optional<String> explain(Rows rows, String sql) {
        return explain(rows, sql, column -> true);
    }

    private static Optional<String> explain(Rows rows, String sql, Predicate<Column> chosen) {
        return rows.columns().stream()
                .filter(column -> column.untyped() && column.type() instanceof TextType)
                .filter(column -> Typing.mentions(sql, column.name()) && chosen.test(column))
                .flatMap(column -> find(rows.stored(), column)
                        .filter(stray -> !sql.contains(Sql.text(stray.value())))
                        .map(
                                stray -> "The column " + Wording.quoted(column.name()) + " is text, because "
                                        + rows.origin().place(stray.row()) + " has " + Wording.quoted(stray.value())
                                        + ". Correct it, list it under the source's nulls, or give the column's type under types.")
                        .stream())
                .findFirst();
    }

    /** The first of the values that differ only in their digits. */
    private record Shape(long row, String value, long count, boolean codes) {}

    private static Optional<Shape> find(Rows rows, Column column) {
        List<Shape> shapes = rows.workspace()
                .list(
                        """
                        SELECT min(%s), arg_min(%s, %1$s), count(*), bool_or(regexp_full_match(%2$s, '[0+]\\d+')) FROM %s
                        WHERE %2$s IS NOT NULL GROUP BY regexp_replace(%2$s, '\\d+', '0', 'g') ORDER BY 1 LIMIT %s""".formatted(Rows.ROW, column.sql(), rows.relation(), SHAPES),
                        row -> new Shape(row.getLong(1), row.getString(2), row.getLong(3), row.getBoolean(4)));
        if (shapes.size() == SHAPES || shapes.stream().anyMatch(Shape::codes)) {
            return Optional.empty();
        }
        List<Shape> strays = shapes.stream()
                .filter(shape -> {
                    Survey survey = new Survey(rows.notation());
                    survey.add(shape.value());
                    return survey.provesText();
                })
                .toList();
        return 2 * count(strays) <= count(shapes) ? strays.stream().findFirst() : Optional.empty();
    }

    private static long count(List<Shape> shapes) {
        return shapes.stream().mapToLong(Shape::count).sum();
    }
}
