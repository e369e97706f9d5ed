package dev.qanat.connector.sqlserver;

import dev.qanat.dialect.Session;
import dev.qanat.dialect.StandardStatements;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.rows.Sql;
import dev.qanat.table.Filter;
import dev.qanat.table.Table;
import dev.qanat.table.TableColumn;
import dev.qanat.table.TableName;
import dev.qanat.table.Write;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A load's statements on SQL Server. Settings and staging tables last as long as the connection, which is the load's
 * own. No statement is sent as a prepared statement, whose settings and temporary tables would end with it.
 */
class SqlServerStatements extends StandardStatements {
    private static final String ANSWER = "qanat_answer";

    private final Map<String, Long> staged = new HashMap<>();

    SqlServerStatements(Session session) {
        super(session);
    }

    /** Without ANSI_WARNINGS text would be cut, and a snapshot would miss the rows of the load that held the lock. */
    @Override
    public void begin() {
        session.execute("""
                SET XACT_ABORT ON;
                SET ANSI_WARNINGS ON;
                SET ARITHABORT ON;
                SET TRANSACTION ISOLATION LEVEL READ COMMITTED;""");
    }

    /**
     * The driver leaves it to the first statement that reads a table to begin the transaction, and the lock needs one
     * now. With implicit transactions on, BEGIN would begin two, and the commit would end just one.
     */
    @Override
    public void lock(TableName table) {
        long status = answer("""
                SET IMPLICIT_TRANSACTIONS OFF;
                IF @@TRANCOUNT = 0 BEGIN TRANSACTION;
                SET IMPLICIT_TRANSACTIONS ON;
                DECLARE @status int;
                EXEC @status = sp_getapplock @Resource = %s, @LockMode = 'Exclusive', @LockOwner = 'Transaction', @LockTimeout = -1;
                SELECT @status AS %s;""".formatted(
                        SqlServerDialect.text("qanat " + dialect.quote(table).toLowerCase(Locale.ROOT)), ANSWER));
        if (status < 0) {
            throw Failure.outside("Cannot lock " + table + ": sp_getapplock answered " + status + ". Run again.");
        }
    }

    /** The number that a batch selects as {@link #ANSWER}. Triggers may send results and counts of their own. */
    private long answer(String batch) {
        List<Long> answers = new ArrayList<>();
        session.execute(batch, rows -> {
            if (ANSWER.equals(rows.getMetaData().getColumnLabel(1)) && rows.next()) {
                answers.add(rows.getLong(1));
            }
        });
        return session.isRehearsing() ? 0 : answers.get(0);
    }

    /** Runs a statement, and gives its own count of rows, whatever NOCOUNT says. */
    protected long counted(String statement) {
        return answer(statement + ";\nSELECT ROWCOUNT_BIG() AS " + ANSWER + ";");
    }

    @Override
    public String stage(Table table, List<TableColumn> columns, int keyed) {
        return stage(columns);
    }

    /** SELECT INTO would copy the identity, and columns declared without a collation would get tempdb's. */
    String stage(List<TableColumn> columns) {
        String stage = "#" + stageName();
        String list =
                Sql.each(columns.size(), ", ", i -> "c" + i + " " + SqlServerTypes.staged(columns.get(i)) + " NULL");
        session.execute("CREATE TABLE " + stage + " (" + list + ")" + stageOptions());
        return stage;
    }

    @Override
    public void expose(String stage, String name, List<TableColumn> columns) {
        session.execute("SELECT " + renamed(columns) + " INTO #" + name + " FROM " + typed(stage, columns) + " AS s");
    }

    protected String stageOptions() {
        return "";
    }

    @Override
    public void afterStaging(String stage, int keyed, long rows) {
        staged.put(stage, rows);
    }

    @Override
    public long insert(Table table, List<TableColumn> values, String stage) {
        String name = dialect.quote(table.name());
        boolean identity = SqlServerCatalogue.feedsIdentity(session, table, values);
        if (identity) {
            session.execute("SET IDENTITY_INSERT " + name + " ON");
        }
        long rows = counted(insertion(name, values, typed(stage, values)));
        if (identity) {
            session.execute("SET IDENTITY_INSERT " + name + " OFF");
        }
        long sent = staged.getOrDefault(stage, rows);
        if (rows < sent) {
            throw Failure.data("Cannot insert rows into " + table.name() + ": the database took " + Wording.number(rows)
                    + " of " + Wording.count(sent, "row")
                    + ". A unique index with IGNORE_DUP_KEY drops repeated values; correct the rows, or the key.");
        }
        return rows;
    }

    /** A staging table, with its spatial columns as values. The server's own conversion would know no SRID. */
    private static String typed(String stage, List<TableColumn> columns) {
        String list = Sql.each(
                columns.size(),
                ", ",
                i -> Spatial.is(columns.get(i)) ? Spatial.value(columns.get(i), "c" + i) + " AS c" + i : "c" + i);
        return columns.stream().anyMatch(Spatial::is) ? "(SELECT " + list + " FROM " + stage + " AS texts)" : stage;
    }

    protected String insertion(String table, List<TableColumn> values, String stage) {
        return "INSERT INTO %s (%s) SELECT %s FROM %s AS s"
                .formatted(table, dialect.quote(TableColumn.names(values)), Sql.columns(values.size()), stage);
    }

    @Override
    public long update(Write write, String stage, String only) {
        String condition = dialect.condition(write.filter()) + (only.equals(ALL_ROWS) ? "" : " AND " + only);
        return counted("MERGE INTO %s AS t USING %s AS s ON %s WHEN MATCHED AND %s THEN UPDATE SET %s"
                .formatted(
                        dialect.quote(write.table().name()),
                        typed(stage, write.columns()),
                        session.joining(write.key(), "s"),
                        condition,
                        assignments("", write)));
    }

    @Override
    public long delete(Table table, List<TableColumn> key, Filter filter, @Nullable String stage) {
        return counted(
                "DELETE t FROM %s AS t WHERE %s".formatted(dialect.quote(table.name()), toDelete(key, filter, stage)));
    }

    /**
     * An identity column moves past given values by itself. A sequence is advanced by taking a range, which cannot move
     * it back.
     */
    @Override
    public void advanceIdentity(Table table, TableColumn column, BigInteger highest) {
        String query = """
                SELECT QUOTENAME(SCHEMA_NAME(q.schema_id)) + '.' + QUOTENAME(q.name),
                       CAST(q.current_value AS decimal(38, 0)), CAST(q.increment AS decimal(38, 0))
                FROM sys.columns c
                JOIN sys.default_constraints d ON d.object_id = c.default_object_id
                JOIN sys.sequences q ON q.object_id = OBJECT_ID(REPLACE(REPLACE(d.definition, '(NEXT VALUE FOR ', ''), '])', ']'))
                WHERE c.object_id = OBJECT_ID(?) AND c.name = ?""";
        record Sequence(String name, BigDecimal current, BigDecimal step) {}
        for (Sequence sequence : session.list(
                query,
                row -> new Sequence(row.getString(1), row.getBigDecimal(2), row.getBigDecimal(3)),
                dialect.quote(table.name()),
                column.name())) {
            BigDecimal gap = new BigDecimal(highest).subtract(sequence.current());
            if (gap.signum() >= 0 && sequence.step().signum() > 0) {
                // One more, since a sequence that was never drawn from shows its first value as the current one.
                BigInteger draws = gap.divideToIntegralValue(sequence.step())
                        .toBigInteger()
                        .add(BigInteger.ONE);
                session.execute("""
                        DECLARE @first sql_variant;
                        EXEC sys.sp_sequence_get_range @sequence_name = %s, @range_size = %s, @range_first_value = @first OUTPUT;""".formatted(SqlServerDialect.text(sequence.name()), draws));
            }
        }
    }
}
