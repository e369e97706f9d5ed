package dev.qanat.route;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.qanat.definition.route.RouteLinker;
import dev.qanat.definition.route.SqlEscapes;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Mistake;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.camel.CamelContext;
import org.apache.camel.RouteConfigurationsBuilder;
import org.apache.camel.RoutesBuilder;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.dsl.yaml.YamlRoutesBuilderLoader;
import org.apache.camel.dsl.yaml.common.YamlDeserializationContext;
import org.apache.camel.spi.Resource;
import org.apache.camel.support.ResourceHelper;
import org.apache.camel.support.service.ServiceHelper;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.nodes.Node;

/** Camel's loader of YAML routes, for one file, with a step between parsing it and building its routes. */
public final class RouteLoader extends YamlRoutesBuilderLoader {
    private final UnaryOperator<Node> link;

    private RouteLoader(UnaryOperator<Node> link) {
        this.link = link;
    }

    /** Adds a file's routes, and starts them if the context is running. */
    static void load(CamelContext context, String file, String yaml, UnaryOperator<Node> link) {
        RouteLoader loader = new RouteLoader(link);
        loader.setCamelContext(context);
        Resource resource = ResourceHelper.fromBytes(file, yaml.getBytes(UTF_8));
        try {
            ServiceHelper.startService(loader);
            RoutesBuilder routes = loader.loadRoutesBuilder(resource);
            if (routes instanceof RouteConfigurationsBuilder configurations) {
                context.addRoutesConfigurations(configurations);
            }
            context.addRoutes(routes);
            context.addTemplatedRoutes(routes);
        } catch (Exception e) {
            throw invalid(file, e);
        }
    }

    @Override
    protected RouteBuilder builder(YamlDeserializationContext yaml, Node root) {
        // Both of Camel's notations are right, and users write the short one.
        yaml.setCompactNotationWarn(false);
        return super.builder(yaml, SqlEscapes.escapeAll(RouteLinker.linkUpserts(link.apply(root))));
    }

    public static Failure invalid(String file, Exception thrown) {
        return Failure.within(thrown).orElseGet(() -> {
            String reason = Exchanges.reason(thrown);
            for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
                if (cause instanceof MarkedYamlEngineException yaml
                        && yaml.getProblemMark().isPresent()) {
                    var mark = yaml.getProblemMark().get();
                    return Mistake.failure(List.of(new Mistake(
                            file,
                            mark.getLine() + 1,
                            mark.getColumn() + 1,
                            "Camel cannot read this route: " + yaml.getProblem() + ".")));
                }
            }
            return new Failure(
                    Failure.Kind.DEFINITION,
                    "Cannot start the routes in " + file + ": " + reason + ". Correct the route.",
                    thrown);
        });
    }
}
