package dev.qanat.route.validate;

import static dev.qanat.definition.route.Nodes.entries;
import static dev.qanat.definition.route.Nodes.get;
import static dev.qanat.definition.route.Nodes.items;
import static dev.qanat.definition.route.Nodes.key;
import static dev.qanat.definition.route.Nodes.text;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.qanat.definition.bind.YamlDocument;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.camel.CamelContext;
import org.apache.camel.ExpressionIllegalSyntaxException;
import org.apache.camel.catalog.CamelCatalog;
import org.apache.camel.spi.Language;
import org.apache.camel.tooling.model.EipModel;
import org.apache.camel.tooling.model.EipModel.EipOptionModel;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;

/** Checks that each pattern has the expressions that Camel's catalogue asks for, and that those in Simple parse. */
final class ExpressionCheck {
    private static final String SIMPLE = "simple";
    private static final String EXPRESSION = "expression";

    /** The patterns that read a text as Simple without saying so, each with that text's key. */
    private static final Map<String, String> IMPLIED = Map.of("log", "message", "toD", "uri", "wireTap", "uri");

    private final CamelCatalog catalog;
    private final CamelContext context;
    private final Set<String> patterns;

    /** Simple has one grammar for conditions, and another for values. */
    private final Set<Node> conditions = new HashSet<>();

    ExpressionCheck(CamelCatalog catalog, CamelContext context) {
        this.catalog = catalog;
        this.context = context;
        this.patterns = Set.copyOf(catalog.findModelNames());
    }

    /** Takes a file's entries in the order of the text, so that a pattern comes before its expressions. */
    void check(NodeTuple entry, YamlDocument document) {
        String key = key(entry);
        Node value = entry.getValueNode();
        if (key.equals(SIMPLE)) {
            parse(inner(value, EXPRESSION), conditions.contains(value), document);
        } else if (IMPLIED.containsKey(key)) {
            parse(inner(value, requireNonNull(IMPLIED.get(key))), false, document);
        } else if (patterns.contains(key)) {
            EipModel pattern = catalog.eipModel(key);
            // A choice has a list under when.
            for (Node body : value instanceof MappingNode ? List.of(value) : items(value)) {
                pattern.getOptions().stream()
                        .filter(option -> option.getKind().equals(EXPRESSION))
                        .forEach(option -> checkOption(pattern, option, body, document));
            }
        }
    }

    private void checkOption(EipModel pattern, EipOptionModel option, Node body, YamlDocument document) {
        // A pattern's main expression may also stand directly in it.
        Node holder = option.getName().equals(EXPRESSION) ? body : get(body, option.getName());
        Node language = holder == null ? null : language(inner(holder, EXPRESSION), option);
        boolean isCondition =
                option.isAsPredicate() || text(get(body, "doWhile")).equalsIgnoreCase("true");
        if (language != null && isCondition) {
            conditions.add(language);
        }
        // The catalogue says that sort needs one too, but that sorts the body by default.
        if (language == null
                && option.isRequired()
                && !pattern.getName().equals("sort")
                && !hasMistakenKey(body, document)) {
            String needed = holder == null
                    ? option.getName() + ". Add one, such as " + option.getName() + ": { simple: \"${header.id}\" }."
                    : isCondition
                            ? "a condition. Add one, such as simple: \"${header.region} == 'EU'\"."
                            : "an expression. Add one, such as simple: \"${body}\".";
            document.add(body, pattern.getName() + " needs " + needed);
        }
    }

    private static @Nullable Node language(Node holder, EipOptionModel option) {
        return entries(holder).stream()
                .filter(entry -> option.getOneOfs().contains(key(entry)))
                .map(NodeTuple::getValueNode)
                .findFirst()
                .orElse(null);
    }

    /** A key that the schema has refused may be the expression, misspelt. */
    private static boolean hasMistakenKey(Node body, YamlDocument document) {
        return entries(inner(body, EXPRESSION)).stream().anyMatch(entry -> document.hasMistakeAt(entry.getKeyNode()));
    }

    /** What stands under a key in Camel's long notation, or else the node itself, as in the short one. */
    private static Node inner(Node node, String key) {
        return requireNonNullElse(get(node, key), node);
    }

    private void parse(Node written, boolean isCondition, YamlDocument document) {
        if (isCondition && written instanceof ScalarNode && text(written).isBlank()) {
            document.add(written, "This condition is empty, and so is never true. Write one.");
        }
        if (text(written).isBlank() || text(written).startsWith("resource:")) {
            return;
        }
        try {
            String text = context.resolvePropertyPlaceholders(text(written));
            Language simple = context.resolveLanguage(SIMPLE);
            if (isCondition) {
                simple.createPredicate(text.strip()).init(context);
            } else {
                simple.createExpression(text).init(context);
            }
        } catch (ExpressionIllegalSyntaxException e) {
            document.add(
                    written,
                    "Camel cannot read this " + (isCondition ? "condition" : "expression") + ": "
                            + String.valueOf(e.getMessage()).lines().findFirst().orElse("") + ".");
        } catch (RuntimeException needsARun) {
            LoggerFactory.getLogger(ExpressionCheck.class)
                    .debug("An expression cannot be checked before it runs.", needsARun);
        }
    }
}
