package dev.qanat.definition;

/** The rules for http and camel sources, and for the http step. */
final class HttpRules {
    private HttpRules() {}

    static void source(SourceSpec source, String path, Checks checks) {}

    static void step(StepSpec step, String path, Checks checks) {}
}
