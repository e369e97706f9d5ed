package dev.qanat.load.map;

import dev.qanat.definition.DestinationSpec;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.table.KeyMatch;
import dev.qanat.table.Tables;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A query's rows made ready for one table: converted, looked up, checked by the database and deduplicated.
 *
 * @param keys matches the rows with the table's; null if there is no key
 * @param inputs the rows before any lookup, from which pending values are found again
 * @param read how many rows there were, including duplicates and bad rows
 */
public record ResolvedRows(
        MappedRows rows, @Nullable KeyMatch keys, MappedRows inputs, DuplicateRows duplicateRows, long read) {

    /** Resolves the rows from {@link RowMapper#convert}. {@code refused} has the rows that an earlier attempt found bad. */
    public static ResolvedRows of(
            RowMapper mapper,
            MappedRows inputs,
            ReadOverlap overlap,
            @Nullable ParentKeys parents,
            Optional<String> refused) {
        TableMapping mapping = mapper.mapping();
        Tables tables = mapper.tables();
        Set<Integer> selfLookups = selfLookups(mapping, mapper.lookups());
        MappedRows rows = mapper.resolve(inputs, mappedColumn -> !selfLookups.contains(mappedColumn));
        rows = refused.isEmpty() ? rows : flagged(rows, withDuplicates(refused.get(), rows, mapping));
        rows = parents == null ? rows : parents.filterChildren(rows, overlap.origin());
        long read = tables.workspace().count(rows.relation());
        KeyMatch keys = mapping.keyed() ? rows.keyMatch(tables, mapping) : null;
        DuplicateRows duplicateRows = keys == null ? DuplicateRows.NONE : DuplicateRows.find(keys, read, overlap);
        MappedRows done = selfLookups.isEmpty()
                ? duplicateRows.removeFrom(rows)
                : resolveSelfLookups(mapper, duplicateRows.removeFrom(rows), selfLookups);
        return new ResolvedRows(
                done,
                keys == null || done.equals(rows) ? keys : done.keyMatch(tables, mapping),
                inputs,
                duplicateRows,
                read);
    }

    /** Marks as bad the rows in a relation from {@code Sink.refused}. */
    public ResolvedRows withRefused(String refused) {
        return new ResolvedRows(flagged(rows, refused), keys, inputs, duplicateRows, read);
    }

    private static MappedRows flagged(MappedRows rows, String refused) {
        MappedRows.Revision revision = rows.revise();
        String refusal = revision.join(refused, alias -> alias + "." + Rows.ROW + " = m." + Rows.ROW);
        revision.flag(refusal + "." + Rows.PROBLEM, true);
        return revision.apply();
    }

    /** Adds to the refused rows their exact duplicates, each of which would otherwise cost another attempt. */
    private static String withDuplicates(String refused, MappedRows rows, TableMapping mapping) {
        if (!mapping.keyed()) {
            return refused;
        }
        String same = Sql.each(
                mapping.size(),
                " AND ",
                i -> mapping.at(i).input().generated() ? "true" : "b.c%s IS NOT DISTINCT FROM a.c%1$s".formatted(i));
        return """
                (SELECT b.%s, min(r.%s) AS %2$s FROM %s r JOIN %s a USING (%1$s)
                JOIN %4$s b ON %s AND NOT b.%s GROUP BY ALL)""".formatted(Rows.ROW, Rows.PROBLEM, refused, rows.relation(), same, MappedRows.FLAGGED);
    }

    /** The mapped columns, outside the key, that look into the table being loaded. */
    private static Set<Integer> selfLookups(TableMapping mapping, FieldLookups lookups) {
        return Set.copyOf(mapping.indexes(i -> i >= mapping.keySize()
                && lookups.tablesOf(mapping.at(i)).anyMatch(mapping.table().name()::equals)));
    }

    /**
     * Resolves lookups into the table being loaded, and repeats until nothing changes: a row that turns out bad cannot
     * be found by the others, and a row that gets a new history version may have a new id.
     */
    private static MappedRows resolveSelfLookups(RowMapper mapper, MappedRows rows, Set<Integer> selfLookups) {
        TableMapping mapping = mapper.mapping();
        Tables tables = mapper.tables();
        MappedRows last = rows;
        while (true) {
            PostLoadView own =
                    new PostLoadView(tables, mapping, last, mappedColumn -> !selfLookups.contains(mappedColumn), false);

            MappedRows next = new RowMapper(mapping, mapper.lookups().with(own)).resolve(rows, selfLookups::contains);
            boolean rejected = mapping.spec().badRows() == DestinationSpec.OnBadRows.REJECT && bad(next) > bad(last);
            boolean renewed =
                    mapping.mode() == DestinationSpec.Mode.HISTORY && (last.equals(rows) || differ(last, next));
            if (!rejected && !renewed) {
                return next;
            }
            last = next;
        }
    }

    private static boolean differ(MappedRows one, MappedRows other) {
        return one.workspace().count("(FROM " + one.relation() + " EXCEPT FROM " + other.relation() + ")") > 0;
    }

    private static long bad(MappedRows rows) {
        return rows.workspace().number("SELECT count(" + Rows.PROBLEM + ") FROM " + rows.relation());
    }
}
