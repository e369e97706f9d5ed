package dev.qanat.load.diff;

import dev.qanat.failure.Failure;
import dev.qanat.load.map.ColumnMapping;
import dev.qanat.load.map.DuplicateRows;
import dev.qanat.load.map.FieldLookups;
import dev.qanat.load.map.MappedRows;
import dev.qanat.load.map.ResolvedRows;
import dev.qanat.load.map.RowMapper;
import dev.qanat.load.map.TableMapping;
import dev.qanat.load.plan.LoadPlan.Transport;
import dev.qanat.rows.Column;
import dev.qanat.rows.Converter;
import dev.qanat.rows.RemoteRows;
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
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.slf4j.LoggerFactory;

/**
 * The rows that still need a local diff, after the hash cache or the database has dealt with the others.
 *
 * @param rows the converted rows, with the count of the whole load
 * @param keys those of their keys that the table may have, and the table's keys that may be gone from the source
 */
public record ChangeCandidates(ResolvedRows rows, KeyMatch keys) {
    /**
     * @param keys a query for the keys to look for in the table
     * @param read how many rows the whole load has
     */
    static ChangeCandidates of(TableMapping mapping, Tables tables, MappedRows rows, String keys, long read) {
        Workspace workspace = tables.workspace();
        String wanted =
                workspace.deferredView("SELECT *, 0::BIGINT AS " + Rows.ROW + " FROM (" + keys + ") ORDER BY ALL");
        return new ChangeCandidates(
                new ResolvedRows(rows, rows.keyMatch(tables, mapping), rows, DuplicateRows.NONE, read),
                new MappedRows(workspace, wanted, false, Set.of()).keyMatch(tables, mapping));
    }

    /** Converts all the converter's rows. Empty if a key repeats among them, and fails if one of them is bad. */
    static Optional<MappedRows> converted(TableMapping mapping, Tables tables, Converter converter) {
        Workspace workspace = tables.workspace();
        RowMapper mapper = new RowMapper(mapping, FieldLookups.of(mapping, tables, table -> Optional.empty()));
        String converted = workspace.table("FROM " + mapper.stream(converter).relation());
        String repeats = "SELECT count(*) - count(DISTINCT (" + Sql.columns(mapping.keySize()) + ")) FROM " + converted;
        return Optional.of(new MappedRows(workspace, converted, false, Set.of()))
                .filter(any -> workspace.number(repeats) == 0);
    }

    /** A query for each row's key, as c0, c1 and so on, and its {@link Rows#ROW}. */
    static String keys(TableMapping mapping, Converter converter) {
        return values(mapping.columnMappings().subList(0, mapping.keySize()), converter);
    }

    /**
     * Like {@link #keys}, for a relation like the base of the converter's rows, and with {@code tag}, SQL over that
     * relation, in place of each row's number. No step reads the number, so it can carry anything through them.
     */
    static String taggedKeys(TableMapping mapping, Converter converter, String relation, String tag) {
        Rows base = converter.rows().derivation().orElseThrow().base();
        Rows tagged =
                base.derive("SELECT * REPLACE (%s AS %s) FROM %s".formatted(tag, Rows.ROW, relation), base.columns());
        return keys(mapping, converter.forPart(converter.rows().fromPart(tagged)));
    }

    /** Like {@link #taggedKeys}, fetching only the columns that the keys are made from. */
    static String remoteKeys(TableMapping mapping, Converter converter, RemoteRows remote, String tag) {
        List<Column> key = mapping.columnMappings().stream()
                .limit(mapping.keySize())
                .map(ColumnMapping::source)
                .toList();
        List<Column> inputs = converter.rows().derivation().orElseThrow().inputs(key);
        return taggedKeys(mapping, converter, remote.only(inputs, Long.MAX_VALUE), tag);
    }

    /** A query for the values of {@code columns}, null where they do not convert, and then for {@link Rows#ROW}. */
    static String values(List<ColumnMapping> columns, Converter given) {
        Converter converter = given.settled();
        String values = Sql.each(columns.size(), ", ", i -> {
            ColumnMapping column = columns.get(i);
            return converter
                            .convert(column.source(), column.type(), column.round())
                            .value() + " AS c" + i;
        });
        return "SELECT " + values + ", " + Rows.ROW + " FROM " + converter.relation();
    }

    /**
     * Finds the new rows and the missing keys in one join of the source's keys with the table's. Empty if a key repeats
     * or does not convert, or if a new row is bad.
     */
    public static Optional<ChangeCandidates> byKey(
            TableMapping mapping, Tables tables, Converter converter, Transport transport) {
        Workspace workspace = tables.workspace();
        String keys = Sql.columns(mapping.keySize());
        Rows base = converter.rows().derivation().orElseThrow().base();
        // Rows that are to be passed on as they are need not be fetched for their keys.
        Optional<RemoteRows> remote = base.remoteRows().filter(any -> transport == Transport.NATIVE);
        Supplier<String> query = remote.<Supplier<String>>map(
                        rows -> () -> remoteKeys(mapping, converter, rows, RemoteRows.PLACE))
                .orElse(() -> keys(mapping, converter));
        // The source's keys are read while the database sends the table's keys.
        CompletableFuture<String> ours = workspace.inBackground(() -> workspace.table(query.get()));
        String known = tables.scan(mapping.table(), mapping.key(), mapping.currentRows());
        try {
            long read = workspace.count(ours.join());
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
            String places =
                    "(SELECT %s AS %s FROM %s WHERE %1$s IS NOT NULL)".formatted(Rows.ROW, RemoteRows.PLACE, unmatched);
            Rows added = base.plainFile()
                    .filter(file -> !file.layout().broken())
                    .map(file -> file.some(base, onlyFresh.apply(file.lines())))
                    .orElseGet(() -> base.derive(
                            "FROM "
                                    + remote.map(rows -> rows.at(places))
                                            .orElseGet(() -> onlyFresh.apply(base.relation())),
                            base.columns()));
            String gone = "SELECT %s FROM %s WHERE known AND %s".formatted(keys, unmatched, mapping.deletesMissing());
            workspace.drop(ours.join());
            return converted(mapping, tables, converter.forPart(converter.rows().fromPart(added)))
                    .map(rows -> of(mapping, tables, rows, gone, read));
        } catch (Failure | CompletionException e) {
            LoggerFactory.getLogger(ChangeCandidates.class).debug("All rows will be compared in the workspace.", e);
            return Optional.empty();
        }
    }
}
