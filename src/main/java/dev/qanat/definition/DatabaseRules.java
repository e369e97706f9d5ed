package dev.qanat.definition;

/** The rules for database sources, and for the steps dedupe and lookup. */
final class DatabaseRules {
    private DatabaseRules() {}

    static void source(SourceSpec source, String path, Checks checks) {}

    static void step(StepSpec step, DataflowSpec dataflow, String path, Checks checks) {}
}
