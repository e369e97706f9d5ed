package dev.qanat.definition.route;

import dev.qanat.definition.bind.YamlDocument;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.nodes.Node;

/** Camel's keys that switch a step or a route off, which change what the dataflow is. */
public final class Switches {
    private Switches() {}

    /** Whether a step is plainly left out, given what stands under its kind. */
    public static boolean isDisabled(Node body) {
        return Nodes.text(Nodes.get(body, "disabled")).equalsIgnoreCase("true");
    }

    /** Whether the value is {@code off}. A placeholder is reported, since a route is read before it has a value. */
    static boolean isOff(@Nullable Node value, String off, YamlDocument document) {
        if (value != null && !Nodes.text(value).matches("(?i)true|false")) {
            document.add(
                    value,
                    "Write true or false here: Qanat reads what a dataflow does before placeholders are filled in.");
        }
        return Nodes.text(value).equalsIgnoreCase(off);
    }
}
