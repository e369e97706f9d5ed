package dev.qanat.definition.route;

import static dev.qanat.definition.route.Nodes.get;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.qanat.definition.Dataflow;
import dev.qanat.definition.DestinationSpec;
import dev.qanat.definition.DestinationSpec.Mode;
import dev.qanat.definition.Formats;
import dev.qanat.definition.MessageSourceSpec;
import dev.qanat.definition.bind.YamlDocument;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.nodes.Node;

/** The rules between a route's steps and the valid dataflow that was read from them. */
record LoadRules(Dataflow dataflow, RouteReader route, YamlDocument document) {
    void check(Predicate<String> isDatabase) {
        checkTransactions();
        Set<String> stages = new HashSet<>();
        for (QueryStages query : route.queries()) {
            checkFileKeys(query);
            if (!query.stagedInto.isEmpty()) {
                Node stage = query.find(Operation.STAGE).orElseThrow().place();
                DestinationSpec destination = requireNonNull(query.in(dataflow).destination());
                checkOwnMerge(stage, destination, isDatabase.test(destination.connectionName()));
                if (!query.stagedInto.matches("[a-z_][a-z0-9_]{0,59}") || !stages.add(query.stagedInto)) {
                    document.add(
                            stage,
                            "Each MERGE of your own needs its own staging table. Set into to a name of small letters, digits and _.");
                }
            }
        }
        if (dataflow.copiesTables()) {
            route.steps().stream()
                    .takeWhile(step -> step.transaction() == null)
                    .dropWhile(step -> step.operation() != Operation.READ)
                    .filter(step -> step.operation() == null && !BodyEffects.ignoresRows(step.item()))
                    .forEach(
                            step -> document.add(
                                    step.place(),
                                    "With tables, one message stands for all the tables, so this step"
                                            + " would miss rows. Use a qanat:step with route: direct:NAME, which gets each table's."));
        } else if (dataflow.tracesRows()) {
            route.queries().forEach(this::checkRowsAreKept);
        }
    }

    private void checkFileKeys(QueryStages query) {
        if (query.in(dataflow).source() instanceof MessageSourceSpec source
                && lastToChangeRows(route.steps().subList(0, route.steps().indexOf(query.first)))
                        .filter(step -> BodyEffects.givesQueryRows(step.item()))
                        .isPresent()) {
            Formats.unusedByMaps(source.layout())
                    .forEach((key, why) -> document.add(requireNonNullElse(get(query.source, key), query.source), why));
        }
    }

    /** A run refuses changed rows too, where the route's text does not tell. */
    private void checkRowsAreKept(QueryStages query) {
        List<RunStep> steps = route.steps();
        // A query with a name is held, so its qanat:map takes nothing from the message.
        Stream.of(Operation.STEP, query.name == null ? Operation.MAP : Operation.HOLD)
                .flatMap(operation -> query.all(operation).stream())
                .flatMap(stage ->
                        lastToChangeRows(steps.subList(steps.indexOf(query.first), steps.indexOf(stage))).stream())
                .filter(step -> BodyEffects.replacesRows(step.item()))
                .forEach(step -> document.add(step.place(), RouteReader.CHANGED_ROWS));
    }

    /** The last of these steps that may decide which rows the message holds. */
    private static Optional<RunStep> lastToChangeRows(List<RunStep> steps) {
        return steps.stream()
                .filter(step -> step.operation() == null
                        ? !BodyEffects.keepsRows(step.item())
                        : Set.of(Operation.READ, Operation.STEP).contains(step.operation()))
                .reduce((earlier, later) -> later);
    }

    private void checkTransactions() {
        Map<Node, String> connections = new HashMap<>();
        for (QueryStages query : route.queries()) {
            RunStep map = query.find(Operation.MAP).orElse(null);
            if (map != null) {
                String connection =
                        requireNonNull(query.in(dataflow).destination()).connectionName();
                boolean fits = connections.containsKey(map.transaction())
                        ? connection.equals(connections.get(map.transaction()))
                        : !connections.containsValue(connection);
                connections.putIfAbsent(map.transaction(), connection);
                if (!fits) {
                    document.add(
                            map.place(),
                            "The tables of a connection commit together, and apart from all others. Give each connection one policy "
                                    + RouteWriter.TRANSACTION + ".");
                }
            }
            Stream.concat(query.all(Operation.BEFORE).stream(), query.all(Operation.AFTER).stream())
                    .filter(hook -> map == null || !Objects.equals(hook.transaction(), map.transaction()))
                    .forEach(hook -> document.add(
                            hook.place(),
                            "This SQL belongs in the transaction that has its query's qanat:map. Move it there."));
        }
    }

    private void checkOwnMerge(Node stage, DestinationSpec destination, boolean isDatabase) {
        if (!isDatabase || dataflow.copiesTables()) {
            document.add(
                    stage, "A MERGE of your own needs one table of a SQL database. Put qanat:merge after this step.");
        }
        Map<String, Boolean> ignored = new LinkedHashMap<>();
        ignored.put(
                "this mode",
                Stream.of(Mode.INSERT, Mode.UPDATE, Mode.HISTORY).anyMatch(mode -> mode == destination.mode()));
        ignored.put("audit", destination.audit() != null);
        ignored.put("mark", destination.mark().isPresent());
        ignored.put(
                "insert-only",
                destination.fields().values().stream().anyMatch(field -> field != null && field.insertOnly()));
        ignored.forEach((option, given) -> {
            if (given) {
                document.add(
                        stage,
                        "Your own MERGE decides what is inserted and updated, so " + option
                                + " would have no effect. Remove it from qanat:map, or put qanat:merge after this step.");
            }
        });
    }
}
