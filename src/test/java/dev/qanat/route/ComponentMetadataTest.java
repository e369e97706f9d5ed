package dev.qanat.route;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.qanat.definition.bind.Key;
import dev.qanat.definition.route.Operation;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.camel.catalog.CamelCatalog;
import org.apache.camel.catalog.DefaultCamelCatalog;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.spi.Metadata;
import org.apache.camel.spi.UriEndpoint;
import org.apache.camel.spi.UriPath;
import org.apache.camel.tooling.model.BaseOptionModel;
import org.apache.camel.tooling.model.ComponentModel;
import org.apache.camel.tooling.model.JsonMapper;
import org.junit.jupiter.api.Test;

/** The component's entry for Camel's catalogue, which is made from its annotations and the definition's records. */
class ComponentMetadataTest {
    private static final String RESOURCE = "META-INF/dev/qanat/route/qanat.json";

    @Test
    void theEntryIsUpToDate() throws IOException {
        Path made = Files.writeString(Files.createDirectories(Path.of("target")).resolve("qanat.json"), entry());
        assertThat(Path.of("src/main/resources", RESOURCE))
                .as("Copy " + made + " over it.")
                .hasSameTextualContentAs(made);
    }

    @Test
    void camelsCatalogueChecksAddressesWithIt() throws IOException {
        CamelCatalog catalog = new DefaultCamelCatalog();
        try (DefaultCamelContext context = new DefaultCamelContext()) {
            catalog.addComponent(
                    "qanat", QanatComponent.class.getName(), context.getComponentParameterJsonSchema("qanat"));
        }
        assertThat(catalog.validateEndpointProperties(
                                "qanat:upsert?table=t&key=a,b&delete-missing=true&fields.title=Subject")
                        .summaryErrorMessage(false))
                .isNull();
        assertThat(catalog.validateEndpointProperties("qanat:request/orders").isSuccess())
                .isTrue();
        assertThat(catalog.validateEndpointProperties("qanat:read?flie=a").getUnknown())
                .containsExactly("flie");
        assertThat(catalog.validateEndpointProperties("qanat:mop?mode=sideways").getInvalidEnum())
                .containsOnlyKeys("operation", "mode");
    }

    private static String entry() {
        UriEndpoint endpoint = QanatEndpoint.class.getAnnotation(UriEndpoint.class);
        ComponentModel model = new ComponentModel();
        model.setName(endpoint.scheme());
        model.setScheme(endpoint.scheme());
        model.setTitle(endpoint.title());
        model.setSyntax(endpoint.syntax());
        model.setFirstVersion(endpoint.firstVersion());
        model.setLabel(endpoint.category()[0].getValue());
        model.setRemote(endpoint.remote());
        model.setDescription("Keeps tables in step with their sources.");
        model.setJavaType(QanatComponent.class.getName());
        model.setGroupId("dev.qanat");
        model.setArtifactId("qanat");
        for (Field field : QanatComponent.class.getDeclaredFields()) {
            Metadata option = field.getAnnotation(Metadata.class);
            if (option != null) {
                model.addComponentOption(option(
                        new ComponentModel.ComponentOptionModel(),
                        field.getName(),
                        "property",
                        field.getType(),
                        option.description()));
                model.getComponentOptions()
                        .get(model.getComponentOptions().size() - 1)
                        .setDefaultValue(option.defaultValue());
            }
        }
        for (Field field : QanatEndpoint.class.getDeclaredFields()) {
            UriPath path = field.getAnnotation(UriPath.class);
            if (path != null) {
                String choices = field.getType() != Operation.class
                        ? ""
                        : Stream.of(Operation.values())
                                .map(each -> " " + each.word() + ": " + each.description())
                                .collect(joining());
                ComponentModel.EndpointOptionModel option = option(
                        new ComponentModel.EndpointOptionModel(),
                        field.getName(),
                        "path",
                        field.getType(),
                        path.description() + choices);
                option.setRequired(field.isAnnotationPresent(Metadata.class));
                model.addEndpointOption(option);
            }
        }
        Map<String, Map<Operation, Key>> uses = new LinkedHashMap<>();
        Stream.of(Operation.values()).forEach(operation -> operation.keys().forEach(key -> uses.computeIfAbsent(
                        key.name(), name -> new EnumMap<>(Operation.class))
                .put(operation, key)));
        uses.forEach((name, keys) -> model.addEndpointOption(parameter(name, keys)));
        return JsonMapper.createParameterJsonSchema(model);
    }

    /** Operations share one list of options, so a name that means several things tells each of them. */
    private static ComponentModel.EndpointOptionModel parameter(String name, Map<Operation, Key> keys) {
        Map<String, String> meanings = keys.entrySet().stream()
                .collect(Collectors.toMap(
                        use -> use.getValue().doc().value(),
                        use -> use.getKey().word(),
                        (one, other) -> one + ", " + other,
                        LinkedHashMap::new));
        String description = meanings.entrySet().stream()
                .map(meaning -> "For " + meaning.getValue() + ": " + meaning.getKey())
                .collect(joining(" "));
        List<? extends Class<?>> types = keys.values().stream()
                .map(key -> Key.rawType(key.type()))
                .distinct()
                .toList();
        ComponentModel.EndpointOptionModel option = option(
                new ComponentModel.EndpointOptionModel(),
                name,
                "parameter",
                types.size() == 1 ? types.get(0) : String.class,
                description);
        option.setLabel(keys.keySet().stream().map(Operation::word).collect(joining(",")));
        if (types.stream().anyMatch(type -> type == Map.class || type == Object.class || Key.isMapping(type))) {
            option.setMultiValue(true);
            option.setPrefix(name + ".");
        }
        return option;
    }

    private static <T extends BaseOptionModel> T option(
            T option, String name, String kind, Class<?> type, String description) {
        boolean flag = type == boolean.class || type == Boolean.class;
        option.setName(name);
        option.setKind(kind);
        option.setDisplayName(name);
        option.setGroup("common");
        option.setDescription(description);
        option.setType(type.isEnum() ? "enum" : flag ? "boolean" : type == Integer.class ? "integer" : "string");
        option.setJavaType((flag || type == Integer.class ? type : String.class).getName());
        option.setEnums(
                type.isEnum()
                        ? Stream.of(type.getEnumConstants()).map(Key::word).toList()
                        : null);
        return option;
    }
}
