package dev.qanat.connector.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.qanat.dialect.DatabaseError;
import dev.qanat.dialect.NullSafeComparison;
import dev.qanat.dialect.Session;
import dev.qanat.dialect.StandardStatements;
import dev.qanat.failure.Failure;
import dev.qanat.rows.Sql;
import dev.qanat.rows.type.BinaryType;
import dev.qanat.rows.type.TextType;
import dev.qanat.rows.type.UuidType;
import dev.qanat.table.Filter;
import dev.qanat.table.Table;
import dev.qanat.table.TableColumn;
import dev.qanat.table.TableName;
import dev.qanat.table.Write;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A load's statements on MySQL. Locks and staging tables belong to the connection, which ends with the transaction. */
final class MysqlStatements extends StandardStatements {
    private static final int MOST_INDEX_PARTS = 16;
    private static final int YEAR_IN_SECONDS = 365 * 24 * 60 * 60;

    /** The staging tables that a {@link PagedUpdate} can read, with the number of their rows. */
    private final Map<String, Long> paged = new HashMap<>();

    MysqlStatements(Session session) {
        super(session);
    }

    /** The connection was set up when it was opened. */
    @Override
    public void begin() {}

    /** A lock's name has at most 64 characters. */
    @Override
    public void lock(TableName table) {
        String name = "qanat "
                + UUID.nameUUIDFromBytes(
                        dialect.quote(table).toLowerCase(Locale.ROOT).getBytes(UTF_8));
        if (session.number("SELECT get_lock(?, " + YEAR_IN_SECONDS + ")", name) != 1) {
            throw Failure.outside(
                    "Cannot lock " + table + ": the wait for another load of it was cut short. Run again.");
        }
    }

    /**
     * Adding an index later would commit. A staging table needs one only where the join starts from the table: in a
     * {@link PagedUpdate}, or where the table has none to find the keys by.
     */
    @Override
    public String stage(Table table, List<TableColumn> columns, int keyed) {
        List<TableColumn> key = columns.subList(0, keyed);
        boolean forUpdate = keyed < columns.size() && !columns.contains(Session.ROW_NUMBER);
        if (forUpdate && PagedUpdate.suits(table, key)) {
            String stage =
                    temporary(session, definitions(columns, keyed) + ", PRIMARY KEY (" + Sql.columns(keyed) + ")");
            paged.put(stage, 0L);
            return stage;
        }
        return temporary(session, definitions(columns, 0) + (isIndexed(table, key) ? "" : index(key)));
    }

    @Override
    public void afterStaging(String stage, int keyed, long rows) {
        paged.replace(stage, rows);
    }

    /** A view cannot be temporary here. */
    @Override
    public void expose(String stage, String name, List<TableColumn> columns) {
        session.execute("CREATE TEMPORARY TABLE " + name + " ENGINE = InnoDB ROW_FORMAT = DYNAMIC AS SELECT "
                + renamed(columns) + " FROM " + stage);
    }

    /** MariaDB cannot index a subquery on long text, and would compare every row with every key. */
    @Override
    public String joinable(String query, List<TableColumn> key) {
        String kept = temporary(session, definitions(key, 0) + ", first_row bigint" + index(key));
        session.execute("INSERT INTO " + kept + " " + query);
        return kept;
    }

    /** {@code required} is how many of the first columns refuse null. */
    private static String definitions(List<TableColumn> columns, int required) {
        return Sql.each(
                columns.size(),
                ", ",
                i -> "c" + i + " " + columns.get(i).declared() + (i < required ? " NOT NULL" : " NULL"));
    }

    private static String index(List<TableColumn> key) {
        int parts = Math.min(key.size(), MOST_INDEX_PARTS);
        List<String> index = IntStream.range(0, parts)
                .filter(i -> !DeclaredType.of(key.get(i)).base().equals("json"))
                .mapToObj(i -> Sql.column(i) + prefix(key.get(i), DeclaredType.INDEXED_CHARACTERS / parts))
                .toList();
        return index.isEmpty() ? "" : ", INDEX (" + String.join(", ", index) + ")";
    }

    private static String prefix(TableColumn column, int room) {
        DeclaredType declared = DeclaredType.of(column);
        boolean cut = column.type() instanceof TextType || column.type() instanceof BinaryType;
        return cut && (declared.size() == 0 || declared.size() > room) ? "(" + room + ")" : "";
    }

    /** Makes a temporary table, and gives its name. */
    static String temporary(Session session, String columns) {
        String name = stageName();
        try {
            session.execute(
                    "CREATE TEMPORARY TABLE " + name + " (" + columns + ") ENGINE = InnoDB ROW_FORMAT = DYNAMIC");
            return name;
        } catch (DatabaseError e) {
            if (!MysqlCatalogue.isDenial(session, e)) {
                throw e;
            }
            String database =
                    session.list("SELECT database()", row -> row.getString(1)).get(0);
            throw MysqlCatalogue.missingGrant(
                    session,
                    "stage the rows",
                    "CREATE TEMPORARY TABLES ON " + session.dialect().quote(database) + ".*");
        }
    }

    private static boolean isIndexed(Table table, List<TableColumn> key) {
        return table.keys().stream().anyMatch(TableColumn.names(key)::containsAll);
    }

    /** Starting from the table would read all of it, and wait for every row that another writer holds. */
    private String joined(Table table, List<TableColumn> key, Filter filter, String stage) {
        return "%s AS s %s %s AS t ON %s"
                .formatted(
                        stage,
                        isIndexed(table, key) ? "STRAIGHT_JOIN" : "JOIN",
                        dialect.quote(table.name()),
                        matching(key, filter));
    }

    @Override
    public long update(Write write, String stage, String only) {
        if (paged.getOrDefault(stage, 0L) > PagedUpdate.PAGE) {
            String update =
                    "UPDATE %s AS t FORCE INDEX (PRIMARY) STRAIGHT_JOIN %s AS s FORCE INDEX (PRIMARY) ON %s SET %s WHERE %s AND "
                            .formatted(
                                    dialect.quote(write.table().name()),
                                    stage,
                                    matching(write.key(), write.filter()),
                                    assignments("t.", write),
                                    only);
            return new PagedUpdate(session, stage).run(write.key(), page -> session.execute(update + page));
        }
        return session.execute("UPDATE %s SET %s WHERE %s"
                .formatted(joined(write.table(), write.key(), write.filter(), stage), assignments("t.", write), only));
    }

    @Override
    public Optional<NullSafeComparison> comparison(Table table) {
        // Nearly every collation ignores letter case or trailing spaces, so texts are compared as bytes.
        // A UUID kept as text has several spellings, which the database would tell apart.
        return Optional.of((column, one, other) -> Optional.of(
                        column.type() instanceof TextType
                                ? "NOT (CAST(%s AS BINARY) <=> CAST(%s AS BINARY))".formatted(one, other)
                                : "NOT (%s <=> %s)".formatted(one, other))
                .filter(any -> !(column.type() instanceof UuidType)));
    }

    @Override
    public long delete(Table table, List<TableColumn> key, Filter filter, @Nullable String stage) {
        return session.execute("DELETE t FROM "
                + (stage == null
                        ? dialect.quote(table.name()) + " AS t WHERE " + dialect.condition(filter)
                        : joined(table, key, filter, stage)));
    }

    /** The SQL may change the settings that Qanat relies on. */
    @Override
    public void runUserSql(String sql) {
        session.execute(sql);
        session.execute(MysqlDialect.SETTINGS);
    }
}
