package dev.qanat.load.diff;

import dev.qanat.concurrent.Waits;
import dev.qanat.failure.Failure;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/** Runs work that may spare a load from converting all its rows. */
final class Shortcuts {
    private Shortcuts() {}

    /** Empty if the work meets a bad row. The load then converts all its rows, and reports it. */
    static <T> Optional<T> attempt(Supplier<Optional<T>> work) {
        try {
            return work.get();
        } catch (Failure e) {
            if (e.kind() != Failure.Kind.DATA) {
                throw e;
            }
            LoggerFactory.getLogger(Shortcuts.class).debug("All rows will be converted and compared.", e);
            return Optional.empty();
        }
    }

    /**
     * Like {@link #attempt}, while a query runs on the destination. The work must not use the destination until it has waited
     * for the answer. The query's own failure is never passed over, since it may have ended the transaction.
     */
    static <A, T> Optional<T> beside(Supplier<A> query, Function<Supplier<A>, Optional<T>> work) {
        CompletableFuture<A> answer = CompletableFuture.supplyAsync(query, Waits.current()::inBackground);
        Optional<T> result;
        try {
            result = attempt(() -> work.apply(answer::join));
        } finally {
            // The connection is busy until then.
            answer.handle((value, reportedBelow) -> true).join();
        }
        answer.join();
        return result;
    }
}
