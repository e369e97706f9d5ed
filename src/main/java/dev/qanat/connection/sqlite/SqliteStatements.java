package dev.qanat.connection.sqlite;

import dev.qanat.connection.DatabaseError;
import dev.qanat.connection.Filter;
import dev.qanat.connection.Session;
import dev.qanat.connection.StandardStatements;
import dev.qanat.connection.Table;
import dev.qanat.connection.TableColumn;
import dev.qanat.connection.TableName;
import dev.qanat.rows.Sql;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A load's statements on SQLite. Stages go with the connection, which ends with the transaction. */
final class SqliteStatements extends StandardStatements {
    private boolean locked;

    SqliteStatements(Session session) {
        super(session);
    }

    /** A transaction that only reads takes no lock for writing. */
    @Override
    public void begin() {}

    /**
     * Takes the whole file's lock for writing. A transaction that has read cannot wait for that lock, so one that has
     * changed nothing starts anew.
     */
    @Override
    public void lock(TableName table) {
        if (!locked && session.number("SELECT total_changes()") == 0) {
            session.execute("COMMIT");
            try {
                session.execute("BEGIN IMMEDIATE");
            } catch (DatabaseError e) {
                // The driver expects a transaction to roll back.
                session.execute("BEGIN");
                throw e;
            }
        }
        locked = true;
    }

    /** With no index of its own, a stage leads every join; SQLite builds one if the table has none either. */
    @Override
    public String stage(Table table, List<TableColumn> columns, int keyed) {
        String stage = "temp." + stageName();
        session.execute("CREATE TABLE " + stage + " ("
                + Sql.each(
                        columns.size(),
                        ", ",
                        i -> "c" + i + " " + columns.get(i).declared()) + ")");
        return stage;
    }

    @Override
    public long insert(Table table, List<TableColumn> values, String stage) {
        return session.execute("INSERT %s INTO %s (%s) SELECT %s FROM %s"
                .formatted(
                        onConflict(table),
                        dialect.quote(table.name()),
                        dialect.quote(TableColumn.names(values)),
                        Sql.columns(values.size()),
                        stage));
    }

    @Override
    public long update(Table table, List<TableColumn> key, List<TableColumn> values, Filter filter, String stage) {
        return session.execute("UPDATE %s %s AS t SET %s FROM %s AS s WHERE %s"
                .formatted(
                        onConflict(table),
                        dialect.quote(table.name()),
                        assignments("", key, values),
                        stage,
                        matching(key, filter)));
    }

    /** Overrules a table that would replace or skip rows. Not said otherwise, as it overrules its triggers too. */
    private String onConflict(Table table) {
        return SqliteCatalogue.resolvesConflicts(session, table.name()) ? "OR ABORT" : "";
    }

    /** EXISTS would read the whole table. */
    @Override
    public long delete(Table table, List<TableColumn> key, Filter filter, @Nullable String stage) {
        return stage == null
                ? super.delete(table, key, filter, null)
                : session.execute("DELETE FROM %s AS t WHERE (%s) IN (SELECT %s FROM %s) AND %s"
                        .formatted(
                                dialect.quote(table.name()),
                                dialect.quote(TableColumn.names(key)),
                                Sql.columns(key.size()),
                                stage,
                                filter.sql(dialect)));
    }

    /** The driver's other calls run the first of several statements and drop the rest. */
    @Override
    public void hook(String sql) {
        try (Statement statement = session.connection().createStatement()) {
            statement.executeUpdate(sql);
        } catch (SQLException e) {
            throw new DatabaseError(e);
        }
    }
}
