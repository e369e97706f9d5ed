package dev.qanat.connection.camel;

import static java.time.format.DateTimeFormatter.ISO_LOCAL_DATE;
import static java.time.format.DateTimeFormatter.ISO_LOCAL_TIME;

import dev.qanat.connection.Proxies;
import java.sql.Connection;
import java.sql.Date;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import javax.sql.DataSource;
import org.apache.camel.Endpoint;
import org.apache.camel.component.jdbc.JdbcEndpoint;
import org.apache.camel.component.sql.DefaultRowMapperFactory;
import org.apache.camel.component.sql.DefaultSqlEndpoint;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.ColumnMapRowMapper;
import org.springframework.jdbc.core.RowMapper;

/**
 * Keeps dates and times exact in a user's own routes. Processors there expect JDBC's older classes, so they get those,
 * but with the database's exact value as their text, which is what Qanat reads.
 */
public final class JdbcTimes {
    private JdbcTimes() {}

    /** Applies to a {@code sql:} endpoint that has no row mapper of the user's, and to a {@code jdbc:} one. */
    public static void keepExact(Endpoint endpoint) {
        if (endpoint instanceof DefaultSqlEndpoint sql
                && (sql.getRowMapperFactory() == null
                        || sql.getRowMapperFactory().getClass() == DefaultRowMapperFactory.class)) {
            sql.setRowMapperFactory(new DefaultRowMapperFactory() {
                @Override
                public RowMapper<?> newColumnRowMapper() {
                    return new ColumnMapRowMapper() {
                        @Override
                        protected @Nullable Object getColumnValue(ResultSet row, int index) throws SQLException {
                            return withText(super.getColumnValue(row, index), row, index);
                        }
                    };
                }
            });
        } else if (endpoint instanceof JdbcEndpoint jdbc && jdbc.getDataSource() != null) {
            jdbc.setDataSource(DataSource.class.cast(intercepted(DataSource.class, jdbc.getDataSource())));
        }
    }

    /** camel-jdbc has no row mapper, so the way from its data source to its rows is intercepted. */
    private static Object intercepted(Class<?> type, Object target) {
        return Proxies.of(type, (self, method, given) -> {
            Object result = Proxies.call(target, method, given);
            Class<?> returned = method.getReturnType();
            if (result != null
                    && (returned == Connection.class
                            || returned == ResultSet.class
                            || Statement.class.isAssignableFrom(returned))) {
                return intercepted(returned, result);
            }
            if (target instanceof ResultSet row && method.getName().equals("getObject") && given.length == 1) {
                return withText(
                        result, row, given[0] instanceof Integer index ? index : row.findColumn((String) given[0]));
            }
            return result;
        });
    }

    @SuppressWarnings("JavaUtilDate") // Drivers give these classes, and Camel's components expect them.
    private static @Nullable Object withText(@Nullable Object value, ResultSet row, int index) throws SQLException {
        String odd = ExactTimes.beyondJava(value, row, index);
        if (odd != null) {
            return odd;
        }
        if (!(value instanceof java.util.Date old)
                || !(ExactTimes.read(value, row, index) instanceof TemporalAccessor exact)) {
            return value;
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
