package dev.qanat.connector.duckdb;

import dev.qanat.dialect.NullSafeComparison;
import dev.qanat.dialect.Session;
import dev.qanat.dialect.StandardStatements;
import dev.qanat.rows.Sql;
import dev.qanat.table.Table;
import dev.qanat.table.TableColumn;
import dev.qanat.table.TableName;
import dev.qanat.table.Write;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/** A load's statements on DuckDB. Whoever has the transaction has the whole database, so no table needs a lock. */
final class DuckStatements extends StandardStatements {
    /**
     * An update is a hundred times slower if the join gives the table's rows in the staging table's order and not their
     * own.
     */
    private static final Setting JOIN_AS_WRITTEN =
            new Setting("disabled_optimizers", "join_order,build_side_probe_side");

    private static final String WAITING = "qanat_waiting";
    private static final String LEVEL = "qanat_level";

    DuckStatements(Session session) {
        super(session);
    }

    @Override
    public void begin() {}

    @Override
    public void lock(TableName table) {}

    /**
     * A staging table that was made from no rows would trigger the fault in {@link HiddenRows}, so it is made with one
     * row.
     */
    @Override
    public String stage(Table table, List<TableColumn> columns, int keyed) {
        String stage = "temp." + stageName();
        session.execute("CREATE TEMPORARY TABLE %s AS SELECT %s FROM (SELECT 1) LEFT JOIN (FROM %s LIMIT 0) t ON false"
                .formatted(stage, stageColumns(columns, "0::BIGINT"), dialect.quote(table.name())));
        session.execute("DELETE FROM " + stage);
        return stage;
    }

    @Override
    public long insert(Table table, List<TableColumn> values, String stage) {
        return HiddenRows.requireVisible(
                session, dialect.quote(table.name()), () -> super.insert(table, values, stage));
    }

    @Override
    public long update(Write write, String stage, String only) {
        Table table = write.table();
        List<TableColumn> key = write.key();
        ToLongFunction<String> update = rows -> JOIN_AS_WRITTEN.during(session, () -> super.update(write, rows, only));
        List<String> columns = TableColumn.names(write.columns());
        List<String> waits = table.referrersIn(table.name()).stream()
                .filter(own -> columns.containsAll(own.columns())
                        && !TableColumn.names(key).containsAll(own.columns()))
                .map(own -> "EXISTS (FROM %s p JOIN %s t ON %s WHERE %s)"
                        .formatted(
                                WAITING,
                                dialect.quote(table.name()),
                                session.joining(key, "p"),
                                Sql.each(
                                        own.columns().size(),
                                        " AND ",
                                        i -> "t."
                                                + dialect.quote(own.referenced().get(i)) + " = s.c"
                                                + columns.indexOf(own.columns().get(i)))))
                .toList();
        return waits.isEmpty() ? update.applyAsLong(stage) : parentsFirst(stage, "(" + Sql.any(waits) + ")", update);
    }

    /**
     * DuckDB changes a foreign key by deleting its row and inserting it again, so no row can come to refer to one that
     * the same statement changes. A tree is therefore updated level by level. Rows in a cycle are left to be refused.
     */
    private long parentsFirst(String stage, String waits, ToLongFunction<String> update) {
        session.execute("CREATE OR REPLACE TEMPORARY TABLE " + WAITING + " AS FROM " + stage);
        long found = 0;
        while (session.number("SELECT count(*) FROM " + WAITING + " s WHERE NOT " + waits) > 0) {
            session.execute(
                    "CREATE OR REPLACE TEMPORARY TABLE %s AS FROM %s s WHERE NOT %s".formatted(LEVEL, WAITING, waits));
            found += update.applyAsLong(LEVEL);
            session.execute("DELETE FROM " + WAITING + " s WHERE NOT " + waits);
        }
        return session.number("SELECT count(*) FROM " + WAITING) == 0 ? found : found + update.applyAsLong(WAITING);
    }

    @Override
    public void runUserSql(String sql) {
        asUserSql(() -> session.execute(sql));
    }

    @Override
    public <T> T asUserSql(Supplier<T> statement) {
        return HiddenRows.ONE_THREAD.during(session, statement);
    }

    @Override
    public void advanceIdentity(Table table, TableColumn column, BigInteger highest) {
        String query = """
                SELECT regexp_extract(column_default, '^nextval\\((''.*'')\\)', 1) FROM duckdb_columns()
                WHERE database_name = current_database() AND schema_name = ? AND table_name = ? AND column_name = ?""";
        String sequence = session.list(
                        query,
                        row -> row.getString(1),
                        table.name().schema(),
                        table.name().name(),
                        column.name())
                .get(0);
        if (BigInteger.valueOf(session.number("SELECT nextval(" + sequence + ")"))
                        .compareTo(highest)
                < 0) {
            session.execute("SELECT setval(" + sequence + ", " + highest + ")");
        }
    }

    /** An update of an indexed column is a delete and an insert, which a foreign key refuses though the value stays. */
    @Override
    public Optional<NullSafeComparison> comparison(Table table) {
        return Optional.of(NullSafeComparison.STANDARD)
                .filter(any -> table.referrers().isEmpty());
    }
}
