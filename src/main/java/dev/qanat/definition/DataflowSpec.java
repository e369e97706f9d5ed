package dev.qanat.definition;

import dev.qanat.definition.bind.Doc;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A dataflow's file. */
public record DataflowSpec(
        @Doc("What the dataflow is for.") @Nullable String description,

        @Doc("Defaults for {{name}} in paths and addresses, and $name in SQL; --param overrides them.")
        Map<String, Object> parameters,

        @Doc(
                value = "What starts it under qanat serve: one trigger, or a list.",
                single = "{ every: 5m } or { cron: \"0 6 * * *\" }")
        List<TriggerSpec> trigger,

        @Doc("How long a run may take before it is rolled back, such as 30m.") @Nullable
        String timeout,

        @Doc("How often a run that a server or the network failed is tried again; 3 under qanat serve.") @Nullable
        Integer retries,

        @Doc("A Camel address that gets the JSON of a run that failed.") @Nullable
        String onFailure,

        @Doc("Where the rows come from.") @Nullable SourceSpec source,
        @Doc("How the rows are shaped, in order.") List<StepSpec> steps,
        @Doc("Where the rows go.") @Nullable DestinationSpec destination,

        @Doc("Several named queries, in place of source, steps and destination.")
        Map<String, QuerySpec> queries) {
    /** The dataflows named by the {@code after} triggers. */
    public List<String> after() {
        return trigger.stream().flatMap(each -> each.after().stream()).toList();
    }

    /** The same, with a trigger for each way of starting a run. */
    DataflowSpec withSingleTriggers() {
        List<TriggerSpec> parts = trigger.stream().flatMap(TriggerSpec::parts).toList();
        return new DataflowSpec(
                description, parameters, parts, timeout, retries, onFailure, source, steps, destination, queries);
    }

    public Stream<SourceSpec> sources() {
        return Stream.concat(
                Stream.ofNullable(source), queries.values().stream().map(QuerySpec::source));
    }
}
