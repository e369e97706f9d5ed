package dev.qanat.table;

import java.util.List;
import java.util.stream.Stream;

/**
 * One set-based change to a table. Every mode is made of these.
 *
 * @param key finds the rows to update or delete; a delete with no key removes every row that meets the filter
 * @param query gives the key and then the values, as c0, c1 and so on; each key once
 * @param rows how many rows the query gives
 * @param expected the fewest table rows that the write must affect
 */
public record Write(
        Kind kind,
        Table table,
        List<TableColumn> key,
        List<TableColumn> values,
        Filter filter,
        String query,
        long rows,
        long expected) {

    /** What a write does. The names are those of the privileges needed. */
    public enum Kind {
        INSERT,
        UPDATE,
        DELETE
    }

    public static Write insert(Table table, List<TableColumn> values, String query, long rows) {
        return new Write(Kind.INSERT, table, List.of(), values, Filter.ALL, query, rows, 0);
    }

    public static Write delete(
            Table table, List<TableColumn> key, Filter filter, String query, long rows, long expected) {
        return new Write(Kind.DELETE, table, key, List.of(), filter, query, rows, expected);
    }

    /** The key, then the values. */
    public List<TableColumn> columns() {
        return Stream.concat(key.stream(), values.stream()).toList();
    }

    /** What is being done, as in "Cannot insert rows into orders". */
    public String action() {
        return switch (kind) {
                    case INSERT -> "insert rows into ";
                    case UPDATE -> "update rows in ";
                    case DELETE -> "delete rows from ";
                }
                + table.name();
    }

    /** The fault of applying this write without staging it. */
    public IllegalStateException unstaged() {
        return new IllegalStateException("Nothing was staged to " + action());
    }

    @Override
    public String toString() {
        return action();
    }
}
