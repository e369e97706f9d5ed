package dev.qanat.definition;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A valid dataflow.
 *
 * @param queries each after those it reads
 * @param adHoc whether it has no file, and takes its rows from a message
 */
public record Dataflow(String name, DataflowSpec spec, List<Query> queries, boolean adHoc) {
    static Dataflow of(String name, DataflowSpec spec, boolean adHoc) {
        List<Query> queries = new ArrayList<>();
        if (spec.source() != null) {
            queries.add(Query.of(name, "", new QuerySpec(spec.source(), spec.steps(), spec.destination())));
        }
        Set<String> ids = new HashSet<>();
        spec.queries().forEach((query, body) -> queries.add(Query.of(query, Query.id(query, ids), body)));
        return new Dataflow(
                name,
                spec,
                Order.of(
                        queries,
                        (query, other) -> query.reads().contains(other.name()),
                        (query, other) -> query.mentions(other.name())),
                adHoc);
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
                .anyMatch(query -> query.source().camel() != null
                        || query.steps().values().stream().anyMatch(step -> step.route() != null));
    }

    /** Whether another query uses this one's rows. */
    public boolean isRead(Query query) {
        return queries.stream()
                .anyMatch(other ->
                        !other.equals(query) && (other.reads().contains(query.name()) || other.mentions(query.name())));
    }

    /** The queries that have destinations, by connection; parents and looked-up tables come first. */
    public Map<String, List<Query>> loads() {
        List<Query> loads = Order.of(
                queries.stream().filter(query -> query.destination() != null).toList(),
                (query, other) -> Stream.ofNullable(destination(query).parent())
                        .anyMatch(parent -> parent.query().equals(other.name())),
                (query, other) -> destination(query).lookedUp().stream()
                        .anyMatch(destination(other).target()::equalsIgnoreCase));
        return loads.stream()
                .collect(Collectors.groupingBy(
                        query -> destination(query).connectionName(), LinkedHashMap::new, Collectors.toList()));
    }

    private static DestinationSpec destination(Query query) {
        return requireNonNull(query.destination());
    }
}
