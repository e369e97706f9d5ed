package dev.qanat.connection;

import dev.qanat.dialect.Catalogue;
import dev.qanat.dialect.Dialect;
import dev.qanat.dialect.ForeignKey;
import dev.qanat.dialect.NullSafeComparison;
import dev.qanat.dialect.Session;
import dev.qanat.dialect.Statements;
import dev.qanat.dialect.TableVersion;
import dev.qanat.dialect.Transfer;
import dev.qanat.dialect.Transfer.Selected;
import dev.qanat.failure.Wording;
import dev.qanat.rows.Sql;
import dev.qanat.rows.Workspace;
import dev.qanat.table.Filter;
import dev.qanat.table.Table;
import dev.qanat.table.TableColumn;
import dev.qanat.table.TableName;
import dev.qanat.table.Tables;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The tables of a SQL database. */
public final class SqlTables implements Tables {
    private final Session session;
    private final Workspace workspace;
    private final Dialect dialect;
    private final Catalogue catalogue;
    private final Transfer transfer;
    private final Statements statements;

    /** Sets up the session's transaction. */
    public SqlTables(Session session, Workspace workspace) {
        this.session = session;
        this.workspace = workspace;
        this.dialect = session.dialect();
        this.catalogue = dialect.catalogue(session);
        this.transfer = dialect.transfer(session);
        this.statements = dialect.statements(session);
        statements.begin();
    }

    public Catalogue catalogue() {
        return catalogue;
    }

    public Transfer transfer() {
        return transfer;
    }

    public Statements statements() {
        return statements;
    }

    @Override
    public Workspace workspace() {
        return workspace;
    }

    @Override
    public TableName resolve(String name) {
        return session.call("find the table " + name, () -> catalogue.resolve(TableName.parse(name)));
    }

    @Override
    public Optional<Table> describe(TableName name) {
        return session.call("describe the table " + name, () -> catalogue.describe(name));
    }

    @Override
    public long estimate(Table table) {
        return table.is(Table.Trait.PLANNED)
                ? 0
                : reading(table, () -> {
                    String any =
                            "SELECT CASE WHEN EXISTS (SELECT 1 FROM " + dialect.quote(table.name()) + ") THEN 1 END";
                    return session.number(any) == 0 ? 0 : Math.max(1, catalogue.estimate(table));
                });
    }

    @Override
    public long count(Table table, Filter filter) {
        return table.is(Table.Trait.PLANNED)
                ? 0
                : reading(
                        table,
                        () -> session.number("SELECT count(*) FROM " + dialect.quote(table.name()) + " t WHERE "
                                + dialect.condition(filter)));
    }

    @Override
    public String scan(Scan scan) {
        List<TableColumn> columns = scan.columns();
        List<Selected> values = new ArrayList<>();
        List<String> items = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            TableColumn column = columns.get(i);
            if (column.is(TableColumn.Trait.PLANNED) || scan.table().is(Table.Trait.PLANNED)) {
                items.add("CAST(NULL AS " + column.type().sql() + ") AS c" + i);
            } else {
                items.add("c" + values.size() + " AS c" + i);
                values.add(new Selected("t." + dialect.quote(column.name()), column));
            }
        }
        if (scan.table().is(Table.Trait.PLANNED)) {
            return workspace.view("SELECT %s, false AS %s, 0::BIGINT AS %s LIMIT 0"
                    .formatted(String.join(", ", items), Tables.UNREADABLE, MATCH));
        }
        if (scan.numbered() == null && values.size() == columns.size() && !values.isEmpty()) {
            items = new ArrayList<>(List.of(Sql.star(List.of(UNREADABLE, LOSS), List.of())));
        }
        items.add((scan.numbered() == null ? "NULL::BIGINT" : "r.c" + values.size()) + " AS " + MATCH);
        if (scan.numbered() != null || values.isEmpty()) {
            values.add(new Selected(scan.numbered() == null ? "1" : "n.first_row", Session.ROW_NUMBER));
        }
        String read = reading(
                scan.table(),
                () -> statements.withJoinSettings(
                        scan.within() == null ? null : scan.within().name(),
                        () -> transfer.read(values, from(scan), workspace)));
        return workspace.projection(
                read, "SELECT " + String.join(", ", items) + ", " + Tables.UNREADABLE + " FROM " + read + " r");
    }

    private String from(Scan scan) {
        String from = "FROM " + dialect.quote(scan.table().name()) + " t";
        Probe within = scan.within();
        Probe numbered = scan.numbered();
        if (numbered != null) {
            from += (numbered.equals(within) ? " JOIN " : " LEFT JOIN ") + grouped(numbered, "n");
        }
        if (within != null && !within.equals(numbered)) {
            from += " JOIN " + grouped(within, "w");
        }
        return from + " WHERE " + dialect.condition(scan.filter());
    }

    private String grouped(Probe probe, String alias) {
        int size = probe.key().size();
        String query = "SELECT %s, min(c%s) AS first_row FROM %s GROUP BY %1$s"
                .formatted(Sql.columns(size), size, probe.name());
        return statements.joinable(query, probe.key()) + " " + alias + " ON " + session.joining(probe.key(), alias);
    }

    @Override
    public Probe probe(Table table, List<TableColumn> key, String query) {
        List<TableColumn> columns =
                Stream.concat(key.stream(), Stream.of(Session.ROW_NUMBER)).toList();
        return new Probe(reading(table, () -> stage(table, columns, key.size(), query, rows -> {})), key);
    }

    /** Makes a staging table, fills it with the rows of a workspace query, and gives its name. */
    public String stage(Table table, List<TableColumn> columns, int keyed, String query, LongConsumer progress) {
        String stage = statements.stage(table, columns, keyed);
        List<TableColumn> staged = IntStream.range(0, columns.size())
                .mapToObj(i -> columns.get(i).named(Sql.column(i)))
                .toList();
        AtomicLong rows = new AtomicLong();
        bulkLoad(stage, staged, query, progress.andThen(rows::addAndGet));
        if (!session.isRehearsing()) {
            statements.afterStaging(stage, keyed, rows.get());
        }
        return stage;
    }

    /** Sends the rows of a workspace query into a table, whose name is quoted, by the database's fastest way. */
    public void bulkLoad(String table, List<TableColumn> columns, String query, LongConsumer progress) {
        if (session.isRehearsing()) {
            session.remark(
                    "Bulk-load the rows into " + table + " (" + dialect.quote(TableColumn.names(columns)) + ").");
        } else {
            transfer.write(table, columns, query, workspace, progress);
        }
    }

    @Override
    public String repeats(Probe probe) {
        int size = probe.key().size();
        String from = """
                FROM (SELECT c%s AS this_row, min(c%1$s) OVER (PARTITION BY %s) AS first_row FROM %s) r
                WHERE this_row <> first_row""".formatted(size, Sql.columns(size), probe.name());
        List<Selected> values =
                List.of(new Selected("this_row", Session.ROW_NUMBER), new Selected("first_row", Session.ROW_NUMBER));
        // A staging table may have a row once for each way in which the table spells its key.
        return workspace.view("SELECT DISTINCT * FROM "
                + session.call("compare the keys", () -> transfer.read(values, from, workspace)));
    }

    @Override
    public String stored(TableColumn column, String texts) {
        return session.call(
                "check the values for the column " + Wording.quoted(column.name()),
                () -> transfer.probeStorage(column, texts, workspace));
    }

    @Override
    public Optional<String> limit(TableColumn column, String value) {
        return transfer.limit(column, value);
    }

    /** Returns a relation of the foreign key's values in the table that have no parent row. */
    public String orphanedKeys(Table table, ForeignKey key) {
        List<TableColumn> columns = table.columns(key.columns());
        return read(
                table,
                columns,
                key.isBroken(dialect, i -> "t." + dialect.quote(columns.get(i).name())));
    }

    /** Returns a relation of some columns, for the rows of the table {@code t} that meet a condition in the database's SQL. */
    public String read(Table table, List<TableColumn> columns, String condition) {
        List<Selected> values = columns.stream()
                .map(column -> new Selected("t." + dialect.quote(column.name()), column))
                .toList();
        return reading(
                table,
                () -> transfer.read(
                        values, "FROM " + dialect.quote(table.name()) + " t WHERE " + condition, workspace));
    }

    /** A filter as a condition for {@link #read}. */
    public String condition(Filter filter) {
        return "(" + dialect.condition(filter) + ")";
    }

    public Optional<TableVersion> tableVersion(Table table) {
        return reading(table, () -> statements.tableVersion(table));
    }

    public Optional<NullSafeComparison> comparison(Table table) {
        return reading(table, () -> statements.comparison(table));
    }

    private <T> T reading(Table table, Supplier<T> work) {
        return session.call("read the table " + table.name(), work);
    }
}
