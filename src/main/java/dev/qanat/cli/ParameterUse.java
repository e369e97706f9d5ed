package dev.qanat.cli;

import dev.qanat.connector.powerquery.MParameter;
import dev.qanat.definition.CamelSourceSpec;
import dev.qanat.definition.CustomSourceSpec;
import dev.qanat.definition.Dataflow;
import dev.qanat.definition.PowerQueryFile;
import dev.qanat.definition.PowerQuerySourceSpec;
import dev.qanat.definition.SourceSpec;
import dev.qanat.definition.bind.Specs;
import dev.qanat.failure.Failure;
import dev.qanat.project.Project;
import dev.qanat.project.RouteFiles;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;

/** Refuses a value for a parameter that is declared but that nothing reads, since the run would not be the one asked for. */
final class ParameterUse {
    private ParameterUse() {}

    static void require(Collection<String> given, List<Dataflow> dataflows, Project project) {
        for (String name : given) {
            if (dataflows.stream().noneMatch(dataflow -> uses(dataflow, name, project))) {
                throw Failure.definition("Cannot set the parameter " + name + ": nothing uses it. Write {{" + name
                        + "}} in a path or an address, or $" + name + " in SQL, or give it the name of one in the M.");
            }
        }
    }

    private static boolean uses(Dataflow dataflow, String name, Project project) {
        Pattern use = Pattern.compile("(\\{\\{\\s*|\\$)" + Pattern.quote(name) + "(?!\\w)");
        return dataflow.spec().parameters().containsKey(name)
                && (use.matcher(Specs.tree(dataflow.spec()).toString()).find()
                        || new RouteFiles(project)
                                .route(dataflow.name())
                                .text()
                                .matches("(?s).*\\$\\{variable[.:]" + Pattern.quote(name) + "\\W.*")
                        || dataflow.queries().stream().anyMatch(query -> takes(query.source(), name, project)));
    }

    private static boolean takes(SourceSpec source, String name, Project project) {
        if (!(source instanceof PowerQuerySourceSpec query)) {
            // A Camel source gets every parameter as a header, and one from a jar may ask for any.
            return source instanceof CamelSourceSpec || source instanceof CustomSourceSpec;
        }
        String document = query.m();
        return document.contains("{{")
                || PowerQueryFile.read(project.path(document), document).members().stream()
                        .flatMap(member -> MParameter.of(member).stream())
                        .anyMatch(parameter -> parameter.key().equals(name));
    }
}
