package dev.qanat.connector.queue;

import dev.qanat.definition.Lineage;
import dev.qanat.rows.Column;
import dev.qanat.rows.Names;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.rows.TextFile;
import dev.qanat.rows.Workspace;
import dev.qanat.rows.type.TextType;
import dev.qanat.spi.StreamCheckpoint.WithTombstones;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A stream's tombstones, which delete keys, as rows of one table. They have nothing but a key, so they bypass the
 * steps, and are merged with the other rows afterwards.
 *
 * @param read the batch's rows, before any step
 * @param names the columns of the query's rows that feed the table's key, each with the names that a message's key may
 *     have for it
 * @param numbers the table that holds the tombstones' row numbers, once they are merged into the rows
 */
record Tombstones(List<Tombstone> all, Rows read, Map<String, List<String>> names, String numbers) {
    /**
     * A message that asks for its key to be deleted.
     *
     * @param row its position in the numbering of the batch's rows; no row has the same number
     * @param key the message's key: the fields of a JSON object, or else its text under the empty name
     */
    record Tombstone(long row, Map<String, @Nullable String> key) {}

    /** The first row number for tombstones when a step has renumbered the other rows. */
    private static final long RENUMBERED_START = 1L << 40;

    /** {@code queryColumn} maps each key column to the query's column that feeds it. */
    static Tombstones of(
            List<Tombstone> all, Rows read, List<String> key, UnaryOperator<String> queryColumn, Lineage lineage) {
        Map<String, List<String>> names = new LinkedHashMap<>();
        for (String column : key) {
            String from = queryColumn.apply(column);
            names.put(from, List.of(lineage.assumedSourceColumn(from).orElse(from), from, column));
        }
        return new Tombstones(all, read, names, read.workspace().name("tombstones"));
    }

    String deleted() {
        return Rows.ROW + " IN (FROM " + numbers + ")";
    }

    WithTombstones mergeInto(Rows given) {

        if (all.isEmpty()) {
            return new WithTombstones(given, "false");
        }
        Workspace workspace = given.workspace();
        Rows rows = given.columns().isEmpty() ? given : given.withNestedFields(names.keySet());
        boolean traced = rows.origin().hasSameSource(read.origin());
        String deletions;
        try (TextFile file = new TextFile(workspace, names.size() + 1)) {
            for (Tombstone tombstone : all) {
                names.values().forEach(spellings -> file.add(value(tombstone, spellings)));
                file.add(Long.toString(
                        traced ? tombstone.row() << rows.origin().shift() : RENUMBERED_START + tombstone.row()));
            }
            deletions = file.relation();
        }
        workspace.execute("CREATE OR REPLACE TABLE %s AS SELECT c%s::BIGINT AS n FROM %s"
                .formatted(numbers, names.size(), deletions));
        List<Column> columns = new ArrayList<>(rows.columns());
        List<String> theirs = new ArrayList<>();
        List<String> replaced = new ArrayList<>(List.of(Rows.ROW + " AS " + Rows.ROW));
        for (String name : names.keySet()) {
            Optional<Column> own = given.columns().isEmpty() ? Optional.empty() : Optional.of(rows.column(name));
            // The key is text, since a value that does not fit the column's type must make a bad row and not an error.
            Column text = own.filter(column -> column.type() instanceof TextType && column.written() == null)
                    .orElse(Column.untyped(own.map(Column::name).orElse(name)));
            own.ifPresentOrElse(column -> columns.set(columns.indexOf(column), text), () -> columns.add(text));
            own.ifPresent(column -> replaced.add(column.text() + " AS " + column.sql()));
            theirs.add(Sql.column(theirs.size()) + " AS " + text.sql());
        }
        Rows joined = rows.derive(
                        "SELECT * REPLACE (%s) FROM %s UNION ALL BY NAME SELECT %s, c%s::BIGINT AS %s FROM %s ORDER BY %5$s"
                                .formatted(
                                        String.join(", ", replaced),
                                        rows.relation(),
                                        String.join(", ", theirs),
                                        names.size(),
                                        Rows.ROW,
                                        deletions),
                        columns)
                .materialized();
        return new WithTombstones(joined, deleted());
    }

    private @Nullable String value(Tombstone tombstone, List<String> spellings) {
        return Stream.concat(spellings.stream(), names.size() == 1 ? Stream.of("") : Stream.empty())
                .flatMap(name -> Names.find(name, tombstone.key().keySet()).stream())
                .findFirst()
                .map(tombstone.key()::get)
                .orElse(null);
    }
}
