package dev.qanat.definition;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lengths of time as definitions write them: 500ms, 30s, 5m, 1h, 14d, 2w. */
public final class Durations {
    private static final Pattern DURATION = Pattern.compile("(\\d{1,7}) ?(ms|s|m|h|d|w)");
    private static final Map<String, Duration> UNITS = Map.of(
            "ms", Duration.ofMillis(1),
            "s", Duration.ofSeconds(1),
            "m", Duration.ofMinutes(1),
            "h", Duration.ofHours(1),
            "d", Duration.ofDays(1),
            "w", Duration.ofDays(7));

    private Durations() {}

    public static Optional<Duration> parse(String text) {
        Matcher parts = DURATION.matcher(text);
        return parts.matches()
                ? Optional.of(requireNonNull(UNITS.get(parts.group(2))).multipliedBy(Long.parseLong(parts.group(1))))
                : Optional.empty();
    }

    /** A length of time in the largest unit that gives a whole number. */
    public static String text(long millis) {
        return UNITS.entrySet().stream()
                .filter(unit -> millis % unit.getValue().toMillis() == 0)
                .max(Map.Entry.comparingByValue())
                .map(unit -> millis / unit.getValue().toMillis() + unit.getKey())
                .orElseThrow();
    }
}
