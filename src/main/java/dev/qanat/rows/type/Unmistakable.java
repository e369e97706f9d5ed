package dev.qanat.rows.type;

import java.util.Optional;

/**
 * Describes text that is safe to send to a database unparsed. A database that reads ISO formats either refuses such
 * text, or reads the same value as {@link Type#parse}.
 */
public final class Unmistakable {
    private static final int FIRST_YEAR = 1000;

    private Unmistakable() {}

    /**
     * Returns a regex for the safe texts of a type, or empty if the type has none or is itself text. No regex can tell
     * whether a float holds all the digits of a text, so floats must be parsed as well.
     *
     * @param utc whether both the source and the database take a time with no offset for UTC
     * @param padded whether a number may start with zeros
     */
    public static Optional<String> pattern(Type type, boolean utc, boolean padded) {
        String first = padded ? "\\d+" : "(0|[1-9]\\d*)";
        if (type instanceof WholeType whole) {
            return Optional.of("-?" + first).filter(any -> !whole.flag());
        }
        if (type instanceof DecimalType decimal) {
            return Optional.of(decimal.exactPattern(first));
        }
        if (type instanceof FloatType) {
            return Optional.of(FloatType.FINITE).filter(any -> padded);
        }
        if (type instanceof TimeType time) {
            return Optional.of(Patterns.timePattern(time.digits()));
        }
        if (type instanceof TimestampType moment) {
            String time = "[T ]" + Patterns.timePattern(moment.digits());
            // The database would drop an offset that its column has no place for.
            String rest = !moment.zoned()
                    ? "(" + time + ")?"
                    : utc ? "(" + time + Patterns.OFFSET + "?)?" : time + Patterns.OFFSET;
            return Optional.of(Patterns.DATE + rest);
        }
        return Optional.ofNullable(
                type instanceof DateType
                        ? Patterns.DATE
                        : type instanceof BooleanType
                                ? "(?i:" + BooleanType.TRUE + "|" + BooleanType.FALSE + ")"
                                : type instanceof UuidType ? "(?i:" + UuidType.DIGITS + ")" : null);
    }

    /**
     * Returns a regex for texts on which {@link Type#castTrusted} and {@link Type#parse} agree, given that any date is valid
     * and has a year of four digits. It does not tell one digit from another.
     */
    public static Optional<String> castPattern(Type type) {
        String date = "\\d{4}-\\d\\d-\\d\\d";
        if (type.equals(WholeType.INTEGER) || type.equals(WholeType.BIGINT)) {
            return Optional.of("-?\\d+");
        }
        if (type instanceof DecimalType decimal && !decimal.carriedAsText()) {
            return Optional.of("-?\\d+" + decimals(decimal.scale()));
        }
        if (type instanceof TimestampType moment && !moment.zoned() && moment.firstYear() <= FIRST_YEAR) {
            return Optional.of(date + "([T ]\\d\\d:\\d\\d:\\d\\d" + decimals(moment.digits()) + ")?");
        }
        return Optional.of(date).filter(any -> type instanceof DateType day && day.firstYear() <= FIRST_YEAR);
    }

    private static String decimals(int most) {
        return most == 0 ? "" : "(\\.\\d{1," + most + "})?";
    }
}
