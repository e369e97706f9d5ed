package dev.qanat.connector.postgres;

import dev.qanat.dialect.JdbcTypes;
import dev.qanat.dialect.RowVersions;
import dev.qanat.dialect.Session;
import dev.qanat.dialect.SourceDialect;
import dev.qanat.dialect.Transfer;
import dev.qanat.rows.type.DecimalType;
import dev.qanat.rows.type.OpaqueType;
import dev.qanat.rows.type.Type;
import dev.qanat.table.Table;
import dev.qanat.table.TableColumn;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongPredicate;

/** How PostgreSQL is read as a source. */
final class PostgresSourceDialect implements SourceDialect {
    private static final int KEYS_PER_STATEMENT = 10_000;

    @Override
    public Set<Trait> traits() {
        return Set.of(Trait.WRAPS_ANY_QUERY, Trait.TRANSFERS_QUERIES);
    }

    @Override
    public void begin(Session session) throws SQLException {
        session.connection().setAutoCommit(false);
        // A scan that joins another one half-way would give the rows in another order each time.
        session.execute("""
                SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY;
                SET LOCAL TimeZone = 'UTC'; SET LOCAL bytea_output = 'hex'; SET LOCAL extra_float_digits = 3;
                SET LOCAL IntervalStyle = 'postgres'; SET LOCAL synchronize_seqscans = off; SET LOCAL jit = off""");
    }

    @Override
    public Optional<String> tablesQuery() {
        return Optional.of("""
                SELECT nspname, relname, pg_table_is_visible(c.oid) FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
                WHERE relkind IN ('r', 'p') AND NOT relispartition AND nspname !~ '^(pg_|information_schema$)'""");
    }

    @Override
    public int keysPerStatement() {
        return KEYS_PER_STATEMENT;
    }

    @Override
    public Type type(ResultSetMetaData result, int i, String word) throws SQLException {
        return word.matches(
                        "(small|big)?serial|int[248]|numeric|float[48]|bool|date|time|timestamp(tz)?|uuid|bytea|text|varchar|bpchar")
                ? JdbcTypes.standard(result, i, word)
                : new OpaqueType(word.replaceFirst("^_(.*)", "$1[]"));
    }

    @Override
    public boolean isCollated(ResultSetMetaData result, int i, String word) {
        return false;
    }

    /** Money would be written with the symbols of the server's locale. */
    @Override
    public Transfer.Selected selected(TableColumn column, String sql) {
        return column.type() instanceof OpaqueType && column.declared().matches("money|numeric\\(.*\\)")
                ? new Transfer.Selected(sql + "::numeric", TableColumn.of(column.name(), DecimalType.ANY, "numeric"))
                : new Transfer.Selected(sql, column);
    }

    /** Not every text is a valid value of an enum, say, but every text is a valid citext. */
    @Override
    public boolean isComparedAsText(TableColumn column) {
        return column.type() instanceof OpaqueType && !column.declared().matches(".*citext\"?");
    }

    @Override
    public Optional<RowVersions> rowVersions(Session session, Table table, LongPredicate isLarge) {
        return isLarge.test(session.dialect().catalogue(session).estimate(table))
                ? PostgresRowVersions.of(session, session.dialect().quote(table.name()))
                : Optional.empty();
    }

    @Override
    public Optional<String> databaseId(Session session) {
        return session
                .list(
                        "SELECT extract(epoch FROM pg_postmaster_start_time()) || ' ' || current_database()",
                        row -> row.getString(1))
                .stream()
                .findFirst();
    }
}
