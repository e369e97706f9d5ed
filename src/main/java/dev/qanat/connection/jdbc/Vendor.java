package dev.qanat.connection.jdbc;

import static java.util.stream.Collectors.joining;

import dev.qanat.connection.Session;
import dev.qanat.rows.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/** What reading needs to know about a kind of database, beside its dialect. */
public enum Vendor {
    POSTGRESQL(10_000, """
            SELECT nspname, relname, pg_table_is_visible(c.oid) FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
            WHERE relkind IN ('r', 'p') AND NOT relispartition AND nspname !~ '^(pg_|information_schema$)'"""),
    DUCKDB(10_000, """
            SELECT schema_name, table_name, schema_name = 'main' FROM duckdb_tables()
            WHERE database_name = current_database()"""),
    MYSQL(2_000, """
            SELECT table_schema, table_name, coalesce(table_schema = database(), 0) FROM information_schema.tables
            WHERE table_type IN ('BASE TABLE', 'SYSTEM VERSIONED')
              AND table_schema NOT IN ('mysql', 'sys', 'performance_schema', 'information_schema')"""),
    SQLITE(10_000, """
            SELECT schema, name, 1 FROM pragma_table_list
            WHERE schema = 'main' AND type = 'table' AND substr(name, 1, 7) <> 'sqlite_'"""),
    SQLSERVER(1_000, """
            SELECT schema_name(schema_id), name, CASE WHEN schema_name(schema_id) = schema_name() THEN 1 ELSE 0 END
            FROM sys.tables WHERE is_ms_shipped = 0"""),
    /** One whose driver is in the project's lib folder. Oracle takes no more than 1,000 values in a list. */
    OTHER(1_000, "");

    /** H2's own level, which JDBC has no name for. */
    private static final int H2_SNAPSHOT = 6;

    private final int batch;
    private final String tables;

    Vendor(int batch, String tables) {
        this.batch = batch;
        this.tables = tables;
    }

    /** The vendor for the word after "jdbc:". */
    static Vendor of(String kind) {
        return switch (kind) {
            case "postgresql" -> POSTGRESQL;
            case "duckdb" -> DUCKDB;
            case "mysql", "mariadb" -> MYSQL;
            case "sqlite" -> SQLITE;
            case "sqlserver" -> SQLSERVER;
            default -> OTHER;
        };
    }

    /** How many keys one statement asks about. */
    int batch() {
        return batch;
    }

    /** A query for each base table's schema and name, and whether the name alone finds it. */
    String tables() {
        return tables;
    }

    /** Whether any query can be a subquery and keeps its order there, so that the bulk path can read it. */
    boolean wrapsAnyQuery() {
        return this == POSTGRESQL || this == DUCKDB;
    }

    /** Starts a transaction that cannot write and sees one moment, as far as the database can do so without locks. */
    void begin(Session session, String kind) throws SQLException {
        Connection connection = session.connection();
        switch (this) {
            case POSTGRESQL -> {
                connection.setAutoCommit(false);
                // A scan that joins another one half-way would give the rows in another order each time.
                session.execute("""
                        SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY;
                        SET LOCAL TimeZone = 'UTC'; SET LOCAL bytea_output = 'hex'; SET LOCAL extra_float_digits = 3;
                        SET LOCAL IntervalStyle = 'postgres'; SET LOCAL synchronize_seqscans = off; SET LOCAL jit = off""");
            }
            case DUCKDB -> session.execute("BEGIN TRANSACTION READ ONLY");
            case MYSQL -> {
                session.execute("SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY");
                // The moment is that of the first read.
                connection.setAutoCommit(false);
                session.userSql().arm();
            }
            case SQLITE -> {
                session.execute("PRAGMA query_only = 1");
                session.execute("BEGIN DEFERRED");
            }
            case SQLSERVER -> {
                if (session.number(
                                "SELECT count(*) FROM sys.databases WHERE name = db_name() AND snapshot_isolation_state = 1")
                        > 0) {
                    session.execute("SET TRANSACTION ISOLATION LEVEL SNAPSHOT");
                }
                connection.setAutoCommit(false);
            }
            case OTHER -> {
                connection.setReadOnly(true);
                // Elsewhere the stricter levels take locks that would keep writers out.
                if (kind.equals("h2") || kind.equals("oracle")) {
                    connection.setTransactionIsolation(
                            kind.equals("h2") ? H2_SNAPSHOT : Connection.TRANSACTION_SERIALIZABLE);
                }
                connection.setAutoCommit(!connection.getMetaData().supportsTransactions());
            }
        }
    }

    /**
     * Constants as a table called {@code k}, with the columns c0, c1 and so on.
     *
     * @param first a row that matches nothing, and lends the columns their types and collations where constants lack them
     */
    String constants(List<String> first, List<List<String>> rows) {
        int width = first.size();
        Stream<String> lists = rows.stream().map(row -> String.join(", ", row));
        return switch (this) {
            case MYSQL ->
                "(SELECT " + Sql.each(width, ", ", i -> first.get(i) + " AS c" + i) + " UNION ALL SELECT "
                        + lists.collect(joining(" UNION ALL SELECT ")) + ") k";
            case SQLITE ->
                "(SELECT " + Sql.each(width, ", ", i -> "column" + (i + 1) + " AS c" + i) + " FROM (VALUES ("
                        + lists.collect(joining("), (")) + "))) k";
            case OTHER -> "(VALUES (" + lists.collect(joining("), (")) + ")) k (" + Sql.columns(width) + ")";
            default ->
                "(VALUES (" + String.join(", ", first) + "), (" + lists.collect(joining("), (")) + ")) k ("
                        + Sql.columns(width) + ")";
        };
    }
}
