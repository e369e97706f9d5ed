package dev.qanat.route;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.qanat.definition.bind.Key;
import dev.qanat.definition.route.Operation;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.camel.support.component.EndpointUriFactorySupport;

/** How Camel joins a {@code qanat:} endpoint's {@code parameters} into its address, so that each arrives as it was written. */
public final class QanatUris extends EndpointUriFactorySupport {
    @Override
    public boolean isEnabled(String scheme) {
        return Operation.SCHEME.equals(scheme);
    }

    @Override
    public String buildUri(String scheme, Map<String, Object> properties, boolean encode) {
        Map<String, Object> options = new LinkedHashMap<>(properties);
        String path = Stream.of("operation", "dataflow")
                .flatMap(name -> Stream.ofNullable(options.remove(name)))
                .map(Object::toString)
                .collect(joining("/"));
        String query = flat("", options).collect(joining("&"));
        return scheme + ":" + path + (query.isEmpty() ? "" : "?" + query);
    }

    private static Stream<String> flat(String prefix, Map<?, ?> options) {
        return options.entrySet().stream().flatMap(option -> {
            String name = prefix + URLEncoder.encode(option.getKey().toString(), UTF_8);
            if (option.getValue() instanceof Map<?, ?> nested) {
                return flat(name + ".", nested);
            }
            String value = Objects.toString(option.getValue(), "");
            return Stream.of(name + "=" + (value.matches("(?s)(?!RAW[({]).*[&+%#?].*") ? "RAW(" + value + ")" : value));
        });
    }

    @Override
    public Set<String> propertyNames() {
        return Stream.concat(
                        Stream.of("operation", "dataflow"),
                        Stream.of(Operation.values())
                                .flatMap(operation -> operation.keys().stream())
                                .map(Key::name))
                .collect(toSet());
    }

    @Override
    public Set<String> secretPropertyNames() {
        return Set.of();
    }

    @Override
    public Map<String, String> multiValuePrefixes() {
        return Map.of();
    }

    @Override
    public boolean isLenientProperties() {
        return false;
    }
}
