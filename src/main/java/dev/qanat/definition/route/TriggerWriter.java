package dev.qanat.definition.route;

import static dev.qanat.definition.route.Nodes.map;

import dev.qanat.definition.Cron;
import dev.qanat.definition.Dataflow;
import dev.qanat.definition.Durations;
import dev.qanat.definition.TriggerSpec;
import dev.qanat.definition.bind.Specs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.nodes.Node;

/** Writes a route for each of a dataflow's triggers, and for the queue that it consumes. */
final class TriggerWriter {
    private final String name;
    private final List<Node> routes = new ArrayList<>();
    private final Map<String, Integer> counts = new HashMap<>();

    private TriggerWriter(String name) {
        this.name = name;
    }

    static List<Node> routes(Dataflow dataflow) {
        TriggerWriter writer = new TriggerWriter(dataflow.name());
        dataflow.spec().trigger().forEach(writer::add);
        dataflow.spec()
                .sources()
                .filter(source -> source.isStream() && dataflow.isConsumed())
                .forEach(source -> writer.routes.add(RouteWriter.route(
                        writer.id("messages"), null, queue(source), to("direct:" + dataflow.name()))));
        return writer.routes;
    }

    private void add(TriggerSpec trigger) {
        if (trigger.cron() != null) {
            for (String cron : Cron.expressions(trigger.cron())) {
                schedule("cron " + trigger.cron(), map(TriggerReader.CRON, cron, TriggerReader.ZONE, trigger.zone()));
            }
        } else if (trigger.every() != null) {
            long millis = Durations.parse(trigger.every()).orElseThrow().toMillis();
            schedule(trigger.words(), map(TriggerReader.INTERVAL, millis, TriggerReader.COUNT, -1));
        } else if (trigger.watch()) {
            request(id("watch"), null, map("uri", Operation.WATCH.uri() + "/" + name));
        } else if (trigger.queue() != null) {
            request(id("queue"), null, queue(trigger));
        } else {
            String other = trigger.after().get(0);
            request(id("after-" + other), null, map("uri", Operation.SUCCEEDED.uri() + "/" + other));
        }
    }

    /** The description has the schedule as the definition spells it, which is how the console shows it. */
    private void schedule(String description, Node parameters) {
        String id = id("schedule");
        request(id, description, map("uri", "quartz:qanat/" + id, "parameters", parameters));
    }

    private static Node queue(Object spec) {
        return map("uri", Operation.QUEUE.uri(), "parameters", OptionWriter.write(Operation.QUEUE, Specs.tree(spec)));
    }

    private void request(String id, @Nullable String description, Node from) {
        routes.add(RouteWriter.route(id, description, from, to(Operation.REQUEST.uri() + "/" + name)));
    }

    private static Node to(String uri) {
        return map("to", map("uri", uri));
    }

    private String id(String word) {
        int count = counts.merge(word, 1, Integer::sum);
        return name + "." + word + (count == 1 ? "" : "-" + count);
    }
}
