package dev.qanat.route.validate;

import static dev.qanat.definition.route.Nodes.items;

import dev.qanat.definition.bind.YamlDocument;
import dev.qanat.definition.route.PatternRules;
import dev.qanat.definition.route.RouteReader;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Mistake;
import dev.qanat.project.Project;
import dev.qanat.project.RouteFiles;
import dev.qanat.route.Engine;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.camel.catalog.CamelCatalog;
import org.apache.camel.catalog.DefaultCamelCatalog;

/** Finds what Camel would refuse in some files of routes, with no connection or secret. */
public final class RouteValidator {
    private RouteValidator() {}

    /** A failure for each of the files, given with their texts, that has mistakes. */
    public static List<Failure> failures(Project project, Map<String, String> texts) {
        try (Engine engine = new Engine(project)) {
            Map<String, Failure> refused = engine.check();
            CamelCatalog entries = new DefaultCamelCatalog(true);
            EndpointCheck endpoints = new EndpointCheck(entries, engine.wiring(), texts.values());
            CatalogCheck catalog = new CatalogCheck(entries, engine.wiring().context(), endpoints);
            NameCheck names = new NameCheck(engine.wiring().context(), endpoints);
            PlaceholderCheck placeholders =
                    new PlaceholderCheck(project, engine.wiring().context());
            SchemaCheck schema = new SchemaCheck();
            List<Failure> failures = new ArrayList<>();
            texts.forEach((file, text) -> {
                YamlDocument document = new YamlDocument(file);
                document.parseWhole(text).ifPresent(root -> {
                    schema.check(root, document);
                    catalog.check(root, document);
                    names.check(root, document);
                    placeholders.check(root, document);
                    Optional<String> dataflow = project.dataflowNames().stream()
                            .filter(name -> RouteFiles.file(name).equals(file))
                            .findFirst();
                    if (dataflow.isEmpty()) {
                        PatternRules.checkHandWritten(root, document);
                    }
                    dataflow.flatMap(name -> RouteReader.read(name, root, new YamlDocument(file)))
                            .map(RouteReader::otherItems)
                            .orElse(items(root))
                            .forEach(route -> CronCheck.check(route, document));
                });
                // Camel's loader stops at the first mistake, which these checks word better.
                if (!document.mistakes().isEmpty()) {
                    failures.add(Mistake.failure(document.mistakes()));
                } else if (refused.containsKey(file)) {
                    failures.add(refused.get(file));
                }
            });
            return failures;
        }
    }
}
