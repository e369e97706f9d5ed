package dev.qanat.connection.jdbc;

import dev.qanat.connection.Table;
import dev.qanat.connection.TableColumn;
import dev.qanat.connection.TableName;
import java.util.List;
import java.util.Set;

/**
 * A table, or a query that stands for one.
 *
 * @param from its SQL in a FROM clause, where it is called {@code t}
 */
public record Selection(Table table, String from, boolean query) {
    static Selection of(TableName name, List<TableColumn> columns, List<String> key, String from, boolean query) {
        return new Selection(new Table(name, columns, key, List.of(), List.of(), Set.of()), from, query);
    }
}
