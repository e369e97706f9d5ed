package dev.qanat.dialect;

import dev.qanat.failure.Failure;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.support.JdbcUtils;

/**
 * Runs the SQL that a user wrote inside a session's transaction, which it must not end. A refusal closes the connection,
 * and so rolls everything back, because a route may catch the failure and go on.
 */
public final class UserSql {
    private final Session session;
    private @Nullable TransactionGuard guard;
    private @Nullable Failure failure;
    private boolean expected;
    private long succeeded;
    private @Nullable Failure lastError;

    UserSql(Session session) {
        this.session = session;
    }

    private TransactionGuard guard() {
        if (guard == null) {
            guard = session.dialect().guard(session);
        }
        return guard;
    }

    /** Says that a user's SQL may run later in this transaction. */
    public void expect() {
        expected = true;
    }

    /** Called after the tables are created and before any row is written: see {@link TransactionGuard#arm}. */
    public void armIfExpected() {
        if (expected) {
            arm();
        }
    }

    public void arm() {
        session.run("begin the transaction", guard()::arm);
    }

    /** Has {@code execution} run the SQL. {@code action} names it in a failure, such as "run the SQL in before". */
    public <T> T run(String action, String sql, Function<String, T> execution) {
        String admitted = admit(action, sql);
        return guarded(action, () -> execution.apply(admitted));
    }

    /** Checks the SQL, and returns it as it is to be prepared. It may then be run only through {@link #guarded}. */
    public String admit(String action, String sql) {
        requireIntact();
        return guard().admit(sql).orElseThrow(() -> refuse(action));
    }

    /** Like {@link #admit}, for SQL that goes to the driver as one statement. */
    public String admitForJdbc(String action, String sql) {
        if (guard().runsOnlyPartOf(sql)) {
            throw fail(Failure.definition(
                    "Cannot " + action + ": the driver would run only the first of its statements. Give each a step."));
        }
        return admit(action, sql);
    }

    /** Records that a statement failed, as it ran or as it was prepared. */
    public Failure noteError(String action, DatabaseError error) {
        lastError = error.failure(action, session.dialect());
        return lastError;
    }

    public <T> T guarded(String action, Supplier<T> execution) {
        requireIntact();
        guard().before();
        T result;
        try {
            result = execution.get();
        } catch (DatabaseError e) {
            if (guard().isRefusal(e.error())) {
                throw refuse(action);
            }
            Failure error = noteError(action, e);
            if (!survivedError()) {
                fail(error);
            }
            throw e;
        }
        try {
            if (guard().after()) {
                succeeded++;
                return result;
            }
        } catch (DatabaseError e) {
            if (!guard().isRefusal(e.error())) {
                throw fail(e.failure(action, session.dialect()));
            }
        }
        throw refuse(action);
    }

    /** Starts to count the user's statements anew, for {@link #succeeded}. */
    public void resetCount() {
        succeeded = 0;
        lastError = null;
    }

    /** How many statements have run since {@link #resetCount}. Fails if one failed, even if a route caught that. */
    public long succeeded() {
        if (lastError != null) {
            throw lastError;
        }
        return succeeded;
    }

    private boolean survivedError() {
        try {
            return guard().after();
        } catch (DatabaseError e) {
            return false;
        }
    }

    public Failure refuse(String action) {
        return fail(Failure.definition(
                "Cannot " + action + ": it would end the transaction half-way. " + guard().remedy()));
    }

    private Failure fail(Failure why) {
        if (failure == null) {
            failure = why;
            JdbcUtils.closeConnection(session.connection());
        }
        return failure;
    }

    /** Fails if a user's SQL was refused, or its error ended the transaction. */
    void requireIntact() {
        if (failure != null) {
            throw failure;
        }
    }

    public void commit() {
        if (guard != null) {
            guard.commit();
        }
    }

    public void rollback() {
        if (guard != null && failure == null) {
            guard.rollback();
        }
    }
}
