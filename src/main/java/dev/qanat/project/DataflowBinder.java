package dev.qanat.project;

import dev.qanat.definition.Dataflow;
import dev.qanat.definition.DataflowSpec;
import dev.qanat.definition.bind.YamlBinder;
import dev.qanat.definition.bind.YamlDocument;
import dev.qanat.definition.validate.Checks;
import dev.qanat.definition.validate.DataflowRules;
import dev.qanat.definition.validate.PartialRules;
import dev.qanat.definition.validate.TriggerRules;
import java.util.Optional;
import org.snakeyaml.engine.v2.nodes.Node;

/** Makes a valid dataflow of a YAML tree, wherever that was written, or fails with all its mistakes. */
record DataflowBinder(Project project, YamlDocument document) {
    /** Where a dataflow was written. Only a definition must say where its rows come from. */
    enum Origin {
        DEFINITION,
        ROUTE,
        MESSAGE
    }

    Dataflow bind(String name, Node root, Origin origin) {
        if (origin != Origin.MESSAGE && !Project.NAME.matcher(name).matches()) {
            document.add("", "A dataflow's name has only letters, digits, _, - and dots. Rename the file.");
        }
        YamlBinder binder = new YamlBinder(document);
        document.recordLocation("", root);
        Optional<DataflowSpec> spec = binder.bind(DataflowSpec.class, root, "");
        Checks checks = new Checks(
                document,
                binder,
                project.declaredConnections(),
                project.connectors(),
                origin != Origin.DEFINITION,
                project.folder());
        spec.ifPresent(read -> {
            Credentials.remember(read);
            DataflowRules.check(read, checks);
            TriggerRules.check(name, read, new RouteFiles(project), checks);
        });
        document.requireSound();
        Dataflow dataflow = Dataflow.of(name, spec.orElseThrow(), origin == Origin.MESSAGE, project.connectors());
        PartialRules.check(dataflow, checks);
        document.requireSound();
        return dataflow;
    }

    /** The spec as far as it can be read, with none of its rules checked. */
    static Optional<DataflowSpec> unchecked(Node root) {
        return new YamlBinder(new YamlDocument("")).bind(DataflowSpec.class, root, "");
    }
}
