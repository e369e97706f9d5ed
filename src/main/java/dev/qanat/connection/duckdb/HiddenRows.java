package dev.qanat.connection.duckdb;

import dev.qanat.connection.DatabaseError;
import dev.qanat.connection.Session;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.LongSupplier;
import org.duckdb.DuckDBConnection;

/**
 * Defences against a fault of DuckDB 2.0. If a transaction's first insert into a table runs on several threads and has no
 * rows, a later one of about 120,000 or more reports its rows, but no query sees them, even after the commit. CREATE TABLE AS
 * counts as an insert. Qanat's own statements never insert nothing before they insert something.
 */
final class HiddenRows {
    private HiddenRows() {}

    /** Runs a user's SQL on one thread, where it can neither set the fault up nor meet it. */
    static void avoid(Session session, Runnable sql) {
        // The setting is the whole database's, and a transaction that has failed could not put it back.
        try (Connection other = session.connection().unwrap(DuckDBConnection.class).duplicate()) {
            Session settings = new Session(other, session.dialect());
            settings.execute("SET threads = 1");
            try {
                sql.run();
            } finally {
                settings.execute("RESET threads");
            }
        } catch (SQLException e) {
            throw new DatabaseError(e);
        }
    }

    /** Runs an insert, and fails if its rows are hidden: a route's own SQL may have come before it. */
    static long refuse(Session session, String table, LongSupplier insert) {
        String count = "SELECT count(*) FROM " + table;
        long before = session.number(count);
        long rows = insert.getAsLong();
        if (rows > 0 && session.number(count) == before) {
            throw Failure.outside("Cannot insert rows into " + table + ": DuckDB took " + Wording.count(rows, "row")
                    + " but shows none, as it does after an INSERT of no rows in the same transaction."
                    + " Move that statement to the destination's before.");
        }
        return rows;
    }
}
