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
import org.apache.camel.Endpoint;
import org.apache.camel.component.sql.DefaultRowMapperFactory;
import org.apache.camel.component.sql.DefaultSqlEndpoint;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.ColumnMapRowMapper;
import org.springframework.jdbc.core.RowMapper;

/** Makes camel-sql give java.time values. JDBC's older classes go through the machine's zone, and drop a time's fraction. */
final class ExactTimes extends DefaultRowMapperFactory {
    private static final Pattern NO_TIME =
            Pattern.compile("-?infinity|(-\\d++|\\d{3,}+|2[4-9]|[3-9]\\d):|\\d{4}-(00-|\\d\\d-00)");

    /** How some drivers show an infinity. */
    private static final Pattern FAR_YEAR = Pattern.compile("[+-](\\d{7,}+|29\\d{4})-");
    /**
     * Applies only to this endpoint: a user's routes may hand their rows to processors that know only the older
     * classes.
     */
    static void useIn(Endpoint endpoint) {
        if (endpoint instanceof DefaultSqlEndpoint sql) {
            sql.setRowMapperFactory(new ExactTimes());
        }
    }

    @Override
    public RowMapper<?> newColumnRowMapper() {
        return new ColumnMapRowMapper() {
            @Override
            protected @Nullable Object getColumnValue(ResultSet row, int index) throws SQLException {
                Object value = super.getColumnValue(row, index);
                String text = beyondJava(value, row, index);
                return text != null ? text : read(value, row, index);
            }
        };
    }

    /**
     * Returns the driver's value for a column, read again as a java.time value if it is of one of JDBC's older classes.
     */
    static @Nullable Object read(@Nullable Object value, ResultSet row, int index) throws SQLException {
        if (!(value instanceof java.util.Date)) {
            return value;
        }
        boolean zoned = row.getMetaData().getColumnTypeName(index).matches("(?i).*(tz|time zone)");
        if (value instanceof java.sql.Time) {
            return zoned ? row.getObject(index, OffsetTime.class) : row.getObject(index, LocalTime.class);
        }
        if (value instanceof java.sql.Date) {
            return row.getObject(index, LocalDate.class);
        }
        return zoned ? row.getObject(index, OffsetDateTime.class) : row.getObject(index, LocalDateTime.class);
    }

    /**
     * The database's text for a date or time that Java has no value for, such as 25:30:00, a zero date or infinity. Drivers
     * give another value in its place. Null for any other.
     */
    static @Nullable String beyondJava(@Nullable Object value, ResultSet row, int index) throws SQLException {
        if (value != null && !(value instanceof java.util.Date) && !(value instanceof TemporalAccessor)) {
            return null;
        }
        String text = row.getString(index);
        if (text != null && FAR_YEAR.matcher(text).lookingAt()) {
            return text.startsWith("-") ? "-infinity" : "infinity";
        }
        return text != null && (value == null || NO_TIME.matcher(text).lookingAt()) ? text : null;
    }
}
