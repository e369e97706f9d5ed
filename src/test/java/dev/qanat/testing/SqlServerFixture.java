package dev.qanat.testing;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.UUID;

/** SQL Server, with a database for each test. Its address must let the user create databases. */
record SqlServerFixture(String server) implements Fixture {
    private static final String DATABASE = ";databaseName=";

    @Override
    public String name() {
        return "sqlserver";
    }

    @Override
    public String fresh(Path folder) throws SQLException {
        String database = "t" + UUID.randomUUID().toString().replace("-", "");
        onServer("CREATE DATABASE " + database, "ALTER DATABASE " + database + " SET READ_COMMITTED_SNAPSHOT ON");
        return server.replaceAll("(?i);database(Name)?=[^;]*|;$", "") + DATABASE + database;
    }

    @Override
    public void drop(String url) throws SQLException {
        String database = url.substring(url.lastIndexOf(DATABASE) + DATABASE.length());
        onServer(
                "ALTER DATABASE " + database + " SET SINGLE_USER WITH ROLLBACK IMMEDIATE", "DROP DATABASE " + database);
    }

    private void onServer(String... statements) throws SQLException {
        try (Connection connection = connect(server);
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    @Override
    public Map<String, String> words() {
        return Map.of(
                "text", "nvarchar(max)",
                "timestamp", "datetime2(6)",
                "timestamptz", "datetimeoffset(6)",
                "bool", "bit",
                "double", "float",
                "uuid", "uniqueidentifier",
                "binary", "varbinary(max)",
                "serial", "bigint IDENTITY PRIMARY KEY",
                "caseless", "nvarchar(100) COLLATE Latin1_General_100_CI_AS",
                "twice", "AS (2 * n) PERSISTED");
    }

    @Override
    public Map<Feature, String> lacks() {
        return Map.of(Feature.WIDE_DECIMALS, "SQL Server's decimals end at 38 digits.");
    }
}
