package dev.qanat.cli;

import dev.qanat.failure.Failure;
import dev.qanat.project.Project;
import dev.qanat.route.Engine;
import dev.qanat.rows.Json;
import dev.qanat.run.RunResult;
import dev.qanat.spi.Options;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code qanat run}. */
@Command(
        description = "Run dataflows once: all of them, if none is named.",
        footer = "%nExample: qanat run orders --json")
class RunCommand extends Subcommand {
    @Parameters(paramLabel = "NAME", description = "A dataflow, or a hand-written route.")
    List<String> names = new ArrayList<>();

    @Option(names = "--allow-deletes", description = "Lift the guard against deleting too much.")
    boolean allowDeletes;

    @Option(names = "--json", description = "Print a line of JSON for each dataflow.")
    boolean json;

    @Mixin
    ReadingOptions reading;

    /** {@code qanat plan}. */
    @Command(description = "Show what run would do, and write nothing.", footer = "%nExample: qanat plan orders")
    static final class Plan extends RunCommand {
        @Option(names = "--sql", description = "Print the statements that would stage and merge the rows.")
        boolean sql;
    }

    @Override
    public Integer call() {
        boolean plan = this instanceof Plan;
        Options options = new Options(plan, allowDeletes, null, progress(), reading.range(), reading.parameters)
                .showingSql(this instanceof Plan asked && asked.sql);
        ResultPrinter results = new ResultPrinter(qanat, json, plan);
        Project project = project();
        try (Engine engine = new Engine(project)) {
            reading.requireKnown(engine, names.isEmpty() ? project.dataflowNames() : names);
            if (names.isEmpty()) {
                engine.runAll(options, results);
            }
            engine.runEach(names, options, results);
        } catch (Failure e) {
            if (json) {
                // Nothing could start, but each dataflow still has its line.
                (names.isEmpty() ? project.dataflowNames() : names)
                        .forEach(name -> qanat.out.println(
                                Json.write(RunResult.refused(name, e).json())));
            }
            throw e;
        }
        return results.code();
    }
}
