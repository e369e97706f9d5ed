package dev.qanat.connection;

import java.util.ArrayList;
import java.util.Arrays;
import java.sql.Connection;
import dev.qanat.rows.Cursor;
import java.util.List;
import org.jspecify.annotations.Nullable;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import dev.qanat.rows.Rows;
import java.sql.SQLException;
import dev.qanat.rows.Sql;
import java.sql.Statement;
import java.util.function.Supplier;
import dev.qanat.rows.type.WholeType;
import static java.util.stream.Collectors.joining;

/** An open connection to a database, inside a transaction. Its statements throw {@link DatabaseError}. */
public final class Session {
    /** Stands for a stage's column of row numbers, which is no column of the table. */
    public static final TableColumn ROW_NUMBER = TableColumn.of(Rows.ROW, WholeType.BIGINT, "bigint");

    private final Connection connection;
    private final Dialect dialect;

    public Session(Connection connection, Dialect dialect) {
        this.connection = connection;
        this.dialect = dialect;
    }

    public Connection connection() {
        return connection;
    }

    public Dialect dialect() {
        return dialect;
    }

    /** Does some work, and turns a database's error in it into the failure to {@code action}. */
    public <T> T doing(String action, Supplier<T> work) {
        try {
            return work.get();
        } catch (DatabaseError e) {
            throw e.failure(action, dialect);
        }
    }

    public void run(String action, Runnable work) {
        doing(action, () -> {
            work.run();
            return true;
        });
    }

    /** Runs one or more statements, and gives the number of rows that they changed. */
    public long execute(String sql) {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            long changed = 0;
            // Some drivers report a later statement's error only when its result is asked for.
            for (boolean rows = statement.execute(sql);
                    rows || statement.getUpdateCount() >= 0;
                    rows = statement.getMoreResults()) {
                changed += rows ? 0 : statement.getUpdateCount();
            }
            return changed;
        } catch (SQLException e) {
            throw new DatabaseError(e);
        }
    }

    public <T> List<T> list(String query, Cursor.Reading<T> reading, @Nullable String... parameters) {
        try (PreparedStatement statement = connection.prepareStatement(query)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setString(i + 1, parameters[i]);
            }
            List<T> values = new ArrayList<>();
            try (ResultSet rows = statement.executeQuery()) {
                while (rows.next()) {
                    values.add(reading.from(rows));
                }
            }
            return values;
        } catch (SQLException e) {
            throw new DatabaseError(e);
        }
    }

    /** The number that a query gives; 0 for null. */
    public long number(String query, @Nullable String... parameters) {
        return list(query, row -> row.getLong(1), parameters).get(0);
    }

    /** The condition that the key of the table {@code t} equals the first columns of a stage. */
    public String joining(List<TableColumn> key, String stage) {
        return Sql.each(key.size(), " AND ", i -> "t." + dialect.quote(key.get(i).name()) + " = " + stage + ".c" + i);
    }

    /** The texts in an array column. */
    public static List<String> texts(ResultSet row, int column) throws SQLException {
        return Arrays.stream((Object[]) row.getArray(column).getArray())
                .map(String::valueOf)
                .toList();
    }
}
