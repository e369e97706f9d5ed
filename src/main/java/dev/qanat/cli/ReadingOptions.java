package dev.qanat.cli;

import dev.qanat.failure.Failure;
import dev.qanat.run.Options;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say what a run reads. */
final class ReadingOptions {
    @Option(names = "--param", paramLabel = "NAME=VALUE", description = "Override one of the dataflow's parameters.")
    Map<String, String> parameters = new LinkedHashMap<>();

    @Option(names = "--full", description = "Read everything, whatever was read before.")
    boolean full;

    @Option(
            names = "--since",
            paramLabel = "CURSOR",
            description = "Backfill from this value on, and leave the watermark alone.")
    @Nullable
    String since;

    @Option(names = "--until", paramLabel = "CURSOR", description = "Backfill up to, but not including, this value.")
    @Nullable
    String until;

    Options.Reach reach() {
        if (full && (since != null || until != null)) {
            throw Failure.definition(
                    "Cannot read everything and a range at once. Give --full, or --since and --until.");
        }
        return new Options.Reach(full, since, until);
    }
}
