package dev.qanat.load.write;

import dev.qanat.definition.Query;
import dev.qanat.dialect.Violation;
import dev.qanat.failure.Failure;
import dev.qanat.rows.Problem;
import dev.qanat.rows.Rows;
import dev.qanat.rows.TextFile;
import dev.qanat.run.Run;
import dev.qanat.spi.RefusalSearch;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * The rows that a database has refused in one run's transaction, which starts again for their sake.
 *
 * <ol>
 *   <li>The first attempt writes as fast as it can. A refusal does not say which row it is for, so it is rolled back.
 *   <li>The next writes through a {@link RefusalSearch}, which finds the rows, and is rolled back too if there are any.
 *   <li>The next takes them for bad rows from the start, so that they count, spare their keys, fail their children and
 *       are retried as all others are. If it meets further refusals, it is like the second.
 * </ol>
 */
public final class ConstraintRetry {
    private final Run run;
    private final List<Query> queries;
    private final Map<String, Rows> keptRows = new HashMap<>();
    private final Map<String, String> refusedByQuery = new HashMap<>();
    private boolean searching;
    private boolean deferred;
    private boolean committing;
    private boolean retryDue;
    private boolean cutShort;

    public ConstraintRetry(Run run, List<Query> queries) {
        this.run = run;
        this.queries = queries;
    }

    /** Runs a transaction, and retries it until it commits or fails without finding new refused rows. */
    public void runWithRetries(Runnable transaction) {
        while (true) {
            try {
                transaction.run();
                return;
            } catch (Failure e) {
                boolean atCommit = committing && !deferred;
                // A load that has joined another transaction cannot start that one again.
                if (e.code() != Failure.Code.ROW_REFUSED
                        || !(retryDue || atCommit)
                        || TransactionSynchronizationManager.isActualTransactionActive()) {
                    throw e;
                }
                searching = true;
                deferred |= atCommit;
                retryDue = false;
                committing = false;
                run.resume();
                queries.forEach(query -> run.journal().forgetRejects(query.name()));
            }
        }
    }

    /** Runs writes. If the database refuses a row in the first attempt, the transaction will be retried. */
    public void retryIfRefused(Runnable writes) {
        try {
            writes.run();
        } catch (Failure e) {
            retryDue |= !searching;
            throw e;
        }
    }

    /** Marks the start of the commit, so that a later refusal is blamed on a deferred constraint. */
    public void committing() {
        committing = true;
    }

    /** Whether writes go through a {@link RefusalSearch}. */
    public boolean searching() {
        return searching;
    }

    /** Whether a commit was refused, so that deferred constraints have to be looked at before the next. */
    public boolean deferred() {
        return deferred;
    }

    /** A query's rows, which have the same numbers in every attempt that searches. */
    public Rows rows(Query query, Rows rows) {
        return searching ? keptRows.getOrDefault(query.name(), rows).materialized() : rows;
    }

    /** Keeps a query's rows for later attempts, since an edited route may be able to give them only once. */
    public void keep(Query query, Rows rows) {
        keptRows.putIfAbsent(query.name(), rows);
    }

    /** A relation of the query's refused rows, with {@link Rows#ROW} and {@link Rows#PROBLEM}, if it has any. */
    public Optional<String> refusedRows(Query query) {
        return Optional.ofNullable(refusedByQuery.get(query.name()));
    }

    /** Adds a warning to a failure that counts the bad rows, if the search for them was cut short. */
    public Failure withSearchWarning(Failure failure) {
        return cutShort
                ? new Failure(
                        failure.kind(),
                        failure.message()
                                + " The search for rows that the table refuses stopped there, so there may be more.",
                        failure)
                : failure;
    }

    /**
     * Notes refused rows by their numbers, and gives the failure that ends this attempt.
     *
     * @param more whether there may be others, which were not looked for
     */
    Failure add(Query query, Map<Long, Violation> rows, boolean more) {
        cutShort = more;
        try (TextFile file = new TextFile(run.workspace(), 2)) {
            rows.forEach((row, violation) -> {
                file.add(row.toString());
                file.add(Problem.ofRow(violation.reason()));
            });
            String found =
                    "SELECT c0::BIGINT AS %s, c1 AS %s FROM %s".formatted(Rows.ROW, Rows.PROBLEM, file.relation());
            String known = refusedRows(query)
                    .map(earlier -> " UNION ALL FROM " + earlier)
                    .orElse("");
            refusedByQuery.put(query.name(), run.workspace().table(found + known));
        }
        retryDue = true;
        return new Failure(
                Failure.Kind.DATA,
                Failure.Code.ROW_REFUSED,
                "Cannot load " + run.target(query) + ": a row "
                        + rows.values().iterator().next().reason() + ".",
                null);
    }
}
