package dev.qanat.definition.route;

import static dev.qanat.definition.route.Nodes.all;
import static dev.qanat.definition.route.Nodes.body;
import static dev.qanat.definition.route.Nodes.entries;
import static dev.qanat.definition.route.Nodes.get;
import static dev.qanat.definition.route.Nodes.items;
import static dev.qanat.definition.route.Nodes.key;
import static dev.qanat.definition.route.Nodes.kind;
import static dev.qanat.definition.route.Nodes.map;
import static dev.qanat.definition.route.Nodes.mapping;
import static dev.qanat.definition.route.Nodes.put;
import static dev.qanat.definition.route.Nodes.same;
import static dev.qanat.definition.route.Nodes.scalar;
import static dev.qanat.definition.route.Nodes.text;
import static java.util.Objects.requireNonNull;

import dev.qanat.definition.Cron;
import dev.qanat.definition.Durations;
import dev.qanat.definition.bind.YamlDocument;
import dev.qanat.failure.Wording;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.camel.util.TimeUtils;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;

/**
 * Reads the consumers in a dataflow's file as its triggers. The service carries those out itself, so that each firing
 * counts once in a cluster and outlasts a crash.
 */
final class TriggerReader {
    static final String CRON = "cron";
    static final String ZONE = "trigger.timeZone";
    static final String INTERVAL = "trigger.repeatInterval";
    static final String COUNT = "trigger.repeatCount";

    /** Camel's clocks, each with the option that has its interval. */
    private static final Map<String, String> CLOCKS =
            Map.of("quartz", INTERVAL, "timer", "period", "scheduler", "delay");

    private static final Set<String> ROUTE_KEYS = Set.of("id", "description", "note", "group", "autoStartup", "from");

    /**
     * A route that is a trigger.
     *
     * @param trigger its keys in a definition; null if it is switched off, or consumes the dataflow's source
     * @param ownSteps whether it is a schedule with steps of the user's, which decide whether a firing counts
     */
    record TriggerRoute(Node item, @Nullable Node trigger, boolean ownSteps) {}

    private final String name;
    private final YamlDocument document;
    private final List<Node> items;
    private final List<TriggerRoute> routes = new ArrayList<>();
    private final List<Node> triggers = new ArrayList<>();
    private final List<Node> queues = new ArrayList<>();

    /** {@code own} is the dataflow's own route among the file's {@code items}. */
    TriggerReader(String name, List<Node> items, Node own, YamlDocument document) {
        this.name = name;
        this.document = document;
        this.items = items;
        for (Node item : items) {
            EndpointAddress.of(from(item)).ifPresent(address -> {
                if (item.equals(own)) {
                    readOwn(address);
                } else {
                    read(item, address);
                }
            });
        }
    }

    /** The {@code from} of a route, in either of Camel's forms; null for anything else in the file. */
    static @Nullable Node from(Node item) {
        return kind(item).equals("route") ? get(body(item), "from") : get(item, "from");
    }

    List<TriggerRoute> routes() {
        return routes;
    }

    /** The definition's {@code trigger}. */
    List<Node> triggers() {
        return triggers;
    }

    /** The options of each queue whose messages are the dataflow's rows. */
    List<Node> queues() {
        return queues;
    }

    private void readOwn(EndpointAddress from) {
        if (CLOCKS.containsKey(from.scheme())) {
            triggers.add(schedule(from, ""));
        } else if (!from.isDirect(name) || !from.options().isEmpty()) {
            document.add(
                    from.uri(),
                    "The route of the dataflow " + name + " starts at direct:" + name + ", or at a schedule."
                            + " Give any other consumer a route of its own, which ends at qanat:request/" + name
                            + ", or at direct:" + name
                            + " to hand its message over.");
        }
    }

    private void read(Node item, EndpointAddress from) {
        List<Node> steps = items(get(from(item), "steps"));
        Optional<EndpointAddress> only =
                Optional.of(steps).filter(all -> all.size() == 1).flatMap(all -> EndpointAddress.ofStep(all.get(0)));
        boolean calls = only.filter(to -> to.isDirect(name)).isPresent();
        boolean plain = calls || only.filter(this::isRequest).isPresent();
        boolean requests =
                all(item).flatMap(node -> EndpointAddress.ofStep(node).stream()).anyMatch(this::isRequest);
        if (!from.isQanat() && !(CLOCKS.containsKey(from.scheme()) && (plain || requests))) {
            return;
        }
        Node route = kind(item).equals("route") ? body(item) : map();
        entries(route).stream()
                .filter(entry -> !ROUTE_KEYS.contains(key(entry)))
                .forEach(entry -> document.add(
                        entry.getKeyNode(), key(entry) + " would have no effect on a trigger's route. Remove it."));
        Node trigger = null;
        if (!Switches.isOff(get(route, "autoStartup"), "false", document)) {
            trigger = from.isQanat() ? event(from, plain, calls) : schedule(from, text(get(route, "description")));
        }
        Node found = trigger;
        if (found != null && triggers.stream().noneMatch(earlier -> same(earlier, found))) {
            triggers.add(found);
        }
        boolean ownSteps = found != null && !plain;
        if (found != null
                && routes.stream().anyMatch(other -> same(other.trigger(), found) && (ownSteps || other.ownSteps()))) {
            document.add(
                    from.uri(),
                    "Another route has this schedule, and its firing counts once. Keep your steps in one route;"
                            + " if the two have different crons, remove their description.");
        }
        routes.add(new TriggerRoute(item, found, ownSteps));
    }

    private boolean isRequest(EndpointAddress to) {
        return to.is(Operation.REQUEST) && to.dataflow().equals(name);
    }

    private @Nullable Node event(EndpointAddress from, boolean plain, boolean calls) {
        Operation operation = from.operation()
                .filter(found -> found.role() == Operation.Role.TRIGGER)
                .orElse(null);
        if (operation == null) {
            document.add(
                    from.uri(),
                    "A route cannot start at qanat:" + from.word()
                            + ". Use qanat:watch, qanat:succeeded or qanat:queue.");
            return null;
        }
        if (!plain) {
            document.add(
                    from.uri(),
                    "The one step after " + operation.uri() + " is qanat:request/" + name
                            + ", since the service stores what it sees. Put your own steps in the dataflow's route.");
        }
        MappingNode options = OptionReader.read(operation, from, document);
        if (operation == Operation.SUCCEEDED) {
            put(options, "after", scalar(from.dataflow(), from.uri()));
        } else if (!Set.of("", name).contains(from.dataflow())) {
            document.add(
                    from.uri(),
                    "This trigger belongs to " + name + ". Remove /" + from.dataflow() + " from its address.");
        } else if (operation == Operation.WATCH) {
            put(options, "watch", scalar("true", from.uri()));
        } else if (calls) {
            queues.add(options);
            return null;
        }
        return options;
    }

    /** {@code description} gives the definition's spelling, as long as that still means the same. */
    private Node schedule(EndpointAddress from, String description) {
        String interval = requireNonNull(CLOCKS.get(from.scheme()));
        List<String> known = interval.equals(INTERVAL) ? List.of(CRON, ZONE, INTERVAL, COUNT) : List.of(interval);
        for (NodeTuple option : from.options()) {
            if (!known.contains(key(option))
                    || (key(option).equals(COUNT)
                            && !text(option.getValueNode()).equals("-1"))) {
                document.add(
                        option.getKeyNode(),
                        "Qanat keeps this schedule itself, so that it fires once in a cluster, and cannot heed "
                                + key(option) + ". Remove it; it reads "
                                + Wording.list(known.stream()
                                        .filter(any -> !any.equals(COUNT))
                                        .toList()) + ".");
            }
        }
        String spelled = description.replaceFirst("^(cron|every) ", "");
        MappingNode trigger = mapping(List.of(), from.uri());
        Node cron = from.option(CRON);
        if (cron != null) {
            boolean whole = cronsDescribedAs(description).equals(Cron.expressions(spelled));
            put(trigger, CRON, whole && !spelled.isEmpty() ? scalar(spelled, cron) : cron);
        }
        put(trigger, "zone", from.option(ZONE));
        Node every = from.option(interval);
        if (every != null) {
            put(trigger, "every", scalar(every(text(every), spelled), every));
        }
        if ((cron == null) == (every == null)) {
            document.add(
                    from.uri(),
                    "A schedule needs " + (interval.equals(INTERVAL) ? "one of cron and " : "") + interval + ".");
        }
        return trigger;
    }

    /** A Unix schedule with a date and a weekday takes two of Quartz's, and so two routes. */
    private List<String> cronsDescribedAs(String description) {
        return items.stream()
                .filter(item -> text(get(body(item), "description")).equals(description))
                .filter(item -> !text(get(body(item), "autoStartup")).equalsIgnoreCase("false"))
                .flatMap(item -> EndpointAddress.of(from(item)).stream())
                .map(address -> text(address.option(CRON)))
                .distinct()
                .toList();
    }

    /** What is no length of time to Camel stays as it is, for the trigger's rules to report. */
    private static String every(String written, String spelled) {
        try {
            long millis = TimeUtils.toMilliSeconds(written);
            return Durations.parse(spelled)
                            .filter(same -> same.toMillis() == millis)
                            .isPresent()
                    ? spelled
                    : Durations.text(millis);
        } catch (IllegalArgumentException e) {
            return written;
        }
    }
}
