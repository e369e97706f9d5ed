package dev.qanat.definition.route;

import static dev.qanat.definition.route.Nodes.body;
import static dev.qanat.definition.route.Nodes.entries;
import static dev.qanat.definition.route.Nodes.get;
import static dev.qanat.definition.route.Nodes.items;
import static dev.qanat.definition.route.Nodes.key;
import static dev.qanat.definition.route.Nodes.kind;
import static dev.qanat.definition.route.Nodes.mapping;
import static dev.qanat.definition.route.Nodes.text;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.qanat.definition.bind.Key;
import dev.qanat.definition.bind.YamlDocument;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.nodes.Node;

/** Lists the steps inside a run's policy in the order in which they run. */
final class RunSteps {
    /** The patterns whose steps run once each, in order and on the same thread. */
    private static final Set<String> SEQUENTIAL = Set.of("doTry", "step", "pipeline");

    private static final Set<String> HANDLERS = Set.of("doCatch", "doFinally");
    private static final Set<String> STAGE_KEYS = Set.of("id", "uri", "parameters", "description", "note", "disabled");

    private final YamlDocument document;
    private final List<RunStep> steps = new ArrayList<>();

    private RunSteps(YamlDocument document) {
        this.document = document;
    }

    /** {@code run} is the body of the policy. Reports what {@link PatternRules} refuses among its steps. */
    static List<RunStep> of(Node run, YamlDocument document) {
        RunSteps found = new RunSteps(document);
        found.addAll(run, null);
        return found.steps;
    }

    static boolean isPolicy(Node item, String ref) {
        return kind(item).equals("policy") && text(get(body(item), "ref")).equals(ref);
    }

    private void addAll(Node container, @Nullable Node transaction) {
        Node list = requireNonNullElse(get(container, "steps"), container);
        List.copyOf(items(list)).forEach(item -> add(item, list, transaction));
        HANDLERS.stream()
                .filter(handler -> get(container, handler) != null)
                .forEach(handler -> PatternRules.checkOwn(
                        handler, requireNonNull(get(container, handler)), transaction != null, document));
    }

    private void add(Node item, Node list, @Nullable Node transaction) {
        boolean hasStages = PatternRules.stages(item).findAny().isPresent();
        if (hasStages && Switches.isOff(get(body(item), "disabled"), "true", document)) {
            items(list).remove(item);
            return;
        }
        Optional<EndpointAddress> stage = EndpointAddress.ofStep(item).filter(any -> hasStages);
        if (stage.isPresent()) {
            addStage(item, list, stage.get(), transaction);
        } else if (isPolicy(item, RouteWriter.TRANSACTION) && transaction == null) {
            addAll(body(item), body(item));
        } else if (hasStages && kind(item).equals("policy")) {
            document.add(
                    item,
                    "Qanat's steps stand only inside one " + RouteWriter.RUN + " and, within that, the policy "
                            + RouteWriter.TRANSACTION + ". Correct this one's ref, or move them out.");
        } else if (hasStages && SEQUENTIAL.contains(kind(item))) {
            addAll(body(item), transaction);
        } else {
            PatternRules.checkOwn(kind(item), item, transaction != null, document);
            if (!HANDLERS.contains(kind(item)) && !Switches.isDisabled(body(item))) {
                steps.add(new RunStep(item, list, null, mapping(List.of(), item), transaction));
            }
        }
    }

    private void addStage(Node item, Node list, EndpointAddress address, @Nullable Node transaction) {
        Operation operation = address.operation()
                .filter(found -> found.role() == Operation.Role.STAGE)
                .orElse(null);
        if (operation == null) {
            document.add(address.uri(), PatternRules.misplaced(address));
        } else if (!address.dataflow().isEmpty()) {
            document.add(
                    address.uri(),
                    "Nothing follows " + operation.uri()
                            + " in its address. It takes the definition's keys as parameters.");
        } else {
            entries(body(item)).stream()
                    .filter(entry -> !STAGE_KEYS.contains(key(entry)))
                    .forEach(entry -> document.add(
                            entry.getKeyNode(),
                            key(entry) + " does not go with " + operation.uri() + ". "
                                    + (Key.named(operation.keys(), Key.dashed(key(entry)))
                                                    .isPresent()
                                            ? "Put it under parameters."
                                            : "Remove it.")));
            steps.add(new RunStep(item, list, operation, OptionReader.read(operation, address, document), transaction));
        }
    }
}
