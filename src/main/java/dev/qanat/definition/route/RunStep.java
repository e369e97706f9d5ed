package dev.qanat.definition.route;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.nodes.Node;

/**
 * A step on the way that every message takes through a run.
 *
 * @param list the steps among which it stands
 * @param operation null for a step of the user's own
 * @param options under the definition's names
 * @param transaction the body of the policy that it is in, if it is in a transaction
 */
record RunStep(
        Node item,
        Node list,
        @Nullable Operation operation,
        Node options,
        @Nullable Node transaction) {
    /** Takes out an option that is no key of the definition. Empty if it is not given. */
    Optional<Node> take(String option) {
        Optional<Node> value = Optional.ofNullable(Nodes.get(options, option));
        Nodes.put(options, option, null);
        return value;
    }

    void insertBefore(Node step) {
        Nodes.items(list).add(Nodes.items(list).indexOf(item), step);
    }

    void replaceBy(Node step) {
        Nodes.items(list).set(Nodes.items(list).indexOf(item), step);
    }

    /** Where its mistakes are reported. */
    Node place() {
        return operation == null ? item : options;
    }
}
