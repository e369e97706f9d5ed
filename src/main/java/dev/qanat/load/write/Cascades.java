package dev.qanat.load.write;

import dev.qanat.rows.Sql;
import dev.qanat.rows.Workspace;
import dev.qanat.rows.type.Type;
import dev.qanat.table.Filter;
import dev.qanat.table.Table;
import dev.qanat.table.TableColumn;
import dev.qanat.table.TableName;
import dev.qanat.table.Tables;
import dev.qanat.table.Write;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Counts the rows that ON DELETE CASCADE would delete along with a load's own deletes. */
public final class Cascades {
    private final Tables tables;
    private final Workspace workspace;
    private final Map<TableName, Long> counts = new LinkedHashMap<>();
    /** The rows found so far in each table, as the columns that {@link #tracked} gives. */
    private final Map<TableName, String> seen = new HashMap<>();

    private record Deleted(Table table, String rows) {}

    private Cascades(Tables tables) {
        this.tables = tables;
        this.workspace = tables.workspace();
    }

    /** How many rows each table would lose, if the delete were made now. */
    public static Map<TableName, Long> of(Write delete, Tables tables) {
        Cascades cascades = new Cascades(tables);
        Table table = delete.table();
        if (delete.kind() == Write.Kind.DELETE && table.referrers().stream().anyMatch(Table.Referrer::cascades)) {
            String rows = delete.key().isEmpty()
                    ? tables.scan(table, tracked(table), delete.filter())
                    : cascades.having(table, delete.key(), delete.query(), delete.filter());
            cascades.seen.put(table.name(), rows);
            cascades.follow(new Deleted(table, rows));
        }
        return cascades.counts;
    }

    private void follow(Deleted first) {
        Deque<Deleted> queue = new ArrayDeque<>(List.of(first));
        while (!queue.isEmpty()) {
            Deleted parent = queue.remove();
            List<String> names = TableColumn.names(tracked(parent.table()));
            for (Table.Referrer referrer : parent.table().referrers()) {
                if (!referrer.cascades()) {
                    continue;
                }
                Table child = tables.describe(referrer.child()).orElseThrow();
                List<TableColumn> columns = child.columns(referrer.columns());
                List<TableColumn> referenced = parent.table().columns(referrer.referenced());
                String items = Sql.each(referenced.size(), ", ", i -> {
                    String text = referenced
                            .get(i)
                            .type()
                            .format("p.c" + names.indexOf(referrer.referenced().get(i)));
                    return columns.get(i).type().parse(text, Type.ParseOptions.NONE) + " AS c" + i;
                });
                String found = having(child, columns, "SELECT " + items + " FROM " + parent.rows() + " p", Filter.ALL);
                String all = Sql.columns(tracked(child).size());
                String earlier = seen.get(child.name());
                String fresh = workspace.table("SELECT " + all + " FROM " + found
                        + (earlier == null ? "" : " EXCEPT ALL SELECT " + all + " FROM " + earlier));
                long count = workspace.count(fresh);
                if (count > 0) {
                    String both = "FROM " + fresh + " UNION ALL SELECT " + all + " FROM " + earlier;
                    seen.put(child.name(), earlier == null ? fresh : workspace.table(both));
                    counts.merge(child.name(), count, Long::sum);
                    queue.add(new Deleted(child, fresh));
                }
            }
        }
    }

    /** The tracked columns of the rows that have one of a query's keys. */
    private String having(Table table, List<TableColumn> key, String query, Filter filter) {
        String whole = Sql.each(key.size(), " AND ", i -> "c" + i + " IS NOT NULL");
        Tables.Probe probe = tables.probe(
                table, key, "SELECT *, 0::BIGINT AS c" + key.size() + " FROM (" + query + ") WHERE " + whole);
        return tables.scan(new Tables.Scan(table, tracked(table), filter, probe, null));
    }

    /** The columns that tell a table's rows apart, and those that other tables refer to. */
    private static List<TableColumn> tracked(Table table) {
        Stream<String> identity = table.keys().stream().findFirst().orElse(TableColumn.names(table.columns())).stream();
        return table.columns(
                Stream.concat(identity, table.referrers().stream().flatMap(referrer -> referrer.referenced().stream()))
                        .distinct()
                        .toList());
    }
}
