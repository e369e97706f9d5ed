package dev.qanat.rows.spelling;

import org.jspecify.annotations.Nullable;

/** One way of writing numbers, dates or times. */
@FunctionalInterface
public interface Spelling {
    /** The plain text for {@code written}, or null if it is not written this way. */
    @Nullable
    String plain(String written);

    /** This spelling, and {@code other} for what this one cannot read. */
    default Spelling or(Spelling other) {
        return written -> {
            String plain = plain(written);
            return plain != null ? plain : other.plain(written);
        };
    }
}
