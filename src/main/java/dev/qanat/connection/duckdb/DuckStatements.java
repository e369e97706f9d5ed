package dev.qanat.connection.duckdb;

import dev.qanat.connection.Session;
import dev.qanat.connection.StandardStatements;
import dev.qanat.connection.Table;
import dev.qanat.connection.TableColumn;
import dev.qanat.connection.TableName;
import java.math.BigInteger;
import java.util.List;

/** A load's statements on DuckDB. Whoever has the transaction has the whole database, so no table needs a lock. */
final class DuckStatements extends StandardStatements {
    DuckStatements(Session session) {
        super(session);
    }

    @Override
    public void begin() {}

    @Override
    public void lock(TableName table) {}

    /**
     * The stage starts with a row of nulls, which is then deleted. If DuckDB 2.0 first writes no row to a table, and then
     * over 122,880, the rest of the transaction reads the table as empty.
     */
    @Override
    public String stage(Table table, List<TableColumn> columns, int keyed) {
        String stage = "temp." + stageName();
        session.execute("CREATE TEMPORARY TABLE %s AS SELECT %s FROM (SELECT 1) LEFT JOIN (FROM %s LIMIT 0) t ON false"
                .formatted(stage, stageColumns(columns, "0::BIGINT"), dialect.quote(table.name())));
        session.execute("DELETE FROM " + stage);
        return stage;
    }

    @Override
    public void passIdentity(Table table, TableColumn column, BigInteger highest) {
        String query = """
                SELECT regexp_extract(column_default, '^nextval\\((''.*'')\\)', 1) FROM duckdb_columns()
                WHERE database_name = current_database() AND schema_name = ? AND table_name = ? AND column_name = ?""";
        String sequence = session.list(
                        query,
                        row -> row.getString(1),
                        table.name().schema(),
                        table.name().name(),
                        column.name())
                .get(0);
        if (BigInteger.valueOf(session.number("SELECT nextval(" + sequence + ")"))
                        .compareTo(highest)
                < 0) {
            session.execute("SELECT setval(" + sequence + ", " + highest + ")");
        }
    }
}
