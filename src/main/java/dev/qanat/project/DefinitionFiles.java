package dev.qanat.project;

import dev.qanat.definition.Dataflow;
import dev.qanat.definition.DataflowSpec;
import dev.qanat.definition.bind.YamlDocument;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Mistake;
import dev.qanat.failure.Wording;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.nodes.Node;

/** The files in {@code config/dataflows}. */
record DefinitionFiles(Project project) {
    List<String> names() {
        return project.files("config/dataflows").stream()
                .map(file -> file.getFileName().toString())
                .filter(file -> file.endsWith(".yaml") || file.endsWith(".yml"))
                .map(file -> file.substring(0, file.lastIndexOf('.')))
                .distinct()
                .toList();
    }

    boolean has(String name) {
        return !files(name).isEmpty();
    }

    /** Fails with all its mistakes, if it has any. */
    Dataflow dataflow(String name) {
        List<String> files = files(name);
        if (files.isEmpty()) {
            throw Failure.definition("Cannot find the dataflow " + Wording.quoted(name) + " in config/dataflows. "
                    + Wording.suggestion(name, project.dataflowNames()));
        }
        YamlDocument document = new YamlDocument(files.get(0));
        if (files.size() > 1) {
            document.add("", files.get(1) + " has the same name. Remove one of the two.");
        }
        Optional<Node> root = document.read(project.path(files.get(0)));
        if (root.isEmpty() && document.mistakes().isEmpty()) {
            document.add("", "The file is empty. A dataflow needs a source and a destination.");
        }
        return new DataflowBinder(project, document)
                .bind(
                        name,
                        root.orElseThrow(() -> Mistake.failure(document.mistakes())),
                        DataflowBinder.Origin.DEFINITION);
    }

    /** What can be read of a definition that may have mistakes. */
    Optional<DataflowSpec> unchecked(String name) {
        return files(name).stream()
                .flatMap(file -> new YamlDocument(file).read(project.path(file)).stream())
                .findFirst()
                .flatMap(DataflowBinder::unchecked);
    }

    private List<String> files(String name) {
        return Stream.of(".yaml", ".yml")
                .map(extension -> "config/dataflows/" + name + extension)
                .filter(file -> !name.contains("/") && Files.exists(project.path(file)))
                .toList();
    }
}
