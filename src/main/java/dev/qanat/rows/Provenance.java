package dev.qanat.rows;

import dev.qanat.rows.spelling.Notation;
import org.jspecify.annotations.Nullable;

/**
 * Where a column's values came from. It travels with the column through steps, so that the values mean at the end what
 * they would have meant with no steps, even among columns from other sources.
 *
 * @param notation of the source: its locale, date format and zone
 * @param source all of the column's texts before any step dropped a row. A dropped 13/04/2025 still says how to read
 *     03/04/2025.
 * @param accuracy what a float is worth
 */
public record Provenance(Notation notation, @Nullable TextValues source, Accuracy accuracy) {

    /** How far the digits of a float can be trusted. */
    public enum Accuracy {
        /** It was a float in the source, so its digits are the value. */
        AS_READ,
        /** Arithmetic on exact numbers gave it. If it has at most 15 digits, they are the true result. */
        FAITHFUL,
        /** A calculation in floats gave it. */
        APPROXIMATE
    }

    public static Provenance of(Notation notation) {
        return new Provenance(notation, null, Accuracy.AS_READ);
    }
}
