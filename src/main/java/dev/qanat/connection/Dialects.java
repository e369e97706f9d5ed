package dev.qanat.connection;

import dev.qanat.definition.ConnectionSpec;
import dev.qanat.connection.duckdb.DuckDialect;
import dev.qanat.connection.postgres.PostgresDialect;

/** Finds the dialect for an address. */
final class Dialects {
    private Dialects() {}

    /** The dialect for an address that {@link ConnectionSpec#refusal} accepts. */
    static Dialect of(String url) {
        return switch (ConnectionSpec.database(url).orElseThrow()) {
            case "postgresql" -> new PostgresDialect();
            case "duckdb" -> new DuckDialect();
            default -> throw new IllegalArgumentException("no dialect");
        };
    }
}
