package dev.qanat.dialect;

import dev.qanat.rows.Sql;
import dev.qanat.table.Filter;
import dev.qanat.table.Table;
import dev.qanat.table.TableColumn;
import dev.qanat.table.Write;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A load's statements in standard SQL. Each database overrides the statements that it writes differently. */
public abstract class StandardStatements implements Statements {
    private static final AtomicLong STAGES = new AtomicLong();

    protected final Session session;
    protected final Dialect dialect;

    protected StandardStatements(Session session) {
        this.session = session;
        this.dialect = session.dialect();
    }

    protected static String stageName() {
        return "qanat_stage_" + STAGES.incrementAndGet();
    }

    /** The select list that gives a staging table its columns from the table {@code t}. */
    protected String stageColumns(List<TableColumn> columns, String bigint) {
        return Sql.each(
                columns.size(),
                ", ",
                i -> (columns.get(i).equals(Session.ROW_NUMBER)
                                ? bigint
                                : "t." + dialect.quote(columns.get(i).name())) + " AS c" + i);
    }

    @Override
    public void expose(String stage, String name, List<TableColumn> columns) {
        session.execute("CREATE TEMPORARY VIEW " + name + " AS SELECT " + renamed(columns) + " FROM " + stage);
    }

    /** The select list that gives a staging table's columns their names. */
    protected String renamed(List<TableColumn> columns) {
        return Sql.each(
                columns.size(),
                ", ",
                i -> "c" + i + " AS " + dialect.quote(columns.get(i).name()));
    }

    /** The condition that joins {@code t} to {@code s}, within the filter. */
    protected String matching(List<TableColumn> key, Filter filter) {
        return session.joining(key, "s") + " AND " + dialect.condition(filter);
    }

    /** The assignments of an update, with {@code prefix} before each column. */
    protected String assignments(String prefix, Write write) {
        List<TableColumn> values = write.values();
        return Sql.each(
                values.size(),
                ", ",
                i -> prefix + dialect.quote(values.get(i).name()) + " = s.c"
                        + (write.key().size() + i));
    }

    /** The clause between an INSERT's column list and its query, such as OVERRIDING SYSTEM VALUE. */
    protected String overriding() {
        return "";
    }

    @Override
    public long insert(Table table, List<TableColumn> values, String stage) {
        return session.execute("INSERT INTO %s (%s) %sSELECT %s FROM %s AS s"
                .formatted(
                        dialect.quote(table.name()),
                        dialect.quote(TableColumn.names(values)),
                        overriding(),
                        Sql.columns(values.size()),
                        stage));
    }

    @Override
    public long update(Write write, String stage, String only) {
        return session.execute("UPDATE %s AS t SET %s FROM %s AS s WHERE %s AND %s"
                .formatted(
                        dialect.quote(write.table().name()),
                        assignments("", write),
                        stage,
                        matching(write.key(), write.filter()),
                        only));
    }

    @Override
    public long delete(Table table, List<TableColumn> key, Filter filter, @Nullable String stage) {
        return session.execute(
                "DELETE FROM %s AS t WHERE %s".formatted(dialect.quote(table.name()), toDelete(key, filter, stage)));
    }

    /** The condition on the table {@code t} for a delete: the filter, and a match in the stage if there is one. */
    protected final String toDelete(List<TableColumn> key, Filter filter, @Nullable String stage) {
        return stage == null
                ? dialect.condition(filter)
                : "EXISTS (SELECT 1 FROM " + stage + " AS s WHERE " + matching(key, filter) + ")";
    }

    @Override
    public void runUserSql(String sql) {
        session.execute(sql);
    }
}
