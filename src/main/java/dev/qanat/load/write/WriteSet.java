package dev.qanat.load.write;

import dev.qanat.definition.DestinationSpec.Mode;
import dev.qanat.failure.Failure;
import dev.qanat.load.diff.ChangeSet;
import dev.qanat.load.map.MappedRows;
import dev.qanat.load.map.ParentKeys;
import dev.qanat.load.map.TableMapping;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.rows.Workspace;
import dev.qanat.table.Filter;
import dev.qanat.table.Table;
import dev.qanat.table.TableColumn;
import dev.qanat.table.Write;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The writes that make a table's changes.
 *
 * @param deletes may have to wait until the rows that refer to the deleted rows are gone
 * @param upserts the inserts and updates, in the order in which they are applied
 */
public record WriteSet(List<Write> deletes, List<Write> upserts) {

    /** If the database compares the rows, {@code serverUpdate} builds its update from the load's time. */
    public static WriteSet of(
            TableMapping mapping,
            ChangeSet changes,
            @Nullable ParentKeys parents,
            Optional<Function<Instant, Write>> serverUpdate,
            Workspace workspace) {
        return new Builder(mapping, changes, workspace, Instant.now().truncatedTo(ChronoUnit.MICROS))
                .build(parents, serverUpdate);
    }

    public List<Write> all() {
        return Stream.concat(deletes.stream(), upserts.stream()).toList();
    }

    /** An update of {@code values} in the rows whose keys {@code from} gives, as the mapped columns of {@code m}. */
    static Write update(TableMapping mapping, Map<TableColumn, String> values, String from, long rows) {
        return update(mapping, mapping.currentRows(), values, from, rows);
    }

    private static Write update(
            TableMapping mapping, Filter filter, Map<TableColumn, String> values, String from, long rows) {
        String once =
                mapping.isUnique() ? "" : "DISTINCT ON (" + Sql.each(mapping.keySize(), ", ", i -> "m.c" + i) + ") ";
        return new Write(
                Write.Kind.UPDATE,
                mapping.table(),
                mapping.key(),
                List.copyOf(values.keySet()),
                filter,
                // A table mostly stores its rows in the source's order, and a join loses that order.
                "SELECT " + once + MappedRows.keyAndValues(mapping.keySize(), values.values()) + number(mapping) + from
                        + " ORDER BY m." + Rows.ROW,
                rows,
                rows);
    }

    private static String number(TableMapping mapping) {
        return mapping.table().is(Table.Trait.REFUSES_ROWS) ? ", m." + Rows.ROW : "";
    }

    private record Builder(TableMapping mapping, ChangeSet changes, Workspace workspace, Instant now) {
        private static final long SORT_LIMIT = 200_000;

        WriteSet build(@Nullable ParentKeys parents, Optional<Function<Instant, Write>> serverUpdate) {
            List<Write> deletes = new ArrayList<>();
            List<Write> upserts = new ArrayList<>();
            boolean history = mapping.mode() == Mode.HISTORY;
            Map<TableColumn, String> retired = mapping.auditColumns().onSoftDelete(now);
            String whole = " AND " + Sql.each(mapping.keySize(), " AND ", i -> "m.c" + i + " IS NOT NULL");
            if (!retired.isEmpty()) {
                String from =
                        changes.of(ChangeSet.MISSING, ChangeSet.FLAGGED, history ? ChangeSet.UPDATE : ChangeSet.MISSING)
                                + whole;
                long rows = changes.deleted() + changes.updated() == 0
                        ? 0
                        : workspace.number("SELECT count(DISTINCT (" + Sql.columns(mapping.keySize()) + "))" + from);
                upserts.add(update(mapping, liveRows(), retired, from, rows));
            } else if (changes.deleted() > 0) {
                deletes.addAll(mapping.keyed() ? deletes(whole, parents) : List.of(deleteAll(parents)));
            }
            Map<TableColumn, String> changed = mapping.values(changes.differing());
            changed.putAll(mapping.auditColumns().onUpdate(now));
            List<Write> updates = serverUpdate
                    .map(update -> List.of(update.apply(now)))
                    .orElseGet(() -> history || changes.updated() == 0 ? List.of() : updates(changed));
            List<Write> inserts = history
                    ? inserts(changes.inserted() + changes.updated(), ChangeSet.INSERT, ChangeSet.UPDATE)
                    : inserts(changes.inserted(), ChangeSet.INSERT);
            // An update may free a unique value for a new row, or may point at a new row of the same table.
            upserts.addAll(inserts);
            upserts.addAll(selfReferences().isEmpty() ? upserts.size() - inserts.size() : upserts.size(), updates);
            upserts.removeIf(write -> write.rows() == 0);
            return new WriteSet(deletes, upserts);
        }

        /** Where soft-deleted rows may share a live row's key, the live row's update must skip them. */
        private List<Write> updates(Map<TableColumn, String> values) {
            String from = changes.of(ChangeSet.UPDATE);
            if (mapping.auditColumns().mark() == null || mapping.isUnique()) {
                return List.of(update(mapping, values, from, changes.updated()));
            }
            long back = workspace.number("SELECT count(DISTINCT " + Rows.ROW + ")" + from + " AND marked");
            return List.of(
                    update(mapping, liveRows(), values, from + " AND NOT marked", changes.updated() - back),
                    update(mapping, values, from + " AND marked", back));
        }

        private Filter liveRows() {
            return mapping.auditColumns().withoutSoftDeleted(mapping.currentRows());
        }

        /** The columns by which rows refer to other rows of the table. */
        private List<TableColumn> selfReferences() {
            Table table = mapping.table();
            return table.referrersIn(table.name()).stream()
                    .flatMap(referrer -> table.columns(referrer.columns()).stream())
                    .distinct()
                    .toList();
        }

        /** The self-references that must be null at first, where a row cannot refer to a later row of its statement. */
        private List<TableColumn> deferredReferences() {
            return mapping.keyed() && mapping.table().is(Table.Trait.CHECKS_EACH_ROW) && mapping.mode() != Mode.HISTORY
                    ? selfReferences().stream()
                            .filter(column -> !column.is(TableColumn.Trait.NOT_NULL)
                                    && !mapping.key().contains(column))
                            .toList()
                    : List.of();
        }

        private static String nullOf(TableColumn column) {
            return "CAST(NULL AS " + column.type().sql() + ")";
        }

        private List<Write> inserts(long rows, String... kinds) {
            Map<TableColumn, String> values = mapping.values(mapping.indexes(all -> true));
            values.putAll(mapping.auditColumns().onInsert(now));
            Map<TableColumn, String> later = new LinkedHashMap<>();
            deferredReferences().stream()
                    .filter(values::containsKey)
                    .forEach(column -> later.put(column, values.put(column, nullOf(column))));
            String from = changes.of(kinds);
            String once = mapping.isUnique() || kinds.length == 1 ? "" : "DISTINCT ON (m." + Rows.ROW + ") ";
            String order = changes.ordered() || !needsOrder(rows) ? "" : " ORDER BY m." + Rows.ROW;
            String query =
                    "SELECT " + once + MappedRows.keyAndValues(0, values.values()) + number(mapping) + from + order;
            Write insert = Write.insert(mapping.table(), List.copyOf(values.keySet()), query, rows);
            return later.isEmpty() ? List.of(insert) : List.of(insert, update(mapping, later, from, rows));
        }

        /** Many rows with a key are not worth a sort, unless their order decides their ids or their place in a file. */
        private boolean needsOrder(long rows) {
            return rows < SORT_LIMIT || !mapping.keyed() || mapping.spec().isFile() || mapping.hasIdentity();
        }

        private List<Write> deletes(String whole, @Nullable ParentKeys parents) {
            String from = changes.of(ChangeSet.MISSING, ChangeSet.FLAGGED);
            long keyed = workspace.number("SELECT count(*)" + from + whole);
            List<Write> deletes = new ArrayList<>();
            boolean cascades =
                    mapping.table().referrersIn(mapping.table().name()).stream().anyMatch(Table.Referrer::cascades);
            if (keyed > 0 && !deferredReferences().isEmpty() && !cascades) {
                Map<TableColumn, String> nulls = new LinkedHashMap<>();
                deferredReferences().forEach(column -> nulls.put(column, nullOf(column)));
                deletes.add(update(mapping, nulls, from + whole, keyed));
            }
            if (keyed > 0) {
                // Some databases do not count a row that a cascade from another deleted row reached first.
                deletes.add(delete(mapping.key(), mapping.currentRows(), from + whole, keyed, cascades ? 0 : keyed));
            }
            for (int i = 0; i < mapping.keySize() && keyed < changes.deleted() && !mapping.deletesInWindow(); i++) {
                // No key equals null, so these rows are found with IS NULL.
                deletes.add(deleteWhere(
                        parents, mapping.currentRows().and(mapping.key().get(i), "=", null), 0));
            }
            return deletes;
        }

        private Write deleteAll(@Nullable ParentKeys parents) {
            if (!mapping.table().referrers().isEmpty()) {
                throw Failure.data(
                        "Cannot replace the rows of " + mapping.table().name() + " without a key: foreign keys from "
                                + mapping.table().referrers().get(0).child()
                                + " point at them. Give a key, so that they are updated in place.");
            }
            return deleteWhere(parents, mapping.scope(), changes.missing());
        }

        /** A delete of the rows in a filter: all of them, or the children of the parents that were read. */
        private Write deleteWhere(@Nullable ParentKeys parents, Filter filter, long expected) {
            if (parents == null) {
                return delete(List.of(), filter, "", 0, expected);
            }
            String read = parents.read().relation();
            return delete(parents.key(), filter, " FROM " + read + " m", workspace.count(read), expected);
        }

        private Write delete(List<TableColumn> key, Filter filter, String from, long rows, long expected) {
            String query = "SELECT DISTINCT " + MappedRows.keyAndValues(key.size(), List.of()) + from;
            return Write.delete(mapping.table(), key, filter, query, rows, expected);
        }
    }
}
