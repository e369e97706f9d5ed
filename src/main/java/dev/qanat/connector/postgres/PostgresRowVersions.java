package dev.qanat.connector.postgres;

import static java.util.stream.Collectors.joining;

import dev.qanat.dialect.RowVersions;
import dev.qanat.dialect.Session;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;

/** Every write gives a row a new place ({@code ctid}), and the id of its transaction ({@code xmin}). */
record PostgresRowVersions(String epoch) implements RowVersions {
    /**
     * SQL for a digest of all that decides how the rows of the table {@code c} read, besides the rows themselves: its
     * columns, the labels of enums and the fields of composite types.
     */
    static final String COLUMNS = """
            md5(concat_ws(' ', (SELECT oid FROM pg_database WHERE datname = current_database()),
              (SELECT string_agg(ROW(attrelid, attnum, attname, atttypid, atttypmod)::text, ' ' ORDER BY attrelid, attnum) FROM pg_attribute
               WHERE attrelid = ANY (c.oid || ARRAY(SELECT oid FROM pg_class WHERE relkind = 'c')) AND attnum > 0),
              (SELECT string_agg(ROW(oid, enumlabel)::text, ' ' ORDER BY oid) FROM pg_enum)))""";

    /**
     * A rewrite of the table moves its rows. After a restart it may be a backup's, and the ids those of other transactions. A
     * standby that gives no feedback would cancel a snapshot that lasts.
     */
    static Optional<RowVersions> of(Session session, String table) {
        String query = """
                SELECT concat_ws(' ', %s, pg_relation_filenode(c.oid), extract(epoch FROM pg_postmaster_start_time())) FROM pg_class c
                WHERE c.oid = ?::regclass AND relkind IN ('r', 'm') AND NOT relhassubclass AND has_table_privilege(c.oid, 'SELECT')
                  AND NOT (pg_is_in_recovery() AND NOT current_setting('hot_standby_feedback')::boolean)
                  AND NOT EXISTS (SELECT FROM pg_attribute a WHERE attrelid = c.oid AND to_jsonb(a) ->> 'attgenerated' = 'v')""".formatted(COLUMNS);
        Optional<RowVersions> found =
                session.list(query, row -> (RowVersions) new PostgresRowVersions(row.getString(1)), table).stream()
                        .findFirst();
        // The snapshot is idle while the load works, which the server must not take for a client that has forgotten it.
        found.ifPresent(any -> session.list(
                "SELECT set_config(name, '0', true) FROM pg_settings WHERE name IN ('idle_in_transaction_session_timeout', 'transaction_timeout')",
                row -> true));
        return found;
    }

    @Override
    public String place() {
        return "t.ctid";
    }

    @Override
    public String writer() {
        return "t.xmin";
    }

    @Override
    public String at(List<String> places) {
        String array = places.stream().map(place -> '"' + place + '"').collect(joining(",", "{", "}"));
        return "WHERE t.ctid = ANY (" + PostgresDialect.text(array) + "::tid[])";
    }

    @Override
    public String sample(BigDecimal percent) {
        return "TABLESAMPLE SYSTEM (" + percent.toPlainString() + ") REPEATABLE (1)";
    }
}
