package dev.qanat.connector.jdbc;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.qanat.connection.SqlTables;
import dev.qanat.dialect.Ddl;
import dev.qanat.dialect.NullSafeComparison;
import dev.qanat.dialect.Session;
import dev.qanat.dialect.Statements;
import dev.qanat.dialect.TableVersion;
import dev.qanat.dialect.UserSql;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.rows.Sql;
import dev.qanat.rows.Workspace;
import dev.qanat.rows.type.TextType;
import dev.qanat.rows.type.Type;
import dev.qanat.rows.type.WholeType;
import dev.qanat.spi.Capabilities;
import dev.qanat.spi.Parameters;
import dev.qanat.spi.Sink;
import dev.qanat.table.Table;
import dev.qanat.table.TableColumn;
import dev.qanat.table.TableName;
import dev.qanat.table.Write;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The sink for SQL databases. It bulk-loads rows into a temporary table (the stage), and joins that on the key. */
final class SqlSink implements Sink {
    private final Session session;
    private final SqlTables tables;
    private final Map<Write, Optional<String>> stages = new HashMap<>();
    private final Map<TableName, Long> skippedInserts = new HashMap<>();
    private final Map<TableName, TableVersion> versions = new HashMap<>();

    SqlSink(Session session, Workspace workspace) {
        this.session = session;
        this.tables = new SqlTables(session, workspace);
    }

    @Override
    public SqlTables tables() {
        return tables;
    }

    @Override
    public Capabilities capabilities() {
        return new SqlCapabilities(this);
    }

    /** From now on, the table's inserts and updates go through the version. */
    Optional<TableVersion> startVersion(Table table) {
        Optional<TableVersion> version = tables.tableVersion(table);
        version.ifPresent(found -> versions.put(table.name(), found));
        return version;
    }

    private Optional<TableVersion> version(Write write) {
        return Optional.ofNullable(versions.get(write.table().name())).filter(any -> !session.isRehearsing());
    }

    private void inserting(Write write, Runnable statement) {
        version(write).ifPresentOrElse(version -> version.insert(write.rows(), statement), statement);
    }

    @Override
    public Optional<String> databaseId() {
        return session.call(
                "identify the database", () -> session.dialect().source().databaseId(session));
    }

    @Override
    public void lock(TableName table) {
        session.run("lock " + table, () -> tables.statements().lock(table));
    }

    @Override
    public TableColumn design(String name, Type type, boolean indexed) {
        return tables.catalogue().design(name, type, indexed);
    }

    @Override
    public SchemaChange create(Table table) {
        return schemaChange(
                "create the table " + table.name(), tables.catalogue().create(table));
    }

    @Override
    public boolean wasCreatedByQanat(Table table) {
        return session.call(
                "read the comment of " + table.name(), () -> tables.catalogue().wasCreatedByQanat(table));
    }

    @Override
    public SchemaChange evolve(Table table, List<TableColumn> added, List<TableColumn> widened) {
        List<String> statements = new ArrayList<>();
        added.forEach(column -> statements.addAll(tables.catalogue().add(table, column)));
        widened.forEach(wider -> statements.addAll(tables.catalogue().widen(table, table.column(wider.name()), wider)));
        SchemaChange plain = schemaChange("alter the table " + table.name(), new Ddl(statements, List.of()));
        return new SchemaChange(
                plain.statements(),
                () -> {
                    try {
                        plain.first().run();
                    } catch (Failure e) {
                        List<String> wanted = Stream.concat(added.stream(), widened.stream())
                                .map(column -> column.name() + " " + column.declared())
                                .toList();
                        throw new Failure(
                                e.kind(),
                                e.message() + " The rows need " + Wording.list(wanted)
                                        + ": alter the table yourself, or set schema: fixed.",
                                e);
                    }
                },
                plain.last());
    }

    @Override
    public Optional<SchemaChange> retype(Table table, TableColumn column, TableColumn typed) {
        String action = "alter the table " + table.name();
        return Optional.of(session.call(action, () -> tables.catalogue().retype(table, column, typed)))
                .filter(statements -> !statements.isEmpty())
                .map(statements -> schemaChange(action, new Ddl(statements, List.of())));
    }

    private SchemaChange schemaChange(String action, Ddl ddl) {
        return new SchemaChange(
                ddl.all(),
                () -> session.run(action, () -> ddl.first().forEach(session::execute)),
                () -> session.run(action, () -> ddl.last().forEach(session::execute)));
    }

    @Override
    public boolean ddlCommits() {
        return tables.catalogue().ddlCommits();
    }

    @Override
    public void requireWritable(Table table, List<Write> writes) {
        Map<String, List<TableColumn>> privileges = new TreeMap<>();
        writes.forEach(write -> privileges
                .computeIfAbsent(write.kind().name(), kind -> new ArrayList<>())
                .addAll(write.values()));
        session.run(
                "check the grants on " + table.name(), () -> tables.catalogue().requireWritable(table, privileges));
    }

    @Override
    public void stage(Write write, boolean next, LongConsumer progress) {
        Table table = write.table();
        session.run(write.action(), () -> {
            String stage = null;
            if (write.kind() == Write.Kind.INSERT && next && !table.is(Table.Trait.INSERT_ONLY)) {
                inserting(
                        write,
                        () -> tables.bulkLoad(
                                session.dialect().quote(table.name()), write.values(), write.query(), progress));
            } else if (!write.columns().isEmpty()) {
                stage = tables.stage(table, write.columns(), write.key().size(), write.query(), progress);
            }
            stages.put(write, Optional.ofNullable(stage));
        });
    }

    @Override
    public void stageAs(Write rows, String name, LongConsumer progress) {
        session.run("stage the rows for " + rows.table().name() + " as " + name, () -> tables.statements()
                .expose(tables.stage(rows.table(), rows.values(), 0, rows.query(), progress), name, rows.values()));
    }

    @Override
    public List<String> rehearse(Runnable writes) {
        return session.rehearse(writes);
    }

    /**
     * Stages so many rows in place of a write's own.
     *
     * @param order the write's columns, as the rows have them
     * @param loader sends the rows into some columns of a table
     */
    void stage(Write write, List<TableColumn> order, long rows, BiConsumer<String, List<TableColumn>> loader) {
        session.run(write.action(), () -> {
            String stage = null;
            if (write.kind() == Write.Kind.INSERT) {
                inserting(
                        write,
                        () -> loader.accept(
                                session.dialect().quote(write.table().name()), order));
            } else {
                List<TableColumn> columns = write.columns();
                stage = tables.statements()
                        .stage(write.table(), columns, write.key().size());
                loader.accept(
                        stage,
                        order.stream()
                                .map(column -> column.named(Sql.column(columns.indexOf(column))))
                                .toList());
                tables.statements().afterStaging(stage, write.key().size(), rows);
            }
            stages.put(write, Optional.ofNullable(stage));
        });
    }

    @Override
    public boolean hasSavepoints() {
        return tables.statements().hasSavepoints();
    }

    @Override
    public boolean attempt(Runnable work) {
        session.execute("SAVEPOINT qanat_attempt");
        try {
            work.run();
            return true;
        } catch (Failure e) {
            if (e.kind() != Failure.Kind.DATA) {
                throw e;
            }
            session.execute("ROLLBACK TO SAVEPOINT qanat_attempt; RELEASE SAVEPOINT qanat_attempt");
            return false;
        }
    }

    @Override
    public void apply(Write write) {
        Optional<String> stage = takeStage(write);
        boolean copied = write.kind() == Write.Kind.INSERT && stage.isEmpty();
        long found = copied ? write.rows() : execute(write, stage.orElse(null));
        if (!session.isRehearsing()) {
            confirm(write, found);
        }
    }

    /** Executes a staged update where the table {@code t} and stage {@code s} meet a condition. Returns the row count. */
    long updateWhere(Write write, String condition) {
        String stage = takeStage(write).orElseThrow();
        return session.call(write.action(), () -> tables.statements().update(write, stage, condition));
    }

    private Optional<String> takeStage(Write write) {
        Optional<String> stage = stages.remove(write);
        if (stage == null) {
            throw write.unstaged();
        }
        return stage;
    }

    /** SQL for whether a column of the table {@code t} differs from the one at an index of the stage {@code s}. */
    Optional<String> differs(NullSafeComparison comparison, TableColumn column, int index) {
        return comparison.differ(column, "t." + session.dialect().quote(column.name()), "s." + Sql.column(index));
    }

    /** Runs a write's statement for the rows of a stage, and returns the number of table rows that it affected. */
    long execute(Write write, @Nullable String stage) {
        Statements statements = tables.statements();
        Table table = write.table();
        return session.call(write.action(), () -> switch (write.kind()) {
            case INSERT -> {
                AtomicLong rows = new AtomicLong();
                inserting(write, () -> rows.set(statements.insert(table, write.values(), requireNonNull(stage))));
                yield rows.get();
            }
            case UPDATE ->
                version(write)
                        .map(version -> version.update(write, requireNonNull(stage)))
                        .orElseGet(() -> statements.update(write, requireNonNull(stage), Statements.ALL_ROWS));
            case DELETE -> statements.delete(table, write.key(), write.filter(), stage);
        });
    }

    /** See {@link Session#call}. */
    <T> T call(String action, Supplier<T> work) {
        return session.call(action, work);
    }

    /** Fails if a write affected too few rows. After an insert, moves identity sequences past the loaded values. */
    void confirm(Write write, long found) {
        Table table = write.table();
        if (write.kind() == Write.Kind.INSERT && table.is(Table.Trait.SKIPS_INSERTS)) {
            skippedInserts.merge(table.name(), write.rows() - found, Long::sum);
        } else if (write.kind() == Write.Kind.INSERT && found < write.rows()) {
            throw Failure.outside("Cannot " + write.action() + ": the database took " + Wording.number(found) + " of "
                    + Wording.count(write.rows(), "row") + " and gave no reason. Look for a rule or setting of the"
                    + " table that drops rows.");
        }
        if (found < write.expected()) {
            throw Failure.outside(
                    "Cannot " + write.action() + ": the database changed " + Wording.number(found) + " of "
                            + Wording.count(write.expected(), "row")
                            + ". Someone else may have just removed the others, so run again;"
                            + " or row-level security or a trigger may keep them from this user.");
        }
        for (int i = 0; i < write.values().size() && write.kind() == Write.Kind.INSERT; i++) {
            TableColumn column = write.values().get(i);
            if (column.is(TableColumn.Trait.IDENTITY) && column.type() instanceof WholeType) {
                String query = "SELECT CAST(coalesce(max(c" + i + "), 0) AS VARCHAR) FROM (" + write.query() + ")";
                BigInteger highest = tables.workspace()
                        .list(query, row -> new BigInteger(row.getString(1)))
                        .get(0);
                session.run("move the sequence of " + table.name() + " past the loaded ids", () -> tables.statements()
                        .advanceIdentity(table, column, highest));
            }
        }
    }

    @Override
    public long skippedInserts(TableName table) {
        return requireNonNullElse(skippedInserts.remove(table), 0L);
    }

    @Override
    public void hook(String sql, String place, Parameters parameters) {
        String action = "run the SQL in " + place;
        String bound =
                parameters.bind(sql, text -> session.dialect().literal(TableColumn.of("", TextType.ANY, ""), text));
        session.call(action, () -> session.userSql().run(action, bound, admitted -> {
            tables.statements().runUserSql(admitted);
            return true;
        }));
    }

    @Override
    public Optional<UserSql> userSql() {
        return Optional.of(session.userSql());
    }
}
