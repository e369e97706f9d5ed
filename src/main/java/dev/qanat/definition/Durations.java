package dev.qanat.definition;

import java.time.Duration;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lengths of time as definitions write them: 500ms, 30s, 5m, 1h, 14d, 2w. */
public final class Durations {
    private static final Pattern DURATION = Pattern.compile("(\\d{1,7}) ?(ms|s|m|h|d|w)");

    private Durations() {}

    public static Optional<Duration> parse(String text) {
        Matcher parts = DURATION.matcher(text);
        if (!parts.matches()) {
            return Optional.empty();
        }
        Duration unit =
                switch (parts.group(2)) {
                    case "ms" -> Duration.ofMillis(1);
                    case "s" -> Duration.ofSeconds(1);
                    case "m" -> Duration.ofMinutes(1);
                    case "h" -> Duration.ofHours(1);
                    case "d" -> Duration.ofDays(1);
                    default -> Duration.ofDays(7);
                };
        return Optional.of(unit.multipliedBy(Long.parseLong(parts.group(1))));
    }
}
