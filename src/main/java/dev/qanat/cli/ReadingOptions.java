package dev.qanat.cli;

import dev.qanat.definition.Dataflow;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.route.Engine;
import dev.qanat.run.Options;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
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

    /** Fails if an option would change nothing in any of these dataflows, which is a typing mistake. */
    void requireKnown(Engine engine, List<String> names) {
        if (parameters.isEmpty() && !reach().backfill()) {
            return;
        }
        List<Dataflow> dataflows = names.stream().map(engine.wiring()::dataflow).toList();
        List<String> declared = dataflows.stream()
                .flatMap(dataflow -> dataflow.spec().parameters().keySet().stream())
                .toList();
        requireDeclared(parameters.keySet(), declared);
        for (Dataflow dataflow : dataflows) {
            if (reach().backfill()
                    && dataflow.queries().stream()
                            .allMatch(query -> query.source().incremental() == null)) {
                throw Failure.definition("Cannot read a range of " + dataflow.name()
                        + ": --since and --until need a source with incremental. Name only such dataflows.");
            }
        }
    }

    static void requireDeclared(Collection<String> given, Collection<String> declared) {
        given.stream().filter(name -> !declared.contains(name)).findFirst().ifPresent(name -> {
            throw Failure.definition("Cannot set the parameter " + Wording.quoted(name) + ": it is not declared. "
                    + Wording.suggestion(name, declared));
        });
    }

    Options.Reach reach() {
        if (full && (since != null || until != null)) {
            throw Failure.definition(
                    "Cannot read everything and a range at once. Give --full, or --since and --until.");
        }
        return new Options.Reach(full, since, until);
    }
}
