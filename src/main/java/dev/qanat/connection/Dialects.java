package dev.qanat.connection;

import dev.qanat.connection.duckdb.DuckDialect;
import dev.qanat.connection.mysql.MysqlDialect;
import dev.qanat.connection.postgres.PostgresDialect;
import dev.qanat.connection.sqlite.SqliteDialect;
import dev.qanat.connection.sqlserver.SqlServerDialect;
import dev.qanat.definition.ConnectionSpec;

/** Finds the dialect for an address. */
final class Dialects {
    private Dialects() {}

    /** The dialect for an address that {@link ConnectionSpec#refusal} accepts. */
    static Dialect of(String url) {
        return switch (ConnectionSpec.database(url).orElseThrow()) {
            case "postgresql" -> new PostgresDialect();
            case "duckdb" -> new DuckDialect();
            case "mysql", "mariadb" -> new MysqlDialect();
            case "sqlite" -> new SqliteDialect();
            case "sqlserver" -> SqlServerDialect.of(url);
            default -> throw new IllegalArgumentException("no dialect");
        };
    }
}
