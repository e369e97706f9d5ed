package dev.qanat.project;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import dev.qanat.definition.ConnectionSpec;
import dev.qanat.definition.Dataflow;
import dev.qanat.definition.DataflowSpec;
import dev.qanat.definition.bind.YamlDocument;
import dev.qanat.definition.route.RouteMerge;
import dev.qanat.definition.route.RouteReader;
import dev.qanat.definition.route.RouteWriter;
import dev.qanat.definition.route.SecretReferences;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Mistake;
import dev.qanat.failure.Secrets;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.nodes.Node;

/** A dataflow's route that someone edited or wrote. It runs as it is, with what its definition has gained since. */
final class EditedRoute {
    private final Project project;
    private final DefinitionFiles definitions;
    private final String name;
    private final String file;
    private final String saved;

    EditedRoute(Project project, String name, String saved) {
        this.project = project;
        this.definitions = new DefinitionFiles(project);
        this.name = name;
        this.file = RouteFiles.file(name);
        this.saved = saved;
    }

    /** Fails with the route's mistakes, or if the definition has changed what the route changed too. */
    DataflowRoute current() {
        if (!definitions.has(name)) {
            return read(saved, null);
        }
        Dataflow definition = definitions.dataflow(name);
        if (RouteHeader.base(saved).equals(Optional.of(RouteHeader.base(definition)))) {
            return read(saved, definition);
        }
        Optional<RouteMerge.Result> merged = merge(definition);
        if (merged.isEmpty()) {
            return withoutBase(definition);
        }
        if (!merged.get().conflicts().isEmpty()) {
            throw conflict(
                    definition,
                    "Cannot carry the definition's change over: "
                            + String.join("; and ", merged.get().conflicts()) + ".");
        }
        try {
            return read(withHeader(definition, merged.get().text()), definition);
        } catch (Failure together) {
            throw conflict(
                    definition,
                    "Cannot carry the definition's change over, since the route would then have these mistakes:\n"
                            + together.message() + "\n");
        }
    }

    /** The route with those of the definition's changes that fit, and its own side of each conflict. */
    DataflowRoute kept() {
        if (!definitions.has(name)) {
            return current();
        }
        Dataflow definition = definitions.dataflow(name);
        String own = RouteHeader.strip(saved);
        try {
            return read(
                    withHeader(
                            definition,
                            merge(definition).map(RouteMerge.Result::text).orElse(own)),
                    definition);
        } catch (Failure together) {
            return read(withHeader(definition, own), definition);
        }
    }

    /** What can be read of a route that may have mistakes. */
    Optional<DataflowSpec> unchecked() {
        YamlDocument document = new YamlDocument(file);
        return document.parseWhole(saved)
                .flatMap(root -> RouteReader.read(name, root, document))
                .flatMap(route -> DataflowBinder.unchecked(route.definition()));
    }

    /** Empty if the file does not say which definition it was generated from. */
    private Optional<RouteMerge.Result> merge(Dataflow definition) {
        Optional<Dataflow> base = RouteHeader.base(saved)
                .flatMap(json -> new YamlDocument(file).parse(json))
                .flatMap(DataflowBinder::unchecked)
                .map(spec -> Dataflow.of(name, spec, false, project.connectors()));
        // Mistakes in the route's shape come first, with the lines that they have in the file.
        base.ifPresent(any -> reader(saved, new YamlDocument(file)));
        return base.map(before -> RouteMerge.merge(before, definition, RouteHeader.strip(saved)));
    }

    private DataflowRoute withoutBase(Dataflow definition) {
        Dataflow own;
        try {
            own = read(saved, definition).dataflow();
        } catch (Failure mistakes) {
            throw Failure.definition(mistakes.message() + "\nqanat generate --force " + name
                    + " writes the route anew from its definition, for you to edit again.");
        }
        if (!RouteWriter.yaml(own).equals(RouteWriter.yaml(definition))) {
            throw conflict(
                    definition,
                    "This route differs from its definition, and has no base line to tell which of the two changed.");
        }
        return DataflowRoute.edited(own, withHeader(definition, RouteHeader.strip(saved)), saved);
    }

    private static String withHeader(Dataflow definition, String body) {
        return RouteHeader.of(definition, RouteWriter.yaml(definition)) + body;
    }

    private RouteReader reader(String text, YamlDocument document) {
        Secrets.rememberInYaml(text);
        Optional<RouteReader> route = document.parseWhole(text).flatMap(root -> RouteReader.read(name, root, document));
        if (route.isEmpty() && document.mistakes().isEmpty()) {
            document.add("", "The file has no routes. Delete it, and it is generated again.");
        }
        return route.orElseThrow(() -> Mistake.failure(document.mistakes()));
    }

    private DataflowRoute read(String text, @Nullable Dataflow definition) {
        YamlDocument document = new YamlDocument(file);
        RouteReader route = reader(text, document);
        Node keys = route.definition();
        SecretReferences.resolve(keys, definition == null ? null : definition.spec(), document);
        Dataflow dataflow = new DataflowBinder(project, document).bind(name, keys, DataflowBinder.Origin.ROUTE);
        route.check(dataflow, this::isDatabase);
        document.requireSound();
        return DataflowRoute.edited(dataflow, text, saved);
    }

    private boolean isDatabase(String connection) {
        return connection.equals(ConnectionSpec.LOCAL)
                || project.declaredConnections()
                        .getOrDefault(connection, Optional.empty())
                        .filter(spec -> !project.connectors().isService(spec.scheme()))
                        .isPresent();
    }

    private Failure conflict(Dataflow definition, String what) {
        List<String> own = RouteHeader.strip(saved).lines().toList();
        List<String> difference = UnifiedDiffUtils.generateUnifiedDiff(
                file,
                "the definition's route",
                own,
                DiffUtils.diff(own, RouteWriter.yaml(definition).lines().toList()),
                2);
        return new Failure(
                Failure.Kind.DEFINITION,
                Failure.Code.ROUTE_CONFLICT,
                file + ": " + what + (what.endsWith("\n") ? "" : " ")
                        + "Make the two agree. Or run qanat generate --keep " + name
                        + " to keep the route's side, or --force " + name + " to discard all its edits.\n"
                        + Secrets.hideInYaml(String.join("\n", difference)),
                null);
    }
}
