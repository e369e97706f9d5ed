package dev.qanat.failure;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Ends the process once Java has run out of memory. Any thread may have died of that, or hold a lock for ever, so a run
 * could hang, and a service could answer while it no longer starts runs. A supervisor restarts one that has exited.
 */
public final class FatalErrors {
    private static final AtomicReference<@Nullable Duration> GRACE = new AtomicReference<>();

    private FatalErrors() {}

    /**
     * For a process that is Qanat's own. Without this call, the errors are only reported.
     *
     * @param grace how long a run has to roll back and to go on record as failed
     */
    public static void endProcess(Duration grace) {
        GRACE.set(grace);
        Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> {
            if (Failure.of(thrown).getCause() instanceof OutOfMemoryError) {
                return;
            }
            System.err.print("Exception in thread " + thread.getName() + " ");
            thrown.printStackTrace(System.err);
        });
    }

    /** The failure to report. Unless the process ends by itself, it is halted after its grace. */
    static Failure outOfMemory(OutOfMemoryError error) {
        String message = "Cannot go on: Java has run out of memory. Give it more, as with QANAT_JAVA_OPTS=-Xmx4g.";
        Duration grace = GRACE.getAndSet(null);
        if (grace != null) {
            try {
                Thread timer = new Thread(() -> halt(message, grace.toMillis()), "qanat-fatal");
                timer.setDaemon(true);
                timer.start();
            } catch (OutOfMemoryError again) {
                halt(message, 0);
            }
        }
        return new Failure(Failure.Kind.DATA, message, error);
    }

    /** Shutdown hooks might hang too, and a load that is cut off is rolled back by its database. */
    private static void halt(String message, long afterMillis) {
        try {
            Thread.sleep(afterMillis);
            System.err.println(message);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            Runtime.getRuntime().halt(1);
        }
    }
}
