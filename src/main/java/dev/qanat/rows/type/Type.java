package dev.qanat.rows.type;

/**
 * The values that a column can hold, and the workspace SQL that gets them from and to <em>plain text</em>: ISO dates,
 * numbers with a point and no grouping, bytes in hexadecimal. Every conversion goes through plain text, because
 * DuckDB's casts round and truncate without a word.
 */
public sealed interface Type
        permits TextType,
                WholeType,
                DecimalType,
                FloatType,
                BooleanType,
                DateType,
                TimeType,
                TimestampType,
                UuidType,
                BinaryType,
                OpaqueType,
                NestedType {

    /** The workspace type that carries the values. */
    String sql();

    /** The name that users see. */
    String label();

    /** The value of the plain {@code text}, or null if this type cannot hold it exactly. */
    String parse(String text, Leeway leeway);

    /** Why {@link #parse} gave null for {@code text}: SQL for a phrase such as "is not a date". */
    String refusal(String text);

    /** The plain text of {@code value}. */
    default String format(String value) {
        return "CAST(" + value + " AS VARCHAR)";
    }

    /** The value of text that a database or {@link #format} wrote, or null if the workspace cannot carry it. */
    default String restore(String text) {
        return "TRY_CAST(" + text + " AS " + sql() + ")";
    }

    /** A form of {@code value} that is the same for equal values. */
    default String comparable(String value) {
        return value;
    }

    /** SQL for whether two values differ. Null differs from everything but null. */
    default String differ(String one, String other) {
        String unlike = one + " IS DISTINCT FROM " + other;
        return comparable(one).equals(one)
                ? unlike
                : "CASE WHEN " + unlike + " THEN " + comparable(one) + " IS DISTINCT FROM " + comparable(other)
                        + " ELSE false END";
    }

    /** Whether every value of {@code other} is, as it stands, a value of this type. */
    default boolean holds(Type other) {
        return equals(other);
    }

    /**
     * How far a value may be interpreted.
     *
     * @param zone of times without an offset, where the type has a zone
     * @param round whether digits beyond the type's scale are rounded away instead of refused
     */
    record Leeway(String zone, boolean round) {
        public static final Leeway NONE = new Leeway("UTC", false);
    }
}
