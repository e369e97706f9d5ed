package dev.qanat.load.map;

import dev.qanat.definition.DestinationSpec;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.rows.SqlTemplate;
import dev.qanat.table.Filter;
import dev.qanat.table.KeyMatch;
import dev.qanat.table.Table;
import dev.qanat.table.TableColumn;
import dev.qanat.table.Tables;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The rows that a table will have once a load is done, for lookups that run before then: into the table being loaded,
 * into a parent whose deletes are waiting, or in a dry run.
 *
 * @param known whether a mapped column's values in {@code mapped} are final
 */
public record PostLoadView(
        Tables tables, TableMapping mapping, MappedRows mapped, Predicate<Integer> known, boolean written)
        implements FieldLookups.PendingTable {

    @Override
    public Table table() {
        return mapping.table();
    }

    @Override
    public String rows(List<TableColumn> wanted, Filter filter) {
        List<TableColumn> columns = Stream.concat(
                        wanted.stream(), filter.conditions().stream().map(Filter.Condition::column))
                .toList();
        String all = Sql.columns(columns.size());
        List<String> parts = new ArrayList<>();
        if (mapping.keyed()) {
            parts.add(merged(columns));
        } else {
            if (!written) {
                parts.add("SELECT %s, true AS fresh FROM %s m WHERE %s"
                        .formatted(
                                Sql.each(columns.size(), ", ", i -> incoming(columns.get(i)) + " AS c" + i),
                                mapped.relation(),
                                MappedRows.GOOD));
            }
            if (written || !mapping.deletesMissing()) {
                parts.add("SELECT " + all + ", false AS fresh FROM " + tables.scan(table(), columns, mapping.scope()));
            }
        }
        if (!mapping.scope().conditions().isEmpty()) {
            parts.add("SELECT " + all + ", false FROM "
                    + tables.scan(table(), columns, mapping.scope().others()));
        }
        StringBuilder where = new StringBuilder("true");
        for (int i = wanted.size(); i < columns.size(); i++) {
            // A new row's default is not known yet, so it is assumed to meet the condition.
            where.append(" AND (")
                    .append(filter.conditions().get(i - wanted.size()).holdsFor(Sql.column(i)))
                    .append(mappedColumn(columns.get(i)) < 0 ? " OR fresh)" : ")");
        }
        TableColumn taken = wanted.get(wanted.size() - 1);
        return "(SELECT %s, fresh AND %s AS pending FROM (%s) WHERE %s)"
                .formatted(
                        Sql.columns(wanted.size()), mappedColumn(taken) < 0, String.join(" UNION ALL ", parts), where);
    }

    private String merged(List<TableColumn> columns) {
        KeyMatch keys = mapped.keyMatch(tables, mapping);
        int offset = mapping.keySize();
        String present = "d." + Tables.UNREADABLE + " IS NOT NULL";
        String loaded = "(m." + Rows.ROW + " IS NOT NULL AND m." + MappedRows.GOOD + ")";
        boolean versions = mapping.mode() == DestinationSpec.Mode.HISTORY && !written;
        List<TableColumn> scanned = versions
                ? Stream.concat(columns.stream(), mapping.columns().stream()).toList()
                : columns;
        String fresh = versions
                ? "(NOT %s OR (%s AND %s))".formatted(present, loaded, differs(offset + columns.size()))
                : "NOT " + present;
        String items = Sql.each(columns.size(), ", ", i -> {
            int mappedColumn = mappedColumn(columns.get(i));
            boolean kept = mappedColumn >= 0
                    && mapping.at(mappedColumn).insertOnly()
                    && !mapping.at(mappedColumn).input().generated();
            boolean overwritten = mappedColumn >= 0
                    && mapping.updates()
                    && !mapping.at(mappedColumn).insertOnly();
            return "CASE WHEN %s OR (%s AND %s) THEN %s ELSE d.c%s END AS c%s"
                    .formatted(
                            kept ? "NOT " + present : fresh,
                            loaded,
                            overwritten,
                            incoming(columns.get(i)),
                            offset + i,
                            i);
        });
        boolean removes = mapping.auditColumns().mark() == null;
        return SqlTemplate.of("""
                SELECT {items}, {fresh} AS fresh FROM {rows} m FULL JOIN {table} d ON {sameKey}
                WHERE CASE WHEN m.{ROW} IS NULL THEN {keepsMissing} WHEN NOT {loaded} THEN {present} WHEN m.{flagged} THEN {present} AND {keepsFlagged} ELSE {present} OR {inserts} END""")
                .with("items", items)
                .with("present", "(" + present + ")")
                .with("rows", keys.rows())
                .with("table", keys.scanAll(scanned, mapping.currentRows()))
                .with("sameKey", keys.on("m", "d"))
                .with("keepsMissing", !(removes && mapping.deletesMissing()))
                .with("loaded", loaded)
                .with("flagged", MappedRows.FLAGGED)
                .with("keepsFlagged", !removes)
                .with("inserts", mapping.inserts())
                .with("fresh", fresh)
                .sql();
    }

    /** SQL for whether the row {@code m} is known to get a new version. {@code d} has the old values from {@code first}. */
    private String differs(int first) {
        return Sql.any(
                mapping
                        .indexes(i -> !mapping.at(i).insertOnly()
                                && (known.test(i) || mapped.pending().contains(i)))
                        .stream()
                        .map(i -> mapped.differs(i, mapping.type(i), "d.c" + (first + i)))
                        .toList());
    }

    private int mappedColumn(TableColumn column) {
        int index = mapping.indexOf(column);
        return index >= 0 && known.test(index) ? index : -1;
    }

    private String incoming(TableColumn column) {
        return mappedColumn(column) < 0 ? "CAST(NULL AS " + column.type().sql() + ")" : "m.c" + mappedColumn(column);
    }
}
