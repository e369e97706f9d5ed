package dev.qanat.cli;

import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.project.DataflowRoute;
import dev.qanat.project.Project;
import dev.qanat.project.RouteFiles;
import dev.qanat.route.validate.RouteValidator;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code qanat validate}. */
@Command(
        description = "Report every mistake in the definitions and routes. Needs no connection or secret.",
        footer = "%nExample: qanat validate")
final class ValidateCommand extends Subcommand {
    @Parameters(paramLabel = "NAME", description = "A dataflow; all of them, if none is named.")
    List<String> names = new ArrayList<>();

    private int code;

    @Override
    public Integer call() {
        Project project = project();
        RouteFiles files = new RouteFiles(project);
        List<String> dataflows = names.isEmpty() ? project.dataflowNames() : names;
        List<String> routes = names.isEmpty() ? files.handWritten() : List.of();
        Map<String, Failure> unread = names.isEmpty() ? project.unreadFiles() : Map.of();
        if (dataflows.isEmpty() && routes.isEmpty() && unread.isEmpty()) {
            throw Subcommand.noDataflows();
        }
        attempt(project::checkSettings);
        attempt(project::connections);
        boolean startable = code == 0;
        unread.values().forEach(failure -> code = qanat.report("", failure));
        Map<String, String> written = new LinkedHashMap<>();
        attempt(() -> routes.forEach(file -> written.put(file, files.read(file))));
        for (String name : dataflows) {
            attempt(() -> Optional.of(files.route(name))
                    .filter(DataflowRoute::edited)
                    .ifPresent(route -> written.put(route.file(), route.saved())));
        }
        if (startable && !written.isEmpty()) {
            RouteValidator.failures(project, written).forEach(failure -> code = qanat.report("", failure));
        }
        if (code == 0) {
            qanat.out.println("No mistakes in " + Wording.count(dataflows.size(), "dataflow") + ".");
        }
        return code;
    }

    private void attempt(Runnable check) {
        try {
            check.run();
        } catch (Failure e) {
            code = Math.max(code, qanat.report("", e));
        }
    }
}
