package dev.qanat.rows;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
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

    /** A sample of this many rows proves most text columns to be text, which saves a full scan. */
    private static final String SAMPLE = " LIMIT 200";

    /** Which of a column's texts a question needs. */
    enum Scope {
        /** Those of the first rows. */
        SAMPLE,
        /** One of each shape, as {@link PlainFile.Layout#shapes} has them, or more. */
        SHAPES,
        ALL
    }

    private final Rows rows;

    /** Whether a column's sample leaves open that it has numbers or dates. */
    private final Predicate<Column> mayHaveValues;

    private final Map<String, String> copiedAs = new HashMap<>();
    private @Nullable String copy;
    private @Nullable String head;

    /** For rows that are still in their file: the tables to which columns have been copied, by the columns' SQL. */
    private final Map<String, String> extracts = new HashMap<>();

    ColumnTexts(Rows rows, Predicate<Column> mayHaveValues) {
        this.rows = rows;
        this.mayHaveValues = mayHaveValues;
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

    /** Returns a relation of the batch's texts as v, each with the index of its column in the batch as n. */
    String relation(List<Column> batch, Scope scope) {
        Optional<String> single = Optional.of(batch.get(0))
                .filter(any -> batch.size() == 1)
                .flatMap(column -> shapes(column)
                        .filter(any -> scope == Scope.SHAPES)
                        .or(() -> rows.isUnread() ? Optional.of(unread(column, scope)) : Optional.empty()));
        if (single.isPresent()) {
            return "(SELECT 0 AS n, v FROM " + single.get() + ")";
        }
        copyIfWide();
        boolean copied = batch.stream().allMatch(column -> copiedAs.containsKey(column.text()));
        String texts = Sql.each(batch.size(), ", ", i -> {
            String text = batch.get(i).text();
            return copied ? requireNonNull(copiedAs.get(text)) : text;
        });
        String from = " FROM " + (copied ? copy : rows.relation()) + (scope == Scope.SAMPLE ? SAMPLE : "") + ")";
        return batch.size() == 1
                ? "(SELECT 0 AS n, " + texts + " AS v" + from
                : "(SELECT unnest(range(%s)) AS n, unnest(texts) AS v FROM (SELECT [%s] AS texts%s)"
                        .formatted(batch.size(), texts, from);
    }

    /** Each query on rows that are still in their file would parse it again, so all share a few small copies. */
    private synchronized String unread(Column column, Scope scope) {
        Derivation derivation = rows.derivation().orElseThrow();
        Optional<Column> original = derivation.original(column).filter(any -> derivation.base() != rows);
        if (original.isPresent()) {
            return derivation.base().profiles().texts().unread(original.get(), scope);
        }
        if (scope == Scope.SAMPLE) {
            head = head != null
                    ? head
                    : rows.workspace()
                            .table("SELECT * REPLACE (0 AS " + Rows.ROW + ") FROM " + rows.relation() + SAMPLE);
            return "(SELECT " + column.text() + " AS v FROM " + head + ")";
        }
        return extracted(column, derivation);
    }

    /** A relation of one text of each shape, if the scan of a file has found them. */
    private Optional<String> shapes(Column column) {
        return rows.derivation()
                .filter(derivation -> !derivation.filters())
                .flatMap(derivation -> derivation.shapes(column))
                .map(texts -> texts.stream()
                        .map(Sql::text)
                        .collect(joining(", ", "(SELECT unnest([", "]::VARCHAR[]) AS v)")));
    }

    /** Copies a column out of the file, and in the same pass the others that are likely to be asked about. */
    private String extracted(Column column, Derivation derivation) {
        if (!extracts.containsKey(column.text())) {
            List<String> texts = Stream.concat(
                            Stream.of(column),
                            rows.columns().stream()
                                    .filter(other -> other.isFreeText()
                                            && derivation.shapes(other).isEmpty()
                                            && mayHaveValues.test(other)))
                    .map(Column::text)
                    .filter(text -> !extracts.containsKey(text))
                    .distinct()
                    .toList();
            String table = rows.workspace()
                    .table("SELECT " + Sql.each(texts.size(), ", ", i -> texts.get(i) + " AS c" + i) + " FROM "
                            + rows.relation());
            for (int i = 0; i < texts.size(); i++) {
                extracts.put(texts.get(i), "(SELECT c" + i + " AS v FROM " + table + ")");
            }
        }
        return requireNonNull(extracts.get(column.text()));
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
