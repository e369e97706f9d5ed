package dev.qanat.cli;

import static java.util.Objects.requireNonNull;

import dev.qanat.failure.Failure;
import dev.qanat.project.DataflowRoute;
import dev.qanat.project.JsonSchema;
import dev.qanat.project.Project;
import dev.qanat.project.RouteFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code qanat init}. */
@Command(
        description = "Make a new project with one working dataflow.",
        footer = "%nExample: qanat init shop && qanat -C shop run")
final class InitCommand extends Subcommand {
    private static final String DATAFLOW = "orders";
    private static final List<String> TEMPLATES = List.of(
            "config/dataflows/orders.yaml",
            "config/connections.yaml",
            "config/application.properties",
            "data/orders.csv");

    @Parameters(paramLabel = "DIR", arity = "0..1", description = "The project's folder; the current one by default.")
    String folder = ".";

    @Override
    public Integer call() {
        Path root = qanat.folder.resolve(folder).normalize();
        TEMPLATES.stream()
                .filter(file -> Files.exists(root.resolve(file)))
                .findFirst()
                .ifPresent(file -> {
                    throw Failure.definition(
                            "Cannot make a project here: " + root.resolve(file) + " exists. Name a new folder.");
                });
        try {
            for (String file : TEMPLATES) {
                Files.createDirectories(requireNonNull(root.resolve(file).getParent()));
                try (InputStream template = requireNonNull(InitCommand.class.getResourceAsStream("template/" + file))) {
                    Files.copy(template, root.resolve(file));
                }
            }
            if (!Files.exists(root.resolve(".gitignore"))) {
                Files.writeString(root.resolve(".gitignore"), ".qanat/\n");
            }
            Project project = new Project(root);
            RouteFiles files = new RouteFiles(project);
            DataflowRoute route = files.route(DATAFLOW);
            files.write(route.file(), route.text());
            for (Map.Entry<String, String> schema : JsonSchema.files().entrySet()) {
                files.write(GenerateCommand.SCHEMAS + schema.getKey(), schema.getValue());
            }
        } catch (IOException e) {
            throw Failure.io("make the project in " + root, e);
        }
        String at = root.toString().isEmpty() ? "" : "-C " + root + " ";
        qanat.out.println("Made a project with the dataflow config/dataflows/orders.yaml. Next: qanat " + at + "run");
        return 0;
    }
}
