package dev.qanat.connection.camel;

import dev.qanat.connection.Proxies;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;
import org.apache.camel.Endpoint;
import org.apache.camel.component.jdbc.JdbcEndpoint;
import org.apache.camel.component.jdbc.JdbcOutputType;
import org.apache.camel.component.sql.DefaultSqlEndpoint;
import org.apache.camel.component.sql.SqlOutputType;
import org.springframework.jdbc.datasource.DelegatingDataSource;

/**
 * Makes {@code outputType=StreamList} stream. Drivers fetch a whole result into memory unless a statement has a fetch
 * size and its transaction stays open, and camel-jdbc commits before the first row is read.
 */
public final class StreamedQueries extends DelegatingDataSource {
    private static final int FETCH_SIZE = 10_000;

    private StreamedQueries(DataSource database) {
        super(database);
    }

    public static void enable(Endpoint endpoint) {
        if (endpoint instanceof DefaultSqlEndpoint sql
                && sql.getOutputType() == SqlOutputType.StreamList
                && sql.getDataSource() != null) {
            sql.setDataSource(new StreamedQueries(sql.getDataSource()));
            sql.getJdbcTemplate().setDataSource(sql.getDataSource());
        } else if (endpoint instanceof JdbcEndpoint jdbc
                && jdbc.getOutputType() == JdbcOutputType.StreamList
                && jdbc.getDataSource() != null) {
            jdbc.setDataSource(new StreamedQueries(jdbc.getDataSource()));
        }
    }

    @Override
    public Connection getConnection() throws SQLException {
        Connection connection = super.getConnection();
        boolean ownTransaction = connection.getAutoCommit();
        connection.setAutoCommit(false);
        return Proxies.of(Connection.class, (self, method, given) -> {
            if (method.getName().matches("commit|setAutoCommit")) {
                return null;
            }
            if (method.getName().equals("close") && ownTransaction && !connection.isClosed()) {
                try (connection) {
                    // This commits, as the statement would have by itself.
                    connection.setAutoCommit(true);
                }
                return null;
            }
            Object result = Proxies.call(connection, method, given);
            if (result instanceof Statement statement) {
                statement.setFetchSize(FETCH_SIZE);
                return ownTransaction ? committingAfterRows(statement, method.getReturnType(), connection) : statement;
            }
            return result;
        });
    }

    /**
     * camel-jdbc closes its rows after the last, but keeps the connection until the route ends. An open transaction would
     * hold its read locks that long, against the route's own later writes.
     */
    private static Object committingAfterRows(Statement statement, Class<?> type, Connection connection) {
        return Proxies.of(type, (self, method, given) -> {
            Object result = Proxies.call(statement, method, given);
            if (!(result instanceof ResultSet rows)) {
                return result;
            }
            return Proxies.of(ResultSet.class, (proxy, call, arguments) -> {
                Object value = Proxies.call(rows, call, arguments);
                if (call.getName().equals("close") && !connection.isClosed() && !connection.getAutoCommit()) {
                    connection.commit();
                }
                return value;
            });
        });
    }
}
