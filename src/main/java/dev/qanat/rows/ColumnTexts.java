package dev.qanat.rows;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Asks questions about the texts of columns. With few rows, a query's time is nearly all planning, so the question is
 * answered for some more columns in the same query.
 */
final class ColumnTexts {
    private static final int WIDE_COLUMNS = 16;
    /** With more rows per column than this, copying the rows costs more than the query planning that it saves. */
    private static final int MAX_COPIED_ROWS_PER_COLUMN = 1000;

    private static final int MAX_CELLS_IN_BATCH = 100_000;

    private final Rows rows;
    private final Map<String, String> copiedAs = new HashMap<>();
    private @Nullable String copy;

    ColumnTexts(Rows rows) {
        this.rows = rows;
    }

    /**
     * Gives a column's answer, from {@code known} if it is there. A batch is no larger than what is known already, so
     * at most half of the work is for columns that nobody asks about.
     *
     * @param alike which other columns may be in the batch
     * @param ask gives the answers for a batch, in its order
     */
    <T> T answer(Column column, Map<Column, T> known, Predicate<Column> alike, Function<List<Column>, List<T>> ask) {
        if (!known.containsKey(column)) {
            boolean batches = rows.isMaterialized()
                    && column.isFreeText()
                    && rows.columns().contains(column);
            long others = batches ? Math.min(known.size(), MAX_CELLS_IN_BATCH / Math.max(1, rows.estimate())) : 0;
            List<Column> batch = new ArrayList<>(List.of(column));
            List<Column> all = rows.columns();
            for (int i = all.indexOf(column) + 1; i < all.size() && batch.size() <= others; i++) {
                Column other = all.get(i);
                if (other.isFreeText() && !known.containsKey(other) && alike.test(other)) {
                    batch.add(other);
                }
            }
            List<T> answers = ask.apply(batch);
            for (int i = 0; i < batch.size(); i++) {
                known.put(batch.get(i), answers.get(i));
            }
        }
        return requireNonNull(known.get(column));
    }

    /**
     * Returns a relation of the batch's texts as v, each with the index of its column in the batch as n.
     *
     * @param limit empty, or a LIMIT clause for the rows
     */
    String relation(List<Column> batch, String limit) {
        copyIfWide();
        boolean copied = batch.stream().allMatch(column -> copiedAs.containsKey(column.text()));
        String texts = Sql.each(batch.size(), ", ", i -> {
            String text = batch.get(i).text();
            return copied ? requireNonNull(copiedAs.get(text)) : text;
        });
        String from = " FROM " + (copied ? copy : rows.relation()) + " " + limit + ")";
        return batch.size() == 1
                ? "(SELECT 0 AS n, " + texts + " AS v" + from
                : "(SELECT unnest(range(%s)) AS n, unnest(texts) AS v FROM (SELECT [%s] AS texts%s)"
                        .formatted(batch.size(), texts, from);
    }

    /** DuckDB plans all of a view's columns for every query on it, so a wide set with few rows is copied to a table. */
    private void copyIfWide() {
        List<Column> columns = rows.columns();
        if (copy == null
                && columns.size() > WIDE_COLUMNS
                && rows.estimate() < (long) MAX_COPIED_ROWS_PER_COLUMN * columns.size()) {
            copy = rows.workspace()
                    .table("SELECT "
                            + Sql.each(columns.size(), ", ", i -> columns.get(i).text() + " AS c" + i) + " FROM "
                            + rows.relation());
            for (int i = 0; i < columns.size(); i++) {
                copiedAs.put(columns.get(i).text(), Sql.column(i));
            }
        }
    }
}
