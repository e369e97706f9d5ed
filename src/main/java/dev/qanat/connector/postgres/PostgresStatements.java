package dev.qanat.connector.postgres;

import dev.qanat.dialect.DatabaseError;
import dev.qanat.dialect.NullSafeComparison;
import dev.qanat.dialect.Session;
import dev.qanat.dialect.StandardStatements;
import dev.qanat.dialect.TableVersion;
import dev.qanat.rows.Sql;
import dev.qanat.table.Filter;
import dev.qanat.table.KeyMatch;
import dev.qanat.table.Table;
import dev.qanat.table.TableColumn;
import dev.qanat.table.TableName;
import dev.qanat.table.Write;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A load's statements on PostgreSQL. Locks, settings and staging tables all end with the transaction, as a pooler
 * needs.
 */
final class PostgresStatements extends StandardStatements {
    private static final int FIRST_WITH_MERGE = 15;
    /**
     * Up to this gap, a sequence is advanced with nextval, which cannot move it back even if others use it meanwhile.
     */
    private static final int SMALL_GAP = 100_000;

    private static final int FEW_ROWS = 50_000;

    /** Fewer keys than this the planner looks up by itself. */
    private static final int MANY_KEYS = 10_000;

    private static final Map<String, String> NESTED_LOOP = Map.of("enable_hashjoin", "off", "enable_mergejoin", "off");

    private static final long HASHED_BYTES = 200 << 20;
    private final Set<String> smallStages = new HashSet<>();
    private final Set<String> largeStages = new HashSet<>();
    private final Set<String> hugeStages = new HashSet<>();

    PostgresStatements(Session session) {
        super(session);
    }

    /** A snapshot that was taken before the lock was acquired would miss the rows of the load that held it. */
    @Override
    public void begin() {
        if (!session.list("SHOW transaction_isolation", row -> row.getString(1)).contains("read committed")) {
            session.execute("SET TRANSACTION ISOLATION LEVEL READ COMMITTED");
        }
        session.execute("""
                SET LOCAL TimeZone = 'UTC'; SET LOCAL bytea_output = 'hex'; SET LOCAL extra_float_digits = 3;
                SET LOCAL work_mem = '128MB'; SET LOCAL jit = off""");
    }

    @Override
    public void lock(TableName table) {
        session.list(
                "SELECT pg_advisory_xact_lock(hashtextextended(lower(?), 0))",
                row -> true,
                "qanat " + dialect.quote(table));
    }

    @Override
    public String stage(Table table, List<TableColumn> columns, int keyed) {
        String stage = "pg_temp." + stageName();
        // In a plan, a key that is to be widened still has its old type.
        String items = Sql.each(
                columns.size(),
                ", ",
                i -> "c" + i + (i < keyed ? "::" + columns.get(i).declared() : ""));
        session.execute(
                "CREATE TEMPORARY TABLE %s ON COMMIT DROP AS SELECT %s FROM (SELECT %s FROM %s t) s WITH NO DATA"
                        .formatted(stage, items, stageColumns(columns, "0::bigint"), dialect.quote(table.name())));
        return stage;
    }

    @Override
    public void afterStaging(String stage, int keyed, long rows) {
        (rows <= FEW_ROWS ? smallStages : largeStages).add(stage);
        if (rows > FEW_ROWS && session.number("SELECT pg_relation_size(?)", stage) > HASHED_BYTES) {
            hugeStages.add(stage);
        }
        if (keyed > 0) {
            // A small sample tells the planner all that it needs.
            session.execute(
                    "SET LOCAL default_statistics_target = 5; ANALYZE %s (%s); SET LOCAL default_statistics_target TO DEFAULT"
                            .formatted(stage, Sql.columns(keyed)));
        }
    }

    @Override
    public boolean hasSavepoints() {
        return true;
    }

    @Override
    protected String overriding() {
        return "OVERRIDING SYSTEM VALUE ";
    }

    /** An INSERT counts neither rerouted nor skipped rows, so the transaction's own statistics tell them apart. */
    @Override
    public long insert(Table table, List<TableColumn> values, String stage) {
        if (!table.is(Table.Trait.ROUTES_ROWS)) {
            return super.insert(table, values, stage);
        }
        long given = session.number("SELECT count(*) FROM " + stage + " s");
        long before = rowsWritten(table);
        long counted = super.insert(table, values, stage);
        return before < 0 ? given : Math.min(given, Math.max(counted, rowsWritten(table) - before));
    }

    /**
     * Counts this transaction's writes to the table and its child tables, or to all tables if it has no children.
     * Negative if the server's statistics would miss some.
     */
    private long rowsWritten(Table table) {
        String query = """
                WITH RECURSIVE family (id) AS (
                  SELECT ?::regclass::oid UNION SELECT inhrelid FROM pg_inherits JOIN family ON inhparent = id)
                SELECT CASE WHEN NOT current_setting('track_counts')::boolean OR EXISTS (SELECT FROM pg_foreign_table) THEN -1
                  ELSE coalesce(sum(n_tup_ins + n_tup_upd), 0) END
                FROM pg_stat_xact_user_tables WHERE relid IN (TABLE family) OR (SELECT count(*) FROM family) = 1""";
        return session.number(query, dialect.quote(table.name()));
    }

    @Override
    public long update(Write write, String stage, String only) {
        return update(write, stage, ALL_ROWS, only);
    }

    /** {@code joined} is a further condition of the join, the only part of a MERGE that may use system columns. */
    private long update(Write write, String stage, String joined, String only) {
        Table table = write.table();
        String kept = !largeStages.contains(stage) || !maySetAnyColumn(table)
                ? ""
                : indexedSelfAssignments(table, write.values());
        // MERGE tests the extra condition faster outside its join.
        String form = table.is(Table.Trait.INSERT_ONLY) || version() < FIRST_WITH_MERGE
                ? "UPDATE %1$s t SET %5$s FROM %2$s s WHERE %3$s AND %4$s"
                : "MERGE INTO %s t USING %s s ON %s WHEN MATCHED AND %s THEN UPDATE SET %s";
        String update = form.formatted(
                dialect.quote(table.name()),
                stage,
                matching(write.key(), write.filter()) + (joined.equals(ALL_ROWS) ? "" : " AND " + joined),
                only,
                assignments("", write) + kept);
        return joined.equals(ALL_ROWS) && isQuickerByIndex(write)
                ? withSettings(NESTED_LOOP, () -> session.execute(update))
                : withJoinSettings(stage, () -> session.execute(update));
    }

    /**
     * Whether an update has many rows, but few of the table's. The planner would walk the key's index from its start,
     * for each batch of a queue. With a filter it may take the table for nearly empty, and loop over the stage instead.
     * A trigger's own queries would get the settings too.
     */
    private boolean isQuickerByIndex(Write write) {
        return write.rows() >= MANY_KEYS
                && !session.isRehearsing()
                && write.filter().equals(Filter.ALL)
                && write.table().keys().stream().anyMatch(TableColumn.names(write.key())::containsAll)
                && KeyMatch.areFew(write.rows(), dialect.catalogue(session).estimate(write.table()))
                && PostgresTableVersion.isPlain(
                        session, dialect.quote(write.table().name()));
    }

    /** Whether an update may set any column, and no trigger or rule can tell which columns it set. */
    private boolean maySetAnyColumn(Table table) {
        return PostgresTableVersion.isPlain(session, dialect.quote(table.name()))
                && session.number("SELECT has_table_privilege(?, 'UPDATE')::int", dialect.quote(table.name())) == 1;
    }

    /**
     * Assignments of other indexed columns to themselves. Before it splits a page of an index on columns that an update
     * does not name, the server looks for dead versions there, and in a large update it looks in vain again and again.
     */
    private String indexedSelfAssignments(Table table, List<TableColumn> values) {
        String query = """
                SELECT DISTINCT attname FROM pg_index JOIN pg_attribute ON attrelid = indrelid AND attnum = indkey[0]
                WHERE indrelid = ?::regclass AND NOT indisunique AND attidentity = '' AND attgenerated = ''""";
        return session.list(query, row -> row.getString(1), dialect.quote(table.name())).stream()
                .filter(name -> !TableColumn.names(values).contains(name))
                .map(name -> ", %s = t.%1$s".formatted(dialect.quote(name)))
                .collect(Collectors.joining());
    }

    @Override
    public long delete(Table table, List<TableColumn> key, Filter filter, @Nullable String stage) {
        return withJoinSettings(stage, () -> super.delete(table, key, filter, stage));
    }

    /**
     * The table has just been read, or its versions have, so finding a few rows by the index costs less than the planner expects. And a
     * hash join that outgrows its memory would visit the table's pages once for each of its batches.
     */
    @Override
    public <T> T withJoinSettings(@Nullable String stage, Supplier<T> statement) {
        Map<String, String> settings = smallStages.contains(stage)
                ? Map.of("random_page_cost", "1.1")
                : hugeStages.contains(stage) ? NESTED_LOOP : Map.of();
        return withSettings(settings, statement);
    }

    private <T> T withSettings(Map<String, String> settings, Supplier<T> statement) {
        settings.forEach((name, value) -> session.execute("SET LOCAL " + name + " = " + value));
        T result = statement.get();
        settings.forEach((name, value) -> session.execute("SET LOCAL " + name + " TO DEFAULT"));
        return result;
    }

    private int version() {
        try {
            return session.connection().getMetaData().getDatabaseMajorVersion();
        } catch (SQLException e) {
            throw new DatabaseError(e);
        }
    }

    @Override
    public void advanceIdentity(Table table, TableColumn column, BigInteger highest) {
        String query = """
                SELECT seqrelid::bigint,
                       least(%s, seqmax)::numeric - coalesce(pg_sequence_last_value(seqrelid), seqstart - seqincrement),
                       least(%1$s, seqmax)
                FROM pg_sequence WHERE seqrelid = (%s) AND seqincrement > 0""";
        record Gap(long sequence, BigDecimal size, long goal) {}
        for (Gap gap : session.list(
                query.formatted(highest, PostgresCatalogue.sequence(dialect.quote(table.name()), column)),
                row -> new Gap(row.getLong(1), row.getBigDecimal(2), row.getLong(3)))) {
            if (gap.size().signum() <= 0) {
                continue;
            }
            // The sequence may be further on than it shows, so each draw is looked at before the next.
            boolean mayJump = gap.size().compareTo(BigDecimal.valueOf(SMALL_GAP)) > 0
                    && session.number("SELECT has_sequence_privilege(" + gap.sequence() + ", 'UPDATE')::int") == 1;
            session.execute((mayJump
                            ? "SELECT setval(%s, %s) WHERE nextval(%1$s) < %2$s"
                            : "WITH RECURSIVE drawn (n) AS (SELECT nextval(%s) UNION ALL SELECT nextval(%1$s) FROM drawn WHERE n < %s) SELECT max(n) FROM drawn")
                    .formatted(gap.sequence(), gap.goal()));
        }
    }

    @Override
    public Optional<TableVersion> tableVersion(Table table) {
        return Optional.of(dialect.quote(table.name()))
                .filter(name -> PostgresTableVersion.isPlain(session, name))
                .map(name -> PostgresTableVersion.of(
                        session, name, (write, stage, joined) -> update(write, stage, joined, ALL_ROWS)));
    }

    @Override
    public Optional<NullSafeComparison> comparison(Table table) {
        return maySetAnyColumn(table)
                        && session.number("SELECT has_database_privilege(current_database(), 'TEMP')::int") == 1
                ? Optional.of(NullSafeComparison.STANDARD)
                : Optional.empty();
    }

    @Override
    public boolean comparesFaster() {
        return true;
    }
}
