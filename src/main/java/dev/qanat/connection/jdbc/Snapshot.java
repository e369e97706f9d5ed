package dev.qanat.connection.jdbc;

import dev.qanat.connection.Database;
import dev.qanat.definition.TableSourceSpec;
import dev.qanat.dialect.Catalogue;
import dev.qanat.dialect.DatabaseError;
import dev.qanat.dialect.JdbcRows;
import dev.qanat.dialect.JdbcTypes;
import dev.qanat.dialect.Session;
import dev.qanat.dialect.SourceDialect;
import dev.qanat.dialect.SourceDialect.Trait;
import dev.qanat.dialect.Transfer;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.rows.NativeRows;
import dev.qanat.rows.Sql;
import dev.qanat.rows.TextFile;
import dev.qanat.rows.Workspace;
import dev.qanat.rows.type.FloatType;
import dev.qanat.table.Table;
import dev.qanat.table.TableColumn;
import dev.qanat.table.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A read-only snapshot transaction on a source database. Reading it writes nothing, not even a temporary table. */
public final class Snapshot implements AutoCloseable {
    /**
     * The row estimate for a query, or for a database without a connector. It limits how many keys are looked up one by
     * one.
     */
    private static final long ASSUMED_ROWS = 400_000;

    private static final String QUERY = "run the query";

    private final Session session;
    private final Workspace workspace;
    private final SourceDialect dialect;
    private final List<LazyTable> lazyTables = new CopyOnWriteArrayList<>();
    private final AtomicBoolean closed = new AtomicBoolean();
    private volatile boolean released;
    private @Nullable String databaseId;

    public Snapshot(Database database, Workspace workspace) {
        database.requireExisting();
        this.workspace = workspace;
        this.dialect = database.dialect().source();
        this.session = database.openForReading();
        try {
            doing("start reading from " + database.name(), () -> {
                dialect.begin(session);
                return true;
            });
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    @FunctionalInterface
    private interface Work<T> {
        T get() throws SQLException;
    }

    private <T> T doing(String action, Work<T> work) {
        return session.call(action, () -> {
            try {
                return work.get();
            } catch (SQLException e) {
                throw new DatabaseError(e);
            }
        });
    }

    /** The key under which a run shares the snapshot of a connection. */
    public static String key(Database database) {
        return "database " + database.name();
    }

    public SourceDialect dialect() {
        return dialect;
    }

    public Workspace workspace() {
        return workspace;
    }

    /** Returns a SQL literal for {@code plain} text that can be compared with the column. */
    public String literal(TableColumn column, String plain) {
        return session.dialect().literal(column, plain);
    }

    /** A column of a {@link TableOrQuery}, in the database's SQL. */
    public String sql(TableColumn column) {
        return "t." + quote(column.name());
    }

    private String quote(String name) {
        if (!dialect.is(Trait.PLAIN_JDBC)) {
            return session.dialect().quote(name);
        }
        String mark = doing("quote " + name, () -> new Metadata(session.connection()).quoteMark());
        return mark + name.replace(mark, mark + mark) + mark;
    }

    /** The base tables, each with whether its name finds it without the schema. */
    public Map<TableName, Boolean> tables() {
        Optional<String> query = dialect.tablesQuery();
        List<Metadata.Listed> listed = doing(
                "list the tables",
                () -> query.isEmpty()
                        ? new Metadata(session.connection()).tables()
                        : session.list(
                                query.get(),
                                row -> new Metadata.Listed(
                                        new TableName(row.getString(1), row.getString(2)), row.getBoolean(3))));
        return listed.stream()
                .collect(Collectors.toMap(Metadata.Listed::name, Metadata.Listed::visible, Boolean::logicalOr));
    }

    /** The table or view that a user's {@code name} means. Fails if there is none. */
    public TableOrQuery table(String name) {
        return doing("read the table " + name, () -> {
            if (dialect.is(Trait.PLAIN_JDBC)) {
                Metadata metadata = new Metadata(session.connection());
                TableName found = metadata.resolve(TableName.parse(name));
                String from = (found.schema() == null ? "" : quote(found.schema()) + ".") + quote(found.name()) + " t";
                return TableOrQuery.of(found, columns(from), metadata.primaryKey(found), from, false);
            }
            Catalogue catalogue = session.dialect().catalogue(session);
            Table table =
                    catalogue.describe(catalogue.resolve(TableName.parse(name))).orElseThrow(() -> missing(name));
            return new TableOrQuery(table, session.dialect().quote(table.name()) + " t", false);
        });
    }

    private Failure missing(String name) {
        List<String> names = tables().entrySet().stream()
                .map(table -> table.getValue()
                        ? table.getKey().name()
                        : table.getKey().toString())
                .sorted()
                .toList();
        return Failure.data("Cannot find the table " + Wording.quoted(name) + ". " + Wording.suggestion(name, names));
    }

    /** A query as a table, unless the database does not take it as a subquery: SQL Server's WITH or ORDER BY, say. */
    public Optional<TableOrQuery> subquery(String query) {
        String from = Sql.enclosed(query) + " t";
        return doing(QUERY, () -> {
            try {
                return Optional.of(TableOrQuery.of(new TableName(null, "query"), columns(from), List.of(), from, true));
            } catch (DatabaseError e) {
                if (dialect.is(Trait.WRAPS_ANY_QUERY)) {
                    throw e;
                }
                return Optional.empty();
            }
        });
    }

    /** Like {@link #subquery}, and keeps the query's row order. */
    public Optional<TableOrQuery> orderedSubquery(String query) {
        return dialect.keepingOrder(query).flatMap(this::subquery).or(() -> subquery(query));
    }

    private List<TableColumn> columns(String from) {
        List<TableColumn> columns = new ArrayList<>();
        session.userSql()
                .run(
                        QUERY,
                        "SELECT * FROM " + from + " WHERE 1 = 0",
                        sql -> session.execute(sql, rows -> {
                            columns.addAll(JdbcTypes.columns(rows.getMetaData(), dialect));
                            // DuckDB takes a result that is closed before its end for a failed statement.
                            rows.next();
                        }));
        return columns;
    }

    long estimate(TableOrQuery selection) {
        return selection.query() || dialect.is(Trait.PLAIN_JDBC)
                ? ASSUMED_ROWS
                : doing(
                        action(selection),
                        () -> session.dialect().catalogue(session).estimate(selection.table()));
    }

    private static String action(TableOrQuery selection) {
        return selection.query() ? QUERY : "read the table " + selection.table().name();
    }

    /** The rows that meet a condition in the database's SQL, if there is one. */
    public FetchedRows read(TableOrQuery selection, Optional<String> condition) {
        String from = "FROM " + selection.from()
                + condition.map(sql -> " WHERE " + sql).orElse("");
        if (selection.query() && dialect.is(Trait.DYNAMIC_TYPES)) {
            return readUnwrapped("SELECT * " + from);
        }
        List<Transfer.Selected> values = values(selection);
        return fetched(read(selection, values, from), values);
    }

    /** All the rows of a table, to be fetched later. Empty unless it is large and its rows have versions. */
    public Optional<LazyTable> readLazily(TableOrQuery table, TableSourceSpec spec) {
        Optional<LazyTable> lazy = doing(
                        action(table), () -> dialect.rowVersions(session, table.table(), workspace.bases()::isLarge))
                .map(versions -> new LazyTable(
                        this,
                        table,
                        spec,
                        versions,
                        doing(action(table), () -> session.number("SELECT count(*) FROM " + table.from()))));
        if (lazy.isPresent() && lazyTables.isEmpty()) {
            databaseId = doing(action(table), () -> dialect.databaseId(session)).orElse(null);
        }
        lazy.ifPresent(lazyTables::add);
        return lazy;
    }

    /** See {@link RemoteRows#asNative}. */
    Optional<NativeRows> asNative(TableOrQuery table, List<TableColumn> columns, long count) {
        return session.dialect().transfer(session) instanceof Transfer.OfNativeRows transfer
                ? transfer.nativeRows(table.from(), columns, count, action(table))
                : Optional.empty();
    }

    List<Transfer.Selected> values(TableOrQuery selection) {
        return selection.table().columns().stream()
                .map(column -> dialect.selectedLossless(column, sql(column)).keepingText())
                .toList();
    }

    FetchedRows fetched(String relation, List<Transfer.Selected> values) {
        return new FetchedRows(
                workspace,
                relation,
                values.stream().map(Transfer.Selected::column).toList(),
                !dialect.is(Trait.SAME_ENGINE));
    }

    /** Whether it still has rows to fetch from a database. {@code other} gives that one's {@link SourceDialect#databaseId}. */
    public boolean isOpenOn(Supplier<Optional<String>> other) {
        return databaseId != null && !closed.get() && other.get().equals(Optional.of(databaseId));
    }

    /** Fetches the rows of every {@link LazyTable} that has not needed them so far. */
    public void fetchAll() {
        lazyTables.forEach(LazyTable::fetch);
    }

    /** Says that nothing more will be read but lazy tables. The snapshot closes as soon as all of those are fetched. */
    public void release() {
        released = true;
        closeIfDone();
    }

    void closeIfDone() {
        if (released && lazyTables.stream().allMatch(LazyTable::isFetched)) {
            close();
        }
    }

    /** All the rows of a query, in its order. */
    public FetchedRows read(String query) {
        Optional<TableOrQuery> wrapped = dialect.is(Trait.WRAPS_ANY_QUERY) || dialect.is(Trait.ROUNDS_FLOATS)
                ? orderedSubquery(query)
                : Optional.empty();
        return wrapped.filter(selection -> dialect.is(Trait.WRAPS_ANY_QUERY)
                        || selection.table().columns().stream().anyMatch(column -> column.type() == FloatType.SINGLE))
                .map(selection -> read(selection, Optional.empty()))
                .orElseGet(() -> readUnwrapped(query));
    }

    /** See {@link SourceDialect#keyLiterals}. */
    UnaryOperator<String> keyLiterals(TableOrQuery selection, TableColumn column) {
        return session.call(
                action(selection), () -> dialect.keyLiterals(session, column, sql(column), selection.from()));
    }

    Transfer.Selected selected(TableColumn column) {
        return dialect.selected(column, sql(column));
    }

    /** See {@link Transfer#read}. */
    synchronized String read(TableOrQuery selection, List<Transfer.Selected> values, String from) {
        return doing(action(selection), () -> {
            if (selection.query() ? dialect.is(Trait.TRANSFERS_QUERIES) : !dialect.is(Trait.PLAIN_JDBC)) {
                return session.dialect().transfer(session).read(values, from, workspace);
            }
            String list = Sql.each(values.size(), ", ", i -> values.get(i).sql());
            return JdbcRows.read(session, "SELECT " + list + " " + from, values, dialect::getter, workspace);
        });
    }

    private FetchedRows readUnwrapped(String query) {
        List<FetchedRows> results = new ArrayList<>();
        session.call(QUERY, () -> session.userSql()
                .run(
                        QUERY,
                        query,
                        sql -> session.execute(sql, rows -> {
                            List<TableColumn> columns = JdbcTypes.columns(rows.getMetaData(), dialect);
                            try (TextFile file = new TextFile(workspace, columns.size())) {
                                JdbcRows.copy(
                                        rows,
                                        columns.stream().map(dialect::getter).toList(),
                                        file);
                                List<Transfer.Selected> values = columns.stream()
                                        .map(column -> selected(column).keepingText())
                                        .toList();
                                results.add(new FetchedRows(
                                        workspace, Transfer.restored(file, values, workspace), columns, true));
                            }
                        })));
        if (results.size() != 1) {
            throw Failure.definition("Cannot read the query: it gives " + Wording.count(results.size(), "result")
                    + ". Write one SELECT.");
        }
        return results.get(0);
    }

    /**
     * Rolls back first. Some drivers commit what is open when they are closed, and a query may have written where
     * nothing forbade it.
     */
    @Override
    public void close() {
        if (closed.getAndSet(true)) {
            return;
        }
        try {
            doing("end the reading", () -> {
                try (Connection connection = session.connection()) {
                    session.userSql().rollback();
                    if (!connection.getAutoCommit()) {
                        connection.rollback();
                    }
                    return true;
                }
            });
        } catch (Failure e) {
            LoggerFactory.getLogger(Snapshot.class).debug("A source did not close cleanly.", e);
        }
    }
}
