package dev.qanat.load.diff;

import dev.qanat.load.map.ColumnMapping;
import dev.qanat.load.map.DuplicateRows;
import dev.qanat.load.map.FieldLookups;
import dev.qanat.load.map.MappedRows;
import dev.qanat.load.map.ResolvedRows;
import dev.qanat.load.map.RowMapper;
import dev.qanat.load.map.TableMapping;
import dev.qanat.rows.Column;
import dev.qanat.rows.Converter;
import dev.qanat.rows.RemoteRows;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.rows.Workspace;
import dev.qanat.table.KeyMatch;
import dev.qanat.table.Tables;
import java.util.List;
import java.util.Optional;
import java.util.Set;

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
}
