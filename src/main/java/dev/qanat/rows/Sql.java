package dev.qanat.rows;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Names and values as workspace SQL. Nothing from a source reaches a statement any other way. */
public final class Sql {
    /** A null of the type text. */
    public static final String NO_TEXT = "NULL::VARCHAR";

    private Sql() {}

    public static String name(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    public static String text(String text) {
        String literal = "'" + text.replace("'", "''") + "'";
        return text.indexOf(0) < 0 ? literal : "(" + literal.replace("\0", "' || chr(0) || '") + ")";
    }

    /** A path for DuckDB's readers, which would take some of its characters for wildcards. */
    public static String file(Path path) {
        return text(path.toAbsolutePath().toString().replaceAll("[*?\\[]", "[$0]"));
    }

    /** A user's expression or query as one unit, even if it ends in a comment. */
    public static String enclosed(String sql) {
        return "(" + sql + "\n)";
    }

    /** The name of the column at {@code index} in a relation whose columns go by position. */
    public static String column(int index) {
        return "c" + index;
    }

    /** The items for 0 to {@code count}, with {@code separator} between them. */
    public static String each(int count, String separator, IntFunction<String> item) {
        return IntStream.range(0, count).mapToObj(item).collect(joining(separator));
    }

    /** The names of the first {@code count} columns that go by position. */
    public static String columns(int count) {
        return each(count, ", ", Sql::column);
    }

    /**
     * A star without the {@code excluded} columns, and with some {@code replaced}, each as "value AS name". DuckDB is
     * slow to parse an expression, even a mere name, so this is much cheaper than a list of the columns.
     */
    public static String star(List<String> excluded, List<String> replaced) {
        return "*" + (excluded.isEmpty() ? "" : " EXCLUDE (" + String.join(", ", excluded) + ")")
                + (replaced.isEmpty() ? "" : " REPLACE (" + String.join(", ", replaced) + ")");
    }

    /** The first of the values that is not null. */
    public static String first(List<String> values) {
        List<String> some = values.stream()
                .filter(value -> !value.equals(NO_TEXT))
                .distinct()
                .toList();
        return some.isEmpty() ? NO_TEXT : "coalesce(" + String.join(", ", some) + ")";
    }

    /** The same, of two values that may not be there. */
    public static Optional<String> either(Optional<String> one, Optional<String> other) {
        return one.isPresent() && other.isPresent()
                ? Optional.of(first(List.of(one.get(), other.get())))
                : one.or(() -> other);
    }

    public static String any(List<String> conditions) {
        return conditions.isEmpty() ? "false" : "(" + String.join(" OR ", conditions) + ")";
    }
}
