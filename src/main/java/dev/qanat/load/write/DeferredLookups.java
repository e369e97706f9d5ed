package dev.qanat.load.write;

import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.load.diff.ChangeSet;
import dev.qanat.load.map.MappedRows;
import dev.qanat.load.map.ResolvedRows;
import dev.qanat.load.map.RowMapper;
import dev.qanat.load.map.TableMapping;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Workspace;
import dev.qanat.table.TableColumn;
import dev.qanat.table.Write;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Looks up again the values that were pending, now that the rows they refer to are in their tables. */
public final class DeferredLookups {
    private DeferredLookups() {}

    /** {@code mapping} is the mapper's, or its {@link TableMapping#withRowNumbers}. */
    public static List<Write> writes(RowMapper mapper, TableMapping mapping, ResolvedRows resolved, ChangeSet changes) {
        RowMapper now = new RowMapper(mapping, mapper.lookups().withoutPendingTables());
        List<Write> writes = new ArrayList<>();
        Workspace workspace = mapper.tables().workspace();
        for (int mappedColumn : resolved.rows().pending()) {
            String waiting =
                    "(SELECT *" + changes.of(ChangeSet.INSERT, ChangeSet.UPDATE) + " AND p" + mappedColumn + ")";
            long count = workspace.number("SELECT count(DISTINCT " + Rows.ROW + ") FROM " + waiting);
            if (count == 0) {
                continue;
            }
            TableColumn column = mapping.column(mappedColumn);
            String cannot = "Cannot fill the column " + Wording.quoted(column.name()) + " of "
                    + mapping.table().name() + ": ";
            if (!mapping.keyed()) {
                throw Failure.badValue(
                        cannot
                                + "it refers to new rows whose ids the database gives, and without a key its own rows cannot be found again. Give a key.");
            }
            MappedRows inputs =
                    resolved.inputs().where("m." + Rows.ROW + " IN (SELECT " + Rows.ROW + " FROM " + waiting + ")");
            MappedRows found = now.lookUp(inputs, i -> i == mappedColumn);
            workspace.forEach(
                    "SELECT " + Rows.PROBLEM + " ->> 1, " + Rows.PROBLEM + " ->> 2 FROM " + found.relation()
                            + " WHERE NOT " + MappedRows.GOOD,
                    row -> {
                        throw Failure.badValue(cannot + Wording.quoted(String.valueOf(row.getString(1))) + " "
                                + row.getString(2) + ".");
                    });
            writes.add(WriteSet.update(
                    mapping,
                    Map.of(column, "f.c" + mappedColumn),
                    " FROM " + waiting + " m JOIN " + found.relation() + " f USING (" + Rows.ROW + ")",
                    count));
        }
        return writes;
    }
}
