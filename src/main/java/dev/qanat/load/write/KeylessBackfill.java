package dev.qanat.load.write;

import static java.util.stream.Collectors.joining;

import dev.qanat.checkpoint.OlderRows;
import dev.qanat.definition.DestinationSpec;
import dev.qanat.failure.Wording;
import dev.qanat.load.diff.ChangeSet;
import dev.qanat.load.map.MappedRows;
import dev.qanat.load.map.ReadOverlap;
import dev.qanat.load.map.TableMapping;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.rows.Workspace;
import dev.qanat.rows.type.FloatType;
import dev.qanat.rows.type.NestedType;
import dev.qanat.rows.type.OpaqueType;
import dev.qanat.rows.type.Type;
import dev.qanat.rows.type.Types;
import dev.qanat.table.Table;
import dev.qanat.table.TableColumn;
import dev.qanat.table.Write;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Backfills the older rows of a table with no key when a column is new, or is filled in a new way. The unchanged
 * columns stand in for a key: they tell which of the reread rows the table has, and find those rows for an update.
 */
public final class KeylessBackfill {
    private final ReadOverlap overlap;
    private final TableMapping mapping;
    private final Workspace workspace;

    /** The table's rows, and the source rows that it may have loaded before. Both have the mapped columns. */
    private final String tableRows;

    private final String sourceRows;

    /** The numbers of the source rows that equal no table row. */
    private final String unmatched;

    /** The backfill's changes and writes. {@code unresolved} counts the rows that could not be backfilled. */
    public record Result(ChangeSet changes, List<Write> updates, long updated, long unresolved) {
        static Result none(ChangeSet compared) {
            return new Result(compared, List.of(), 0, 0);
        }

        /** Puts these updates before the load's other inserts and updates. */
        public WriteSet before(WriteSet others) {
            return new WriteSet(
                    others.deletes(),
                    Stream.concat(updates.stream(), others.upserts().stream()).toList());
        }

        public Optional<String> note() {
            return unresolved == 0
                    ? Optional.empty()
                    : Optional.of(
                            "With no key to tell them apart, " + Wording.count(unresolved, "older row")
                                    + " could not be brought in line. Give a key, or empty the table to have it loaded afresh.");
        }
    }

    private KeylessBackfill(ReadOverlap overlap, MappedRows rows, ChangeSet compared) {
        this.overlap = overlap;
        this.mapping = overlap.mapping();
        this.workspace = rows.workspace();
        this.tableRows =
                workspace.table("FROM " + overlap.tables().scan(mapping.table(), mapping.columns(), mapping.scope()));
        this.sourceRows = workspace.view("FROM %s m WHERE %s AND m.%s >= 0 AND %s"
                .formatted(rows.relation(), MappedRows.GOOD, Rows.ROW, overlap.mayBeLoaded()));
        this.unmatched = workspace.table("SELECT " + Rows.ROW + " FROM " + compared.relation());
    }

    /** {@code compared} inserts every row that the table does not have exactly. */
    public static Result of(ReadOverlap overlap, MappedRows rows, ChangeSet compared) {
        TableMapping mapping = overlap.mapping();
        if (mapping.mode() != DestinationSpec.Mode.APPEND || !overlap.rereads()) {
            return Result.none(compared);
        }
        OlderRows olderRows = overlap.checkpoint().olderRows();
        List<Integer> revised = overlap.stableColumns().stream()
                .filter(i -> olderRows.fillsDifferently(mapping.column(i).name()))
                .toList();
        return (revised.isEmpty() && !olderRows.areReadAgain()) || overlap.isTableEmpty()
                ? Result.none(compared)
                : new KeylessBackfill(overlap, rows, compared).backfill(revised, compared);
    }

    private Result backfill(List<Integer> revised, ChangeSet compared) {
        String old = workspace.table("SELECT m.%s FROM %s m SEMI JOIN %s USING (%1$s) WHERE %s"
                .formatted(Rows.ROW, sourceRows, unmatched, isOld()));
        // If the table has lost at least as many rows as it lacks older ones, those rows were deleted and not changed.
        if (revised.isEmpty()
                && workspace.count(old) <= overlap.checkpoint().olderRows().lost()) {
            return Result.none(compared);
        }
        List<Integer> cursor = overlap.cursorColumn().filter(overlap.stableColumns()::contains).stream()
                .toList();
        List<Integer> same = new ArrayList<>(overlap.stableColumns());
        same.removeAll(revised);
        // An edit of the steps leaves most columns as they were, which only their values show.
        long paired = countPairs(same);
        for (int mappedColumn : Stream.concat(cursor.stream().filter(revised::contains), revised.stream())
                .distinct()
                .toList()) {
            same.add(mappedColumn);
            if (countPairs(same) < paired) {
                same.remove(same.size() - 1);
            }
        }
        if (!same.containsAll(cursor)) {
            return new Result(unchanged(compared, old), List.of(), 0, workspace.count(old));
        }
        String known = workspace.table(pairedRows(same, "m." + Rows.ROW + " IN (FROM " + unmatched + ")"));
        // An older row that has since changed in the source must not be inserted beside its old version.
        String sameCursor =
                pairedRows(cursor, "m." + Rows.ROW + " NOT IN (SELECT " + Rows.ROW + " FROM " + known + ")");
        String doubtful =
                workspace.table("SELECT %s FROM (%s) m SEMI JOIN %s USING (%1$s) ANTI JOIN %s USING (%1$s) WHERE %s"
                        .formatted(Rows.ROW, sameCursor, unmatched, known, isOld()));
        List<Integer> changed = revised.stream()
                .filter(mappedColumn -> !same.contains(mappedColumn))
                .toList();
        ChangeSet changes =
                unchanged(compared, "(SELECT %s FROM %s UNION ALL FROM %s)".formatted(Rows.ROW, known, doubtful));
        long outdated = changed.isEmpty() ? 0 : paired - countPairs(overlap.stableColumns());
        List<Integer> key = outdated == 0
                ? List.of()
                : key(Stream.concat(cursor.stream(), same.stream()).distinct().toList());
        if (key.isEmpty() || mapping.table().is(Table.Trait.REFUSES_ROWS)) {
            return new Result(changes, List.of(), 0, outdated + workspace.count(doubtful));
        }
        String values = values(key, changed, known);
        long[] counts = workspace.numbers("SELECT count(*), sum(outdated) FROM " + values);
        return new Result(
                changes,
                counts[0] == 0 ? List.of() : List.of(update(key, changed, values, counts[0])),
                counts[1],
                Math.max(0, outdated - counts[1]) + workspace.count(doubtful));
    }

    /** SQL for whether the row {@code m} was surely offered to the table before. One in the usual window may be new. */
    private String isOld() {
        Optional<Integer> cursor = overlap.cursorColumn();
        return cursor.isEmpty()
                ? "true"
                : overlap.checkpoint()
                        .window()
                        .map(range -> "NOT " + range.containsStored("m.c" + cursor.get(), mapping.type(cursor.get())))
                        .orElse("false");
    }

    /** SQL for the values of some mapped columns as one, in which null equals null. */
    private String tuple(List<Integer> mappedColumns) {
        return mappedColumns.stream()
                .map(i -> ", " + mapping.type(i).comparable("m.c" + i))
                .collect(joining("", "row(0", ")"));
    }

    private String copies(String rows, List<Integer> mappedColumns) {
        return "(SELECT %s AS v, count(*) AS copies FROM %s m GROUP BY 1)".formatted(tuple(mappedColumns), rows);
    }

    /** How many source rows can be paired one to one with table rows that are equal in these mapped columns. */
    private long countPairs(List<Integer> mappedColumns) {
        return workspace.number("SELECT sum(least(a.copies, b.copies)) FROM %s a JOIN %s b USING (v)"
                .formatted(copies(sourceRows, mappedColumns), copies(tableRows, mappedColumns)));
    }

    /** A query for the paired source rows. If the table has too few copies, rows where {@code last} is true lose out. */
    private String pairedRows(List<Integer> mappedColumns, String last) {
        return """
                SELECT m.* EXCLUDE (v, nth) FROM (
                    SELECT *, %s AS v, row_number() OVER (PARTITION BY %1$s ORDER BY %s, m.%s) AS nth FROM %s m) m
                JOIN %s d USING (v) WHERE nth <= copies""".formatted(tuple(mappedColumns), last, Rows.ROW, sourceRows, copies(tableRows, mappedColumns));
    }

    private ChangeSet unchanged(ChangeSet compared, String rows) {
        ChangeSet rest = compared.without(rows, workspace);
        long unchanged = rest.unchanged() + compared.inserted() - rest.inserted();
        return ChangeSet.ofInserts(rest.relation(), false, rest.inserted(), 0, 0, unchanged);
    }

    /** Picks as few of the columns as tell the table's rows apart, using only types that a database matches reliably. */
    private List<Integer> key(List<Integer> mappedColumns) {
        List<Integer> key = new ArrayList<>();
        long groups = 0;
        for (int mappedColumn : mappedColumns) {
            TableColumn column = mapping.column(mappedColumn);
            Type type = column.type();
            if ((column.is(TableColumn.Trait.COLLATED) && !Types.isDateOrTime(type))
                    || column.is(TableColumn.Trait.PLANNED)
                    || type instanceof FloatType
                    || type instanceof NestedType
                    || type instanceof OpaqueType) {
                continue;
            }
            key.add(mappedColumn);
            long[] found = workspace.numbers("SELECT count(DISTINCT %s), count(*) - count(c%s) FROM %s m"
                    .formatted(tuple(key), mappedColumn, tableRows));
            if (found[0] > groups && (found[1] == 0 || overlap.cursorColumn().equals(Optional.of(mappedColumn)))) {
                groups = found[0];
            } else {
                key.remove(key.size() - 1);
            }
        }
        return key;
    }

    /** One {@code known} row for each key whose table rows all get the same values, and how many of those are outdated. */
    private String values(List<Integer> key, List<Integer> changed, String known) {
        return workspace.table("""
                WITH wanted AS (
                    SELECT %s AS k, any_value(%s) AS v, count(*) AS copies, min(%s) AS %3$s FROM %s m
                    WHERE %s GROUP BY 1 HAVING count(DISTINCT %2$s) = 1),
                due AS (
                    SELECT %3$s, count_if(d.v IS DISTINCT FROM wanted.v) AS outdated
                    FROM wanted JOIN (SELECT %1$s AS k, %2$s AS v FROM %s m) d USING (k)
                    GROUP BY %3$s, copies HAVING count(*) = copies AND outdated > 0)
                FROM %4$s JOIN due USING (%3$s)""".formatted(
                        tuple(key),
                        tuple(changed),
                        Rows.ROW,
                        known,
                        Sql.each(key.size(), " AND ", i -> "m.c" + key.get(i) + " IS NOT NULL"),
                        tableRows));
    }

    private Write update(List<Integer> key, List<Integer> changed, String from, long rows) {
        Map<TableColumn, String> values = mapping.values(changed);
        values.putAll(mapping.auditColumns().onUpdate(Instant.now().truncatedTo(ChronoUnit.MICROS)));
        List<String> items = new ArrayList<>(mapping.values(key).values());
        items.addAll(values.values());
        String query = "SELECT " + MappedRows.keyAndValues(0, items) + " FROM " + from + " m";
        // With delete-missing, some of the rows may have gone by the time that this is written.
        return new Write(
                Write.Kind.UPDATE,
                mapping.table(),
                mapping.columns(key),
                List.copyOf(values.keySet()),
                mapping.scope(),
                query,
                rows,
                0);
    }
}
