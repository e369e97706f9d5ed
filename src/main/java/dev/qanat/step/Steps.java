package dev.qanat.step;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.qanat.definition.Query;
import dev.qanat.definition.Specs;
import dev.qanat.definition.StepSpec;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.rows.Column;
import dev.qanat.rows.Problem;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.rows.Typing;
import dev.qanat.run.Parameters;
import dev.qanat.run.Run;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Applies a step to a set of rows. */
public final class Steps {
    private Steps() {}

    /** {@code id} is the step's name in the query. */
    public static Rows apply(Run run, Query query, String id, Rows rows) {
        StepSpec step = requireNonNull(query.steps().get(id));
        if (step.unsupported() != null) {
            throw Failure.definition("Cannot run the step " + id + ": " + Wording.printable(step.unsupported())
                    + " Replace the step in the dataflow's file.");
        }
        if (rows.columns().isEmpty()) {
            // A source that found nothing new has not even columns for a step to name.
            return rows;
        }
        Trail trail = Trail.of(run);
        BiFunction<Rows, String, Rows> typing = (given, expression) -> trail.typedFor(query, given, expression);
        try {
            Rows next =
                    switch (step.kind()) {
                        case "filter" -> filter(rows, run.parameters().bind(requireNonNull(step.filter())), typing);
                        case "add" -> add(rows, step.add(), run.parameters(), typing);
                        case "rename" -> rename(rows.reaching(step.rename().keySet()), step.rename());
                        case "select" ->
                            rows.project(step.select().stream()
                                    .map(rows::column)
                                    .map(Rows.Projection::of)
                                    .toList());
                        case "drop" -> drop(rows, step.drop());
                        case "cast" -> Typing.cast(rows, Specs.types(step.cast()));
                        case "sql" -> SqlStep.apply(run, query, id, rows);
                        case "check" -> check(rows, requireNonNull(step.check()), run.parameters(), typing);
                        case "unnest" ->
                            trail.padded(
                                    query,
                                    requireNonNull(step.unnest()).column(),
                                    rows,
                                    UnnestStep.apply(rows, step.unnest()));
                        case "dedupe" -> DedupeStep.apply(rows, requireNonNull(step.dedupe()));
                        case "lookup" -> LookupStep.apply(run, rows, requireNonNull(step.lookup()));
                        case "http" -> HttpStep.apply(run, rows, requireNonNull(step.http()));
                        case "route" -> RouteStep.apply(run, rows, requireNonNull(step.route()));
                        default -> throw new IllegalArgumentException(step.kind());
                    };
            return trail.passed(query, id, next);
        } catch (Failure e) {
            String why = e.message().contains("VARCHAR")
                    ? Strays.explain(rows, sql(step)).map(" "::concat).orElse("")
                    : "";
            throw e.inStep("In step " + id + ": " + e.message() + why);
        }
    }

    private static String sql(StepSpec step) {
        return Stream.concat(Stream.of(step.filter(), step.check(), step.sql()), step.add().values().stream())
                .filter(Objects::nonNull)
                .collect(joining(" "));
    }

    private static Rows filter(Rows rows, String condition, BiFunction<Rows, String, Rows> typing) {
        return typing.apply(rows, condition).where(condition);
    }

    /** A condition that is null is not met. */
    private static Rows check(Rows rows, String written, Parameters parameters, BiFunction<Rows, String, Rows> typing) {
        String condition = parameters.bind(written);
        Rows typed = typing.apply(rows.stored(), condition);
        return typed.flagged(Problem.ofRow(
                Sql.enclosed(condition) + " IS NOT true", "fails the check " + Wording.printable(written.strip())));
    }

    private static Rows add(
            Rows rows, Map<String, String> expressions, Parameters parameters, BiFunction<Rows, String, Rows> typing) {
        Rows result = rows;
        for (Map.Entry<String, String> entry : expressions.entrySet()) {
            String expression = parameters.bind(entry.getValue());
            result = typing.apply(result, expression).with(entry.getKey(), expression);
        }
        return result;
    }

    private static Rows rename(Rows rows, Map<String, String> names) {
        Map<Column, String> renamed = new HashMap<>();
        names.forEach((old, name) -> renamed.put(rows.column(old), name));
        return rows.project(rows.columns().stream()
                .map(column ->
                        new Rows.Projection(column.renamed(renamed.getOrDefault(column, column.name())), column.sql()))
                .toList());
    }

    private static Rows drop(Rows rows, List<String> names) {
        List<Column> dropped = names.stream().map(rows::column).toList();
        return rows.project(rows.columns().stream()
                .filter(column -> !dropped.contains(column))
                .map(Rows.Projection::of)
                .toList());
    }
}
