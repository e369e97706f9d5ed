package dev.qanat.definition;

/** The rules for a source of files. */
final class FileRules {
    private FileRules() {}

    static void source(SourceSpec source, String path, Checks checks) {}
}
