package dev.qanat.checkpoint;

import dev.qanat.definition.Dataflow;
import dev.qanat.failure.Failure;
import dev.qanat.rows.Json;
import dev.qanat.spi.Sink;
import dev.qanat.table.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Carries a checkpoint over when its dataflow or its query is renamed. A load with no checkpoint adopts an orphan: one
 * whose load no longer exists, and that is of the same source, steps and table.
 */
final class CheckpointHandover {

    private final LoadDefinition load;

    /** The loaded files of orphans from version 0.3, which did not record their steps. */
    private final Map<String, String> files = new HashMap<>();

    /** Where the checkpoint that the load has adopted is stored. */
    private @Nullable StateTable adopted;

    CheckpointHandover(LoadDefinition load) {
        this.load = load;
    }

    /** Finds the checkpoint that a load had under another name. {@code scope} is as for {@link StateTable#forScope}. */
    Optional<StoredCheckpoint> find(StateTable own, TableName table, Map<String, String> scope, String source) {
        String suffix = scope.isEmpty() ? "" : " " + Json.write(scope);
        List<StateTable> orphans = own.loadsWithEntry(StoredCheckpoint.SOURCE, source).stream()
                .filter(other -> other.target().endsWith(suffix))
                .filter(other -> isOrphan(other, table, suffix))
                .toList();
        Optional<StateTable> edited = Optional.empty();
        for (StateTable orphan : orphans) {
            StoredCheckpoint stored = orphan.read();
            if (load.fingerprint().ofSelection().equals(stored.get(StoredCheckpoint.DEFINITION))) {
                adopted = orphan;
                return Optional.of(stored);
            }
            if (!stored.has(StoredCheckpoint.DEFINITION)) {
                files.putAll(stored.sourceEntries());
            } else if ("false".equals(stored.get(StoredCheckpoint.KEYED))) {
                edited = Optional.of(orphan);
            }
        }
        if (edited.isPresent()
                && load.destination().key().isEmpty()
                && !load.source().isStream()
                && !load.run().options().range().full()) {
            throw Failure.data("Cannot append to " + table + ": it has rows of this source from "
                    + edited.get().dataflow() + ", under a name that is gone and with other steps, so it might get them"
                    + " twice. If that is this load, run it once with the new name and the old steps. If not, run once"
                    + " with --full.");
        }
        return Optional.empty();
    }

    /** Whether another existing load has a checkpoint for the table, which would explain the rows in it. */
    boolean hasOtherLoad(StateTable own, TableName table) {
        return own.otherLoads(table).stream().anyMatch(other -> !isOrphan(other, table, ""));
    }

    private boolean isOrphan(StateTable other, TableName table, String suffix) {
        String target = other.target().substring(0, other.target().length() - suffix.length());
        if (!(target + "/").startsWith(table.name() + "/") || target.endsWith("\"}")) {
            return false;
        }
        Dataflow dataflow = load.run().dataflow();
        String query = target.substring(Math.min(target.length(), table.name().length() + 1));
        return other.dataflow().equals(dataflow.name())
                ? dataflow.queries().stream()
                        .filter(each -> each.destination() != null)
                        .noneMatch(each -> dataflow.stateOwner(each).query().equals(query))
                : !load.run().environment().project().dataflowNames().contains(other.dataflow());
    }

    /** The source entries that a load with no checkpoint may have stored under another name. */
    Map<String, String> sourceEntries() {
        return files;
    }

    /** Adds what a later rename needs to a new checkpoint's entries, and deletes the checkpoint that was adopted. */
    void save(Map<String, String> entries, Sink sink) {
        entries.put(StoredCheckpoint.DEFINITION, load.fingerprint().ofSelection());
        if (adopted != null) {
            StateTable old = adopted.withSink(sink);
            old.write(old.read(), StoredCheckpoint.NONE);
        }
    }
}
