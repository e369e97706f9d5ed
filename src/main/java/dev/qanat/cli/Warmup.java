package dev.qanat.cli;

import dev.qanat.rows.Json;
import dev.qanat.rows.SqlText;

/** Loads the slowest libraries on a second thread, while the first reads the command line and starts Camel. */
final class Warmup {
    private Warmup() {}

    static void start() {
        Thread thread = new Thread(
                () -> {
                    SqlText.syntaxError("SELECT 1");
                    Json.write(Json.read("[{}]"));
                },
                "warm-up");
        thread.setDaemon(true);
        // Whatever goes wrong here goes wrong again where it is needed, and is reported there.
        thread.setUncaughtExceptionHandler((failed, thrown) -> {});
        thread.start();
    }
}
