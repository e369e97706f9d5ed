package dev.qanat.connector.dataverse;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.rows.Sql;
import dev.qanat.rows.Workspace;
import dev.qanat.rows.type.TextType;
import dev.qanat.table.Filter;
import dev.qanat.table.Table;
import dev.qanat.table.TableColumn;
import dev.qanat.table.TableName;
import dev.qanat.table.Tables;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An environment's tables: what the metadata says of them, and which of their rows a scan has to fetch. */
public final class DataverseTables implements Tables {
    private static final Map<String, String> OPERATORS = Map.of("=", "eq", ">=", "ge", "<=", "le", "<", "lt");

    private final Entities metadata;
    private final Workspace workspace;

    private final Map<Entity, RowCache> caches = new ConcurrentHashMap<>();
    private final Map<TableColumn, List<String>> ranges = new ConcurrentHashMap<>();
    private final Map<TableName, Boolean> loaded = new LinkedHashMap<>();
    private final Set<TableName> named = ConcurrentHashMap.newKeySet();
    private final Set<TableName> cascaded = ConcurrentHashMap.newKeySet();
    private final Map<TableName, String> pendingDeletes = new ConcurrentHashMap<>();
    private final Map<TableName, String> setAsideIds = new ConcurrentHashMap<>();

    public DataverseTables(Entities metadata) {
        this.metadata = metadata;
        this.workspace = metadata.api().workspace();
    }

    /**
     * Notes that a table is loaded, so that its columns have the types of what may be written, and not of what they may
     * hold. Only the lookups of such tables, and those that their deletes reach, count as referrers.
     */
    public void loads(TableName table, boolean deletes) {
        loaded.merge(table, deletes, Boolean::logicalOr);
    }

    /** Leaves out of every scan the rows whose ids a query gives, since they will be deleted. */
    public void hide(TableName table, String ids) {
        pendingDeletes.merge(table, ids, (one, other) -> one + " UNION ALL " + other);
    }

    /**
     * Also leaves the rows with these ids out of every scan. Each call replaces the last one's ids; null clears them.
     */
    public void setAside(TableName table, @Nullable String ids) {
        setAsideIds.compute(table, (same, old) -> ids);
    }

    public Entity entity(TableName table) {
        return metadata.entity(table.name())
                .orElseThrow(() -> Failure.data("Cannot find the table " + Wording.quoted(table.name())
                        + " in Dataverse. " + Wording.suggestion(table.name(), metadata.names())));
    }

    private RowCache cache(Entity entity) {
        return caches.computeIfAbsent(entity, missing -> new RowCache(metadata.api(), entity));
    }

    /** Notes the columns that a load will compare, so that a lookup into the same table reads them too. */
    public void expect(Entity entity, List<Attribute> columns) {
        cache(entity).expect(columns);
    }

    public void changed(Entity entity) {
        cache(entity).changed();
    }

    /** Whether a column's values have been read, so that scanning them again costs no request. */
    public boolean hasRead(Entity entity, Attribute column) {
        return cache(entity).has(column);
    }

    /** A query of the ids that a table was seen to have, if any of it was read. */
    public Optional<String> seenIds(String table) {
        return caches.entrySet().stream()
                .filter(each -> each.getKey().name().equals(table))
                .flatMap(each -> each.getValue().seenIds().stream())
                .findFirst();
    }

    /** Returns a query of the {@code ids}, as text, that exist in a table, including rows that will be deleted. */
    public String existing(Entity entity, String ids) {
        String rows = cache(entity).rows(List.of(), "", new RowCache.Keys(List.of(entity.id()), ids));
        return "(" + ids + ") INTERSECT SELECT " + Sql.name(entity.id().name()) + " FROM " + rows;
    }

    @Override
    public Workspace workspace() {
        return workspace;
    }

    @Override
    public TableName resolve(String name) {
        TableName table = new TableName(null, metadata.resolve(name));
        named.add(table);
        return table;
    }

    @Override
    public Table table(String name) {
        return describe(entity(resolve(name)).tableName()).orElseThrow();
    }

    @Override
    public Optional<Table> describe(TableName name) {
        return metadata.entity(name.name()).map(entity -> {
            boolean loads = loaded.containsKey(name);
            List<TableColumn> columns = entity.attributes().stream()
                    .map(isWritten(name) ? this::column : Attribute::readColumn)
                    .toList();
            return new Table(
                    name,
                    columns,
                    List.of(entity.id().name()),
                    loads && entity.keysAreActive() ? List.copyOf(entity.keys().values()) : List.of(),
                    referrers(entity),
                    Set.of(Table.Trait.REFUSES_ROWS));
        });
    }

    private boolean isWritten(TableName table) {
        return loaded.containsKey(table) || table.name().equals(Entity.STATE);
    }

    private TableColumn column(Attribute attribute) {
        TableColumn column = attribute.column();
        ranges.put(column, attribute.range());
        return column;
    }

    private List<Table.Referrer> referrers(Entity entity) {
        TableName name = entity.tableName();
        boolean deletes = loaded.getOrDefault(name, false) || cascaded.contains(name);
        List<Table.Referrer> dependants = deletes ? entity.dependants() : List.of();
        dependants.stream().filter(Table.Referrer::cascades).forEach(child -> cascaded.add(child.child()));
        Stream<Table.Referrer> own = loaded.keySet().stream()
                .filter(any -> loaded.containsKey(name))
                .flatMap(child -> metadata.entity(child.name()).stream())
                .flatMap(child -> child.referring(entity).stream());
        return Stream.concat(dependants.stream(), own).toList();
    }

    /** A table that is only used for lookups is not counted: the first read shows whether it is small. */
    @Override
    public long estimate(Table table) {
        if (table.is(Table.Trait.PLANNED)) {
            return 0;
        }
        return isWritten(table.name()) ? cache(entity(table.name())).estimate() : RowCache.MANY;
    }

    @Override
    public long count(Table table, Filter filter) {
        return workspace.count(scan(Scan.of(table, List.of(), filter)));
    }

    @Override
    public Probe probe(Table table, List<TableColumn> key, String query) {
        return new Probe(workspace.table(query), key);
    }

    @Override
    public String repeats(Probe probe) {
        return workspace.table(
                "SELECT * FROM (SELECT r.c%s AS c0, min(r.c%1$s) OVER (PARTITION BY %s) AS c1 FROM %s r) WHERE c0 <> c1"
                        .formatted(probe.key().size(), KeyMatching.identity(probe, i -> "r.c" + i), probe.name()));
    }

    @Override
    public String stored(TableColumn column, String texts) {
        throw new IllegalStateException("no column of Dataverse is checked");
    }

    @Override
    public Optional<String> limit(TableColumn column, String value) {
        return Optional.ofNullable(ranges.get(column))
                .filter(range -> !range.isEmpty())
                .map(range -> "CASE WHEN %s NOT BETWEEN %s AND %s THEN 'is out of range (%2$s to %3$s)' END"
                        .formatted(value, range.get(0), range.get(1)))
                .or(() -> Tables.super.limit(column, value));
    }

    /** Dataverse has no empty text: it stores null. */
    @Override
    public String withinLimit(TableColumn column, String value, Optional<String> excess) {
        return column.type() instanceof TextType
                ? "nullif(" + value + ", '')"
                : Tables.super.withinLimit(column, value, excess);
    }

    @Override
    public String scan(Scan scan) {
        return workspace.view(KeyMatching.query(scan, columns -> rows(scan, columns)));
    }

    /** A relation of text with at least the scan's rows. */
    private String rows(Scan scan, List<TableColumn> columns) {
        Table table = scan.table();
        if (table.is(Table.Trait.PLANNED)) {
            return "(SELECT 1 LIMIT 0)";
        }
        Entity entity = entity(table.name());
        Function<List<TableColumn>, List<Attribute>> attributes = some -> some.stream()
                .filter(column -> !KeyMatching.isPlanned(table, column))
                .map(column -> entity.attribute(column.name()))
                .toList();
        String filter = scan.filter().conditions().stream()
                .filter(condition -> !scan.filter().inverted()
                        && OPERATORS.containsKey(condition.operator())
                        && !KeyMatching.isPlanned(table, condition.column()))
                // Only equality means the same for text in both places.
                .filter(condition ->
                        condition.operator().equals("=") || !(condition.column().type() instanceof TextType))
                .flatMap(condition -> entity
                        .find(condition.column().name())
                        .filter(Attribute::isFilterable)
                        .map(attribute -> attribute.compared(
                                requireNonNull(OPERATORS.get(condition.operator())), condition.value()))
                        .stream())
                .collect(joining(" and "));
        Probe within = scan.within();
        RowCache.Keys keys = within == null
                        || within.key().stream().anyMatch(column -> KeyMatching.isPlanned(table, column))
                ? null
                : new RowCache.Keys(
                        attributes.apply(within.key()),
                        "SELECT DISTINCT "
                                + Sql.each(
                                        within.key().size(),
                                        ", ",
                                        i -> within.key().get(i).type().format("c" + i)) + " FROM " + within.name());
        String rows = keys != null && !named.contains(table.name()) && !isVisible(entity)
                ? "(SELECT "
                        + Stream.concat(Stream.of(entity.id()), attributes.apply(columns).stream())
                                .distinct()
                                .map(column -> "NULL::VARCHAR AS " + Sql.name(column.name()))
                                .collect(joining(", "))
                        + " LIMIT 0)"
                : cache(entity).rows(attributes.apply(columns), filter, keys);
        String hidden = Stream.of(pendingDeletes, setAsideIds)
                .flatMap(ids -> Stream.ofNullable(ids.get(table.name())))
                .collect(joining(" UNION ALL "));
        return hidden.isEmpty()
                ? rows
                : "(FROM " + rows + " WHERE " + Sql.name(entity.id().name()) + " NOT IN (" + hidden + "))";
    }

    /** Whether a table that only a cascade leads to may be read. The cascade deletes its rows even if it may not. */
    private boolean isVisible(Entity entity) {
        ApiResponse answer =
                metadata.api().get(entity.set() + "?$select=" + entity.id().name() + "&$top=1");
        return answer.status() != 403
                && !answer.refuses()
                && !(answer.succeeded() && answer.json().get("value").items().isEmpty());
    }
}
