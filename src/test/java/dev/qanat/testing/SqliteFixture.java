package dev.qanat.testing;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Named;

/** SQLite, with a file for each test. */
public record SqliteFixture() implements Fixture {
    public static List<Named<Fixture>> all() {
        return Fixtures.named("sqlite");
    }

    @Override
    public String name() {
        return "sqlite";
    }

    @Override
    public String fresh(Path folder) {
        return "jdbc:sqlite:" + folder.resolve("test.sqlite");
    }

    @Override
    public Map<String, String> words() {
        return Map.of(
                "text", "text",
                "timestamp", "timestamp",
                "timestamptz", "timestamptz",
                "bool", "boolean",
                "double", "real",
                "uuid", "uuid",
                "binary", "blob",
                "serial", "integer PRIMARY KEY AUTOINCREMENT",
                "caseless", "text COLLATE nocase",
                "twice", "bigint GENERATED ALWAYS AS (2 * n) STORED");
    }
}
