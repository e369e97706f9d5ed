package dev.qanat.route.validate;

import static dev.qanat.definition.route.Nodes.entries;
import static dev.qanat.definition.route.Nodes.items;
import static dev.qanat.definition.route.Nodes.key;
import static dev.qanat.definition.route.Nodes.text;

import dev.qanat.definition.bind.YamlDocument;
import dev.qanat.definition.route.EndpointAddress;
import dev.qanat.definition.route.Operation;
import dev.qanat.definition.route.Switches;
import dev.qanat.project.Project;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.camel.CamelContext;
import org.snakeyaml.engine.v2.nodes.Node;

/**
 * Checks that the placeholders which Camel fills in name a property. One that asks elsewhere, as {@code {{env:NAME}}}
 * does, need have no value before a run, and nor need a property that is set to such a one.
 */
record PlaceholderCheck(Project project, CamelContext context) {
    /** A bare name: with no function, default or question mark. */
    private static final Pattern PROPERTY = Pattern.compile("(?<!\\\\)\\{\\{!?([^{}:?]++)}}");

    /** Words for people, and a template, whose values come from the routes that are made of it. */
    private static final Set<String> UNFILLED = Set.of("description", "note", "routeTemplate");

    void check(Node node, YamlDocument document) {
        if (isReadByQanat(node) || Switches.isDisabled(node)) {
            return;
        }
        PROPERTY.matcher(text(node))
                .results()
                .filter(found -> !project.properties().containsKey(found.group(1)) && !hasValue(found.group()))
                .forEach(found -> document.add(
                        node,
                        "Cannot fill in " + found.group() + ": there is no such property. Set it in"
                                + " config/application.properties. For an environment variable, write {{env:NAME}};"
                                + " for a dataflow's parameter, ${variable.NAME}."));
        items(node).forEach(item -> check(item, document));
        entries(node).stream()
                .filter(entry -> !UNFILLED.contains(key(entry)))
                .forEach(entry -> check(entry.getValueNode(), document));
    }

    /** The options of a stage or a trigger are a definition's keys, which Camel never sees. */
    private static boolean isReadByQanat(Node endpoint) {
        return EndpointAddress.of(endpoint)
                .flatMap(EndpointAddress::operation)
                .filter(operation -> operation.role() != Operation.Role.PRODUCER)
                .isPresent();
    }

    private boolean hasValue(String placeholder) {
        try {
            context.resolvePropertyPlaceholders(placeholder);
            return true;
        } catch (IllegalArgumentException unknown) {
            return false;
        }
    }
}
