package dev.qanat.load.map;

import static java.util.stream.Collectors.joining;

import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.rows.Workspace;
import dev.qanat.rows.type.Type;
import dev.qanat.table.KeyMatch;
import dev.qanat.table.Table;
import dev.qanat.table.TableColumn;
import dev.qanat.table.Tables;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Rows converted to the table's types. The relation has {@link Rows#ROW}, {@link Rows#PROBLEM}, {@link #FLAGGED} and
 * the mapped columns as c0, c1 and so on.
 *
 * @param ordered whether the relation is in the order of the source
 * @param pending the mapped columns that have a column p0, p1 and so on, which is true where the value is not known
 *     until another row is written
 */
public record MappedRows(Workspace workspace, String relation, boolean ordered, Set<Integer> pending) {
    /** The column that is true where a row asks for its key to be deleted. */
    public static final String FLAGGED = Rows.HIDDEN + "flagged";

    public static final String GOOD = Rows.PROBLEM + " IS NULL";

    /** Matches these rows with the table's by the mapping's key. */
    public KeyMatch keyMatch(Tables tables, TableMapping mapping) {
        return keyMatch(tables, mapping.table(), mapping.key());
    }

    KeyMatch keyMatch(Tables tables, Table table, List<TableColumn> key) {
        return new KeyMatch(
                tables,
                table,
                key,
                relation,
                IntStream.range(0, key.size()).mapToObj(Sql::column).toList());
    }

    public MappedRows where(String condition) {
        return new MappedRows(
                workspace, workspace.view("SELECT * FROM " + relation + " m WHERE " + condition), false, pending);
    }

    /** SQL for whether a mapped column's value is pending, in the row {@code m}. */
    public String isPending(int mappedColumn) {
        return pending.contains(mappedColumn) ? "m.p" + mappedColumn : "false";
    }

    /**
     * SQL for whether a mapped column of the row {@code m} must be written over the value {@code old} of the table's
     * row {@code d}.
     */
    public String differs(int mappedColumn, Type type, String old) {
        return "(" + type.differ("m.c" + mappedColumn, old) + " OR d." + Tables.UNREADABLE
                + (pending.contains(mappedColumn) ? " OR " + isPending(mappedColumn) : "") + ")";
    }

    Revision revise() {
        return new Revision(this);
    }

    /** Changes to the rows, which are called {@code m}, made in one pass. */
    static final class Revision {
        private final MappedRows before;
        private final List<String> joins = new ArrayList<>();
        private final List<String> replaced = new ArrayList<>();
        private final List<String> problems = new ArrayList<>(List.of("m." + Rows.PROBLEM));
        private final Map<Integer, String> pending = new LinkedHashMap<>();

        private Revision(MappedRows before) {
            this.before = before;
        }

        /** Left-joins a relation that has at most one match for each row, and returns its alias. */
        String join(String relation, UnaryOperator<String> on) {
            String alias = "j" + joins.size();
            joins.add(" LEFT JOIN " + relation + " " + alias + " ON " + on.apply(alias));
            return alias;
        }

        void replace(String column, String value) {
            replaced.add(value + " AS " + column);
        }

        void defer(int mappedColumn, String condition) {
            pending.put(mappedColumn, "coalesce(" + condition + ", false) AS p" + mappedColumn);
        }

        /** Marks rows as bad. In a row that is only to be deleted, a problem counts only if it is in the key. */
        void flag(String problem, boolean key) {
            problems.add(key ? problem : "CASE WHEN NOT m." + FLAGGED + " THEN " + problem + " END");
        }

        MappedRows apply() {
            if (replaced.isEmpty() && problems.size() == 1) {
                return before;
            }
            replace(Rows.PROBLEM, Sql.first(problems));
            Set<Integer> all = new TreeSet<>(before.pending);
            all.addAll(pending.keySet());
            String table = before.workspace.table("SELECT m.* REPLACE (%s)%s FROM %s m%s"
                    .formatted(
                            String.join(", ", replaced),
                            pending.values().stream().map(item -> ", " + item).collect(joining()),
                            before.relation,
                            String.join("", joins)));
            return new MappedRows(before.workspace, table, false, all);
        }
    }

    /** A select list of the key of the rows {@code m} and then these values, named c0, c1 and so on. */
    public static String keyAndValues(int keySize, Collection<String> values) {
        List<String> all = Stream.concat(IntStream.range(0, keySize).mapToObj(i -> "m.c" + i), values.stream())
                .toList();
        return Sql.each(all.size(), ", ", i -> all.get(i) + " AS c" + i);
    }
}
