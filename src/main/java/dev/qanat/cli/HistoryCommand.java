package dev.qanat.cli;

import static dev.qanat.run.History.COUNTS;
import static java.util.Objects.requireNonNull;

import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.project.Project;
import dev.qanat.route.Engine;
import dev.qanat.rows.Json;
import dev.qanat.run.Activity;
import dev.qanat.run.History;
import dev.qanat.run.TableResult;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code qanat history}. */
@Command(
        description = "Show past runs, newest first, or one run's activities.",
        footer = "%nExample: qanat history orders")
final class HistoryCommand extends Subcommand {
    @Parameters(paramLabel = "NAME", arity = "0..1", description = "A dataflow; all of them by default.")
    @Nullable
    String name;

    @Option(names = "--run", paramLabel = "ID", description = "Show this run, with its activities.")
    @Nullable
    Long run;

    @Option(names = "--limit", paramLabel = "RUNS", description = "How many runs to show; 20 by default.")
    int limit = 20;

    @Option(names = "--json", description = "Print a line of JSON for each run, with its activities.")
    boolean json;

    @Override
    public Integer call() {
        Project project = project();
        try (Engine engine = new Engine(project)) {
            History history = engine.wiring().environment().history();
            List<History.Entry> entries = find(project, history, name, run, Math.max(1, limit));
            if (json) {
                entries.forEach(entry -> qanat.out.println(Json.write(entry.json(history.activities(entry.id())))));
            } else if (entries.isEmpty()) {
                qanat.out.println("There are no runs yet.");
            } else {
                print(entries);
                if (run != null) {
                    print(history.activities(run), entries.get(0));
                }
            }
        }
        return 0;
    }

    /** The runs asked for. Fails if the dataflow or the run is not known. */
    static List<History.Entry> find(
            Project project, History history, @Nullable String name, @Nullable Long run, int limit) {
        List<History.Entry> entries = history.runs(new History.Filter(name, run), limit);
        if (entries.isEmpty() && run != null) {
            throw Failure.definition("Cannot find the run " + run + (name == null ? "" : " of " + name)
                    + ". qanat history lists the runs.");
        }
        if (entries.isEmpty() && name != null && !project.dataflowNames().contains(name)) {
            throw Failure.definition("Cannot find the dataflow " + Wording.quoted(name) + ". "
                    + Wording.suggestion(name, project.dataflowNames()));
        }
        return entries;
    }

    private void print(List<History.Entry> entries) {
        RowPrinter printer = new RowPrinter(
                qanat.out,
                RowPrinter.Format.TABLE,
                Stream.of(List.of("run", "dataflow", "started", "status", "seconds"), COUNTS, List.of("error"))
                        .flatMap(List::stream)
                        .toList());
        for (History.Entry entry : entries) {
            List<@Nullable Object> values = new ArrayList<>(Arrays.asList(
                    entry.id(),
                    entry.dataflow(),
                    entry.started().truncatedTo(ChronoUnit.SECONDS),
                    entry.status(),
                    entry.seconds()));
            for (String count : COUNTS) {
                values.add(
                        entry.tables().isEmpty()
                                ? null
                                : entry.tables().stream()
                                        .mapToLong(table ->
                                                ((Number) requireNonNull(((Map<?, ?>) table).get(count))).longValue())
                                        .sum());
            }
            values.add(entry.error());
            printer.add(values);
        }
        printer.end();
    }

    private void print(List<Activity> activities, History.Entry entry) {
        qanat.out.println();
        RowPrinter printer = new RowPrinter(qanat.out, RowPrinter.Format.TABLE, List.of("activity", "rows", "seconds"));
        activities.forEach(activity -> printer.add(Arrays.asList(
                activity.name(), activity.rows(), String.format(Locale.ROOT, "%.3f", activity.seconds()))));
        printer.end();
        if (entry.tables().size() > 1) {
            qanat.out.println();
            List<String> names =
                    Stream.concat(Stream.of("table"), COUNTS.stream()).toList();
            RowPrinter tables = new RowPrinter(qanat.out, RowPrinter.Format.TABLE, names);
            entry.tables()
                    .forEach(table -> tables.add(names.stream()
                            .<@Nullable Object>map(((Map<?, ?>) table)::get)
                            .toList()));
            tables.end();
        }
        for (Object each : entry.tables()) {
            if (each instanceof Map<?, ?> table && table.get("strategy") instanceof String strategy) {
                TableResult.Plan plan = new TableResult.Plan(strategy, String.valueOf(table.get("reason")), List.of());
                qanat.out.println();
                qanat.out.println(Wording.printable(table.get("table") + ": " + plan.sentence()));
            }
        }
    }
}
