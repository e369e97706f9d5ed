package dev.qanat.rows;

import java.util.List;

/** Keeps the result of a query over rows in a table, with their numbers. */
final class RowStore {
    private RowStore() {}

    /**
     * See {@link Rows#store}.
     *
     * @param firstRow see {@link Rows.Extent#firstRow}
     * @param named the columns of the query that have users' names
     */
    static String store(Rows rows, long firstRow, String query, List<Column> named) {
        Workspace workspace = rows.workspace();
        String kept;
        if (firstRow < 0) {
            // A filter needs the rows' numbers as they are read, which is quicker from a table than from a file.
            kept = workspace.table(rows.derivation()
                    .filter(any -> rows.isUnread())
                    .map(found -> found.over(found.base().materialized().relation()) + "FROM (" + query + ")")
                    .orElse(query));
        } else {
            // Numbering a file's rows while they are read limits DuckDB to one thread; numbering them afterwards is
            // free.
            String table = workspace.table("SELECT * EXCLUDE (" + Rows.ROW + ") FROM (" + query + ")");
            kept = workspace.viewOf(table, "SELECT *, " + rowNumberSql(table, named, firstRow) + " FROM " + table);
        }
        workspace.verifyInputs();
        return kept;
    }

    /** DuckDB's rowid gives the order at no cost, unless a column of that name hides it. */
    static String rowNumberSql(String table, List<Column> columns, long first) {
        boolean hidden = columns.stream().anyMatch(column -> column.name().equalsIgnoreCase("rowid"));
        return (hidden ? "row_number() OVER () - 1" : table + ".rowid") + " + " + first + " AS " + Rows.ROW;
    }
}
