package dev.qanat.definition;

import static java.util.Objects.requireNonNull;

import dev.qanat.definition.bind.Specs;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A valid dataflow.
 *
 * @param spec with one way of starting a run in each trigger
 * @param queries in dependency order: each comes after the queries that it reads
 * @param adHoc whether it has no file, and takes its rows from a message
 * @param corrects the load whose rejected rows this dataflow reloads, if it was made by {@link Corrections}
 */
public record Dataflow(
        String name,
        DataflowSpec spec,
        List<Query> queries,
        boolean adHoc,
        @Nullable LoadName corrects) {
    /** Names a load: its dataflow, and its query unless the dataflow has just one. */
    public record LoadName(String dataflow, String query) {}

    public static Dataflow of(String name, DataflowSpec spec, boolean adHoc, ConnectorCatalog connectors) {
        List<Query> queries = new ArrayList<>();
        if (spec.source() != null) {
            queries.add(Query.of(name, "", new QuerySpec(spec.source(), spec.steps(), spec.destination()), connectors));
        }
        Set<String> ids = new HashSet<>();
        spec.queries().forEach((query, body) -> queries.add(Query.of(query, Query.id(query, ids), body, connectors)));
        return new Dataflow(
                name,
                spec.withSingleTriggers(),
                TopologicalSort.of(
                        queries,
                        (query, other) -> query.reads().contains(other.name()),
                        (query, other) -> query.joins(other.name()),
                        (query, other) -> query.mentions(other.name())),
                adHoc,
                null);
    }

    public Dataflow correcting(@Nullable LoadName load) {
        return new Dataflow(name, spec, queries, adHoc, load);
    }

    /** The load under whose name a query's state is kept. */
    public LoadName stateOwner(Query query) {
        return corrects != null ? corrects : new LoadName(name, query.id().isEmpty() ? "" : query.name());
    }

    /** Whether its source has {@code tables}, and so stands for a query for each table found in a run. */
    public boolean copiesTables() {
        return tablePatterns().isPresent();
    }

    /** The source as it is written, if it has {@code tables}. */
    public Optional<TableSourceSpec> tablePatterns() {
        return spec.source() instanceof TableSourceSpec source
                        && !source.tables().isEmpty()
                ? Optional.of(source)
                : Optional.empty();
    }

    /** This dataflow with a query for each of these tables, named after it. */
    public Dataflow forTables(List<String> tables) {
        Query pattern = queries.get(0);
        SourceSpec source = Specs.with(Specs.with(pattern.source(), "tables", List.of()), "exclude", List.of());
        Set<String> ids = new HashSet<>();
        List<Query> each = tables.stream()
                .map(table -> new Query(
                        table,
                        Query.id(table, ids),
                        Specs.with(source, "table", table),
                        pattern.steps(),
                        pattern.destination()))
                .toList();
        return new Dataflow(name, spec, each, adHoc, corrects);
    }

    /**
     * Whether any table fed by a query's source keeps a checkpoint. An append of files that are then moved keeps one
     * too, so that a run that dies between its commit and the move does not cause them to be appended again.
     */
    public boolean feedsCheckpointedLoad(Query root) {
        return root.source().partial() || loadsFedBy(root).stream().anyMatch(this::keepsCheckpoint);
    }

    /**
     * Whether a load keeps a checkpoint. With {@code move-to} alone, only an append to a table needs to know which
     * files it has loaded.
     */
    public boolean keepsCheckpoint(Query load) {
        SourceSpec source = Lineage.of(this, load).root().source();
        DestinationSpec target = destination(load);
        return source.partial()
                || (source.movesInput() && target.mode() == DestinationSpec.Mode.APPEND && !target.isFile());
    }

    /** Whether a rerun would append again the rows that an earlier run committed to this connection. */
    public boolean appendsWithoutCheckpoint(String connection) {
        return loads().getOrDefault(connection, List.of()).stream()
                .anyMatch(query -> destination(query).mode() == DestinationSpec.Mode.APPEND && !keepsCheckpoint(query));
    }

    /** Whether it loads its messages as they come. One with a trigger loads those that are waiting by then. */
    public boolean isConsumed() {
        return spec.trigger().isEmpty() && spec.sources().anyMatch(SourceSpec::isStream);
    }

    /** The name of one of a query's stages or steps in the history, which is also its id in a generated route. */
    public String activity(Query query, String word) {
        return name + (query.id().isEmpty() ? "" : "." + query.id()) + "." + word;
    }

    /** Whether its loads must know each row's place in the source: for a stream's order, or to retry rejected rows. */
    public boolean tracesRows() {
        return queries.stream()
                .filter(query -> query.destination() != null && keepsCheckpoint(query))
                .anyMatch(query -> destination(query).badRows() == DestinationSpec.OnBadRows.REJECT
                        || Lineage.of(this, query).root().source().isStream());
    }

    public boolean isWatched() {
        return spec.trigger().stream().anyMatch(TriggerSpec::watch);
    }

    /** The queries with destinations whose rows start at this one's source. */
    public List<Query> loadsFedBy(Query root) {
        return queries.stream()
                .filter(query -> query.destination() != null
                        && Lineage.of(this, query).root().name().equals(root.name()))
                .toList();
    }

    public Query query(String queryName) {
        return queries.stream()
                .filter(query -> query.name().equals(queryName))
                .findFirst()
                .orElseThrow();
    }

    /** Whether a source or a step may go through a route that the user wrote. */
    public boolean callsRoutes() {
        return queries.stream()
                .anyMatch(query -> query.source() instanceof CamelSourceSpec
                        || query.steps().values().stream()
                                .anyMatch(step -> step.action() instanceof StepAction.CallRoute));
    }

    /** Whether another query uses this one's rows. */
    public boolean isRead(Query query) {
        return queries.stream()
                .anyMatch(other ->
                        !other.equals(query) && (other.reads().contains(query.name()) || other.mentions(query.name())));
    }

    /** The queries that have destinations, by connection; parents and looked-up tables come first. */
    public Map<String, List<Query>> loads() {
        List<Query> loads = TopologicalSort.ofDependent(
                queries.stream().filter(query -> query.destination() != null).toList(),
                query -> destination(query).parent() != null
                        || !destination(query).fields().isEmpty(),
                (query, other) -> Stream.ofNullable(destination(query).parent())
                        .anyMatch(parent -> parent.query().equals(other.name())),
                (query, other) -> destination(query).lookupTables().stream()
                                .anyMatch(destination(other).target()::equalsIgnoreCase)
                        || (hasImplicitLookup(query)
                                && !hasImplicitLookup(other)
                                && destination(other).lookupTables().isEmpty()));
        Map<String, List<Query>> grouped = loads.stream()
                .collect(Collectors.groupingBy(
                        query -> destination(query).connectionName(), LinkedHashMap::new, Collectors.toList()));
        // A file keeps no state, so it would get its rows again after a later connection had failed.
        if (grouped.getOrDefault(ConnectionSpec.FILES, List.of()).stream()
                .anyMatch(query -> destination(query).mode() == DestinationSpec.Mode.APPEND)) {
            grouped.put(ConnectionSpec.FILES, requireNonNull(grouped.remove(ConnectionSpec.FILES)));
        }
        return grouped;
    }

    /** Whether a query has a lookup whose table only Dataverse's metadata names, so that it may be any other load's. */
    private static boolean hasImplicitLookup(Query query) {
        return destination(query).fields().entrySet().stream()
                .anyMatch(field -> field.getValue() != null
                        && (field.getValue().lookup() == null
                                ? field.getKey().matches("\\w+(\\.\\w+)+")
                                : field.getValue()
                                        .lookup()
                                        .tableNames()
                                        .findAny()
                                        .isEmpty()));
    }

    private static DestinationSpec destination(Query query) {
        return requireNonNull(query.destination());
    }
}
