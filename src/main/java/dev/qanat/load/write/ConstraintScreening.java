package dev.qanat.load.write;

import dev.qanat.definition.DestinationSpec;
import dev.qanat.definition.Query;
import dev.qanat.dialect.ForeignKey;
import dev.qanat.dialect.Violation;
import dev.qanat.failure.Failure;
import dev.qanat.load.diff.ChangeSet;
import dev.qanat.load.map.Rejects;
import dev.qanat.load.map.ResolvedRows;
import dev.qanat.load.map.TableMapping;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.spi.Progress;
import dev.qanat.spi.RefusalSearch;
import dev.qanat.table.Table;
import dev.qanat.table.TableColumn;
import dev.qanat.table.Write;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Applies one load's writes in an attempt that searches for refused rows; see {@link ConstraintRetry}. Each method
 * fails the attempt if it finds any.
 *
 * @param divisible whether the rows are a batch of messages that can be tried again in smaller parts
 */
public record ConstraintScreening(
        ConstraintRetry constraintRetry,
        Query query,
        RefusalSearch search,
        TableMapping mapping,
        ResolvedRows resolved,
        ChangeSet changes,
        boolean divisible) {
    /** A run that is going to fail looks for no more rows than this. */
    static final long SEARCH_LIMIT = 100;

    /** Makes inserts and updates, which give each row's number after its values. */
    public void write(List<Write> writes, Progress progress) {

        Table table = mapping.table();
        progress.begin(
                "Looking for the rows that " + table.name() + " refuses", changes.inserted() + changes.updated());
        long maxRefusals = maxRefusals(mapping.spec(), resolved.read());
        if (constraintRetry.deferred()) {
            search.setUniqueImmediate();
        }
        Map<Long, RefusalSearch.Refusal> refused = search.apply(writes, updates(), maxRefusals, progress::advance);
        Map<Long, Violation> violations = new LinkedHashMap<>();
        refused.forEach((row, refusal) -> {
            if (row >= 0 && maySucceedOneByOne(refusal)) {
                throw new Failure(
                        Failure.Kind.DATA,
                        Failure.Code.ROW_REFUSED,
                        "Cannot load " + table.name() + " from these messages together: a row "
                                + refusal.violation().reason() + ". They are loaded in smaller batches.",
                        null);
            }
            violations.put(row, refusal.violation());
        });
        if (!violations.isEmpty()) {
            throw constraintRetry.add(query, violations, violations.size() >= maxRefusals);
        }
    }

    private RefusalSearch.Updates updates() {
        return new RefusalSearch.Updates(
                changes.updated(), changes.relation(), column -> Optional.of(mapping.indexOf(column))
                        .filter(index -> index >= 0 && !changes.differing().isEmpty())
                        .map(index -> "c.d" + index));
    }

    /** The number of refused rows that fails the run. Looking for more would only take time. */
    private static long maxRefusals(DestinationSpec spec, long read) {
        return spec.badRows() == DestinationSpec.OnBadRows.REJECT
                ? Math.max(SEARCH_LIMIT, Rejects.limit(spec).of(read) + 1)
                : SEARCH_LIMIT;
    }

    /**
     * Whether the table might take a message's row if the messages were written one by one. A batch leaves out all but the
     * last version of a key, and has its updates before its inserts.
     */
    private boolean maySucceedOneByOne(RefusalSearch.Refusal refusal) {
        Violation.Kind kind = refusal.violation().kind();
        return divisible
                && (kind == Violation.Kind.UNIQUE || kind == Violation.Kind.TRIGGER)
                && (resolved.duplicateRows().count() > 0
                        || (refusal.kind() == Write.Kind.INSERT && changes.updated() > 0));
    }

    /** Looks for rows that break a deferred foreign key, once the transaction has made all its writes. */
    public void checkDeferredKeys() {
        Map<Long, Violation> violations = new LinkedHashMap<>();
        for (ForeignKey key : search.deferredKeys()) {
            orphans(key).forEach(row -> violations.putIfAbsent(row, Violation.foreignKey(key.name())));
        }

        if (!violations.isEmpty()) {
            throw constraintRetry.add(query, violations, false);
        }
    }

    /** The numbers of the rows whose written foreign key refers to no row. */
    private List<Long> orphans(ForeignKey key) {

        List<TableColumn> columns = mapping.table().columns(key.columns());
        List<Integer> mappedColumns = columns.stream().map(mapping::indexOf).toList();
        if (mappedColumns.contains(-1)) {
            return List.of();
        }
        String values = search.orphanedKeys(key);
        String same = Sql.each(
                columns.size(),
                " AND ",
                i -> columns.get(i).type().comparable("o.c" + i) + " = "
                        + columns.get(i).type().comparable("m.c" + mappedColumns.get(i)));
        String changed = changes.updated() == 0
                ? "true"
                : ChangeSet.KIND + " = " + ChangeSet.INSERT + " OR "
                        + Sql.each(mappedColumns.size(), " OR ", i -> "d" + mappedColumns.get(i));
        String query = "SELECT %s%s AND (%s) AND EXISTS (FROM %s o WHERE %s) ORDER BY 1"
                .formatted(Rows.ROW, changes.of(ChangeSet.INSERT, ChangeSet.UPDATE), changed, values, same);
        return resolved.rows().workspace().list(query, row -> row.getLong(1));
    }
}
