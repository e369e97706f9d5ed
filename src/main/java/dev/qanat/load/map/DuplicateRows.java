package dev.qanat.load.map;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.qanat.definition.DestinationSpec.Duplicates;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.rows.Origin;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.rows.SqlTemplate;
import dev.qanat.rows.Workspace;
import dev.qanat.rows.type.TextType;
import dev.qanat.rows.type.Type;
import dev.qanat.table.KeyMatch;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The rows that are dropped in favour of another row with the same key, in the source or in the table.
 *
 * @param relation has their {@link Rows#ROW}
 * @param outdated if messages have several versions of a key: the numbers of these rows, and of the bad ones before a
 *     later version
 */
public record DuplicateRows(
        String relation, long count, @Nullable String outdated) {
    public static final DuplicateRows NONE = new DuplicateRows("(SELECT 0 AS " + Rows.ROW + " LIMIT 0)", 0, null);

    /** Identical rows collapse. Differing ones fail the load, unless {@code duplicates} or their rank decides. */
    static DuplicateRows find(KeyMatch keys, ReadOverlap overlap) {
        TableMapping mapping = overlap.mapping();
        Workspace workspace = overlap.load().workspace();
        String identity = String.join(", ", keys.identity("m"));
        String keyed = " FROM " + keys.rows() + " m WHERE " + keys.keyed("m.");
        if (workspace.count("(SELECT 1" + keyed + " GROUP BY " + identity + " HAVING count(*) > 1 LIMIT 1)") == 0) {
            return NONE;
        }
        Duplicates rule = requireNonNullElse(mapping.spec().duplicates(), Duplicates.ERROR);
        DuplicateRanking ranking = DuplicateRanking.of(overlap);
        boolean messages = overlap.checkpoint().isStream();
        List<String> ranks = rule == Duplicates.ERROR || messages
                ? ranking.ranks()
                : ranking.ranks().stream().limit(1).toList();
        String order = ranks.stream().map(rank -> rank + " DESC NULLS LAST, ").collect(joining())
                + switch (rule) {
                    case ERROR -> "m." + Rows.PROBLEM + " IS NOT NULL, m." + Rows.ROW;
                    case FIRST -> "m." + Rows.ROW;
                    case LAST -> "m." + Rows.ROW + " DESC";
                };
        String outranked = Sql.any(ranks.stream()
                .map(rank -> "first_value(" + rank + ") OVER alike IS DISTINCT FROM " + rank)
                .toList());
        // A bad row stays, to be reported, unless a newer version has made it pointless. Every bad message is reported.
        String losers = workspace.table(SqlTemplate.of("""
                SELECT m.{ROW}, first_value(m.{ROW}) OVER alike AS winner, {outranked} AS outranked FROM {rows} m{joins} WHERE {keyed}
                WINDOW alike AS (PARTITION BY {key} ORDER BY {order}) QUALIFY winner <> m.{ROW} AND (m.{good} OR {dropsBad})""")
                .with("outranked", outranked)
                .with("rows", keys.rows())
                .with("joins", ranking.joins())
                .with("keyed", keys.keyed("m."))
                .with("key", identity)
                .with("order", order)
                .with("good", MappedRows.GOOD)
                .with("dropsBad", messages ? "m." + Rows.ROW + " < 0" : "outranked")
                .sql());
        if (rule == Duplicates.ERROR) {
            requireIdentical(
                    mapping, keys.rows(), "(FROM " + losers + " WHERE NOT outranked)", overlap.origin(), workspace);
        }
        String outdated =
                "(SELECT %s FROM %s UNION ALL SELECT m.%1$s%s QUALIFY NOT m.%s AND m.%1$s < max(m.%1$s) OVER (PARTITION BY %s))"
                        .formatted(Rows.ROW, losers, keyed, MappedRows.GOOD, identity);
        return new DuplicateRows(losers, workspace.count(losers), messages ? outdated : null);
    }

    private static void requireIdentical(
            TableMapping mapping, String rows, String losers, Origin origin, Workspace workspace) {
        List<String> differences = new ArrayList<>(List.of("a." + MappedRows.FLAGGED + " <> b." + MappedRows.FLAGGED));
        for (int i = 0; i < mapping.size(); i++) {
            ColumnMapping columnMapping = mapping.at(i);
            if (!columnMapping.input().generated()) {
                // A lookup into this table is still its input here, which is text.
                Type type = columnMapping.lookup() == null ? columnMapping.type() : TextType.ANY;
                differences.add("(NOT a.%s AND %s)".formatted(MappedRows.FLAGGED, type.differ("a.c" + i, "b.c" + i)));
            }
        }
        String query =
                "SELECT a.%s, b.%1$s, %s FROM %s l JOIN %s a ON a.%1$s = l.winner JOIN %4$s b ON b.%1$s = l.%1$s WHERE %s ORDER BY 2 LIMIT 1"
                        .formatted(Rows.ROW, mapping.keyLabel("a."), losers, rows, Sql.any(differences));
        workspace.forEach(query, row -> {
            throw Failure.badValue(
                    "Cannot load " + mapping.table().name() + ": " + origin.place(row.getLong(1)) + " and "
                            + origin.place(row.getLong(2)) + " differ but have the same key, "
                            + Wording.printable(row.getString(3))
                            + ". Correct one of them, or set duplicates: first or last.");
        });
    }

    /** Adds the rows of a {@link StaleRows} query. */
    DuplicateRows and(Optional<String> stale, Workspace workspace) {
        return stale.map(query -> workspace.table("SELECT " + Rows.ROW + " FROM " + relation + " UNION " + query))
                .map(all -> new DuplicateRows(all, workspace.count(all), outdated))
                .orElse(this);
    }

    MappedRows removeFrom(MappedRows rows) {
        return count == 0
                ? rows
                : rows.where("m." + Rows.ROW + " NOT IN (SELECT " + Rows.ROW + " FROM " + relation + ")");
    }
}
