package dev.qanat.step;

import dev.qanat.rows.Column;
import dev.qanat.failure.Failure;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import dev.qanat.definition.Query;
import dev.qanat.rows.Rows;
import dev.qanat.run.Run;
import dev.qanat.definition.Specs;
import dev.qanat.definition.StepSpec;
import dev.qanat.rows.Typing;
import static java.util.Objects.requireNonNull;

/** Applies a step to a set of rows. */
public final class Steps {
    private Steps() {}

    /** {@code id} is the step's name in the query. */
    public static Rows apply(Run run, Query query, String id, Rows rows) {
        StepSpec step = requireNonNull(query.steps().get(id));
        try {
            return switch (step.kind()) {
                case "filter" -> filter(rows, requireNonNull(step.filter()));
                case "add" -> add(rows, step.add());
                case "rename" -> rename(rows, step.rename());
                case "select" -> rows.project(step.select().stream().map(rows::column).map(Rows.Projection::of).toList());
                case "drop" -> drop(rows, step.drop());
                case "cast" -> Typing.cast(rows, Specs.types(step.cast()));
                case "sql" -> SqlStep.apply(run, query, id, rows);
                default -> throw new IllegalArgumentException(step.kind());
            };
        } catch (Failure e) {
            throw new Failure(e.kind(), "In step " + id + ": " + e.message(), e);
        }
    }

    private static Rows filter(Rows rows, String condition) {
        return Typing.inferredFor(rows, condition).where(condition);
    }

    private static Rows add(Rows rows, Map<String, String> expressions) {
        Rows result = rows;
        for (Map.Entry<String, String> entry : expressions.entrySet()) {
            result = result.with(entry.getKey(), entry.getValue());
        }
        return result;
    }

    private static Rows rename(Rows rows, Map<String, String> names) {
        Map<Column, String> renamed = new HashMap<>();
        names.forEach((old, name) -> renamed.put(rows.column(old), name));
        return rows.project(rows.columns().stream()
                .map(column -> new Rows.Projection(column.renamed(renamed.getOrDefault(column, column.name())), column.sql()))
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
