package dev.qanat.definition.route;

import static dev.qanat.definition.route.Nodes.kind;
import static java.util.Objects.requireNonNull;

import dev.qanat.definition.Dataflow;
import dev.qanat.definition.DestinationSpec;
import dev.qanat.definition.DestinationSpec.Mode;
import dev.qanat.definition.bind.YamlDocument;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.nodes.Node;

/** The rules between a route's steps and the valid dataflow that was read from them. */
record LoadRules(Dataflow dataflow, RouteReader route, YamlDocument document) {
    /** The steps that neither read nor change the rows in a message. */
    private static final Set<String> HARMLESS =
            Set.of("log", "delay", "setHeader", "setHeaders", "setProperty", "setVariable", "setVariables");

    void check(Predicate<String> isDatabase) {
        checkTransactions();
        Set<String> stages = new HashSet<>();
        for (QueryStages query : route.queries()) {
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
                    .filter(step -> step.operation() == null && !HARMLESS.contains(kind(step.item())))
                    .forEach(
                            step -> document.add(
                                    step.place(),
                                    "With tables, one message stands for all the tables, so this step"
                                            + " would miss rows. Use a qanat:step with route: direct:NAME, which gets each table's."));
        }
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
