package dev.qanat.cli;

import dev.qanat.failure.Failure;
import dev.qanat.project.DataflowRoute;
import dev.qanat.project.JsonSchema;
import dev.qanat.project.Project;
import dev.qanat.project.RouteFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code qanat generate}. */
@Command(
        description = "Write each dataflow's route into routes/. Needs no connection or secret.",
        footer = "%nExample: qanat generate --check")
final class GenerateCommand extends Subcommand {
    static final String SCHEMAS = "config/schema/";

    @Parameters(paramLabel = "NAME", description = "A dataflow; all of them, if none is named.")
    List<String> names = new ArrayList<>();

    @Option(names = "--check", description = "Write nothing, and fail if a route is out of date.")
    boolean check;

    @Option(names = "--force", description = "Overwrite routes that were edited.")
    boolean force;

    @Option(names = "--keep", description = "Where a definition and its edited route conflict, keep the route's side.")
    boolean keep;

    @Override
    public Integer call() {
        if (Stream.of(check, force, keep).filter(given -> given).count() > 1) {
            throw Failure.definition("Cannot do more than one of --check, --force and --keep. Choose one.");
        }
        Project project = project();
        RouteFiles files = new RouteFiles(project);
        if (!Files.isDirectory(project.path("config")) && !Files.isDirectory(project.path("routes"))) {
            throw noDataflows();
        }
        int code = 0;
        for (Failure unread : project.unreadFiles().values()) {
            code = qanat.report("", unread);
        }
        try {
            for (String name : names.isEmpty() ? project.dataflowNames() : names) {
                try {
                    code = Math.max(
                            code,
                            generate(
                                    files,
                                    force ? files.regenerated(name) : keep ? files.kept(name) : files.route(name)));
                } catch (Failure e) {
                    code = Math.max(code, qanat.report("", e));
                }
            }
            for (String orphan : names.isEmpty() ? files.orphans() : List.<String>of()) {
                qanat.out.println(orphan
                        + (check ? " has no dataflow. Run qanat generate." : " removed, as its dataflow is gone."));
                if (check) {
                    code = Math.max(code, Qanat.FAILED);
                } else {
                    Files.delete(project.path(orphan));
                }
            }
            if (!check && Files.isDirectory(project.path(SCHEMAS))) {
                for (Map.Entry<String, String> schema : JsonSchema.files().entrySet()) {
                    files.write(SCHEMAS + schema.getKey(), schema.getValue());
                }
            }
        } catch (IOException e) {
            throw Failure.io("write the routes", e);
        }
        return code;
    }

    private int generate(RouteFiles files, DataflowRoute route) throws IOException {
        if (!route.isStale()) {
            qanat.out.println(route.file() + (route.edited() ? " was edited, and is kept." : " is up to date."));
        } else if (check) {
            qanat.out.println(route.file() + " is stale. Run qanat generate.");
            return Qanat.FAILED;
        } else {
            files.write(route.file(), route.text());
            qanat.out.println(route.file() + (route.edited() ? " written, with its edits." : " written."));
        }
        return 0;
    }
}
