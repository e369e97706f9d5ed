package dev.qanat.definition.route;

import static dev.qanat.definition.route.Nodes.get;
import static dev.qanat.definition.route.Nodes.node;
import static dev.qanat.definition.route.Nodes.text;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.qanat.definition.bind.Key;
import dev.qanat.definition.bind.YamlDocument;
import dev.qanat.failure.Wording;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.nodes.Node;

/** Sorts a run's steps into their queries, and reports the first that is out of order. */
final class StageOrder {
    private static final String DEFAULT_STAGE = "qanat_staged";

    private final YamlDocument document;
    private final Map<String, QueryStages> queries = new LinkedHashMap<>();
    private final List<RunStep> configures = new ArrayList<>();

    /** The query that is being read and shaped, or else the one that was last mapped. */
    private @Nullable QueryStages query;

    private @Nullable Node transaction;

    /** The last of Qanat's steps, other than qanat:configure. */
    private @Nullable RunStep last;

    private boolean ownStepsSinceLast;
    private boolean broken;

    StageOrder(Node run, List<RunStep> steps, YamlDocument document) {
        this.document = document;
        for (RunStep step : steps) {
            Operation operation = step.operation();
            if (operation == null) {
                ownStepsSinceLast |= transaction == null || transaction.equals(step.transaction());
            } else if (operation == Operation.CONFIGURE) {
                configures.add(step);
            } else if (!broken) {
                add(step, operation);
                last = step;
                ownStepsSinceLast = false;
            }
        }
        if (transaction == null) {
            refuse(
                    run,
                    "The run loads nothing. It needs the policy " + RouteWriter.TRANSACTION
                            + ", with qanat:begin, qanat:map, qanat:compare, qanat:stage and qanat:merge.");
        } else {
            endTransaction();
        }
    }

    /** Empty if a step is out of order. */
    List<QueryStages> queries() {
        return broken ? List.of() : List.copyOf(queries.values());
    }

    List<RunStep> configures() {
        return configures;
    }

    private void add(RunStep step, Operation operation) {
        boolean shapes =
                EnumSet.of(Operation.READ, Operation.STEP, Operation.HOLD).contains(operation);
        if (shapes && (step.transaction() != null || transaction != null)) {
            refuse(
                    step.place(),
                    operation.uri() + " comes before the policy " + RouteWriter.TRANSACTION + ". Move it up.");
        } else if (shapes) {
            shape(step, operation);
        } else if (step.transaction() == null) {
            refuse(
                    step.place(),
                    operation.uri() + " belongs inside the policy " + RouteWriter.TRANSACTION + ". Move it there.");
        } else {
            load(step, operation);
        }
    }

    private void shape(RunStep step, Operation operation) {
        if (operation == Operation.READ) {
            requireHeld(step);
            start(step, step.take(Operation.QUERY_NAME).orElse(null));
        } else if (query == null) {
            startFromMessage(step);
        }
        QueryStages current = requireNonNull(query);
        current.stages.add(step);
        if (operation == Operation.HOLD) {
            query = null;
            if (current.name == null) {
                refuse(
                        step.place(),
                        "qanat:hold ends a query that has a name. Remove it, or give the qanat:read a query-name.");
            }
        }
    }

    private void start(RunStep step, @Nullable Node name) {
        if (!queries.isEmpty() && (name == null || queries.containsKey("") || queries.containsKey(text(name)))) {
            refuse(
                    step.place(),
                    "Where a route has several queries, each starts with a qanat:read that has a query-name of its own."
                            + " With no source, that takes the rows in the message.");
        }
        query = new QueryStages(name, step);
        queries.put(text(name), query);
    }

    private void startFromMessage(RunStep step) {
        if (!ownStepsSinceLast) {
            refuse(
                    step.place(),
                    "No rows reach this step. Put a qanat:read before it, or a step of your own that gives rows, such as sql.");
        }
        start(step, null);
    }

    private void requireHeld(RunStep next) {
        if (query != null && query.name != null) {
            refuse(
                    next.place(),
                    "The query " + text(query.name) + " has not ended. Put a qanat:hold after its last step.");
        }
    }

    private void load(RunStep step, Operation operation) {
        boolean first = !Objects.equals(step.transaction(), transaction);
        if (transaction == null) {
            requireHeld(step);
            if (queries.isEmpty()) {
                startFromMessage(step);
            }
        } else if (first) {
            endTransaction();
        }
        transaction = step.transaction();
        if (!first && operation != Operation.MERGE) {
            noteOwnMerge(step);
        }
        List<Operation> expected = first ? List.of(Operation.BEGIN) : next();
        if (!expected.contains(operation)) {
            refuse(
                    step.place(),
                    operation.uri() + " is out of order. "
                            + expected.get(expected.size() - 1).uri() + " comes next.");
        } else if (operation == Operation.BEGIN) {
            // It is for all the transaction's tables, so any query serves.
            queries.values().iterator().next().stages.add(step);
        } else if (Key.named(operation.keys(), Operation.QUERY_NAME).isPresent()) {
            addToNamed(step, operation);
        } else {
            requireNonNull(query).stages.add(step);
            if (operation == Operation.MERGE && get(requireNonNull(last).options(), "into") != null) {
                refuse(
                        requireNonNull(last).place(),
                        "into names the table for a MERGE of your own. Remove it, or remove qanat:merge.");
            }
        }
    }

    /** The operations that may follow the last one in a transaction, the usual one at the end. */
    private List<Operation> next() {
        return switch (requireNonNull(requireNonNull(last).operation())) {
            case MAP -> List.of(Operation.COMPARE);
            case COMPARE -> List.of(Operation.STAGE);
            case STAGE ->
                requireNonNull(query).stagedInto.isEmpty()
                        ? List.of(Operation.MERGE)
                        : List.of(Operation.MAP, Operation.AFTER);
            case MERGE -> List.of(Operation.MAP, Operation.AFTER);
            case AFTER -> List.of(Operation.AFTER);
            default -> List.of(Operation.BEFORE, Operation.MAP);
        };
    }

    private void addToNamed(RunStep step, Operation operation) {
        String name = text(step.take(Operation.QUERY_NAME).orElse(null));
        QueryStages named = queries.get(name);
        if (named == null) {
            refuse(
                    step.place(),
                    queries.containsKey("")
                            ? "The route's one query has no name. Remove query-name."
                            : operation.uri() + " needs the query-name of a qanat:read. "
                                    + Wording.suggestion(name, queries.keySet()));
            return;
        }
        if (operation == Operation.MAP && named.find(Operation.MAP).isPresent()) {
            refuse(
                    step.place(),
                    "A query loads one table. For another, add a query that reads from this one, or use qanat:upsert.");
        } else if (operation != Operation.MAP && get(step.options(), "sql") == null) {
            refuse(step.place(), operation.uri() + " needs the parameter sql.");
        }
        named.stages.add(step);
        query = named;
    }

    /** Steps of the user's that follow a qanat:stage, where no qanat:merge does, are the route's own MERGE. */
    private void noteOwnMerge(@Nullable RunStep next) {
        RunStep stage = requireNonNull(last);
        if (stage.operation() == Operation.STAGE && ownStepsSinceLast && !broken) {
            requireNonNull(query).stagedInto =
                    text(requireNonNullElse(get(stage.options(), "into"), node(DEFAULT_STAGE)));
            requireNonNull(query).afterOwnMerge = next;
        }
    }

    private void endTransaction() {
        noteOwnMerge(null);
        if (!broken && !next().contains(Operation.AFTER)) {
            Operation missing = next().get(next().size() - 1);
            refuse(
                    requireNonNull(last).place(),
                    "The transaction ends too early. " + missing.uri()
                            + (missing == Operation.MERGE ? ", or a MERGE of your own," : "")
                            + " comes after this step.");
        }
    }

    private void refuse(Node at, String message) {
        if (!broken) {
            document.add(at, message);
        }
        broken = true;
    }
}
