package dev.qanat.definition;

import dev.qanat.failure.Failure;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The {@code qanat.*} settings.
 *
 * @param home where local.duckdb, the history and scratch files are
 * @param memory the workspace's limit, such as "512MB"
 * @param store the connection that keeps the history, or null for the embedded file
 * @param retentionDays how long runs stay in the history
 */
public record Settings(Path home, String memory, @Nullable String store, int retentionDays) {
    /** Reads the settings from {@code lookup}, which gives a property's value if it is set. */
    public static Settings of(Project project, Function<String, Optional<String>> lookup) {
        String days = lookup.apply("qanat.history.days").orElse("90").strip();
        if (!days.matches("[1-9]\\d{0,4}")) {
            throw Failure.definition(
                    "Cannot use qanat.history.days=" + days + ": it takes a number of days, such as 90.");
        }
        return new Settings(
                project.path(lookup.apply("qanat.home").orElse(".qanat").strip()),
                lookup.apply("qanat.memory").orElse("512MB").strip(),
                lookup.apply("qanat.store").map(String::strip).orElse(null),
                Integer.parseInt(days));
    }
}
