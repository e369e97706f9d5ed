package dev.qanat.connector.duckdb;

import dev.qanat.dialect.DatabaseError;
import dev.qanat.dialect.Session;
import dev.qanat.rows.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Supplier;
import org.duckdb.DuckDBConnection;

/** A setting of the whole database that some statements need. */
record Setting(String name, String value) {
    /**
     * Applies the setting while the statements run. It uses another connection, as a failed transaction could not reset
     * it.
     */
    <T> T during(Session session, Supplier<T> statements) {
        try (Connection other =
                session.connection().unwrap(DuckDBConnection.class).duplicate()) {
            Session settings = new Session(other, session.dialect());
            settings.execute("SET GLOBAL " + name + " = " + Sql.text(value));
            try {
                return statements.get();
            } finally {
                settings.execute("RESET GLOBAL " + name);
            }
        } catch (SQLException e) {
            throw new DatabaseError(e);
        }
    }
}
