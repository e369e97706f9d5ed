package dev.qanat.dialect;

import static java.util.Objects.requireNonNull;

import dev.qanat.concurrent.Cancellation;
import dev.qanat.concurrent.Waits;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.rows.Cursor;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.rows.type.WholeType;
import dev.qanat.table.TableColumn;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An open connection to a database, inside a transaction. Its statements throw {@link DatabaseError}. */
public final class Session {
    /** Describes a staging table's column of row numbers, which the target table does not have. */
    public static final TableColumn ROW_NUMBER = TableColumn.of(Rows.ROW, WholeType.BIGINT, "bigint");

    private static final int FETCH_SIZE = 10_000;

    private final Connection connection;
    private final Dialect dialect;
    private final Caller caller;
    private final Cancellation cancellation = Cancellation.current();
    private final UserSql userSql = new UserSql(this);
    private @Nullable List<String> rehearsal;

    public Session(Connection connection, Dialect dialect) {
        this(connection, dialect, Supplier::get);
    }

    /** Runs a session's work, perhaps on another thread, so that a call that never returns can be given up. */
    public interface Caller {
        <T> T call(Supplier<T> work);
    }

    public Session(Connection connection, Dialect dialect, Caller caller) {
        this.caller = caller;
        this.connection = connection;
        this.dialect = dialect;
    }

    public Connection connection() {
        return connection;
    }

    public Dialect dialect() {
        return dialect;
    }

    /** The only way to run SQL that a user wrote inside a load's or a source's transaction. */
    public UserSql userSql() {
        return userSql;
    }

    /** Does some work, and turns a database's error in it into the failure to {@code action}. */
    public <T> T call(String action, Supplier<T> work) {
        try (Cancellation.Scope named = Waits.doing(action)) {
            return caller.call(work);
        } catch (DatabaseError e) {
            throw e.failure(action, dialect);
        }
    }

    public void run(String action, Runnable work) {
        call(action, () -> {
            work.run();
            return true;
        });
    }

    /** Runs one or more statements, and gives the number of rows that they changed. */
    public long execute(String sql) {
        // DuckDB takes a result that is closed before its end for a failed statement.
        return execute(sql, rows -> {
            boolean more = true;
            while (more) {
                more = rows.next();
            }
        });
    }

    /**
     * Like {@link #execute(String)}, and passes each result set to {@code results}, positioned before its first row.
     */
    public long execute(String sql, Cursor.Action results) {
        userSql.requireIntact();
        if (rehearsal != null) {
            rehearsal.add(sql + ";");
            return 0;
        }
        try (Statement statement = connection.createStatement();
                Cancellation.Scope running = cancellation.onCancel(statement::cancel)) {
            statement.setEscapeProcessing(false);
            statement.setFetchSize(FETCH_SIZE);
            long changed = 0;
            // Some drivers report a later statement's error only when its result is asked for.
            for (boolean rows = statement.execute(sql); ; rows = statement.getMoreResults()) {
                int count = rows ? 0 : statement.getUpdateCount();
                if (count < 0) {
                    return changed;
                }
                if (rows) {
                    results.accept(statement.getResultSet());
                }
                changed += count;
            }
        } catch (SQLException e) {
            throw new DatabaseError(e);
        } catch (IOException e) {
            throw Failure.io("write the rows", e);
        }
    }

    public <T> List<T> list(String query, Cursor.Reading<T> reading, @Nullable String... parameters) {
        userSql.requireIntact();
        try (PreparedStatement statement = connection.prepareStatement(query);
                Cancellation.Scope running = cancellation.onCancel(statement::cancel)) {
            // Without this, PostgreSQL keeps a finished query open, and refuses to alter the tables that it read.
            statement.setFetchSize(FETCH_SIZE);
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

    /** The number that a query gives; 0 for null, and in a rehearsal, where its tables may not exist. */
    public long number(String query, @Nullable String... parameters) {
        return isRehearsing()
                ? 0
                : list(query, row -> row.getLong(1), parameters).get(0);
    }

    /** Does some work in which {@link #execute} runs nothing, and gives the statements that it was asked to run. */
    public List<String> rehearse(Runnable work) {
        List<String> statements = new ArrayList<>();
        rehearsal = statements;
        try {
            work.run();
            return statements;
        } finally {
            rehearsal = null;
        }
    }

    public boolean isRehearsing() {
        return rehearsal != null;
    }

    /** Adds a comment to the statements of the rehearsal that is under way. */
    public void remark(String comment) {
        requireNonNull(rehearsal).add("-- " + Wording.printable(comment));
    }

    /** Returns the join condition between the key of the table {@code t} and the first columns of a staging table. */
    public String joining(List<TableColumn> key, String stage) {
        return Sql.each(
                key.size(), " AND ", i -> "t." + dialect.quote(key.get(i).name()) + " = " + stage + ".c" + i);
    }

    /** The texts in an array column. */
    public static List<String> texts(ResultSet row, int column) throws SQLException {
        return Arrays.stream((Object[]) row.getArray(column).getArray())
                .map(String::valueOf)
                .toList();
    }
}
