package dev.qanat.run;

import org.jspecify.annotations.Nullable;
import static java.util.Objects.requireNonNullElse;

/** A step of a route, with the time spent in it and, if it really worked on them, its rows. */
public record Activity(String name, @Nullable Long rows, double seconds) {
    Activity plus(Activity more) {
        Long total = rows == null ? more.rows : Long.valueOf(rows + requireNonNullElse(more.rows, 0L));
        return new Activity(name, total, seconds + more.seconds);
    }
}
