package dev.qanat.rows.spelling;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What a source says, or suggests, about how its text is written.
 *
 * @param zone of times without an offset
 * @param commaLikely whether "1.234" may well be a thousand and more, as in a file separated by semicolons
 */
public record Notation(@Nullable Locale locale, @Nullable String dateFormat, String zone, boolean commaLikely) {
    public static final Notation PLAIN = new Notation(null, null, "UTC", false);

    /** Whether text that looks plain can be taken at its word, without a look at the rest of its column. */
    public boolean trustsPlainText() {
        return locale == null && dateFormat == null && !commaLikely;
    }

    public Notation withCommaLikely() {
        return new Notation(locale, dateFormat, zone, true);
    }
}
