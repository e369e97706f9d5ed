package dev.qanat.connector.postgres;

import dev.qanat.dialect.Session;
import dev.qanat.dialect.Statements;
import dev.qanat.dialect.TableVersion;
import dev.qanat.table.Write;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * Every write gives a row the id of its transaction ({@code xmin}). So a row is as it was read if its id is below the
 * <em>horizon</em>, the oldest transaction that was open before the reading. Qanat's own writes each get a subtransaction,
 * whose id no later statement shares.
 */
final class PostgresTableVersion implements TableVersion {
    /** Ids have 32 bits and go round, so older ones cannot be compared. */
    private static final long MAX_AGE = 1_000_000_000;

    /** A transaction's own subtransactions may be this far ahead of its snapshot. */
    private static final int MAX_LEAD = 1_000_000;

    private static final int MAX_OWN_IDS = 64;
    private static final int WITNESS_ROWS = 2000;

    private final Session session;
    private final String table;
    private final GuardedUpdate update;
    private final Version start;
    private final List<String> own = new ArrayList<>();
    private final List<String> inherited = new ArrayList<>();
    private long written;

    /** An update that leaves out the rows of the table {@code t} which do not meet a condition once they are locked. */
    @FunctionalInterface
    interface GuardedUpdate {
        long run(Write write, String stage, String condition);
    }

    /**
     * @param columns see {@link PostgresRowVersions#COLUMNS}
     * @param started when the server started
     * @param own the ids above the horizon whose rows are vouched for
     * @param witness a sample of its own rows that shows, after a restart, that the server still has these writes
     */
    private record Version(String columns, String started, long horizon, List<String> own, List<String> witness) {
        static Version parse(String text) {
            List<String> lines = List.of(text.split("\n", -1));
            return new Version(
                    lines.get(0), lines.get(1), Long.parseLong(lines.get(2)), words(lines.get(3)), words(lines.get(4)));
        }

        private static List<String> words(String line) {
            return Stream.of(line.split(" ", -1))
                    .filter(word -> word.matches("[-.\\d]+"))
                    .toList();
        }

        String text() {
            return String.join(
                    "\n", columns, started, Long.toString(horizon), String.join(" ", own), String.join(" ", witness));
        }
    }

    private PostgresTableVersion(Session session, String table, GuardedUpdate update, Version start) {
        this.session = session;
        this.table = table;
        this.update = update;
        this.start = start;
    }

    /** Whether the table is a plain one that holds just what is written to it, and the user may see all of it. */
    static boolean isPlain(Session session, String table) {
        String query = """
                SELECT count(*) FROM pg_class c
                WHERE oid = ?::regclass AND relkind = 'r' AND NOT (relhassubclass OR relhasrules OR relrowsecurity)
                  AND has_table_privilege(oid, 'SELECT') AND current_setting('server_version_num')::int >= 120000
                  AND NOT EXISTS (SELECT FROM pg_trigger WHERE tgrelid = c.oid AND NOT tgisinternal)""";
        return session.number(query, table) == 1;
    }

    /** For a table that {@link #isPlain}. */
    static TableVersion of(Session session, String table, GuardedUpdate update) {
        String query = """
                SELECT %s, extract(epoch FROM pg_postmaster_start_time()), txid_snapshot_xmin(txid_current_snapshot())
                FROM pg_class c WHERE c.oid = ?::regclass""".formatted(PostgresRowVersions.COLUMNS);
        Version start = session.list(
                        query,
                        row -> new Version(row.getString(1), row.getString(2), row.getLong(3), List.of(), List.of()),
                        table)
                .get(0);
        return new PostgresTableVersion(session, table, update, start);
    }

    @Override
    public Optional<Drift> since(String version, String condition) {
        Version last = Version.parse(version);
        long age = start.horizon() - last.horizon();
        if (!last.columns().equals(start.columns())
                || age < 0
                || age > MAX_AGE
                || !(last.started().equals(start.started()) || hasWitness(last))) {
            return Optional.empty();
        }
        // While an old transaction holds the horizon back, the rows of earlier runs stay above it.
        last.own().stream()
                .filter(id -> (int) (Long.parseLong(id) - start.horizon()) >= 0)
                .limit(MAX_OWN_IDS)
                .forEach(inherited::add);
        String recent = isRecent(last.horizon(), last.own());
        return session
                .list(
                        "SELECT count(*), count(*) FILTER (WHERE %s) FROM %s t WHERE %s"
                                .formatted(recent, table, condition),
                        row -> new Drift(row.getLong(1), row.getLong(2), recent))
                .stream()
                .findFirst();
    }

    /**
     * SQL for whether a row of {@code t} was written at or after a horizon, and not under one of these ids. {@code age} is
     * the only cheap way from an id to a number. A frozen row keeps an id that may have come round again, hence both bounds.
     */
    private static String isRecent(long horizon, List<String> own) {
        return """
                (t.xmin <> ALL (%s) AND age(t.xmin) BETWEEN
                   (SELECT least(0, age((txid_snapshot_xmax(txid_current_snapshot()) & 4294967295)::text::xid)) - %s)
                   AND (SELECT age('%s'::xid)))""".formatted(ids(own), MAX_LEAD, horizon & 0xFFFF_FFFFL);
    }

    private static String ids(List<String> ids) {
        return "'{" + String.join(",", ids) + "}'::xid[]";
    }

    /** After a restart the table may be a backup's, and the same ids may have been given to other transactions. */
    private boolean hasWitness(Version last) {
        List<String> witness = last.witness();
        return !witness.isEmpty() && witness.equals(witness(witness.get(0), witness.subList(2, witness.size())));
    }

    /** The share of pages, a hash of the places and values of their rows with these ids, and the ids. Empty with no row. */
    private List<String> witness(String percent, List<String> ids) {
        String query = """
                SELECT sum(hashtextextended(t.ctid::text || ROW(t.*)::text, 0)) FROM %s t TABLESAMPLE SYSTEM (%s) REPEATABLE (1)
                WHERE t.xmin = ANY (%s) HAVING count(*) > 0""".formatted(table, percent, ids(ids));
        return session.list(query, row -> row.getString(1)).stream()
                .flatMap(hash -> Stream.concat(Stream.of(percent, hash), ids.stream()))
                .toList();
    }

    @Override
    public void insert(long rows, Runnable statement) {
        inOwnSubtransaction(rows, () -> {
            statement.run();
            return true;
        });
    }

    /** An update sets only the columns that differed, so a row that someone has written meanwhile cannot be vouched for. */
    @Override
    public long update(Write write, String stage) {
        String asRead = "NOT " + isRecent(start.horizon(), inherited);
        return inOwnSubtransaction(write.rows(), () -> update.run(write, stage, asRead) == write.rows())
                ? write.rows()
                : update.run(write, stage, Statements.ALL_ROWS);
    }

    /** Undoes the statement if it gives false. No savepoint is released, which would bring an earlier id back into use. */
    private boolean inOwnSubtransaction(long rows, BooleanSupplier statement) {
        session.execute("SAVEPOINT qanat_own");
        List<String> before = newestId();
        boolean kept = statement.getAsBoolean();
        if (kept) {
            newestId().stream().filter(id -> !before.contains(id)).forEach(own::add);
            written += rows;
        }
        session.execute(kept ? "SAVEPOINT qanat_others" : "ROLLBACK TO SAVEPOINT qanat_own");
        return kept;
    }

    private List<String> newestId() {
        return session.list("""
                SELECT transactionid FROM pg_locks WHERE pid = pg_backend_pid() AND locktype = 'transactionid' AND mode = 'ExclusiveLock'
                ORDER BY age(transactionid) LIMIT 1""", row -> row.getString(1));
    }

    @Override
    public String current() {
        List<String> witness = List.of();
        if (!own.isEmpty()) {
            double percent = Math.min(100, 100.0 * WITNESS_ROWS / Math.max(1, written));
            witness = witness(BigDecimal.valueOf(percent).toPlainString(), own);
        }
        List<String> vouched = Stream.concat(inherited.stream(), own.stream()).toList();
        return new Version(start.columns(), start.started(), start.horizon(), vouched, witness).text();
    }
}
