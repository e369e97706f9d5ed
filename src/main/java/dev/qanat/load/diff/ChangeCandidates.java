package dev.qanat.load.diff;

import dev.qanat.failure.Failure;
import dev.qanat.load.map.ColumnMapping;
import dev.qanat.load.map.DuplicateRows;
import dev.qanat.load.map.FieldLookups;
import dev.qanat.load.map.MappedRows;
import dev.qanat.load.map.ResolvedRows;
import dev.qanat.load.map.RowMapper;
import dev.qanat.load.map.TableMapping;
import dev.qanat.rows.Converter;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.rows.SqlTemplate;
import dev.qanat.rows.Workspace;
import dev.qanat.table.KeyMatch;
import dev.qanat.table.Tables;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.UnaryOperator;
import org.slf4j.LoggerFactory;

/**
 * The rows that still need a local diff, after the hash cache or the database has dealt with the others.
 *
 * @param rows the converted rows
 * @param keys the keys of those rows, and of the table's rows that may be gone from the source
 */
public record ChangeCandidates(ResolvedRows rows, KeyMatch keys) {
    /**
     * Empty if a key repeats among the rows. Fails if one of their values is not plain.
     *
     * @param gone a query for the keys that may be gone from the source
     * @param read how many rows the whole load has
     */
    static Optional<ChangeCandidates> of(TableMapping mapping, Tables tables, Rows rows, String gone, long read) {
        Workspace workspace = tables.workspace();
        String keys = Sql.columns(mapping.keySize());
        RowMapper mapper = new RowMapper(mapping, FieldLookups.of(mapping, tables, table -> Optional.empty()));
        String converted = workspace.table(
                "FROM " + mapper.stream(Converter.optimistic(rows)).relation());
        if (workspace.number("SELECT count(*) - count(DISTINCT (" + keys + ")) FROM " + converted) > 0) {
            return Optional.empty();
        }
        MappedRows mapped = new MappedRows(workspace, converted, false, Set.of());
        String wanted = workspace.view("SELECT %s, 0::BIGINT AS %s FROM (SELECT %1$s FROM %s UNION %s) ORDER BY ALL"
                .formatted(keys, Rows.ROW, converted, gone));
        return Optional.of(new ChangeCandidates(
                new ResolvedRows(mapped, mapped.keyMatch(tables, mapping), mapped, DuplicateRows.NONE, read),
                new MappedRows(workspace, wanted, false, Set.of()).keyMatch(tables, mapping)));
    }

    /** A query for each row's key, as c0, c1 and so on, and then for the {@code other} columns. */
    static String keys(TableMapping mapping, Rows rows, String other) {
        return convert(mapping.columnMappings().subList(0, mapping.keySize()), rows, other);
    }

    /** A query for the values of {@code columns}, null where they are not plain, and then the {@code other} columns. */
    static String convert(List<ColumnMapping> columns, Rows rows, String other) {
        Converter converter = Converter.optimistic(rows);
        String values = Sql.each(columns.size(), ", ", i -> {
            ColumnMapping column = columns.get(i);
            return converter
                            .convert(column.source(), column.type(), column.round())
                            .value() + " AS c" + i;
        });
        return "SELECT " + values + other + " FROM " + converter.relation();
    }

    /**
     * Finds the new rows and the missing keys in one join of the source's keys with the table's. Empty if a key repeats
     * or is not plain, or if a new row has a value that is not plain.
     */
    public static Optional<ChangeCandidates> byKey(TableMapping mapping, Tables tables, Rows rows) {
        Workspace workspace = tables.workspace();
        String keys = Sql.columns(mapping.keySize());
        long read = rows.estimate();
        // The source's keys are parsed while the database sends the table's keys.
        CompletableFuture<String> ours =
                workspace.inBackground(() -> workspace.table(keys(mapping, rows, ", " + Rows.ROW)));
        String known = tables.scan(mapping.table(), mapping.key(), mapping.currentRows());
        try {
            String unmatched = workspace.table(SqlTemplate.of("""
                    SELECT {keys}, {ROW}, known FROM {ours} FULL JOIN (SELECT {keys}, true AS known FROM {theirs}) USING ({keys})
                    WHERE {ROW} IS NULL OR known IS NULL""")
                    .with("keys", keys)
                    .with("ours", ours.join())
                    .with("theirs", known)
                    .sql());
            long[] counts = workspace.numbers("SELECT count(%s), count(known), count_if(%s) FROM %s"
                    .formatted(Rows.ROW, Sql.each(mapping.keySize(), " OR ", i -> "c" + i + " IS NULL"), unmatched));
            long fresh = counts[0];
            // The counts differ if two rows with one key matched the same table row. A stage cannot match a null key.
            if (read - fresh != workspace.count(known) - counts[1] || counts[2] > 0) {
                return Optional.empty();
            }
            UnaryOperator<String> onlyFresh = all -> fresh == 0
                    ? "(FROM " + all + " LIMIT 0)"
                    : "%s SEMI JOIN %s USING (%s)".formatted(all, unmatched, Rows.ROW);
            Rows added = rows.plainFile()
                    .filter(file -> !file.layout().broken())
                    .map(file -> file.some(rows, onlyFresh.apply(file.lines())))
                    .orElseGet(() -> rows.derive("FROM " + onlyFresh.apply(rows.relation()), rows.columns()));
            String gone = "SELECT %s FROM %s WHERE known AND %s".formatted(keys, unmatched, mapping.deletesMissing());
            workspace.drop(ours.join());
            return of(mapping, tables, added, gone, read);
        } catch (Failure | CompletionException e) {
            LoggerFactory.getLogger(ChangeCandidates.class).debug("All rows will be compared in the workspace.", e);
            return Optional.empty();
        }
    }
}
