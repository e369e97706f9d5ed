package dev.qanat.cli;

import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.rows.Json;
import dev.qanat.run.RunResult;
import dev.qanat.run.TableResult;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Prints the results of runs as they come, and keeps the exit code. */
final class ResultPrinter implements Consumer<RunResult> {
    private final Qanat qanat;
    private final boolean json;
    private final boolean plan;
    private int code;
    private int count;

    ResultPrinter(Qanat qanat, boolean json, boolean plan) {
        this.qanat = qanat;
        this.json = json;
        this.plan = plan;
    }

    @Override
    public void accept(RunResult result) {
        count++;
        if (json) {
            qanat.out.println(Json.write(result.json()));
        } else {
            result.tables().forEach(table -> print(result, table));
        }
        Failure failure = result.failure();
        if (failure != null) {
            // A mistake starts with its file's name, where editors and terminals look for it.
            boolean placed = failure.message().matches("(?s)(config/|routes/|qanat load:).*")
                    || failure.message().startsWith(result.dataflow() + ": ");
            code = Math.max(code, qanat.report(placed ? "" : result.dataflow() + ": ", failure));
        }
        qanat.out.flush();
    }

    private void print(RunResult result, TableResult table) {
        qanat.out.println(result.summary(table, plan));
        table.cascades()
                .forEach((child, rows) ->
                        qanat.out.println("  " + Wording.count(rows, "row") + " of " + Wording.printable(child)
                                + (plan ? " would go" : " went") + " with the deleted ones, by cascade."));
        if (table.rejected() > 0 && !plan) {
            qanat.out.println("  qanat rejects " + result.dataflow() + " lists the rejected rows.");
        }
        if (plan && table.plan() != null) {
            qanat.out.println("  " + table.plan().sentence());
        }
        Stream.of(table.notes(), table.statements(), table.samples())
                .flatMap(List::stream)
                .forEach(line -> qanat.out.println("  " + Wording.printable(line)));
        Stream.ofNullable(table.plan())
                .flatMap(planned -> planned.sql().stream())
                .flatMap(String::lines)
                .forEach(line -> qanat.out.println("  " + Wording.printable(line)));
    }

    int code() {
        if (count == 0) {
            throw Subcommand.noDataflows();
        }
        return code;
    }
}
