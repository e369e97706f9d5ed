package dev.qanat.route.validate;

import static dev.qanat.definition.route.Nodes.all;
import static dev.qanat.definition.route.Nodes.entries;
import static dev.qanat.definition.route.Nodes.get;
import static dev.qanat.definition.route.Nodes.items;
import static dev.qanat.definition.route.Nodes.key;
import static dev.qanat.definition.route.Nodes.text;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.qanat.definition.bind.YamlDocument;
import dev.qanat.definition.route.EndpointAddress;
import dev.qanat.definition.route.Operation;
import dev.qanat.failure.Wording;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.catalog.CamelCatalog;
import org.apache.camel.tooling.model.ArtifactModel;
import org.apache.camel.tooling.model.DataFormatModel;
import org.apache.camel.tooling.model.LanguageModel;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;

/**
 * Checks that the components, data formats and languages of a file exist in Camel's catalogue, and are installed.
 * On the same walk, it hands each endpoint and expression to its own check.
 */
final class CatalogCheck {
    private static final Set<String> ENDPOINTS = Set.of("from", "to", "toD", "wireTap", "poll", "deadLetterUri");
    private static final Set<String> ENRICHERS = Set.of("enrich", "pollEnrich");

    /** Under these keys, users choose the names. */
    private static final Set<String> FREE_FORM = Set.of("parameters", "properties", "beans");

    private final CamelCatalog catalog;
    private final CamelContext context;
    private final EndpointCheck endpoints;
    private final ExpressionCheck expressions;
    private final Map<String, LanguageModel> languages = new HashMap<>();

    CatalogCheck(CamelCatalog catalog, CamelContext context, EndpointCheck endpoints) {
        this.catalog = catalog;
        this.context = context;
        this.endpoints = endpoints;
        this.expressions = new ExpressionCheck(catalog, context);
        catalog.findLanguageNames().stream()
                .map(catalog::languageModel)
                .forEach(language -> languages.put(language.getName(), language));
    }

    void check(Node node, YamlDocument document) {
        items(node).forEach(item -> check(item, document));
        for (NodeTuple entry : entries(node)) {
            String key = key(entry);
            Node value = entry.getValueNode();
            if (ENDPOINTS.contains(key)) {
                EndpointAddress.of(value).ifPresent(address -> checkEndpoint(key, address, document));
            } else if (ENRICHERS.contains(key)) {
                all(value)
                        .flatMap(part -> Stream.of("constant", "simple")
                                .flatMap(language -> Stream.ofNullable(get(part, language))))
                        .flatMap(given -> EndpointAddress.of(requireNonNullElse(get(given, "expression"), given))
                                .filter(address -> !address.path().isEmpty())
                                .stream())
                        .forEach(address -> checkEndpoint(key, address, document));
            } else if (key.matches("(un)?marshal")) {
                entries(value).forEach(format -> checkDataFormat(format, document));
            } else if (key.equals("circuitBreaker") && !isInstalled("model", "CircuitBreakerDefinition")) {
                document.add(entry.getKeyNode(), missing("library", catalog.otherModel("resilience4j")));
            } else if (languages.containsKey(key) && !isInstalled("language", key)) {
                document.add(entry.getKeyNode(), missing("language", requireNonNull(languages.get(key))));
            }
            expressions.check(entry, document);
            if (!FREE_FORM.contains(key)) {
                check(value, document);
            }
        }
    }

    private void checkEndpoint(String key, EndpointAddress address, YamlDocument document) {
        if (isInstalled("component", address.scheme()) || endpoints.isBean(address.scheme())) {
            endpoints.check(key, address, document);
        } else if (catalog.findComponentNames().contains(address.scheme())) {
            document.add(address.uri(), missing("component", catalog.componentModel(address.scheme())));
        } else {
            document.add(
                    address.uri(),
                    "There is no component " + Wording.quoted(address.scheme()) + ". "
                            + Wording.nearest(
                                            address.scheme(),
                                            Stream.concat(
                                                            Stream.of(Operation.SCHEME),
                                                            catalog.findComponentNames().stream())
                                                    .toList())
                                    .map(name -> "Did you mean " + name + "?")
                                    .orElse("Put its jar in lib/."));
        }
    }

    /** Several data formats may share a key, as JSON's libraries do. */
    private void checkDataFormat(NodeTuple format, YamlDocument document) {
        String library = text(get(format.getValueNode(), "library"));
        List<DataFormatModel> meant = catalog.findDataFormatNames().stream()
                .map(catalog::dataFormatModel)
                .filter(model -> model.getModelName().equals(key(format)))
                .filter(model -> !key(format).equals("json")
                        || library.isEmpty()
                        || model.getName().equalsIgnoreCase(library))
                .toList();
        if (!meant.isEmpty() && meant.stream().noneMatch(model -> isInstalled("dataformat", model.getName()))) {
            document.add(format.getKeyNode(), missing("data format", meant.get(0)));
        }
    }

    private boolean isInstalled(String kind, String name) {
        return context.getClassResolver().loadResourceAsURL("META-INF/services/org/apache/camel/" + kind + "/" + name)
                != null;
    }

    private static String missing(String kind, ArtifactModel<?> model) {
        return "The " + kind + " " + model.getName() + " is not installed. Put " + model.getArtifactId() + " "
                + model.getVersion() + ", with the jars that it needs, in lib/.";
    }
}
