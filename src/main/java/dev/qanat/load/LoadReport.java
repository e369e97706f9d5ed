package dev.qanat.load;

import dev.qanat.definition.DestinationSpec;
import dev.qanat.failure.Wording;
import dev.qanat.load.diff.ChangeSamples;
import dev.qanat.load.diff.ChangeSet;
import dev.qanat.load.map.LoadContext;
import dev.qanat.load.map.ResolvedRows;
import dev.qanat.run.TableResult;
import dev.qanat.table.TableName;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Collects a load's counts and notes, and makes its {@link TableResult}. */
final class LoadReport {
    private final LoadContext load;
    private final List<String> notes = new ArrayList<>();
    private final Map<String, Long> cascades = new LinkedHashMap<>();
    private List<String> sql = List.of();
    private long unreadable;
    private long skippedInserts;

    LoadReport(LoadContext load) {
        this.load = load;
    }

    void note(String note) {
        notes.add(note);
    }

    /** Records how many rows were rejected before they could be mapped. */
    void unreadable(long rows) {
        unreadable = rows;
    }

    void sql(List<String> statements) {
        sql = statements;
    }

    void cascade(TableName child, long rows) {
        cascades.merge(child.toString(), rows, Long::sum);
    }

    void skippedInserts(long rows) {
        skippedInserts = rows;
        if (rows > 0) {
            note("A trigger of the table kept " + Wording.count(rows, "new row") + " out of it.");
        }
    }

    /** Notes on reading the sources go into the first table's summary. */
    private List<String> notes() {
        List<String> all = new ArrayList<>(load.workspace().notes().take());
        all.addAll(notes);
        return all;
    }

    /** The result of a load that had no rows to map. */
    TableResult idle() {
        return new TableResult(
                load.target(), unreadable, 0, 0, 0, 0, unreadable, Map.of(), notes(), List.of(), List.of(), null);
    }

    TableResult of(PreparedLoad prepared, ChangeSet changes, List<String> ddl, boolean ownMerge) {
        boolean dryRun = load.dryRun();
        DestinationSpec spec = prepared.mapping().spec();
        ResolvedRows resolved = prepared.resolved();
        List<String> all = notes();
        if (resolved.duplicateRows().count() > 0) {
            all.add("Left out " + Wording.count(resolved.duplicateRows().count(), "row")
                    + " whose key another row has too.");
        }
        if (changes.skipped() > 0) {
            all.add("Left out " + Wording.count(changes.skipped(), "row")
                    + " whose key the table does not have, as the mode is update.");
        }
        if (dryRun && !(spec.before().isEmpty() && spec.after().isEmpty())) {
            all.add("The plan skipped the SQL in before and after, which may change these counts.");
        }
        if (dryRun && ownMerge) {
            all.add("The plan skipped the route's own MERGE. These counts are those that qanat:merge would give.");
        }
        long rejected = unreadable + prepared.rejects().count();
        return new TableResult(
                load.target(),
                resolved.read() + rejected - prepared.rejects().atTable(),
                Math.max(0, changes.inserted() - skippedInserts),
                // In history mode, an update inserts a row too.
                changes.updated() - Math.max(0, skippedInserts - changes.inserted()),
                changes.deleted(),
                changes.unchanged(),
                rejected,
                cascades,
                all,
                dryRun ? ddl : List.of(),
                dryRun ? ChangeSamples.of(prepared.mapping(), changes, load.workspace()) : List.of(),
                new TableResult.Plan(
                        prepared.plan().strategy().word(), prepared.plan().reason(), sql));
    }
}
