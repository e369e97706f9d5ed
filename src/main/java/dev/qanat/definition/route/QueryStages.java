package dev.qanat.definition.route;

import static dev.qanat.definition.route.Nodes.all;
import static dev.qanat.definition.route.Nodes.entries;
import static dev.qanat.definition.route.Nodes.get;
import static dev.qanat.definition.route.Nodes.mapping;
import static dev.qanat.definition.route.Nodes.put;
import static dev.qanat.definition.route.Nodes.sequence;
import static dev.qanat.definition.route.Nodes.text;
import static java.util.Objects.requireNonNull;

import dev.qanat.definition.Dataflow;
import dev.qanat.definition.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.nodes.Node;

/** The steps of a route that belong to one query. */
final class QueryStages {
    /** Null for a dataflow's only query. */
    final @Nullable Node name;

    /** Its {@code qanat:read}, or else the first step that needs the rows which the message has by then. */
    final RunStep first;

    final Node source;
    final List<RunStep> stages = new ArrayList<>();

    /** The table that the route's own MERGE reads; empty if it has {@code qanat:merge}. */
    String stagedInto = "";

    /** The first of Qanat's steps after the route's own MERGE; null if that is the end of the transaction. */
    @Nullable
    RunStep afterOwnMerge;

    QueryStages(@Nullable Node name, RunStep first) {
        this.name = name;
        this.first = first;
        this.source = first.operation() == Operation.READ ? first.options() : mapping(List.of(), first.item());
    }

    List<RunStep> all(Operation operation) {
        return stages.stream().filter(stage -> stage.operation() == operation).toList();
    }

    Optional<RunStep> find(Operation operation) {
        return all(operation).stream().findFirst();
    }

    /** Puts the query's source, steps and destination into a mapping of the definition. */
    void addTo(Node definition) {
        put(definition, "source", source);
        put(
                definition,
                "steps",
                sequence(all(Operation.STEP).stream().map(RunStep::options).toList(), source));
        find(Operation.MAP).map(RunStep::options).ifPresent(options -> {
            Node destination = mapping(entries(options), options);
            for (Operation hook : List.of(Operation.BEFORE, Operation.AFTER)) {
                put(
                        destination,
                        hook.word(),
                        sequence(
                                all(hook).stream()
                                        .map(step -> requireNonNull(get(step.options(), "sql")))
                                        .toList(),
                                options));
            }
            put(definition, "destination", destination);
        });
    }

    Query in(Dataflow dataflow) {
        return dataflow.query(name == null ? dataflow.name() : text(name));
    }
}
