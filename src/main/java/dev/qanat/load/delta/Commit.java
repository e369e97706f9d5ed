package dev.qanat.load.delta;

import dev.qanat.connection.delta.DataFile;
import dev.qanat.connection.delta.DeltaLog;
import dev.qanat.connection.delta.DeltaRows;
import dev.qanat.connection.delta.Layout;
import dev.qanat.failure.Failure;
import io.delta.kernel.Snapshot;
import io.delta.kernel.internal.TableConfig;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * One new version of a table. Its files are put in place first, where no reader looks at them; then one entry in the log,
 * which only one writer can make, adds them and removes the old ones.
 */
final class Commit {
    private final @Nullable Snapshot base;
    private final Draft draft;
    private final @Nullable StateFile state;
    private final DeltaLog log;
    private final Layout layout;

    /** False for a compaction, which only moves rows between files. */
    private final boolean changesData;

    private final List<DataFile> added = new ArrayList<>();
    private final List<Map<String, ?>> actions = new ArrayList<>();
    private final List<String> uncommitted = new ArrayList<>();
    private long version;
    private long lastTimestamp;

    /** {@code base} is the version that the draft started from, and {@code state} is given if it has changed. */
    Commit(@Nullable Snapshot base, Draft draft, @Nullable StateFile state) {
        this.base = base;
        this.draft = draft;
        this.state = state;
        this.log = draft.current().log();
        this.layout = draft.current().layout();
        this.changesData = draft.isWritten() || draft.isReshaped() || state != null;
        this.version = base == null ? 0 : base.getVersion() + 1;
        this.lastTimestamp = base != null && isTimestamped() ? log.timestamp(base) : 0;
    }

    private boolean isTimestamped() {
        return layout.setting(TableConfig.IN_COMMIT_TIMESTAMPS_ENABLED);
    }

    /** Writes the files. */
    void prepare() {
        if (base == null) {
            actions.add(Actions.PROTOCOL);
        }
        if (draft.isReshaped()) {
            actions.add(Actions.metadata(layout.metadata()));
        }
        if (state != null) {
            long number = state.write();
            uncommitted.add(StateFile.path(number));
            actions.add(Actions.transaction(StateFile.APPLICATION, number));
        }
        draft.removed().forEach(file -> actions.add(Actions.remove(file, changesData)));
        List<DataFile> before = Stream.concat(draft.current().files().stream(), draft.removed().stream())
                .toList();
        ParquetWriter writer = new ParquetWriter(layout, log.folder().workspace(), Upkeep.fileSize(before));
        if (draft.current().loose() != null) {
            added.addAll(put(writer.rows(draft.loose())));
            added.forEach(file -> actions.add(Actions.add(file, changesData)));
        }
        // With nothing removed, the feed's readers take the added files for what they are.
        if (layout.setting(TableConfig.CHANGE_DATA_FEED_ENABLED)
                && draft.isWritten()
                && !draft.removed().isEmpty()) {
            put(writer.events(draft.events())).forEach(file -> actions.add(Actions.changes(file)));
        }
    }

    private List<DataFile> put(List<ParquetWriter.Written> files) {
        for (ParquetWriter.Written written : files) {
            uncommitted.add(written.file().path());
            log.folder().put(written.scratch(), written.file().path());
        }
        return files.stream().map(ParquetWriter.Written::file).toList();
    }

    /** Moves past the versions that others have made meanwhile. False if one of them rules this one out. */
    boolean catchUp() {
        for (var rival = log.actions(version); rival.isPresent(); rival = log.actions(++version)) {
            Rival other = new Rival(rival.get());
            if (draft.isReshaped()
                    || other.reshapes()
                    || other.removesAny(draft.removed())
                    || (state != null
                            && (other.restores()
                                    || other.transaction(StateFile.APPLICATION).isPresent()))
                    || (changesData && draft.isCompared() && other.changesData() && !other.appendsBlindly())) {
                return false;
            }
            lastTimestamp = Math.max(lastTimestamp, other.timestamp());
        }
        return true;
    }

    /** Commits, unless another writer's commit rules that out. */
    boolean publish() {
        List<String> files = List.copyOf(uncommitted);
        while (true) {
            // If it is not known whether the entry was made, its files must stay.
            uncommitted.clear();
            if (log.commit(
                    version, Stream.concat(Stream.of(info()), actions.stream()).toList())) {
                return true;
            }
            uncommitted.addAll(files);
            long taken = version;
            if (!catchUp() || version == taken) {
                return false;
            }
        }
    }

    private Map<String, ?> info() {
        boolean appends = changesData && !draft.isCompared() && draft.removed().isEmpty();
        return Actions.info(
                !changesData ? "OPTIMIZE" : base == null ? "CREATE TABLE AS SELECT" : appends ? "WRITE" : "MERGE",
                appends,
                isTimestamped() ? Math.max(lastTimestamp + 1, System.currentTimeMillis()) : null);
    }

    /** Takes back the files of a commit that was not made. */
    void discard() {
        try {
            uncommitted.forEach(log.folder()::delete);
        } catch (Failure e) {
            LoggerFactory.getLogger(Commit.class).debug("Files are left for a later load to clear away.", e);
        }
    }

    /** The table's files once this is committed, less those of other writers that it moved past. */
    DeltaRows result() {
        return draft.current()
                .in(Stream.concat(draft.current().files().stream(), added.stream())
                        .toList());
    }

    /** How many versions there are since the last checkpoint. */
    long sinceCheckpoint() {
        return version
                - (base == null
                        ? 0
                        : base.getLogSegment().getCheckpointVersionOpt().orElse(0L));
    }
}
