package dev.qanat.route.validate;

import static dev.qanat.definition.route.Nodes.all;
import static dev.qanat.definition.route.Nodes.key;
import static dev.qanat.definition.route.Nodes.text;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.qanat.connection.Database;
import dev.qanat.definition.bind.YamlDocument;
import dev.qanat.definition.route.EndpointAddress;
import dev.qanat.definition.route.Operation;
import dev.qanat.definition.route.OptionReader;
import dev.qanat.failure.Wording;
import dev.qanat.project.Project;
import dev.qanat.route.Wiring;
import java.net.URLEncoder;
import java.util.Collection;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.camel.catalog.CamelCatalog;
import org.apache.camel.catalog.EndpointValidationResult;
import org.apache.camel.tooling.model.BaseOptionModel;
import org.apache.camel.tooling.model.ComponentModel;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;

/**
 * Checks the options of an endpoint whose component is installed, and what it names.
 *
 * @param texts all the written files, any of which may declare a bean or a route that another uses
 */
record EndpointCheck(CamelCatalog catalog, Wiring wiring, Collection<String> texts) {
    /** {@code key} is what the address stands under, such as from or to. */
    void check(String key, EndpointAddress address, YamlDocument document) {
        if (address.isQanat()) {
            checkOwn(address, document);
            return;
        }
        if (catalog.findComponentNames().contains(address.scheme())) {
            checkOptions(key.matches("from|poll|pollEnrich"), address, document);
        }
        if (address.scheme().equals("direct")
                && !key.equals("from")
                && isFixed(address.path())
                && !isStarted(address.path())) {
            document.add(
                    address.uri(), "No route starts at direct:" + address.path() + ". Add one, or correct the name.");
        }
        if (address.scheme().equals("sql")
                && address.option("dataSource") == null
                && wiring.environment().connections().databases().size() > 1
                && !project()
                        .properties()
                        .stringPropertyNames()
                        .toString()
                        .matches("(?i).*camel\\.component\\.sql\\.data-?source.*")) {
            document.add(address.uri(), "sql needs a connection, as in dataSource=#local.");
        }
        boolean namesDatabase =
                address.scheme().equals("jdbc") && !address.path().isEmpty();
        Node database = namesDatabase ? address.uri() : address.option("dataSource");
        String name = namesDatabase ? address.path() : text(database).replaceFirst("^#(bean:)?", "");
        if (database != null && isFixed(name) && !name.contains(":") && !isBean(name)) {
            document.add(
                    database,
                    "There is no connection " + Wording.quoted(name) + " in config/connections.yaml. "
                            + Wording.suggestion(
                                    name,
                                    wiring.environment().connections().databases().stream()
                                            .map(Database::name)
                                            .toList()));
        }
    }

    boolean isBean(String name) {
        return wiring.context().getRegistry().lookupByName(name) != null
                || appears("name[\"']?:\\s*+[\"']?" + Pattern.quote(name) + "[\"'\\s,}]");
    }

    /** A clocked route can be called by its id, and a template's by a parameter's value. */
    private boolean isStarted(String name) {
        return project().dataflowNames().contains(name)
                || appears("(?s)from[\"']?:(?:(?!steps).){0,400}?(?<![\\w.-])" + Pattern.quote(name) + "(?![\\w.-])")
                || appears("\\b(id|routeId|value)[\"']?:\\s*+[\"']?" + Pattern.quote(name) + "[\"'\\s,}]")
                || appears("direct:[\\w.-]++\\{\\{|direct:\\{\\{\\w++}}[\\w.-]");
    }

    private boolean appears(String regex) {
        Pattern pattern = Pattern.compile(regex);
        return texts.stream().anyMatch(text -> pattern.matcher(text).find());
    }

    private Project project() {
        return wiring.environment().project();
    }

    private static boolean isFixed(String text) {
        return !text.contains("{{") && !text.contains("${");
    }

    /** A dataflow's stages and triggers were checked when it was read. */
    private void checkOwn(EndpointAddress address, YamlDocument document) {
        if (address.is(Operation.REQUEST)
                && isFixed(address.path())
                && !project().dataflowNames().contains(address.dataflow())) {
            document.add(
                    address.uri(),
                    "qanat:request/NAME needs the name of a dataflow. "
                            + Wording.suggestion(address.dataflow(), project().dataflowNames()));
        }
        if (address.is(Operation.REQUEST) && !address.options().isEmpty()) {
            document.add(address.uri(), "qanat:request takes no options. Remove them.");
        }
        if (address.is(Operation.UPSERT)) {
            Node definition = OptionReader.upsert(address.options(), address.uri());
            if (all(definition).allMatch(value -> isFixed(text(value)))) {
                project().checkMessageDataflow(definition, document);
            }
        }
    }

    /** Camel takes a length of time, such as 5s, for any long number. */
    private static boolean isDuration(String value, BaseOptionModel option) {
        return option.getJavaType().matches("(java\\.lang\\.)?[lL]ong") && value.matches("(\\d++(ms|[smhd]))++");
    }

    private void checkOptions(boolean consumer, EndpointAddress address, YamlDocument document) {
        ComponentModel component = catalog.componentModel(address.scheme());
        if (consumer ? component.isProducerOnly() : component.isConsumerOnly()) {
            document.add(
                    address.uri(),
                    address.scheme()
                            + (consumer
                                    ? " cannot be read from. Use it in a to."
                                    : " cannot be sent to. Use it in a from."));
            return;
        }
        for (NodeTuple option : address.options()) {
            String name = key(option);
            String value = text(option.getValueNode());
            Optional<ComponentModel.EndpointOptionModel> known = component.getEndpointOptions().stream()
                    .filter(model -> model.getName().equalsIgnoreCase(name.replace("-", ""))
                            || (model.getPrefix() != null && name.startsWith(model.getPrefix())))
                    .findFirst();
            String spelled = known.filter(model -> !name.contains("."))
                    .map(BaseOptionModel::getName)
                    .orElse(name);
            EndpointValidationResult result = catalog.validateEndpointProperties(address.scheme() + ":any?"
                    + URLEncoder.encode(spelled, UTF_8) + "=" + URLEncoder.encode(value, UTF_8));
            String why = null;
            if (known.isEmpty() && result.getUnknown() != null && !component.isLenientProperties() && isFixed(name)) {
                why = address.scheme() + " has no option " + Wording.quoted(name) + ". "
                        + Wording.suggestion(
                                name,
                                component.getEndpointParameterOptions().stream()
                                        .map(BaseOptionModel::getName)
                                        .toList());
            } else if (isFixed(value)
                    && result.getInvalidEnum() != null
                    && known.map(BaseOptionModel::getEnums)
                            .filter(words -> words.stream().noneMatch(value::equalsIgnoreCase))
                            .isPresent()) {
                why = name + " cannot be " + Wording.quoted(value) + ". "
                        + Wording.suggestion(value, known.get().getEnums());
            } else if (isFixed(value)
                    && known.isPresent()
                    && !isDuration(value, known.get())
                    && Stream.of(
                                    result.getInvalidBoolean(),
                                    result.getInvalidInteger(),
                                    result.getInvalidNumber(),
                                    result.getInvalidDuration())
                            .anyMatch(Objects::nonNull)) {
                why = name + " takes a value of the type " + known.get().getType() + ", not " + Wording.quoted(value)
                        + ".";
            } else if (known.filter(model -> model.getGroup().startsWith(consumer ? "producer" : "consumer"))
                    .isPresent()) {
                why = name + " has no effect in a " + (consumer ? "from" : "to") + ". Remove it.";
            }
            if (why != null) {
                document.add(option.getKeyNode(), why);
            }
        }
    }
}
