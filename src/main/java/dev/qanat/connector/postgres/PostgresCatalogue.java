package dev.qanat.connector.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.qanat.dialect.Catalogue;
import dev.qanat.dialect.Constraints;
import dev.qanat.dialect.Ddl;
import dev.qanat.dialect.Dialect;
import dev.qanat.dialect.Session;
import dev.qanat.failure.Failure;
import dev.qanat.rows.type.Type;
import dev.qanat.table.Table;
import dev.qanat.table.TableColumn;
import dev.qanat.table.TableColumn.Trait;
import dev.qanat.table.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * PostgreSQL's catalogue. It is read by plain queries, which see a table that another load has just committed. They are
 * planned anew for each table, so they avoid joins, which take several times longer to plan than to run.
 */
final class PostgresCatalogue implements Catalogue {
    private static final int LONGEST_NAME = 63;
    /** The planner takes a table that was never vacuumed for ten pages at least, which hold up to this many rows. */
    private static final int GUESSED_ROWS = 3000;

    /** Over pg_type: the name of a built-in type, empty for another, and null for a domain. */
    private static final String BASE_NAME =
            "CASE WHEN typtype = 'd' THEN NULL WHEN typnamespace = 'pg_catalog'::regnamespace THEN typname ELSE '' END";

    static final String KEY_COLUMNS = """
            ARRAY(SELECT attname::text FROM unnest(%s) WITH ORDINALITY k (n, place)
                  JOIN pg_attribute ON attrelid = %s AND attnum = n ORDER BY place)""";

    private final Session session;
    private final Dialect dialect;

    PostgresCatalogue(Session session) {
        this.session = session;
        this.dialect = session.dialect();
    }

    /** A name is taken as written if there is such a table, and else in lower case, as unquoted SQL would take it. */
    @Override
    public TableName resolve(TableName name) {
        String query = """
                SELECT coalesce(nspname, schema, 'public'), coalesce(found, name) FROM (
                    SELECT schema, name, nspname, (
                        SELECT relname FROM pg_class
                        WHERE relnamespace = n.oid AND relname IN (name, lower(name)) AND relkind IN ('r', 'p', 'v', 'm', 'f')
                        ORDER BY relname <> name LIMIT 1) AS found
                    FROM (SELECT ?::text::name AS schema, ?::text::name AS name) given
                    LEFT JOIN pg_namespace n ON CASE WHEN schema IS NULL THEN nspname = ANY (current_schemas(false))
                                                     ELSE nspname IN (schema, lower(schema)) END
                    OFFSET 0) places
                ORDER BY found IS NULL, nspname <> schema, found <> name, array_position(current_schemas(false), nspname)
                LIMIT 1""";
        return session.list(query, row -> new TableName(row.getString(1), row.getString(2)), name.schema(), name.name())
                .get(0);
    }

    /**
     * A row of pg_class.
     *
     * @param indirect whether rows must reach it by INSERT
     * @param rewritten whether it is a view or has rules
     * @param mayHaveTriggers false if it has none, not even those with which a foreign key guards its parent
     */
    private record Relation(
            String oid, boolean indirect, boolean rewritten, boolean inherited, boolean mayHaveTriggers) {}

    /** A unique index. */
    private record Key(List<String> columns, boolean primary, boolean immediate) {}

    @Override
    public Optional<Table> describe(TableName name) {
        String query = """
                SELECT oid, relkind NOT IN ('r', 'p') OR relhasrules OR row_security_active(oid),
                       relkind = 'v' OR relhasrules, relkind = 'r' AND relhassubclass, relhastriggers OR relkind = 'p'
                FROM pg_class
                WHERE relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = ?) AND relname = ?
                    AND relkind IN ('r', 'p', 'v', 'm', 'f')""";
        return session
                .list(
                        query,
                        row -> new Relation(
                                row.getString(1),
                                row.getBoolean(2),
                                row.getBoolean(3),
                                row.getBoolean(4),
                                row.getBoolean(5)),
                        name.schema(),
                        name.name())
                .stream()
                .findFirst()
                .map(relation -> describe(name, relation));
    }

    private Table describe(TableName name, Relation relation) {
        Map<String, TableColumn> columns = columns(relation.oid());
        List<Key> keys = keys(relation.oid(), columns);
        Optional<Key> primary = keys.stream().filter(Key::primary).findFirst();
        return new Table(
                name,
                List.copyOf(columns.values()),
                primary.map(Key::columns).orElse(List.of()),
                keys.stream()
                        .filter(key -> !key.primary() && key.immediate())
                        .map(Key::columns)
                        .toList(),
                relation.mayHaveTriggers() ? referrers(relation.oid()) : List.of(),
                traits(
                        relation.indirect()
                                || primary.filter(key -> !key.immediate()).isPresent(),
                        relation.rewritten() || relation.inherited(),
                        relation.rewritten()
                                || (relation.mayHaveTriggers() && hasTriggerBeforeInsert(relation.oid()))));
    }

    private boolean hasTriggerBeforeInsert(String oid) {
        String query = """
                SELECT FROM pg_trigger WHERE tgtype & 7 = 7 AND tgenabled <> 'D'
                    AND tgrelid = ANY (%s::oid || ARRAY(SELECT relid::oid FROM pg_partition_tree(%1$s)))""";
        return !session.list(query.formatted(oid), row -> true).isEmpty();
    }

    private static Set<Table.Trait> traits(boolean indirect, boolean mayRouteRows, boolean maySkipRows) {
        if (!maySkipRows) {
            return indirect ? Set.of(Table.Trait.INSERT_ONLY) : Set.of();
        }
        return mayRouteRows
                ? Set.of(Table.Trait.INSERT_ONLY, Table.Trait.SKIPS_INSERTS, Table.Trait.ROUTES_ROWS)
                : Set.of(Table.Trait.INSERT_ONLY, Table.Trait.SKIPS_INSERTS);
    }

    /** Gives the columns in their order, by their numbers. */
    private Map<String, TableColumn> columns(String oid) {
        String query = """
                SELECT attnum, attname, format_type(atttypid, atttypmod) AS declared, atttypid, atttypmod, attnotnull,
                       (SELECT %s FROM pg_type WHERE oid = atttypid) AS base,
                       atthasdef OR attidentity <> '' AS defaulted, attgenerated <> '' AS generated,
                       attidentity <> '' OR (SELECT pg_get_expr(adbin, adrelid) LIKE 'nextval(%%' FROM pg_attrdef
                                             WHERE adrelid = attrelid AND adnum = attnum) AS counted,
                       (SELECT NOT collisdeterministic FROM pg_collation WHERE oid = attcollation) AS collated
                FROM pg_attribute WHERE attrelid = %s AND attnum > 0 AND NOT attisdropped ORDER BY attnum""";
        Map<String, BaseType> domains = new HashMap<>();
        Map<String, TableColumn> columns = new LinkedHashMap<>();
        session.list(query.formatted(BASE_NAME, oid), row -> {
                    String name = row.getString("attname");
                    String declared = row.getString("declared");
                    String baseName = row.getString("base");
                    BaseType base = baseName == null
                            ? domains.computeIfAbsent(row.getString("atttypid"), this::baseOfDomain)
                            : new BaseType(baseName, row.getInt("atttypmod"), false, false);
                    Optional<Type> type = PostgresTypes.read(base.name(), base.modifier());
                    TableColumn column = type.map(known -> TableColumn.of(name, known, declared))
                            .orElseGet(() -> PostgresTypes.opaque(name, declared))
                            .with(Trait.CHECKED, baseName == null)
                            .with(Trait.COLLATED, type.isEmpty() || row.getBoolean("collated"))
                            .with(Trait.NOT_NULL, base.required() || row.getBoolean("attnotnull"))
                            .with(Trait.DEFAULTED, base.defaulted() || row.getBoolean("defaulted"))
                            .with(Trait.GENERATED, row.getBoolean("generated"))
                            .with(Trait.IDENTITY, row.getBoolean("counted"));
                    return Map.entry(row.getString("attnum"), column);
                })
                .forEach(numbered -> columns.put(numbered.getKey(), numbered.getValue()));
        return columns;
    }

    /** The type under any domains, and whether one of those forbids null or has a default. */
    private record BaseType(String name, int modifier, boolean required, boolean defaulted) {}

    private BaseType baseOfDomain(String oid) {
        String query = """
                WITH RECURSIVE typed (type, modifier, required, defaulted) AS (
                    SELECT %s::oid, -1, false, false
                    UNION ALL
                    SELECT typbasetype, typtypmod, required OR typnotnull, defaulted OR typdefault IS NOT NULL
                    FROM typed JOIN pg_type ON oid = type AND typtype = 'd')
                SELECT %s, modifier, required, defaulted FROM typed JOIN pg_type ON oid = type AND typtype <> 'd'""";
        return session.list(
                        query.formatted(oid, BASE_NAME),
                        row -> new BaseType(row.getString(1), row.getInt(2), row.getBoolean(3), row.getBoolean(4)))
                .get(0);
    }

    private List<Key> keys(String oid, Map<String, TableColumn> columns) {
        String query = """
                SELECT (indkey::int2[])[0:indnkeyatts - 1], indisprimary, indimmediate FROM pg_index
                WHERE indrelid = %s AND indisunique AND indisvalid AND indpred IS NULL AND indexprs IS NULL""";
        return session.list(
                query.formatted(oid),
                row -> new Key(
                        Session.texts(row, 1).stream()
                                .map(number ->
                                        requireNonNull(columns.get(number)).name())
                                .toList(),
                        row.getBoolean(2),
                        row.getBoolean(3)));
    }

    private List<Table.Referrer> referrers(String oid) {
        String query = """
                SELECT nspname, relname, %s, %s, confdeltype = 'c'
                FROM pg_constraint JOIN pg_class c ON c.oid = conrelid JOIN pg_namespace n ON n.oid = relnamespace
                WHERE contype = 'f' AND confrelid = %s AND (conparentid = 0 OR NOT relispartition)""";
        return session.list(
                query.formatted(
                        KEY_COLUMNS.formatted("conkey", "conrelid"),
                        KEY_COLUMNS.formatted("confkey", "confrelid"),
                        oid),
                row -> new Table.Referrer(
                        new TableName(row.getString(1), row.getString(2)),
                        Session.texts(row, 3),
                        Session.texts(row, 4),
                        row.getBoolean(5)));
    }

    @Override
    public Constraints constraints(Table table) {
        return new PostgresConstraints(session, table);
    }

    /** Uses the planner's estimate, which allows for partitions and for pages added since the last ANALYZE. A small table is counted, since its estimate may be a hundred times too high. */
    @Override
    public long estimate(Table table) {
        String plan = session.list("EXPLAIN SELECT FROM " + dialect.quote(table.name()), row -> row.getString(1))
                .get(0);
        Matcher rows = Pattern.compile(" rows=(\\d+) width=\\d+\\)$").matcher(plan);
        long planned = rows.find() ? Long.parseLong(rows.group(1)) : 1;
        if (planned > GUESSED_ROWS || table.is(Table.Trait.INSERT_ONLY)) {
            return planned;
        }
        return session.number("SELECT count(*) FROM (SELECT FROM %s LIMIT %s) t"
                .formatted(dialect.quote(table.name()), GUESSED_ROWS));
    }

    @Override
    public TableColumn design(String name, Type type, boolean indexed) {
        String kept = name;
        while (kept.getBytes(UTF_8).length > LONGEST_NAME) {
            kept = kept.substring(0, kept.offsetByCodePoints(kept.length(), -1));
        }
        return PostgresTypes.design(kept, type);
    }

    @Override
    public boolean wasCreatedByQanat(Table table) {
        return session.number(
                        "SELECT count(*) WHERE obj_description(?::regclass, 'pg_class') = ?",
                        dialect.quote(table.name()),
                        Ddl.SIGNATURE)
                > 0;
    }

    /** An index is built much faster from all the rows than row by row. */
    @Override
    public Ddl create(Table table) {
        List<String> first = new ArrayList<>();
        String schema = requireNonNull(table.name().schema());
        if (session.number("SELECT count(*) FROM pg_namespace WHERE nspname = ?", schema) == 0) {
            first.add("CREATE SCHEMA " + dialect.quote(schema));
        }
        first.add(Ddl.createTable(dialect, table, List.of()));
        first.add(Ddl.sign(dialect, table));
        return new Ddl(
                first,
                Ddl.keys(dialect, table).stream()
                        .map(key -> alter(table) + "ADD " + key)
                        .toList());
    }

    @Override
    public List<String> add(Table table, TableColumn column) {
        return List.of(alter(table) + "ADD COLUMN " + dialect.quote(column.name()) + " " + column.declared());
    }

    @Override
    public List<String> widen(Table table, TableColumn column, TableColumn wider) {
        String collation =
                session.list("""
                        SELECT ' COLLATE ' || attcollation::regcollation FROM pg_attribute
                        WHERE attrelid = ?::regclass AND attname = ? AND attcollation NOT IN (0, 100)""", row -> row.getString(1), dialect.quote(table.name()), column.name()).stream()
                        .collect(joining());
        return List.of(alter(table) + "ALTER COLUMN " + dialect.quote(column.name()) + " TYPE " + wider.declared()
                + collation);
    }

    @Override
    public List<String> retype(Table table, TableColumn column, TableColumn typed) {
        long free = session.number("""
                SELECT count(*) FROM pg_attribute JOIN pg_class c ON c.oid = attrelid
                WHERE attrelid = ?::regclass AND attname = ? AND pg_has_role(relowner, 'USAGE')
                    AND NOT EXISTS (SELECT FROM pg_depend WHERE refobjid = attrelid AND refobjsubid = attnum)""", dialect.quote(table.name()), column.name());
        return free == 0
                ? List.of()
                : List.of(alter(table)
                        + "ALTER COLUMN %s TYPE %s USING %1$s::text::%2$s"
                                .formatted(dialect.quote(column.name()), typed.declared()));
    }

    private String alter(Table table) {
        return "ALTER TABLE " + dialect.quote(table.name()) + " ";
    }

    @Override
    public void requireWritable(Table table, Map<String, List<TableColumn>> privileges) {
        String name = dialect.quote(table.name());
        List<String> checks = new ArrayList<>();
        privileges.forEach((privilege, columns) -> {
            String granted = columns.stream()
                    .filter(column -> !column.is(Trait.PLANNED))
                    .map(column ->
                            "has_column_privilege(t, " + PostgresDialect.text(column.name()) + ", '" + privilege + "')")
                    .reduce((one, other) -> one + " AND " + other)
                    .orElse("has_table_privilege(t, '" + privilege + "')");
            checks.add("SELECT '" + privilege + " ON ' || t FROM given WHERE NOT (" + granted + ")");
        });
        for (TableColumn column : privileges.getOrDefault("INSERT", List.of())) {
            if (column.is(Trait.IDENTITY)) {
                checks.add("""
                        SELECT 'USAGE, UPDATE ON SEQUENCE ' || s FROM (%s) q (s)
                        WHERE NOT (has_sequence_privilege(s, 'USAGE, SELECT') AND has_sequence_privilege(s, 'USAGE, UPDATE'))""".formatted(sequence(name, column)));
            }
        }
        if (!checks.isEmpty()) {
            String query =
                    "WITH given AS (SELECT ?::regclass AS t) SELECT 'GRANT ' || g || ' TO ' || quote_ident(current_user)"
                            + " FROM (" + String.join(" UNION ALL ", checks) + ") missing (g)";
            List<String> missing = session.list(query, row -> row.getString(1), name);
            if (!missing.isEmpty()) {
                throw Failure.data("Cannot write to " + table.name() + ": a grant is missing. Have its owner run: "
                        + String.join("; ", missing) + ".");
            }
        }
    }

    /** A query for the sequence behind an identity column, or behind a default that calls nextval. */
    static String sequence(String table, TableColumn column) {
        return """
                SELECT coalesce(pg_get_serial_sequence(%s, attname)::regclass, (
                    SELECT refobjid::regclass FROM pg_attrdef d
                    JOIN pg_depend ON classid = 'pg_attrdef'::regclass AND objid = d.oid
                    JOIN pg_sequence ON seqrelid = refobjid
                    WHERE adrelid = attrelid AND adnum = attnum LIMIT 1))
                FROM pg_attribute WHERE attrelid = %1$s::regclass AND attname = %s""".formatted(PostgresDialect.text(table), PostgresDialect.text(column.name()));
    }
}
