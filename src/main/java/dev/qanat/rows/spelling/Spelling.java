package dev.qanat.rows.spelling;

import org.jspecify.annotations.Nullable;

/** A text format for numbers, dates or times. Its {@code toString} tells it from any other, in any run. */
public interface Spelling {
    /** Converts {@code written} to plain text, or returns null if it is not in this format. */
    @Nullable
    String toPlainText(String written);

    /** Returns a format that falls back to {@code other} for text that this one cannot parse. */
    default Spelling or(Spelling other) {
        return new Fallback(this, other);
    }

    /** One format, and another for what that cannot parse. */
    record Fallback(Spelling first, Spelling second) implements Spelling {
        @Override
        public @Nullable String toPlainText(String written) {
            String plain = first.toPlainText(written);
            return plain != null ? plain : second.toPlainText(written);
        }
    }
}
