package dev.qanat.load.diff;

import dev.qanat.concurrent.Waits;
import dev.qanat.load.map.ColumnMapping;
import dev.qanat.load.map.MappedRows;
import dev.qanat.load.map.ParentKeys;
import dev.qanat.load.map.ReadOverlap;
import dev.qanat.load.map.ResolvedRows;
import dev.qanat.load.map.TableMapping;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.rows.SqlTemplate;
import dev.qanat.rows.Workspace;
import dev.qanat.rows.type.WholeType;
import dev.qanat.table.Filter;
import dev.qanat.table.KeyMatch;
import dev.qanat.table.TableColumn;
import dev.qanat.table.Tables;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares a load's rows with the table in the workspace, to find inserts, updates and deletes for any sink. */
public final class LocalDiff {
    private static final String PRESENT = "d." + Tables.UNREADABLE + " IS NOT NULL";

    private static final long BATCH = 200_000;

    private final TableMapping mapping;
    private final Tables tables;
    private final Workspace workspace;
    private final boolean dryRun;
    private final long tableRows;
    private @Nullable CompletableFuture<String> earlyScan;
    private @Nullable ChangeCandidates candidates;
    private boolean keysOnly;

    public LocalDiff(TableMapping mapping, Tables tables, boolean dryRun) {
        this.mapping = mapping;
        this.tables = tables;
        this.workspace = tables.workspace();
        this.dryRun = dryRun;
        this.tableRows = mapping.keyed() ? tables.estimate(mapping.table()) : 0;
    }

    /**
     * Runs {@code work}, which must not use the sink. Meanwhile it scans the whole table in the background, if a diff
     * of about {@code sourceRows} rows will need that.
     *
     * @param keysOnly whether the database will compare the values, so that a row whose key the table has counts as
     *     unchanged
     */
    public <T> T whileScanning(long sourceRows, boolean keysOnly, Supplier<T> work) {
        this.keysOnly = keysOnly;
        earlyScan = null;
        candidates = null;
        if (tableRows == 0 || !readsWholeTable(sourceRows) || mapping.hasLooseKey()) {
            return work.get();
        }
        List<TableColumn> columns =
                Stream.concat(mapping.key().stream(), nonKeyColumns().stream()).toList();
        CompletableFuture<String> scan = CompletableFuture.supplyAsync(
                () -> tables.scan(mapping.table(), columns, mapping.currentRows()), Waits.current()::inBackground);
        earlyScan = scan;
        try {
            return work.get();
        } finally {
            // The connection is busy until the scan is over.
            scan.exceptionally(reportedLater -> "").join();
        }
    }

    public boolean readsWholeTable(long sourceRows) {
        return mapping.deletesMissing() || !(KeyMatch.areFew(sourceRows, tableRows) || areLikelyNew(sourceRows));
    }

    /** Looking up a key that the table lacks costs little, and a queue would read the table again for each batch. */
    private boolean areLikelyNew(long sourceRows) {
        return mapping.readExtent() == TableMapping.ReadExtent.NEW_ROWS
                && sourceRows <= tableRows
                && sourceRows <= BATCH;
    }

    /** Where ids count up, this spares the database a look at all the older and newer rows. */
    private Filter withinKeyRange(MappedRows rows) {
        TableColumn first = mapping.key().get(0);
        String ends = "SELECT coalesce(min(c0), 0)::VARCHAR, coalesce(max(c0), 0)::VARCHAR FROM " + rows.relation();
        boolean counts =
                first.type() instanceof WholeType whole && !whole.flag() && !first.is(TableColumn.Trait.PLANNED);
        Filter current = mapping.currentRows();
        return counts
                ? workspace
                        .list(ends, row -> current.and(first, ">=", row.getString(1))
                                .and(first, "<=", row.getString(2)))
                        .get(0)
                : current;
    }

    /** Limits the diff to some rows and keys. All others count as unchanged. */
    public void restrictTo(ChangeCandidates some) {
        KeyMatch keys = some.keys();
        candidates = some;
        earlyScan = CompletableFuture.completedFuture(keys.scanWithin(keys, nonKeyColumns(), mapping.currentRows()));
    }

    boolean isRestricted() {
        return candidates != null;
    }

    /** The relation of the table's rows that were read ahead: all of them, unless the diff {@link #isRestricted}. */
    Optional<String> scan() {
        return Optional.ofNullable(earlyScan).map(CompletableFuture::join);
    }

    /** Valid only for a load with a key. */
    public boolean isTableEmpty() {
        return tableRows == 0;
    }

    /** The columns that a scan reads after the key: the other mapped columns, then the soft-delete mark. */
    private List<TableColumn> nonKeyColumns() {
        return Stream.concat(
                        mapping.columns().stream().skip(mapping.keySize()).filter(column -> !keysOnly),
                        Stream.ofNullable(mapping.auditColumns().mark()))
                .toList();
    }

    /**
     * Finds the changes that would make the table match the rows.
     *
     * @param good how many of the rows are not bad
     * @param mayDelete whether missing rows may be deleted; false if a bad row could be any of them
     */
    public ChangeSet compare(
            ResolvedRows all, long good, boolean mayDelete, @Nullable ParentKeys parents, ReadOverlap overlap) {
        ResolvedRows resolved = candidates == null ? all : candidates.rows();
        MappedRows mapped = resolved.rows();
        KeyMatch keys = resolved.keys();
        if (keys == null || tableRows == 0) {
            MappedRows fresh = keys == null ? new KeylessDeduplication(overlap).unmatched(mapped) : mapped;
            return allInserts(
                    fresh,
                    good,
                    fresh.equals(mapped) && mapping.spec().deleteWhen() == null,
                    keys == null ? replacedRows(parents) : 0);
        }
        boolean whole = mapping.deletesMissing() && mayDelete;
        String current = earlyScan != null
                ? earlyScan.join()
                : whole
                        ? keys.scanAll(nonKeyColumns(), mapping.currentRows())
                        : areLikelyNew(good)
                                ? keys.scanWithin(keys, nonKeyColumns(), withinKeyRange(mapped))
                                : keys.scanMatching(nonKeyColumns(), mapping.currentRows(), good);
        String query = differences(
                mapped,
                keys.rows() + " m " + (whole ? "FULL" : "LEFT") + " JOIN " + withoutSoftDeletedDuplicates(current, keys)
                        + " d ON " + keys.on("m", "d"),
                "true");
        if (parents != null && mayDelete) {
            String siblings = keys.scanWithin(parents.children(tables), nonKeyColumns(), mapping.currentRows());
            query += " UNION ALL " + missingAmong(siblings, "", mapped, keys);
        }
        Optional<ReadOverlap.Window> window =
                mayDelete && mapping.deletesInWindow() ? overlap.window(resolved.read()) : Optional.empty();
        if (window.isPresent()) {
            String near = window.get().scan(filter -> keys.scanAll(nonKeyColumns(), filter));
            query += " UNION ALL " + missingAmong(near, " AND " + window.get().inside(), mapped, keys);
        }
        String changes = workspace.table(query);
        window.ifPresent(found -> overlap.keepRowsStillInSource(changes, ChangeSet.KIND + " = " + ChangeSet.MISSING));
        return countChanges(changes, good);
    }

    /** The rows of a scan that the source lacks. {@code also} is empty, or a further condition that starts with AND. */
    private String missingAmong(String scan, String also, MappedRows mapped, KeyMatch keys) {
        String joined = keys.rows() + " m RIGHT JOIN " + scan + " d ON " + keys.on("m", "d");
        return differences(mapped, joined, "m." + Rows.ROW + " IS NULL" + also);
    }

    /** Hides a soft-deleted row whose key a live row also has, so that it stays deleted. */
    private String withoutSoftDeletedDuplicates(String current, KeyMatch keys) {
        if (mapping.auditColumns().mark() == null || mapping.isUnique()) {
            return current;
        }
        String marked = mapping.auditColumns().marked("d.c" + mapping.size());
        return "(FROM %s d QUALIFY NOT %s OR bool_and(%2$s) OVER (PARTITION BY %s))"
                .formatted(current, marked, String.join(", ", keys.identityInScan("d")));
    }

    /** How many rows a load with no key deletes before it inserts its own. */
    private long replacedRows(@Nullable ParentKeys parents) {
        if (parents != null) {
            KeyMatch owners = parents.children(tables);
            return workspace.count(owners.scanWithin(owners, List.of(), mapping.scope()));
        }
        return mapping.deletesMissing() ? tables.count(mapping.table(), mapping.scope()) : 0;
    }

    private ChangeSet allInserts(MappedRows mapped, long good, boolean all, long replacedRows) {
        String rows = " FROM " + mapped.relation() + " WHERE " + MappedRows.GOOD + " AND NOT " + MappedRows.FLAGGED;
        long fresh = all ? good : workspace.number("SELECT count(*)" + rows);
        String view = workspace.deferredView("SELECT *, " + (mapping.inserts() ? ChangeSet.INSERT : ChangeSet.SKIPPED)
                + " AS " + ChangeSet.KIND + rows);
        long inserted = mapping.inserts() ? fresh : 0;
        return ChangeSet.ofInserts(view, mapped.ordered(), inserted, replacedRows, fresh - inserted, good - fresh);
    }

    private String differences(MappedRows mapped, String joined, String where) {
        List<String> items = new ArrayList<>(List.of("m." + Rows.ROW));
        List<String> differs = new ArrayList<>();
        String marked = mapping.auditColumns().marked("d.c" + mapping.size());
        boolean loose = mapping.hasLooseKey();
        for (int i = 0; i < mapping.size(); i++) {
            ColumnMapping columnMapping = mapping.at(i);
            boolean key = i < mapping.keySize();
            // A key that only the database calls equal can change, as from "smith" to "Smith".
            String differ = keysOnly || columnMapping.insertOnly() || (key && !loose)
                    ? "false"
                    : mapped.differs(i, columnMapping.type(), "d.c" + i);
            String keepsOld = key
                    ? "m." + Rows.ROW + " IS NULL"
                    : !keysOnly
                                    && columnMapping.insertOnly()
                                    && !columnMapping.input().generated()
                            ? PRESENT
                            : mapped.isPending(i);
            items.add((keepsOld.equals("false")
                            ? "m.c" + i
                            : "CASE WHEN %s THEN d.c%s ELSE m.c%2$s END".formatted(keepsOld, i))
                    + " AS c" + i);
            items.add(differ + " AS d" + i);
            differs.add("d" + i);
            if (dryRun) {
                items.add("d.c" + i + " AS o" + i);
            }
            if (mapped.pending().contains(i)) {
                items.add("m.p" + i + (columnMapping.insertOnly() ? " AND NOT " + PRESENT : "") + " AS p" + i);
            }
        }
        return SqlTemplate.of("""
                SELECT * EXCLUDE (bad, flagged, present) FROM (
                    SELECT *, CASE
                        WHEN {ROW} IS NULL THEN CASE WHEN NOT marked THEN {missing} END
                        WHEN bad THEN NULL
                        WHEN flagged THEN CASE WHEN present AND NOT marked THEN {deleted} END
                        WHEN NOT present THEN {new}
                        WHEN {updates} AND (marked OR {differs}) THEN {changed} END AS {kind}
                    FROM (SELECT {items}, m.{PROBLEM} IS NOT NULL AS bad, m.{flag} AS flagged, {present} AS present,
                                 {marked} AS marked FROM {joined} WHERE {where}))
                WHERE {kind} IS NOT NULL""")
                .with("kind", ChangeSet.KIND)
                .with("missing", ChangeSet.MISSING)
                .with("deleted", ChangeSet.FLAGGED)
                .with("new", mapping.inserts() ? ChangeSet.INSERT : ChangeSet.SKIPPED)
                .with("changed", ChangeSet.UPDATE)
                .with("updates", mapping.updates())
                .with("differs", Sql.any(differs))
                .with("items", String.join(", ", items))
                .with("flag", MappedRows.FLAGGED)
                .with("present", PRESENT)
                .with("marked", marked)
                .with("joined", joined)
                .with("where", where)
                .sql();
    }

    /** Counts the changes. A source row may match several table rows if the table does not keep the key unique. */
    private ChangeSet countChanges(String changes, long good) {
        if (workspace.count(changes) == 0) {
            return new ChangeSet(changes, false, 0, 0, 0, 0, 0, good, List.of());
        }
        BiFunction<String, String, String> count =
                (what, kind) -> "count(" + what + ") FILTER (" + ChangeSet.KIND + " = " + kind + ")";
        String sourceRows = mapping.isUnique() ? "*" : "DISTINCT " + Rows.ROW;
        List<String> counts = new ArrayList<>(List.of(
                count.apply("*", ChangeSet.INSERT),
                count.apply(sourceRows, ChangeSet.UPDATE),
                count.apply("*", ChangeSet.MISSING),
                count.apply("*", ChangeSet.FLAGGED),
                count.apply("*", ChangeSet.SKIPPED),
                count.apply(sourceRows, ChangeSet.FLAGGED)));
        int first = counts.size();
        counts.add("bool_or(COLUMNS('^d[0-9]+$') AND " + ChangeSet.KIND + " = " + ChangeSet.UPDATE + ")::INTEGER");
        long[] n = workspace.numbers("SELECT " + String.join(", ", counts) + " FROM " + changes);
        List<Integer> differing = mapping.indexes(i -> n[first + i] > 0);
        return new ChangeSet(changes, false, n[0], n[1], n[2], n[3], n[4], good - n[0] - n[1] - n[4] - n[5], differing);
    }
}
