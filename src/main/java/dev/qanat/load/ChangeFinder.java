package dev.qanat.load;

import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.load.diff.ChangeSet;
import dev.qanat.load.diff.FileOverlapGuard;
import dev.qanat.load.diff.LookbackTail;
import dev.qanat.load.map.LoadContext;
import dev.qanat.load.map.ReadOverlap;
import dev.qanat.load.map.Rejects;
import dev.qanat.load.map.ResolvedRows;
import dev.qanat.load.map.TableMapping;
import dev.qanat.load.write.DeleteGuard;
import dev.qanat.load.write.KeylessBackfill;
import dev.qanat.load.write.WindowReplacement;
import dev.qanat.load.write.WriteSet;
import dev.qanat.table.Table;
import java.util.Optional;

/** A load's compare phase: finds its changes, stops those that would do harm, and turns them into writes. */
record ChangeFinder(LoadContext load, PreparedLoad prepared, LoadReport report) {
    /** {@code count} is the number of changes, apart from those of a {@link KeylessBackfill}. */
    record Found(ChangeSet changes, WriteSet writes, long count) {}

    /** {@code forWrites} is the mapping that the writes are made from. */
    Found find(TableMapping forWrites) {
        TableMapping mapping = prepared.mapping();
        ResolvedRows resolved = prepared.resolved();
        ReadOverlap overlap = prepared.overlap();
        Rejects rejects = prepared.rejects();
        long good =
                resolved.read() - rejects.atTable() - resolved.duplicateRows().count();
        // A bad message says nothing about the children of the others.
        boolean mayDelete = (rejects.keysKnown() && !rejects.mostlyBad())
                || load.checkpoint().isStream();
        noteSparedRows(mayDelete);
        ChangeSet diff = prepared.localDiff().compare(resolved, good, mayDelete, prepared.parents(), overlap);
        KeylessBackfill.Result backfill = KeylessBackfill.of(overlap, resolved.rows(), diff);
        backfill.note().ifPresent(report::note);
        ChangeSet compared = backfill.changes();
        LookbackTail.check(overlap, resolved.rows(), compared);
        Optional<WindowReplacement> window =
                rejects.mostlyBad() ? Optional.empty() : WindowReplacement.of(overlap, resolved.rows(), compared);
        ChangeSet found = withoutNullKeys(
                window.map(stale -> stale.changes(resolved.rows(), compared)).orElse(compared));
        FileOverlapGuard.requireInOrder(found, overlap);
        try {
            DeleteGuard.of(load).check(mapping, found, resolved.read(), () -> load.tables()
                    .count(mapping.table(), mapping.currentRows()));
        } catch (Failure tooMany) {
            // Bad rows come first: they may stop the load for a better reason, or call the deletes off.
            if (prepared.stopStreaming()) {
                return find(forWrites);
            }
            throw tooMany;
        }
        mapping.requireInsertable(found.inserted());
        WriteSet whole =
                WriteSet.of(forWrites, found, prepared.parents(), prepared.serverUpdate(good), load.workspace());
        WriteSet writes = backfill.before(
                window.map(stale -> stale.writes(mapping, whole)).orElse(whole));
        if (!mapping.table().is(Table.Trait.PLANNED)) {
            load.sink().requireWritable(mapping.table(), writes.all());
        }
        boolean clean = good == resolved.read() && rejects.count() == 0;
        prepared.prepareMemo(found, clean);
        long count = found.inserted() + found.updated() + found.deleted();
        return new Found(found.plusUpdated(backfill.updated()), writes, count);
    }

    /** Says why missing rows stay, although the definition deletes them. */
    private void noteSparedRows(boolean mayDelete) {
        TableMapping mapping = prepared.mapping();
        long read = prepared.resolved().read();
        if (!mayDelete && (mapping.deletesMissing() || load.spec().deletesMissing() || prepared.parents() != null)) {
            report.note("No missing row was deleted, because "
                    + (prepared.rejects().mostlyBad()
                            ? "most rows were rejected."
                            : "a rejected row has no key that can be read."));
        } else if (mapping.deletesInWindow()
                && mapping.keyed()
                && read > 0
                && prepared.overlap().window(read).isEmpty()) {
            report.note(
                    "No missing row was deleted, because the source cannot be asked whether it is really gone. --full deletes them.");
        }
    }

    /** A soft delete is an update, which cannot find a row with a null in its key. */
    private ChangeSet withoutNullKeys(ChangeSet all) {
        TableMapping mapping = prepared.mapping();
        ChangeSet found =
                mapping.auditColumns().softDeletes() ? all.withoutNullKeys(mapping.keySize(), load.workspace()) : all;
        if (found.missing() < all.missing()) {
            report.note("Left alone " + Wording.count(all.missing() - found.missing(), "row")
                    + " of the table with a null in the key.");
        }
        return found;
    }
}
