package dev.qanat.testing;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import org.junit.jupiter.api.Named;

/** MySQL or MariaDB, with a database for each test. {@code server} is an address, with or without a database. */
public record MysqlFixture(String name, String server) implements Fixture {
    public static List<Named<Fixture>> all() {
        return Fixtures.named("mariadb", "mysql");
    }

    @Override
    public String fresh(Path folder) throws SQLException {
        String database = "t" + UUID.randomUUID().toString().replace("-", "");
        try (Connection connection = connect(server)) {
            connection.createStatement().execute("CREATE DATABASE " + database + " CHARACTER SET utf8mb4");
        }
        return server.replaceFirst("(//[^/?]+)[^?]*", "$1/" + database);
    }

    @Override
    public void drop(String url) throws SQLException {
        try (Connection connection = connect(url)) {
            connection.createStatement().execute("DROP DATABASE " + connection.getCatalog());
        }
    }

    @Override
    public Connection connect(String url) throws SQLException {
        Properties defaults = new Properties();
        defaults.putAll(Map.of(
                "sslMode", "disable",
                "allowPublicKeyRetrieval", "true",
                "tinyInt1isBit", "false",
                "yearIsDateType", "false",
                "initSql", "SET time_zone = '+00:00'"));
        return DriverManager.getConnection(url.replace("jdbc:mysql:", "jdbc:mariadb:"), defaults);
    }

    @Override
    public Map<String, String> words() {
        return Map.of(
                "text", "text",
                "timestamp", "datetime(6)",
                "timestamptz", "timestamp(6) NULL",
                "bool", "boolean",
                "double", "double",
                "uuid", name.equals("mariadb") ? "uuid" : "char(36) COMMENT 'GUID'",
                "binary", "blob",
                "serial", "bigint AUTO_INCREMENT PRIMARY KEY",
                "caseless", "varchar(100) COLLATE utf8mb4_general_ci",
                "twice", "bigint GENERATED ALWAYS AS (2 * n) STORED");
    }

    @Override
    public Map<Feature, String> lacks() {
        return Map.of(Feature.DDL_ROLLBACK, "creating or altering a table commits");
    }
}
