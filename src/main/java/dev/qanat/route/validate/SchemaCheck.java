package dev.qanat.route.validate;

import static dev.qanat.definition.route.Nodes.entries;
import static dev.qanat.definition.route.Nodes.get;
import static dev.qanat.definition.route.Nodes.items;
import static dev.qanat.definition.route.Nodes.key;
import static dev.qanat.definition.route.Nodes.kind;
import static dev.qanat.definition.route.Nodes.text;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.Error;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import com.networknt.schema.path.NodePath;
import dev.qanat.definition.bind.YamlDocument;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/** Checks a file against the JSON Schema of Camel's YAML. */
final class SchemaCheck {
    private static final String RESOURCE = "/schema/camelYamlDsl.json";

    private final Schema schema;

    SchemaCheck() {
        try (InputStream in = requireNonNull(SchemaCheck.class.getResourceAsStream(RESOURCE))) {
            schema = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_4)
                    .getSchema(in);
        } catch (IOException e) {
            throw Failure.io("read Camel's schema", e);
        }
    }

    /** The schema has many alternatives, and each that does not fit gives errors. Only those that tell a cause are kept. */
    void check(Node root, YamlDocument document) {
        List<Error> errors = schema.validate(json(root));
        for (Error error : errors) {
            Node node = find(root, error.getInstanceLocation());
            boolean deepest = errors.stream().noneMatch(other -> isBelow(other, error) && tellsCause(other));
            switch (error.getKeyword()) {
                case "additionalProperties" -> unknownKey(error, node, document);
                case "enum" -> {
                    List<String> choices = texts(error.getSchemaNode().elements(), JsonNode::asText);
                    if (!text(node).contains("{{") && choices.stream().noneMatch(text(node)::equalsIgnoreCase)) {
                        document.add(
                                node,
                                "Camel does not know " + Wording.quoted(text(node)) + " here. "
                                        + Wording.suggestion(text(node), choices));
                    }
                }
                case "required" -> {
                    if (deepest && !isAlternative(error) && node instanceof MappingNode) {
                        document.add(node, "Camel needs " + error.getProperty() + " here.");
                    }
                }
                case "maxProperties" ->
                    document.add(
                            entries(node).get(1).getKeyNode(),
                            key(entries(node).get(1)) + " stands beside " + kind(node)
                                    + ". Indent it to make it a part of that, or start it with \"- \".");
                case "type" -> wrongType(error, node, document);
                default -> {}
            }
        }
    }

    private void unknownKey(Error error, Node mapping, YamlDocument document) {
        Set<String> known = new TreeSet<>();
        JsonNode parent = schema.getSchemaNode()
                .at(error.getSchemaLocation().getFragment().getParent().toString());
        known.addAll(texts(parent.path("properties").fieldNames(), name -> name));
        entries(mapping).stream()
                .filter(entry -> key(entry).equals(error.getProperty()))
                .forEach(entry -> document.add(
                        entry.getKeyNode(),
                        "Camel has no key " + Wording.quoted(key(entry)) + " here. "
                                + Wording.suggestion(key(entry), known)));
    }

    /** Camel reads every single value as text, and converts it once its placeholders are filled in. */
    private static void wrongType(Error error, Node node, YamlDocument document) {
        String wanted = error.getSchemaNode().asText();
        boolean single = !(node instanceof MappingNode || node instanceof SequenceNode);
        boolean fits =
                switch (wanted) {
                    case "boolean" -> text(node).matches("(?is)true|false|.*\\{\\{.*");
                    case "number", "integer" -> text(node).matches("(?s)-?[\\d.]+|.*\\{\\{.*");
                    case "string" -> single;
                    default -> false;
                };
        if (!fits && !isAlternative(error)) {
            document.add(
                    node,
                    "Camel takes "
                            + switch (wanted) {
                                case "array" -> "a list here. Start each item with \"- \".";
                                case "object" -> "keys with values here.";
                                case "boolean" -> "true or false here.";
                                case "string" -> "a single value here. Put it in quotes if it starts with { or [.";
                                default -> "a number here.";
                            });
        }
    }

    /** Whether an error only says that the value is not of one of several forms. */
    private static boolean isAlternative(Error error) {
        return error.getEvaluationPath().toString().matches(".*/(oneOf|anyOf)/\\d+(/\\$ref)*/(type|required)");
    }

    private static boolean tellsCause(Error error) {
        return error.getKeyword().equals("additionalProperties");
    }

    private static boolean isBelow(Error inner, Error outer) {
        return inner.getInstanceLocation().startsWith(outer.getInstanceLocation());
    }

    private static <T> List<String> texts(Iterator<T> items, Function<T, String> text) {
        List<String> texts = new ArrayList<>();
        items.forEachRemaining(item -> texts.add(text.apply(item)));
        return texts;
    }

    private static Node find(Node root, NodePath path) {
        Node node = root;
        for (int i = 0; i < path.getNameCount(); i++) {
            node = path.getElement(i) instanceof Integer index
                    ? items(node).get(index)
                    : requireNonNull(get(node, path.getName(i)));
        }
        return node;
    }

    private static JsonNode json(Node node) {
        JsonNodeFactory nodes = JsonNodeFactory.instance;
        if (node instanceof MappingNode) {
            ObjectNode object = nodes.objectNode();
            entries(node).forEach(entry -> object.set(key(entry), json(entry.getValueNode())));
            return object;
        }
        return node instanceof SequenceNode
                ? nodes.arrayNode()
                        .addAll(items(node).stream().map(SchemaCheck::json).toList())
                : nodes.textNode(text(node));
    }
}
