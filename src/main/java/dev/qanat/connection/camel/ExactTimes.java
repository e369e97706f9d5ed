package dev.qanat.connection.camel;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.temporal.TemporalAccessor;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads dates and times as java.time values. JDBC's older classes go through the machine's zone, and drop a time's fraction. */
final class ExactTimes {
    private static final Pattern NO_TIME =
            Pattern.compile("-?infinity|(-\\d++|\\d{3,}+|2[4-9]|[3-9]\\d):|\\d{4}-(00-|\\d\\d-00)");

    /** How some drivers show an infinity. */
    private static final Pattern FAR_YEAR = Pattern.compile("[+-](\\d{7,}+|29\\d{4})-");

    private static final Pattern ZONED = Pattern.compile("(?i).*(tz|time zone)");

    private ExactTimes() {}

    /**
     * Returns the driver's value for a column, read again as a java.time value if it is of one of JDBC's older classes. One
     * that Java has no value for, such as 25:30:00, a zero date or infinity, is given as the database's text, since drivers
     * put another value in its place.
     */
    static @Nullable Object read(@Nullable Object value, ResultSet row, int index) throws SQLException {
        if (value != null && !(value instanceof java.util.Date) && !(value instanceof TemporalAccessor)) {
            return value;
        }
        String text = row.getString(index);
        if (text != null && FAR_YEAR.matcher(text).lookingAt()) {
            return text.startsWith("-") ? "-infinity" : "infinity";
        }
        if (text != null && (value == null || NO_TIME.matcher(text).lookingAt())) {
            return text;
        }
        return value instanceof java.util.Date ? readAgain(value, row, index) : value;
    }

    private static @Nullable Object readAgain(Object value, ResultSet row, int index) throws SQLException {
        boolean zoned =
                ZONED.matcher(row.getMetaData().getColumnTypeName(index)).matches();
        if (value instanceof java.sql.Time) {
            return zoned ? row.getObject(index, OffsetTime.class) : row.getObject(index, LocalTime.class);
        }
        if (value instanceof java.sql.Date) {
            return row.getObject(index, LocalDate.class);
        }
        return zoned ? row.getObject(index, OffsetDateTime.class) : row.getObject(index, LocalDateTime.class);
    }
}
