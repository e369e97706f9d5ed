package dev.qanat.cli;

import dev.qanat.connector.file.MessageSource;
import dev.qanat.definition.ConnectionSpec;
import dev.qanat.definition.Dataflow;
import dev.qanat.definition.DestinationSpec;
import dev.qanat.definition.SourceSpec;
import dev.qanat.definition.bind.CommandLineKeys;
import dev.qanat.definition.bind.YamlDocument;
import dev.qanat.failure.Failure;
import dev.qanat.project.Project;
import dev.qanat.route.Engine;
import dev.qanat.run.RunResult;
import dev.qanat.spi.Options;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code qanat load}. */
@Command(
        description = "Load files into a table, with no definition.",
        footer = "%nExample: qanat load orders.csv --table orders --key id")
final class LoadCommand extends Subcommand {
    private static final Map<String, String> OWN_OPTIONS =
            Map.of("connection", "--to", "table", "--table", "key", "--key", "fields", "--field");

    @Parameters(
            paramLabel = "FILE",
            arity = "1..*",
            description = "Files, or patterns such as 'in/*.csv' and 'export.zip/*.csv'. A relative path starts at the"
                    + " project's folder.")
    List<String> files = new ArrayList<>();

    @Option(names = "--table", required = true, description = "The table; created if it is missing.")
    String table = "";

    @Option(names = "--key", split = ",", paramLabel = "COLUMN", description = "The columns that identify a row.")
    List<String> key = new ArrayList<>();

    @Option(names = "--mode", description = "append, replace, upsert, insert, update or history.")
    @Nullable
    String mode;

    @Option(
            names = "--to",
            paramLabel = "CONNECTION",
            description = "A connection's name or a JDBC address; local by default.")
    String connection = ConnectionSpec.LOCAL;

    @Option(names = "--delete-missing", description = "Delete the rows that the files do not have.")
    boolean deleteMissing;

    @Option(
            names = "--field",
            paramLabel = "COLUMN=SOURCE",
            description = "Feed a column from another of the file's; with no SOURCE, leave it alone.")
    Map<String, String> fields = new LinkedHashMap<>();

    @Option(
            names = "--source",
            paramLabel = "KEY=VALUE",
            description = "Any key of a source, such as locale=de-DE, 'header-row=[3, 4]' or 'types={zip: text}'.")
    Map<String, String> source = new LinkedHashMap<>();

    @Option(
            names = "--destination",
            paramLabel = "KEY=VALUE",
            description = "Any key of a destination, such as schema=evolve.")
    Map<String, String> destination = new LinkedHashMap<>();

    @Option(names = "--allow-deletes", description = "Lift the guard against deleting too much.")
    boolean allowDeletes;

    @Option(names = "--plan", description = "Show what would be done, and write nothing.")
    boolean plan;

    @Option(names = "--json", description = "Print the result as a line of JSON.")
    boolean json;

    @Override
    public Integer call() {
        Project project = project();
        OWN_OPTIONS.forEach((name, option) -> {
            if (destination.containsKey(name)) {
                throw Failure.definition("Cannot set " + name + " with --destination. Use " + option + ".");
            }
        });
        if (Stream.of("file", "from", "http", "camel", "queue", "m", "table", "tables", "query")
                .anyMatch(source::containsKey)) {
            throw Failure.definition(
                    "Cannot name another source with --source: qanat load reads FILE. Write a dataflow.");
        }
        Map<String, Object> keys = CommandLineKeys.tree(SourceSpec.class, source);
        Map<String, Object> target = CommandLineKeys.tree(DestinationSpec.class, destination);
        target.put("connection", project.connectionFor(connection));
        target.put("table", table);
        target.put("key", key.stream().map(String::strip).toList());
        Map<String, @Nullable String> fed = new LinkedHashMap<>();
        fields.forEach((column, from) -> fed.put(column, from.isEmpty() ? null : from));
        target.put("fields", fed);
        if (mode != null) {
            target.put("mode", mode);
        }
        if (deleteMissing) {
            target.put("delete-missing", true);
        }
        ResultPrinter results = new ResultPrinter(qanat, json, plan);
        try (Engine engine = new Engine(project)) {
            Dataflow dataflow = engine.wiring()
                    .adHoc("load", "qanat load", YamlDocument.represent(Map.of("source", keys, "destination", target)));
            results.accept(engine.wiring()
                    .send(dataflow, new MessageSource.Patterns(files), Options.of(plan, allowDeletes, progress())));
        } catch (Failure e) {
            results.accept(RunResult.refused("load", e));
        }
        return results.code();
    }
}
