package dev.qanat.connection.camel;

import static java.time.format.DateTimeFormatter.ISO_LOCAL_DATE;
import static java.time.format.DateTimeFormatter.ISO_LOCAL_TIME;

import java.sql.Date;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import org.jspecify.annotations.Nullable;

/**
 * Keeps dates and times exact in a user's own routes. Processors there expect JDBC's older classes, so they get those,
 * but with the database's exact value as their text, which is what Qanat reads.
 */
final class JdbcTimes {
    private JdbcTimes() {}

    @SuppressWarnings("JavaUtilDate") // Drivers give these classes, and Camel's components expect them.
    static @Nullable Object withText(@Nullable Object value, ResultSet row, int index) throws SQLException {
        Object read = ExactTimes.read(value, row, index);
        if (!(value instanceof java.util.Date old) || !(read instanceof TemporalAccessor exact)) {
            return read;
        }
        String text = text(exact);
        if (old instanceof Timestamp stamp) {
            return new ExactTimestamp(stamp, text);
        }
        return old instanceof Time ? new ExactTime(old.getTime(), text) : new ExactDate(old.getTime(), text);
    }

    private static String text(TemporalAccessor value) {
        String date = value.isSupported(ChronoField.EPOCH_DAY) ? ISO_LOCAL_DATE.format(value) : "";
        String time = value.isSupported(ChronoField.NANO_OF_DAY) ? ISO_LOCAL_TIME.format(value) : "";
        return (date + " " + time).strip()
                + (value.isSupported(ChronoField.OFFSET_SECONDS) ? ZoneOffset.from(value) : "");
    }

    @SuppressWarnings("JavaUtilDate")
    private static final class ExactTimestamp extends Timestamp {
        private static final long serialVersionUID = 1;
        private final String text;

        ExactTimestamp(Timestamp value, String text) {
            super(value.getTime());
            setNanos(value.getNanos());
            this.text = text;
        }

        @Override
        public String toString() {
            return text;
        }
    }

    private static final class ExactTime extends Time {
        private static final long serialVersionUID = 1;
        private final String text;

        ExactTime(long millis, String text) {
            super(millis);
            this.text = text;
        }

        @Override
        public String toString() {
            return text;
        }
    }

    private static final class ExactDate extends Date {
        private static final long serialVersionUID = 1;
        private final String text;

        ExactDate(long millis, String text) {
            super(millis);
            this.text = text;
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
