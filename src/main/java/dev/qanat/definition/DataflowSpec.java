package dev.qanat.definition;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A dataflow's file. */
public record DataflowSpec(
        @Doc("What the dataflow is for.") @Nullable String description,

        @Doc("Defaults for {{name}} in paths and addresses, and $name in SQL; --param overrides them.")
        Map<String, Object> parameters,

        @Doc("Where the rows come from.") @Nullable SourceSpec source,
        @Doc("How the rows are shaped, in order.") List<StepSpec> steps,
        @Doc("Where the rows go.") @Nullable DestinationSpec destination,

        @Doc("Several named queries, in place of source, steps and destination.")
        Map<String, QuerySpec> queries) {}
