package dev.qanat.cli;

import dev.qanat.definition.Dataflow;
import dev.qanat.definition.bind.YamlDocument;
import dev.qanat.rows.Maps;
import dev.qanat.rows.spelling.Notation;
import dev.qanat.run.Environment;
import dev.qanat.run.Run;
import dev.qanat.run.RunResult;
import dev.qanat.spi.Options;
import dev.qanat.spi.Progress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A run that loads nothing and leaves no history, for commands that read through a project's connections. */
final class ReadOnlyRun {
    private ReadOnlyRun() {}

    /** Gives what {@code work} does, or throws the run's failure. */
    static <T> T with(Environment environment, String command, Function<Run, T> work) {
        Dataflow dataflow = environment
                .project()
                .messageDataflow(
                        "qanat-" + command,
                        "qanat " + command,
                        YamlDocument.represent(Map.of("source", Map.of(), "destination", Map.of("table", "none"))));
        String query = dataflow.queries().get(0).name();
        List<T> results = new ArrayList<>();
        Options options = new Options(
                false,
                false,
                new Options.Preview(query, null, rows -> {}),
                Progress.NONE,
                Options.RUN.range(),
                Map.of());
        RunResult result = Run.execute(environment, dataflow, options, run -> {
            results.add(work.apply(run));
            run.offerToPreview(query, null, () -> Maps.toRows(run.workspace(), List.of(), Notation.PLAIN));
        });
        if (result.failure() != null) {
            throw result.failure();
        }
        return results.get(0);
    }
}
