package dev.qanat.checkpoint;

import static java.util.Objects.requireNonNullElse;

import dev.qanat.rows.Column;
import dev.qanat.rows.Origin;
import dev.qanat.rows.PagedTexts;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.rows.TextFile;
import dev.qanat.rows.Workspace;
import dev.qanat.rows.spelling.Notation;
import dev.qanat.run.StepTrace;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Retry rows that have the same columns and start at the same step, turned back into {@link Rows}. */
final class RetryBatch {
    private final Workspace workspace;
    private final RetryRow first;
    private final TextFile file;
    private final int width;
    private @Nullable String table;

    private RetryBatch(Workspace workspace, RetryRow first) {
        this.workspace = workspace;
        this.first = first;
        this.width = first.columns().size();
        this.file = new TextFile(workspace, width + 4);
    }

    /** Groups rows into batches, with their numbers and dates in plain text. */
    static Collection<RetryBatch> of(RetryRows rows, RetrySpellings spellings, Workspace workspace) {
        Map<List<?>, RetryBatch> batches = new LinkedHashMap<>();
        try {
            rows.forEach((stored, number) -> {
                RetryRow row = stored.inPlainText(spellings);
                batches.computeIfAbsent(
                                List.of(row.start(), List.copyOf(row.columns().entrySet())),
                                shape -> new RetryBatch(workspace, row))
                        .add(row, number);
            });
        } finally {
            batches.values().forEach(batch -> batch.file.close());
        }
        return batches.values();
    }

    private void add(RetryRow row, long number) {
        row.cells().forEach(file::add);
        file.add(Long.toString(file.count()));
        file.add(Long.toString(number));
        file.add(row.place());
        file.add(String.join(" ", requireNonNullElse(row.items(), List.of("all"))));
    }

    private String table() {
        if (table == null) {
            table = workspace.table("SELECT %s, c%s::BIGINT AS %s, c%s::BIGINT AS n, c%s AS place, c%s AS items FROM %s"
                    .formatted(Sql.columns(width), width, Rows.ROW, width + 1, width + 2, width + 3, file.relation()));
        }
        return table;
    }

    /** How many of the steps the rows have been through. */
    int start() {
        return first.start();
    }

    long count() {
        return file.count();
    }

    /** The rows as they were at their origin, numbered from 0. */
    Rows rows(Notation notation) {
        List<Column> columns = new ArrayList<>();
        first.columns()
                .forEach((name, type) -> columns.add(StepTrace.nulls(name, type).column()));
        String values = Sql.each(
                width,
                ", ",
                i -> columns.get(i).type().castTrusted("k.c" + i) + " AS "
                        + columns.get(i).sql());
        String relation = workspace.view(
                "SELECT %s, k.%s, NULL::VARCHAR AS %s FROM %s k".formatted(values, Rows.ROW, Rows.PROBLEM, table()));
        PagedTexts places = new PagedTexts(workspace, "SELECT " + Rows.ROW + " AS n, place AS text FROM " + table());
        return Rows.from(
                workspace,
                Origin.of(row -> places.find(row).orElseThrow(), relation, columns),
                notation,
                Rows.Extent.about(count()));
    }

    /** A query for the {@link RetryRow#items} to retry, each after its row's number, as in "7:2.1" or "7:all". */
    String items() {
        return "SELECT " + Rows.ROW + " || ':' || unnest(string_split(items, ' ')) FROM " + table();
    }

    /** Selects this batch's rows from the retry rows that it was made from. */
    RetryRows among(RetryRows all) {
        return all.where("n IN (SELECT n FROM " + table() + ")");
    }
}
