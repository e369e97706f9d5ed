package dev.qanat.connection.camel;

import dev.qanat.connection.Proxies;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import javax.sql.DataSource;
import org.apache.camel.Endpoint;
import org.apache.camel.component.jdbc.JdbcEndpoint;
import org.apache.camel.component.sql.DefaultRowMapperFactory;
import org.apache.camel.component.sql.DefaultSqlEndpoint;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.ColumnMapRowMapper;
import org.springframework.jdbc.core.RowMapper;

/** Stands between a route's query and the maps that Camel makes of its rows, so that no value changes or is lost. */
public final class ExactQueries {
    private ExactQueries() {}

    /** Applies to a {@code sql:} endpoint that has no row mapper of the user's, and to a {@code jdbc:} one. */
    public static void enable(Endpoint endpoint) {
        if (endpoint instanceof DefaultSqlEndpoint sql
                && (sql.getRowMapperFactory() == null
                        || sql.getRowMapperFactory().getClass() == DefaultRowMapperFactory.class)) {
            sql.setRowMapperFactory(rowMappers(sql, JdbcTimes::withText));
        } else if (endpoint instanceof JdbcEndpoint jdbc && jdbc.getDataSource() != null) {
            DataSource source = jdbc.getDataSource();
            jdbc.setDataSource(DataSource.class.cast(intercepted(DataSource.class, source, source)));
        }
    }

    /**
     * Makes a source's {@code sql:} endpoint give java.time values. A user's routes do not get them, as they may hand their
     * rows to processors that know only the older classes.
     */
    static void enableForSource(Endpoint endpoint) {
        if (endpoint instanceof DefaultSqlEndpoint sql) {
            sql.setRowMapperFactory(rowMappers(sql, ExactTimes::read));
        }
    }

    private static DefaultRowMapperFactory rowMappers(DefaultSqlEndpoint sql, ValueReader values) {
        return new DefaultRowMapperFactory() {
            @Override
            public RowMapper<?> newColumnRowMapper() {
                return new ExactRowMapper(new ResultCheck(sql.getDataSource()), values);
            }
        };
    }

    /** camel-jdbc has no row mapper, so the way from its data source to its rows is intercepted. */
    private static Object intercepted(Class<?> type, Object target, DataSource source) {
        return Proxies.of(type, (self, method, given) -> {
            Object result = Proxies.call(target, method, given);
            Class<?> returned = method.getReturnType();
            if (result instanceof ResultSet rows && returned == ResultSet.class) {
                return intercepted(rows, new ResultCheck(source));
            }
            return result != null && (returned == Connection.class || Statement.class.isAssignableFrom(returned))
                    ? intercepted(returned, result, source)
                    : result;
        });
    }

    private static ResultSet intercepted(ResultSet row, ResultCheck check) {
        return Proxies.of(ResultSet.class, (self, method, given) -> {
            if (method.getName().equals("getObject") && given.length == 1) {
                int index = given[0] instanceof Integer number ? number : row.findColumn((String) given[0]);
                return JdbcTimes.withText(check.value(row, index, () -> row.getObject(index)), row, index);
            }
            Object result = Proxies.call(row, method, given);
            if (method.getName().equals("next") && Boolean.TRUE.equals(result)) {
                check.requireExact(row);
            }
            return result;
        });
    }

    /** Gives a column's value in place of the driver's. */
    private interface ValueReader {
        @Nullable
        Object read(@Nullable Object value, ResultSet row, int index) throws SQLException;
    }

    private static final class ExactRowMapper extends ColumnMapRowMapper {
        private final ResultCheck check;
        private final ValueReader values;

        ExactRowMapper(ResultCheck check, ValueReader values) {
            this.check = check;
            this.values = values;
        }

        @Override
        public Map<String, Object> mapRow(ResultSet row, int number) throws SQLException {
            check.requireExact(row);
            return super.mapRow(row, number);
        }

        @Override
        protected @Nullable Object getColumnValue(ResultSet row, int index) throws SQLException {
            return values.read(check.value(row, index, () -> super.getColumnValue(row, index)), row, index);
        }
    }
}
