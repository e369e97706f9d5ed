package dev.qanat.dialect;

import java.sql.SQLException;
import java.util.Optional;

/**
 * One database's way of keeping a user's SQL from ending the transaction that it runs in. Noticing a commit afterwards
 * would be too late, so a guard either rejects the SQL or has the database refuse the statement. See {@link UserSql}.
 */
public interface TransactionGuard {
    /** The SQL as it is to be sent, or empty if it would end the transaction. */
    Optional<String> admit(String sql);

    /** Whether the driver's usual calls would run the first statement of this SQL, and silently drop the rest. */
    default boolean runsOnlyPartOf(String sql) {
        return false;
    }

    /** Called before admitted SQL runs. */
    default void before() {}

    /** Called after the SQL has run or failed. Returns whether the original transaction is still open. */
    default boolean after() {
        return true;
    }

    /** Whether an error is the database's refusal to end the transaction. */
    default boolean isRefusal(SQLException error) {
        return false;
    }

    /** Returns advice for a user whose SQL was refused. */
    default String remedy() {
        return "Remove its BEGIN, COMMIT, END or ROLLBACK; Qanat begins and ends the transaction itself.";
    }

    /**
     * Starts guarding, in a database that can only do so from a transaction's start. Called before any row is written.
     */
    default void arm() {}

    /** Commits, where the driver's own call cannot end a guarded transaction. */
    default void commit() {}

    /** Rolls back, where the driver's own call cannot end a guarded transaction. */
    default void rollback() {}
}
