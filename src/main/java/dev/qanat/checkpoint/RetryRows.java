package dev.qanat.checkpoint;

import static java.util.Objects.requireNonNull;

import dev.qanat.rows.Column;
import dev.qanat.rows.Json;
import dev.qanat.rows.TextFile;
import dev.qanat.rows.Workspace;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** A checkpoint's rejected rows to retry. There may be millions, so they stay in the workspace, which spills. */
final class RetryRows {
    static final RetryRows NONE = new RetryRows(null, "(SELECT 0::BIGINT AS n, '' AS kept LIMIT 0)", 0);

    private final @Nullable Workspace workspace;
    private final String relation;
    private final long count;

    private RetryRows(@Nullable Workspace workspace, String relation, long count) {
        this.workspace = workspace;
        this.relation = relation;
        this.count = count;
    }

    /** The rows of a query with the columns of {@link #relation}. */
    static RetryRows of(Workspace workspace, String query) {
        String table = workspace.table(query);
        return new RetryRows(workspace, table, workspace.count(table));
    }

    /** The rows that {@code source} hands to its argument, in that order. */
    static RetryRows collect(Workspace workspace, Consumer<Consumer<RetryRow>> source) {
        try (TextFile file = new TextFile(workspace, 2)) {
            source.accept(row -> {
                file.add(Long.toString(file.count()));
                file.add(row.json());
            });
            return of(workspace, "SELECT c0::BIGINT AS n, c1 AS kept FROM " + file.relation());
        }
    }

    /** A relation with each row's position as n, and the JSON of its {@link RetryRow} as kept. */
    String relation() {
        return relation;
    }

    long count() {
        return count;
    }

    boolean isEmpty() {
        return count == 0;
    }

    /** Gives each row with its number, in order. */
    void forEach(ObjLongConsumer<RetryRow> action) {
        if (!isEmpty()) {
            workspace()
                    .forEach(
                            "SELECT kept, n FROM " + relation + " ORDER BY n",
                            row -> action.accept(RetryRow.of(row.getString(1)), row.getLong(2)));
        }
    }

    /** The rows that meet a SQL condition, which may use {@link RetryRow#KEY} and the like. */
    RetryRows where(String condition) {
        if (isEmpty()) {
            return this;
        }
        String numbers = workspace().table("SELECT n FROM " + relation + " WHERE " + condition);
        long left = workspace().count(numbers);
        return left == count
                ? this
                : new RetryRows(
                        workspace, workspace().view("FROM " + relation + " SEMI JOIN " + numbers + " USING (n)"), left);
    }

    /** A relation of each row's number, as n, and a list of its {@code cells} in the named columns. */
    String cells(List<String> names) {
        try (TextFile file = new TextFile(workspace(), 2)) {
            forEach((row, number) -> {
                file.add(Long.toString(number));
                file.add(Json.write(row.cells(names)));
            });
            return "(SELECT c0::BIGINT AS n, CAST(c1::JSON AS VARCHAR[]) AS cells FROM " + file.relation() + ")";
        }
    }

    /** The rows that match no row of the relation {@code from} in these columns. */
    RetryRows notIn(List<Column> columns, String from) {
        if (isEmpty() || columns.isEmpty()) {
            return this;
        }
        String kept = cells(columns.stream().map(Column::name).toList());
        return where("n IN (SELECT n FROM %s k ANTI JOIN (SELECT %s AS cells FROM %s) USING (cells))"
                .formatted(kept, RetryRow.cellsSql(columns), from));
    }

    /** These rows, and then the others. */
    RetryRows plus(RetryRows others) {
        if (isEmpty() || others.isEmpty()) {
            return isEmpty() ? others : this;
        }
        long next = workspace().number("SELECT max(n) + 1 FROM " + relation);
        String both = "FROM %s UNION ALL SELECT n + %s, kept FROM %s".formatted(relation, next, others.relation);
        return new RetryRows(workspace, workspace().view(both), count + others.count);
    }

    RetryRows last(long most) {
        return count <= most ? this : where("n IN (SELECT n FROM " + relation + " ORDER BY n DESC LIMIT " + most + ")");
    }

    /** The same rows, numbered from 0 with no gaps. */
    RetryRows renumbered() {
        return isEmpty() || workspace().number("SELECT max(n) + 1 FROM " + relation) == count
                ? this
                : of(workspace(), "SELECT row_number() OVER (ORDER BY n) - 1 AS n, kept FROM " + relation);
    }

    /** A query for the rows that the others do not have under the same number. */
    String except(RetryRows others) {
        return "FROM %s k ANTI JOIN (SELECT n, md5_number(kept) AS digest FROM %s) o ON o.n = k.n AND o.digest = md5_number(k.kept)"
                .formatted(relation, others.relation);
    }

    boolean isSameAs(RetryRows others) {
        return count == others.count && (isEmpty() || workspace().count("(" + except(others) + ")") == 0);
    }

    private Workspace workspace() {
        return requireNonNull(workspace);
    }
}
