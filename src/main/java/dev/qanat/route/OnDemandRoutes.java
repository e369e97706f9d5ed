package dev.qanat.route;

import static java.util.Objects.requireNonNullElse;

import dev.qanat.definition.route.RouteLinker;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.builder.RouteBuilderLifecycleStrategy;
import org.apache.camel.model.ModelLifecycleStrategy;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.model.RouteTemplateDefinition;

/**
 * Keeps routes from starting by themselves. Those that wait to be called stay as they are; one that a clock would
 * start is made callable as {@code direct:} and its id; any other is left out. In a service, both of the latter are
 * kept for it to start.
 */
final class OnDemandRoutes implements RouteBuilderLifecycleStrategy, ModelLifecycleStrategy {
    private static final Pattern CALLED = Pattern.compile("(direct|seda):/*([^?]*).*");
    private static final Pattern CLOCK = Pattern.compile("(timer|scheduler|cron|quartz):/*([^?]*).*");

    private final List<String> clocked = new ArrayList<>();
    private final Set<String> callable = new HashSet<>();
    private final List<RouteDefinition> held = new CopyOnWriteArrayList<>();
    private final boolean serving;
    private boolean readOnly;

    OnDemandRoutes(boolean serving) {
        this.serving = serving;
    }

    @Override
    public void afterConfigure(RouteBuilder builder) {
        // Those that come from no file are Qanat's own triggers.
        if (builder.getResource() != null) {
            builder.getRouteCollection().getRoutes().removeIf(route -> readOnly || !adapt(route));
        }
    }

    /** A template's routes reach Camel by no builder, and can only be kept from starting. */
    @Override
    public void onAddRouteDefinition(RouteDefinition route) {
        if (route.isCreatedFromTemplate()) {
            route.getTemplateParameters().forEach((name, value) -> route.getInput()
                    .setUri(route.getInput().getUri().replace("{{" + name + "}}", String.valueOf(value))));
            if (readOnly || !adapt(route)) {
                route.autoStartup(false);
            }
        }
    }

    @Override
    public void onRemoveRouteDefinition(RouteDefinition route) {}

    @Override
    public void onAddRouteTemplateDefinition(RouteTemplateDefinition template) {}

    @Override
    public void onRemoveRouteTemplateDefinition(RouteTemplateDefinition template) {}

    private boolean adapt(RouteDefinition route) {
        if (serving && !CALLED.matcher(route.getInput().getUri()).matches()) {
            if (!"false".equals(route.getAutoStartup())) {
                held.add(route.autoStartup(false));
            }
            return true;
        }
        Matcher from = CLOCK.matcher(route.getInput().getUri());
        if (from.matches()) {
            String name = requireNonNullElse(route.getId(), from.group(2));
            route.getInput().setUri("direct:" + name);
            clocked.add(name);
        }
        from = CALLED.matcher(route.getInput().getUri());
        if (from.matches() && !from.group(2).startsWith(RouteLinker.INTERNAL)) {
            callable.add(from.group(2));
        }
        return from.matches();
    }

    /** From now on routes are only read, to find their mistakes. */
    void onlyRead() {
        readOnly = true;
    }

    List<String> clocked() {
        return List.copyOf(clocked);
    }

    Set<String> callable() {
        return callable;
    }

    /** The ids of the routes that a service is to start. */
    List<String> held() {
        return held.stream()
                .map(RouteDefinition::getId)
                .filter(Objects::nonNull)
                .toList();
    }
}
