package dev.qanat.load.map;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.qanat.checkpoint.CursorRange;
import dev.qanat.checkpoint.LoadCheckpoint;
import dev.qanat.checkpoint.SourceIncrement;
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
import dev.qanat.table.TableColumn;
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

    /** SQL to rank the rows {@code m} that share a key; the highest rank wins. {@code joins} are joins that it needs. */
    private record Ranking(List<String> ranks, String joins) {}

    /** Finds the rows to drop, among about {@code count}. */
    static DuplicateRows find(KeyMatch keys, long count, ReadOverlap overlap) {
        Workspace workspace = overlap.load().workspace();
        DuplicateRows repeated = repeated(keys, overlap);
        return stale(keys, count, overlap)
                .map(query -> workspace.table("SELECT " + Rows.ROW + " FROM " + repeated.relation + " UNION " + query))
                .map(all -> new DuplicateRows(all, workspace.count(all), repeated.outdated))
                .orElse(repeated);
    }

    /** Identical rows collapse. Differing ones fail the load, unless {@code duplicates} or their rank decides. */
    private static DuplicateRows repeated(KeyMatch keys, ReadOverlap overlap) {
        TableMapping mapping = overlap.mapping();
        Workspace workspace = overlap.load().workspace();
        String identity = String.join(", ", keys.identity("m"));
        String keyed = " FROM " + keys.rows() + " m WHERE " + keys.keyed("m.");
        if (!workspace.exists("SELECT 1" + keyed + " GROUP BY " + identity + " HAVING count(*) > 1")) {
            return NONE;
        }
        Duplicates rule = requireNonNullElse(mapping.spec().duplicates(), Duplicates.ERROR);
        Ranking ranking = ranking(overlap);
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
            requireIdentical(keys.rows(), "(FROM " + losers + " WHERE NOT outranked)", overlap);
        }
        String outdated =
                "(SELECT %s FROM %s UNION ALL SELECT m.%1$s%s QUALIFY NOT m.%s AND m.%1$s < max(m.%1$s) OVER (PARTITION BY %s))"
                        .formatted(Rows.ROW, losers, keyed, MappedRows.GOOD, identity);
        return new DuplicateRows(losers, workspace.count(losers), messages ? outdated : null);
    }

    private static void requireIdentical(String rows, String losers, ReadOverlap overlap) {
        TableMapping mapping = overlap.mapping();
        Origin origin = overlap.origin();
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
        overlap.load().workspace().forEach(query, row -> {
            throw Failure.badValue(
                    "Cannot load " + mapping.table().name() + ": " + origin.place(row.getLong(1)) + " and "
                            + origin.place(row.getLong(2)) + " differ but have the same key, "
                            + Wording.printable(row.getString(3))
                            + ". Correct one of them, or set duplicates: first or last.");
        });
    }

    /** A new row beats one that was kept for retrying; then the cursor decides, and then the later file or message. */
    private static Ranking ranking(ReadOverlap overlap) {
        LoadCheckpoint checkpoint = overlap.checkpoint();
        if (!checkpoint.source().partial()) {
            return new Ranking(List.of(), "");
        }
        List<String> ranks = new ArrayList<>(List.of("least(m." + Rows.ROW + ", 0)"));
        Optional<SourceIncrement> traced = overlap.traced();
        String source = overlap.sourceRow();
        if (checkpoint.isStream()) {
            boolean inOrder = traced.isPresent()
                    || checkpoint.lineage().steps().stream()
                            .allMatch(step -> step.properties().keepsOrder());
            // A bad message must not displace the good one before it, which would have loaded in a batch of its own.
            ranks.add("(m." + MappedRows.GOOD + ")");
            ranks.add(inOrder ? source : "m." + MappedRows.FLAGGED);
            return new Ranking(ranks, "");
        }
        Optional<String> positions = traced.map(SourceIncrement::positions);
        if (positions.isPresent()) {
            ranks.add("p.position");
        } else {
            overlap.cursorColumn()
                    .map(i -> overlap.mapping().type(i).sql().equals("VARCHAR") ? "NULL" : "m.c" + i)
                    .ifPresent(ranks::add);
        }
        traced.map(read -> read.readResult().partBits())
                .filter(bits -> bits > 0)
                .ifPresent(bits -> ranks.add(source + " >> " + bits));
        Optional<String> joins = positions.map(table -> " LEFT JOIN " + table + " p ON p." + Rows.ROW + " = " + source);
        return new Ranking(ranks, joins.orElse(""));
    }

    /**
     * A query for the numbers of the rows that are older than the table's version, where the run did not read that
     * version: it lies past the end of a backfill, or came from a file that is not read again. Empty if there can be
     * none.
     */
    private static Optional<String> stale(KeyMatch keys, long count, ReadOverlap overlap) {
        TableMapping mapping = overlap.mapping();
        CursorRange range = overlap.checkpoint().increment().range();
        // A key that is left out would count as missing, and a child is as old as its parent.
        boolean readOnce = overlap.readsOnce() && !mapping.spec().deletesMissing();
        if (range == null
                || (range.until() == null && !readOnce)
                || mapping.spec().parent() != null
                || overlap.hasOneVersion()
                || overlap.isTableEmpty()) {
            return Optional.empty();
        }
        int cursor = overlap.cursorColumn().orElse(-1);
        if (cursor < mapping.keySize()) {
            return Optional.empty();
        }
        TableColumn column = mapping.column(cursor);
        String theirs = "d.c" + mapping.keySize();
        // Inside a range that was read whole, a cursor value that the source lacks is a manual edit to overwrite.
        return Optional.of(SqlTemplate.of(
                        "SELECT DISTINCT m.{ROW} FROM {rows} m JOIN {table} d ON {sameKey} WHERE {theirs} > {ours} AND ({readOnce} OR NOT {inside})")
                .with("rows", keys.rows())
                .with("table", keys.scanMatching(List.of(column), mapping.currentRows(), count))
                .with("sameKey", keys.on("m", "d"))
                .with("theirs", range.positionStored(theirs, column.type()))
                .with("ours", range.positionStored("m.c" + cursor, column.type()))
                .with("readOnce", readOnce)
                .with("inside", range.containsStored(theirs, column.type()))
                .sql());
    }

    MappedRows removeFrom(MappedRows rows) {
        return count == 0
                ? rows
                : rows.where("m." + Rows.ROW + " NOT IN (SELECT " + Rows.ROW + " FROM " + relation + ")");
    }
}
