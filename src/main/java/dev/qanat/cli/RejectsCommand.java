package dev.qanat.cli;

import dev.qanat.definition.Corrections;
import dev.qanat.definition.Dataflow;
import dev.qanat.definition.Query;
import dev.qanat.definition.bind.YamlDocument;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.project.Project;
import dev.qanat.route.Engine;
import dev.qanat.route.queue.Queues;
import dev.qanat.rows.Json;
import dev.qanat.rows.Rows;
import dev.qanat.run.History;
import dev.qanat.run.OptionRules;
import dev.qanat.spi.Options;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code qanat rejects}. */
@Command(
        description = "Show a run's bad rows with their reasons, export them, or load them once corrected.",
        footer = {
            "%nExample: qanat rejects orders --format csv > fix.csv",
            "         qanat rejects orders --load fix.csv"
        })
final class RejectsCommand extends Subcommand {
    /** How far back to look for a run that has bad rows. */
    private static final int RECENT = 1000;

    @Parameters(paramLabel = "NAME", description = "The dataflow.")
    String name;

    @Option(
            names = "--run",
            paramLabel = "ID",
            description = "Which run; by default the last one that read its rows, or all of a queue's.")
    @Nullable
    Long run;

    @Option(names = "--query", description = "Which query, if several have bad rows.")
    @Nullable
    String query;

    @Option(names = "--format", description = "table, json, or csv: the rows as they were read, to be corrected.")
    RowPrinter.Format format = RowPrinter.Format.TABLE;

    @Option(names = "--json", description = "The same as --format json. With --load, print the result as JSON.")
    boolean json;

    @Option(
            names = "--load",
            paramLabel = "FILE",
            description = "Load corrected rows through the dataflow's steps and fields. Nothing missing is deleted.")
    @Nullable
    String load;

    @Option(names = "--param", paramLabel = "NAME=VALUE", description = "With --load: a parameter, as the run had it.")
    Map<String, String> parameters = new LinkedHashMap<>();

    @Override
    public Integer call() {
        Project project = project();
        try (Engine engine = new Engine(project)) {
            if (load != null) {
                Dataflow dataflow = engine.wiring().dataflow(name);
                Query target = Corrections.query(dataflow, query);
                requireParameters(dataflow, target);
                Dataflow corrections = engine.wiring()
                        .adHoc(
                                "corrections",
                                "qanat rejects",
                                YamlDocument.represent(Corrections.of(dataflow, target)),
                                dataflow.stateOwner(target));
                ResultPrinter results = new ResultPrinter(qanat, json, false);
                results.accept(engine.wiring()
                        .send(
                                corrections,
                                project.path(load),
                                Options.of(false, false, progress()).with(parameters)));
                return results.code();
            }
            History history = engine.wiring().environment().history();
            // Each run of a queue has messages of its own, so the last one tells little.
            List<Long> batches = run == null && readsQueue(project) ? history.runsWithRejects(name, RECENT) : List.of();
            if (!batches.isEmpty()) {
                print(history, batches);
                return 0;
            }
            HistoryCommand.find(project, history, name, run, RECENT).stream()
                    .filter(entry ->
                            run != null || entry.status().equals("succeeded") || history.hasRejects(entry.id()))
                    .findFirst()
                    .filter(entry -> history.hasRejects(entry.id()))
                    .ifPresentOrElse(
                            entry -> print(history, List.of(entry.id())),
                            () -> qanat.err.println(
                                    HistoryCommand.find(project, history, name, run, 1)
                                                    .isEmpty()
                                            ? name + " has not run yet."
                                            : (run == null ? "The last run" : "Run " + run) + " of " + name
                                                    + " has no bad rows."));
        }
        return 0;
    }

    /** The run may not have had the defaults, and with another scope the rows would overwrite the wrong ones. */
    private void requireParameters(Dataflow dataflow, Query target) {
        Set<String> declared = dataflow.spec().parameters().keySet();
        OptionRules.requireDeclared(parameters.keySet(), declared);
        Map<String, Object> definition = new LinkedHashMap<>(Corrections.of(dataflow, target));
        definition.keySet().retainAll(List.of("steps", "destination"));
        for (String parameter : declared) {
            Pattern use = Pattern.compile("(\\{\\{\\s*|\\$)" + Pattern.quote(parameter) + "\\b");
            if (!parameters.containsKey(parameter)
                    && use.matcher(definition.toString()).find()) {
                throw Failure.definition("Cannot load the corrections: the result depends on the parameter " + parameter
                        + ". Add --param " + parameter + "=VALUE, with the value that the run had.");
            }
        }
    }

    private boolean readsQueue(Project project) {
        try {
            return Queues.hasQueueSource(project.dataflow(name));
        } catch (Failure brokenOrGone) {
            return false;
        }
    }

    /** A row that several runs have tried is shown once. Only the last run's are exported, as others may be outdated. */
    private void print(History history, List<Long> runs) {
        boolean exports = format == RowPrinter.Format.CSV && !json;
        Consumer<Consumer<History.Reject>> rejects = action -> {
            Map<List<?>, Long> firstRuns = new HashMap<>();
            for (long id : runs.subList(exports ? runs.size() - 1 : 0, runs.size())) {
                history.rejects(id, 0, Long.MAX_VALUE, reject -> {
                    boolean fresh = runs.size() == 1
                            || firstRuns.computeIfAbsent(
                                            List.of(
                                                    reject.query(),
                                                    reject.row().toString(),
                                                    reject.row().cells().hashCode()),
                                            first -> id)
                                    == id;
                    if (fresh && (query == null || query.equals(reject.query()))) {
                        action.accept(reject);
                    }
                });
            }
        };
        if (exports) {
            export(rejects);
            return;
        }
        if (json || format == RowPrinter.Format.JSON) {
            rejects.accept(reject -> qanat.out.println(Json.write(reject.json())));
            return;
        }
        // The whole row, which comes last, is too wide for a table.
        int width = History.Reject.NAMES.size() - 1;
        RowPrinter printer = new RowPrinter(qanat.out, format, History.Reject.NAMES.subList(0, width));
        rejects.accept(reject -> printer.add(reject.values().subList(0, width)));
        printer.end();
    }

    /** The reason comes first, so that a row with too many cells still has too many until it is corrected. */
    private void export(Consumer<Consumer<History.Reject>> rejects) {
        Map<String, List<String>> columns = new LinkedHashMap<>();
        AtomicLong left = new AtomicLong();
        // Semicolons tell the reader that 2.500 may be in thousands, which these few rows might not show.
        AtomicBoolean semicolons = new AtomicBoolean();
        rejects.accept(reject -> {
            if (reject.reloadable()) {
                semicolons.compareAndSet(false, reject.decimalCommas());
                columns.putIfAbsent(reject.query(), reject.row().columns());
            } else {
                left.incrementAndGet();
            }
        });
        if (columns.size() > 1) {
            throw Failure.definition("Cannot export the rows of several queries as one file. Add --query with one of: "
                    + Wording.list(columns.keySet()) + ".");
        }
        columns.values().forEach(names -> {
            RowPrinter printer = new RowPrinter(
                    qanat.out,
                    RowPrinter.Format.CSV,
                    Stream.concat(Stream.of(Rows.HIDDEN + "reason"), names.stream())
                            .toList(),
                    semicolons.get() ? ';' : ',');
            rejects.accept(reject -> {
                if (reject.reloadable()) {
                    printer.add(Stream.<@Nullable Object>concat(
                                    Stream.of(reject.row().toString()), reject.row().cells().stream())
                            .toList());
                }
            });
        });
        if (left.get() > 0) {
            qanat.err.println(
                    "Left out " + Wording.count(left.get(), "row")
                            + " that cannot be loaded alone: whole messages, or rows that a sql step would combine. Correct those in the source.");
        }
    }
}
