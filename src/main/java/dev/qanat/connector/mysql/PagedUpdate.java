package dev.qanat.connector.mysql;

import dev.qanat.dialect.Session;
import dev.qanat.dialect.Statements;
import dev.qanat.rows.Sql;
import dev.qanat.table.Table;
import dev.qanat.table.TableColumn;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;

/**
 * Updates many rows a page of keys at a time.
 *
 * <p>The server changes rows as it finds them only if their table comes first in the join. Otherwise it collects the
 * changes in a table on disk, which takes several times as long. But a join that starts from the whole table would lock
 * every row, so each statement lists the primary keys of its rows.
 *
 * @param stage has the key as its primary key
 */
record PagedUpdate(Session session, String stage) {
    /** The most values in a list, counting each part of a key. From a thousand on, MariaDB may make it a subquery. */
    static final int PAGE = 900;

    /** The server tests a row against each range in turn, but finds it in a list by halving. */
    private static final int MOST_RANGES = 30;

    /** The room that any part of a key but text takes in an index, in characters. */
    private static final int OTHER_PART = 8;

    /**
     * Whether rows can be found by a list of these keys, without a look at any other row, and the whole key fits the
     * stage's own primary key.
     */
    static boolean suits(Table table, List<TableColumn> key) {
        int length = key.stream()
                .map(DeclaredType::of)
                .mapToInt(part -> part.base().endsWith("char") ? part.size() : OTHER_PART)
                .sum();
        return !key.isEmpty()
                && length <= DeclaredType.INDEXED_CHARACTERS
                && Set.copyOf(table.primaryKey()).equals(Set.copyOf(TableColumn.names(key)))
                && key.stream().allMatch(part -> literal(part, "").isPresent());
    }

    /**
     * SQL that gives a value's literal, for the types that have an exact one. It must be of the column's own type and
     * character set, since MariaDB does not convert the parts of a list's rows.
     */
    private static Optional<String> literal(TableColumn column, String value) {
        String form =
                switch (DeclaredType.of(column).base()) {
                    case "tinyint", "smallint", "mediumint", "int", "bigint", "decimal" -> "concat(%s)";
                    case "char", "varchar" ->
                        "concat('_', charset(%s), ' X''', hex(%1$s), ''' COLLATE ', collation(%1$s))";
                    case "date" -> "concat('DATE ''', %s, '''')";
                    case "datetime" -> "concat('TIMESTAMP ''', %s, '''')";
                    case "uuid" -> "concat('CAST(''', %s, ''' AS UUID)')";
                    default -> null;
                };
        return Optional.ofNullable(form).map(found -> found.formatted(value));
    }

    /** Gives {@code update} a condition on the table {@code t} for each page, and adds up its results. */
    long run(List<TableColumn> key, ToLongFunction<String> update) {
        String names = Sql.each(
                key.size(), ", ", i -> "t." + session.dialect().quote(key.get(i).name()));
        boolean counts = key.size() == 1 && DeclaredType.of(key.get(0)).base().endsWith("int");
        long found = 0;
        for (List<List<String>> page = page(key, Statements.ALL_ROWS);
                !page.isEmpty();
                page = page(key, after(page.get(page.size() - 1)))) {
            List<String> keys = page.stream()
                    .map(parts -> "(" + String.join(", ", parts) + ")")
                    .toList();
            Optional<String> ranges = counts ? ranges(names, page) : Optional.empty();
            found += update.applyAsLong(ranges.orElseGet(() -> among("(" + names + ")", keys)));
        }
        return found;
    }

    /** The first of the stage's keys that meet a condition, each as the literals of its parts. */
    private List<List<String>> page(List<TableColumn> key, String condition) {
        String literals = Sql.each(
                key.size(), ", ", i -> literal(key.get(i), Sql.column(i)).orElseThrow());
        return session.list(
                "SELECT %s FROM %s WHERE %s ORDER BY %s LIMIT %s"
                        .formatted(literals, stage, condition, Sql.columns(key.size()), PAGE / key.size()),
                row -> {
                    List<String> parts = new ArrayList<>();
                    for (int i = 1; i <= key.size(); i++) {
                        parts.add(row.getString(i));
                    }
                    return parts;
                });
    }

    /** The condition for the stage's keys that follow one. A comparison of whole rows would not use the index. */
    private static String after(List<String> parts) {
        return Sql.each(
                parts.size(),
                " OR ",
                last -> Sql.each(last + 1, " AND ", i -> Sql.column(i) + (i < last ? " = " : " > ") + parts.get(i)));
    }

    private static String among(String value, List<String> literals) {
        return value + " IN (" + String.join(", ", literals) + ")";
    }

    /**
     * The condition for ascending integers as a few ranges without gaps, which take half the time of a list. A scan locks
     * the row after its range too, so each range stops one short, and its last key is listed.
     */
    private static Optional<String> ranges(String column, List<List<String>> page) {
        List<BigInteger> keys =
                page.stream().map(parts -> new BigInteger(parts.get(0))).toList();
        List<String> conditions = new ArrayList<>();
        List<String> ends = new ArrayList<>();
        int first = 0;
        for (int i = 0; i < keys.size(); i++) {
            if (i + 1 == keys.size() || !keys.get(i).add(BigInteger.ONE).equals(keys.get(i + 1))) {
                if (first < i) {
                    conditions.add(column + " BETWEEN " + keys.get(first) + " AND " + keys.get(i - 1));
                }
                ends.add(keys.get(i).toString());
                first = i + 1;
            }
        }
        conditions.add(among(column, ends));
        return conditions.size() > MOST_RANGES
                ? Optional.empty()
                : Optional.of("(" + String.join(" OR ", conditions) + ")");
    }
}
