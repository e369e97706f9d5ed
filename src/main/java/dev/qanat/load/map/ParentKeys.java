package dev.qanat.load.map;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.qanat.checkpoint.SourceReads;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.rows.Column;
import dev.qanat.rows.Converter;
import dev.qanat.rows.Origin;
import dev.qanat.rows.Problem;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.rows.Workspace;
import dev.qanat.rows.spelling.Notation;
import dev.qanat.rows.type.Type;
import dev.qanat.run.Run;
import dev.qanat.spi.StreamCheckpoint.WithTombstones;
import dev.qanat.table.KeyMatch;
import dev.qanat.table.TableColumn;
import dev.qanat.table.Tables;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The parents that a run has read, whose children a load replaces.
 *
 * @param keys each parent's key, as the child's columns hold it
 * @param columns the indexes of those columns among the child's mapped columns
 * @param superseded the earlier versions of parents that were read more than once
 * @param gone the keys of the parents that their load deletes as missing from the source
 */
public record ParentKeys(
        TableMapping child,
        MappedRows keys,
        List<Integer> columns,
        Origin origin,
        DuplicateRows superseded,
        @Nullable MappedRows gone) {

    /** The parents of a load that has mapped its rows by key. */
    public static ParentKeys ofLoad(
            RowMapper child, TableMapping parent, MappedRows rows, Origin origin, DuplicateRows superseded) {
        List<Column> key = IntStream.range(0, parent.keySize())
                .mapToObj(i -> Column.of(Sql.column(i), parent.type(i)))
                .toList();
        Rows read = Rows.from(
                rows.workspace(),
                Origin.of(origin.places(), rows.relation(), key),
                Notation.PLAIN,
                Rows.Extent.about(0));
        return of(child, read, key, MappedRows.FLAGGED, origin, superseded);
    }

    /**
     * Adds the parents that their load deletes as missing; {@code missingRows} is a FROM clause for them. A
     * soft-deleted parent still exists, so it keeps any children that would be deleted permanently.
     */
    public ParentKeys withMissing(RowMapper children, TableMapping parent, String missingRows) {
        if (parent.auditColumns().softDeletes() && !child.auditColumns().softDeletes()) {
            return this;
        }
        Workspace workspace = keys.workspace();
        String missing = workspace.table("SELECT -row_number() OVER () AS %s, NULL::VARCHAR AS %s, true AS %s, %s %s"
                .formatted(Rows.ROW, Rows.PROBLEM, MappedRows.FLAGGED, Sql.columns(parent.keySize()), missingRows));
        ParentKeys deleted = ofLoad(
                children, parent, new MappedRows(workspace, missing, false, Set.of()), origin, DuplicateRows.NONE);
        return new ParentKeys(child, keys, columns, origin, superseded, deleted.keys);
    }

    /** The parents in a query that has no key: they have columns named like the child's. */
    public static Optional<ParentKeys> ofQuery(RowMapper child, Run run, SourceReads reads, String query) {
        List<String> names = columns(child.mapping()).stream()
                .map(i -> child.mapping().at(i).label())
                .toList();
        Optional<WithTombstones> messages = reads.parents(run.dataflow().query(query), run.held(query), names);
        Rows rows = messages.map(WithTombstones::rows).orElse(run.held(query));
        if (rows.columns().isEmpty()) {
            return Optional.empty();
        }
        ParentKeys all = of(
                child,
                rows,
                names.stream().map(rows::column).toList(),
                messages.map(WithTombstones::deleted).orElse("false"),
                rows.origin(),
                DuplicateRows.NONE);
        return Optional.of(messages.isPresent() ? all.lastVersions() : all);
    }

    private ParentKeys lastVersions() {
        Workspace workspace = keys.workspace();
        String earlier = workspace.table("SELECT %s FROM %s QUALIFY %1$s < max(%1$s) FILTER (%s) OVER (PARTITION BY %s)"
                .formatted(Rows.ROW, keys.relation(), MappedRows.GOOD, Sql.each(columns.size(), ", ", Sql::column)));
        long count = workspace.count(earlier);
        DuplicateRows versions = count == 0 ? DuplicateRows.NONE : new DuplicateRows(earlier, count, earlier);
        return new ParentKeys(child, versions.removeFrom(keys), columns, origin, versions, gone);
    }

    /** Leaves out each parent with a bad child whose key is unreadable, since that could be any of its old children. */
    public ParentKeys withoutUnreadableChildren(MappedRows children) {
        if (!child.keyed()) {
            return this;
        }
        String unreadable = Sql.each(child.keySize(), " OR ", i -> "k.c" + i + " IS NULL");
        String same = Sql.each(columns.size(), " AND ", i -> "m.c" + i + " = k.c" + columns.get(i));
        MappedRows sure =
                keys.where("NOT EXISTS (FROM %s k WHERE %s AND (%s))".formatted(children.relation(), same, unreadable));
        return new ParentKeys(child, sure, columns, origin, superseded, gone);
    }

    private static ParentKeys of(
            RowMapper children, Rows rows, List<Column> key, String flagged, Origin origin, DuplicateRows superseded) {
        TableMapping child = children.mapping();
        int size = key.size();
        List<Integer> columns = columns(child);
        if (size != columns.size()) {
            throw Failure.definition("Cannot load " + child.table().name() + ": parent's key has "
                    + Wording.count(columns.size(), "column") + ", and the parent's own has " + size
                    + ". Name one for each.");
        }
        List<ColumnMapping> columnMappings = new ArrayList<>();
        for (int column : columns) {
            ColumnMapping own = child.at(column);
            SourceProjection.Input input = new SourceProjection.Input(
                    key.get(columnMappings.size()), own.label(), own.input().field(), false, null);
            columnMappings.add(new ColumnMapping(own.column(), input, false, false, false));
        }
        RowMapper mapper =
                new RowMapper(child.ofKey(columnMappings), children.lookups().withoutPendingTables());
        MappedRows converted = mapper.convert(Converter.profiling(rows), flagged);
        MappedRows keys = mapper.resolve(converted, i -> true);
        return new ParentKeys(child, keys, columns, origin, superseded, null);
    }

    private static List<Integer> columns(TableMapping child) {
        List<TableColumn> key =
                child.table().columns(requireNonNull(child.spec().parent()).key());
        for (TableColumn column : key) {
            if (child.indexOf(column) < 0) {
                throw Failure.data("Cannot load " + child.table().name() + ": no source column feeds "
                        + Wording.quoted(column.name()) + ", which holds the parent's key. Map one under fields.");
            }
        }
        return key.stream().map(child::indexOf).toList();
    }

    public List<TableColumn> key() {
        return child.columns(columns);
    }

    /** The keys of the parents whose children are replaced: all but the bad ones. */
    public MappedRows read() {
        if (gone == null) {
            return keys.where(MappedRows.GOOD);
        }
        String all = keys.workspace().view("FROM " + keys.relation() + " UNION ALL BY NAME FROM " + gone.relation());
        return new MappedRows(keys.workspace(), all, false, keys.pending()).where(MappedRows.GOOD);
    }

    /** Matches those parents with the table's rows that are their children. */
    public KeyMatch children(Tables tables) {
        return read().keyMatch(tables, child.table(), key());
    }

    /** Drops children of deleted or superseded parents. Marks as bad a bad parent's children, and orphans with no key. */
    MappedRows filterChildren(MappedRows children, Origin childOrigin) {
        MappedRows rows = children;
        boolean traced = childOrigin.hasSameSource(origin);
        String version = "m." + Rows.ROW + " >> " + Math.max(0, childOrigin.shift() - origin.shift());
        String outdated = superseded.outdated();
        if (outdated != null && !traced) {
            throw Failure.badValue(
                    "Cannot load " + child.table().name() + " from these messages together: two parents have the"
                            + " same key, and a sql or route step hides which children are whose. They are loaded in smaller batches.");
        }
        if ((superseded.count() > 0 || outdated != null) && traced) {
            rows = rows.where(version + " NOT IN (SELECT " + Rows.ROW + " FROM "
                    + requireNonNullElse(outdated, superseded.relation()) + ")");
        }
        String special = MappedRows.FLAGGED + " OR NOT " + MappedRows.GOOD;
        if (child.keyed() && keys.workspace().count("(FROM " + keys.relation() + " WHERE " + special + ")") == 0) {
            return rows;
        }
        String same = Sql.each(columns.size(), " AND ", i -> {
            Type type = key().get(i).type();
            return type.comparable("p.c" + i) + " = " + type.comparable("m.c" + columns.get(i));
        });
        String parent = "EXISTS (SELECT 1 FROM " + keys.relation() + " p WHERE " + same + " AND ";
        MappedRows.Revision revision = rows.where(
                        "NOT " + parent + "p." + MappedRows.FLAGGED + " AND p." + MappedRows.GOOD + ")")
                .revise();
        String badParent = parent + "NOT p." + MappedRows.GOOD;
        String reason = "belongs to a parent that is a bad row";
        revision.flag(Problem.ofRow(badParent + ") AND NOT " + parent + "p." + MappedRows.GOOD + ")", reason), true);
        if (outdated != null) {
            revision.flag(Problem.ofRow(badParent + " AND p." + Rows.ROW + " = " + version + ")", reason), true);
        }
        if (!child.keyed()) {
            // Nothing would ever replace such a row, so each run would add it again.
            String pending = Sql.any(columns.stream().map(rows::isPending).toList());
            String orphan = "NOT (" + pending + ") AND NOT " + parent + "true)";
            revision.flag(Problem.ofRow(orphan, "belongs to no parent that was read"), true);
        }
        return revision.apply();
    }
}
