package dev.qanat.load.diff;

import dev.qanat.load.map.MappedRows;
import dev.qanat.load.map.TableMapping;
import dev.qanat.rows.Sql;
import java.util.List;
import java.util.Optional;

/**
 * Hashes of the values that rows are to have in the table. A row that is bad, asks to be deleted or waits for a lookup has
 * none, and so is compared in every run.
 */
record ConvertedHashes(TableMapping mapping, MappedRows rows) implements RowHashes {
    @Override
    public String basis() {
        return RowHashes.basis(mapping, List.of());
    }

    @Override
    public long count() {
        return rows.workspace().count(rows.relation());
    }

    @Override
    public String relation() {
        List<String> values = mapping.indexes(i -> !mapping.at(i).input().generated()).stream()
                .map(i -> RowHashes.exactly(mapping.type(i), Sql.column(i)))
                .toList();
        String pending = Sql.any(rows.pending().stream().map(rows::isPending).toList());
        return "(SELECT *, CASE WHEN %s AND NOT (%s OR %s) THEN %s END AS %s FROM %s m)"
                .formatted(
                        MappedRows.GOOD,
                        MappedRows.FLAGGED,
                        pending,
                        RowHashes.digest(values),
                        DIGEST,
                        rows.relation());
    }

    @Override
    public boolean needsNumbers() {
        return true;
    }

    @Override
    public Optional<Part> converted(String part) {
        return Optional.of(new Part(
                new MappedRows(rows.workspace(), part, false, rows.pending()), RowHashes.hashes(part, "NULL")));
    }

    @Override
    public String entries() {
        return "SELECT %s, %s AS digest, NULL::UUID AS version FROM %s WHERE %2$s IS NOT NULL"
                .formatted(Sql.columns(mapping.keySize()), DIGEST, relation());
    }
}
