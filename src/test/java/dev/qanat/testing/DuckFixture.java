package dev.qanat.testing;

import dev.qanat.rows.Workspace;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;

/** The embedded database, under a connection of its own. */
final class DuckFixture implements Fixture {
    @Override
    public String name() {
        return "duckdb";
    }

    @Override
    public String fresh(Path folder) throws SQLException {
        String url = "jdbc:duckdb:" + folder.resolve("test.duckdb");
        try (Connection connection = connect(url)) {
            connection.createStatement().execute("CREATE SEQUENCE serial");
        }
        return url;
    }

    @Override
    public Connection connect(String url) throws SQLException {
        return DriverManager.getConnection(url, Workspace.settings());
    }

    @Override
    public Map<String, String> words() {
        return Map.of(
                "text", "varchar",
                "timestamp", "timestamp",
                "timestamptz", "timestamptz",
                "bool", "boolean",
                "double", "double",
                "uuid", "uuid",
                "binary", "blob",
                "serial", "bigint PRIMARY KEY DEFAULT nextval('serial')",
                "caseless", "varchar COLLATE nocase",
                "twice", "bigint GENERATED ALWAYS AS (2 * n)");
    }

    @Override
    public Map<Feature, String> lacks() {
        return Map.of(
                Feature.CASCADES, "its foreign keys have no actions",
                Feature.DELETING_A_FAMILY, "a deleted child counts until it is committed",
                Feature.NARROW_TEXT, "it ignores the length of a varchar",
                Feature.WIDE_DECIMALS, "its decimals end at 38 digits");
    }
}
