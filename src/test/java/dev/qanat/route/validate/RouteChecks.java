package dev.qanat.route.validate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.qanat.definition.bind.YamlDocument;
import dev.qanat.failure.Mistake;
import java.util.List;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.ResourceHelper;

/** Camel's own verdict on a file of routes: its schema's, and that of its unchanged loader. */
public final class RouteChecks {
    private static final SchemaCheck SCHEMA = new SchemaCheck();

    private RouteChecks() {}

    public static List<Mistake> mistakes(String yaml) throws Exception {
        YamlDocument document = new YamlDocument("route");
        SCHEMA.check(document.parse(yaml).orElseThrow(), document);
        try (DefaultCamelContext stock = new DefaultCamelContext()) {
            PluginHelper.getRoutesLoader(stock).loadRoutes(ResourceHelper.fromString("route.yaml", yaml));
            assertThat(stock.getRouteDefinitions()).isNotEmpty();
        }
        return document.mistakes();
    }
}
