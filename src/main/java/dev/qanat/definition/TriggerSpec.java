package dev.qanat.definition;

import static java.util.Objects.requireNonNullElse;

import dev.qanat.definition.bind.Doc;
import dev.qanat.definition.bind.Specs;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What starts a dataflow under {@code qanat serve}. */
public record TriggerSpec(
        @Doc("A schedule: five fields as in Unix, or Quartz's six.") @Nullable
        String cron,

        @Doc("The zone of the schedule's times; UTC by default.") @Nullable
        String zone,

        @Doc("The time between runs, such as 5m.") @Nullable String every,

        @Doc("Runs when the source's files have changed, once they stop changing.")
        boolean watch,

        @Doc("Dataflows whose every success starts this one.")
        List<String> after,

        @Doc("The broker that has the queue.") @Nullable String connection,

        @Doc("A topic or a queue, each of whose messages asks for a run.") @Nullable
        String queue) {

    public ZoneId timeZone() {
        return ZoneId.of(requireNonNullElse(zone, "UTC"));
    }

    public String cronWords() {
        return "cron " + cron + " " + timeZone();
    }

    public String everyWords() {
        return "every " + every;
    }

    /** A trigger for each way in which this one starts a run. */
    Stream<TriggerSpec> parts() {
        return Stream.of(
                        Stream.ofNullable(cron)
                                .map(text -> new TriggerSpec(text, zone, null, false, List.of(), null, null)),
                        Stream.ofNullable(every).map(text -> part(Map.of("every", text))),
                        Stream.of(Map.of("watch", true)).filter(keys -> watch).map(TriggerSpec::part),
                        after.stream().map(other -> part(Map.of("after", List.of(other)))),
                        Stream.ofNullable(queue)
                                .map(name -> new TriggerSpec(null, null, null, false, List.of(), connection, name)))
                .flatMap(parts -> parts);
    }

    private static TriggerSpec part(Map<String, ?> keys) {
        return Specs.of(TriggerSpec.class, keys);
    }

    /** A few words for a trigger that is one of the {@link #parts} of another. */
    public String words() {
        if (cron != null || every != null) {
            return cron != null ? cronWords() : everyWords();
        }
        return watch ? "watch" : queue != null ? "queue " + queue : "after " + after.get(0);
    }
}
