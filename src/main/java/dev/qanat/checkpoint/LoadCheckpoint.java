package dev.qanat.checkpoint;

import static java.util.Objects.requireNonNullElse;

import dev.qanat.definition.DestinationSpec;
import dev.qanat.definition.Lineage;
import dev.qanat.definition.Query;
import dev.qanat.definition.SourceSpec;
import dev.qanat.failure.Failure;
import dev.qanat.rows.BadRows;
import dev.qanat.rows.Column;
import dev.qanat.rows.Json;
import dev.qanat.rows.Rows;
import dev.qanat.run.Run;
import dev.qanat.spi.RowOverlap;
import dev.qanat.spi.Sink;
import dev.qanat.spi.StreamCheckpoint;
import dev.qanat.table.TableName;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The checkpoint of one table's load during a run. It tells the load which part of the source was read, adds the rows
 * to retry, and {@linkplain #save saves} the new watermark, loaded files or offsets in the load's transaction.
 */
public final class LoadCheckpoint {
    private final LoadDefinition load;
    private final Run run;
    private final SourceIncrement increment;
    private final @Nullable ResumePoint resumePoint;
    private final CheckpointStore store;
    private final Sink sink;
    private final StateTable table;
    private final TableName target;
    private final RowOverlap overlap;
    private final Instant began;
    private final OlderRows olderRows;
    private final Retries retries;
    private final @Nullable StreamState stream;

    /** The stored checkpoint, as read again under the table's lock. */
    private @Nullable StoredCheckpoint locked;

    LoadCheckpoint(LoadDefinition load, SourceRead read, TableName target, Sink sink, Instant began) {
        this.load = load;
        this.run = load.run();
        this.increment = read.increment();
        this.resumePoint = read.resumePoint(load);
        this.store = new CheckpointStore(load);
        this.table = store.table(target, sink);
        this.target = target;
        this.sink = sink;
        this.overlap = read.overlap(load);
        this.began = began;
        this.olderRows = new OlderRows(load, read);
        this.stream = resumePoint != null && increment.readResult().checkpoint() instanceof StreamCheckpoint batch
                ? new StreamState(resumePoint, batch, increment.rows())
                : null;
        this.retries = new Retries(load, read, stream);
    }

    /** Empty unless the source is a stream. */
    public Optional<StreamState> stream() {
        return Optional.ofNullable(stream);
    }

    /** Whether the rows are changes in order, of which a later one replaces an earlier one with its key. */
    public boolean isStream() {
        return stream != null;
    }

    /** The destination, with the defaults that its source calls for. */
    public DestinationSpec withSourceDefaults(DestinationSpec spec) {
        return stream == null ? spec : stream.messages().withDefaults(spec);
    }

    public Lineage lineage() {
        return load.lineage();
    }

    public SourceSpec source() {
        return load.source();
    }

    public SourceIncrement increment() {
        return increment;
    }

    /** The source's columns, before any step. */
    public List<Column> sourceColumns() {
        return increment.rows().columns();
    }

    /** The source table's own key, if it has one. */
    public List<String> sourceKey() {
        return increment.readResult().key();
    }

    /** The fields, of the source or of its unnested lists, that earlier runs had and no row has now. */
    public List<String> absentFields() {
        Stream<String> unnested =
                lineage().queries().stream().flatMap(query -> run.steps().trace().absent(query).stream());
        return Stream.concat(increment.absent().stream(), unnested).toList();
    }

    /** The range of the cursor that was read, unless that is all of it. */
    public Optional<CursorRange> window() {
        return Optional.ofNullable(increment.range()).filter(range -> !range.isWhole());
    }

    /** The rows that the table may have already, or that come too late to change it. */
    public RowOverlap overlap() {
        return overlap;
    }

    public OlderRows olderRows() {
        return olderRows;
    }

    /** Called once the table is locked. Fails if another run has changed the checkpoint since this one read its source. */
    public void begin() {
        if (resumePoint == null || run.options().dryRun()) {
            return;
        }
        table.create();
        locked = table.read();
        if (stream == null ? !locked.isSameAs(resumePoint.stored()) : !stream.isStillValid(locked)) {
            throw Failure.outside("Cannot load " + table.target() + ": another run of " + table.dataflow()
                    + " loaded it while this one was reading. Run again.");
        }
        retries.catchUp(locked);
    }

    /** The new rows, preceded by those that earlier runs rejected and that are due for a retry. */
    public Rows withRetries(Rows rows) {
        return retries.join(rows);
    }

    /** The retried rows that are bad again, in a relation of mapped rows. */
    public List<BadRows> stillBad(String mapped) {
        return retries.stillBad(mapped);
    }

    /**
     * Saves the new checkpoint in the load's transaction: the watermark, loaded files or offsets, and the rows to
     * retry. A backfill or a correction leaves the watermark alone, and saves only the rows to retry and the row count.
     *
     * @param mapped the load's rows, if it had any
     * @param bad the load's bad rows
     * @param key SQL for a row's key as text in {@code mapped}; null if there is no key
     */
    public void save(@Nullable String mapped, List<BadRows> bad, @Nullable String key) {
        boolean amends = run.dataflow().corrects() != null
                || (resumePoint != null && run.options().range().backfill());
        if (amends && mapped != null) {
            StoredCheckpoint before = table.read();
            RetryRows retryRows = retries.amended(before.retryRows(), mapped, bad, key);
            Map<String, String> amended = new HashMap<>(before.entries());
            amended.computeIfPresent(
                    StoredCheckpoint.ROWS, (name, rows) -> countRows().orElse(rows));
            table.write(before, new StoredCheckpoint(amended, retryRows));
        }
        if (amends || resumePoint == null) {
            return;
        }
        Map<String, String> entries = new HashMap<>(resumePoint.usable().entries());
        entries.put(StoredCheckpoint.SOURCE, resumePoint.sourceDigest());
        resumePoint.handover().save(entries, sink);
        if (mapped != null) {
            entries.put(StoredCheckpoint.KEYED, Boolean.toString(key != null));
        }
        saveTypes(entries);
        RetryRows retryRows = retries.next(mapped, bad, key);
        if (!retries.holdsWatermark()) {
            increment.advanceWatermark(entries, resumePoint, began);
        }
        boolean untouched = mapped == null
                && load.destination().before().isEmpty()
                && load.destination().after().isEmpty();
        long counted = resumePoint.rows().now();
        (untouched && counted >= 0 ? Optional.of(Long.toString(counted)) : countRows())
                .ifPresent(rows -> entries.put(StoredCheckpoint.ROWS, rows));
        olderRows.saveTo(entries);
        Map<String, String> own = resumePoint.usable().sourceEntries();
        increment.readResult().checkpoint().save(load.query().name(), own);
        Map<String, String> all = new HashMap<>(
                new StoredCheckpoint(entries).withSourceEntries(own).entries());
        StoredCheckpoint before = requireNonNullElse(locked, resumePoint.stored());
        if (stream != null) {
            // A batch with no good row shows nothing about the fields.
            boolean showsFields = mapped != null && !increment.absent().isEmpty() && stream.hasGoodRows(mapped);
            stream.saveTo(all, showsFields ? increment.absent() : List.of(), before);
        }
        table.write(before, new StoredCheckpoint(all, retryRows));
    }

    /** Records the types of the source's columns, and those that the steps found. */
    private void saveTypes(Map<String, String> entries) {
        List<Column> columns = sourceColumns();
        if (!columns.isEmpty() && (stream == null || columns.size() <= StreamCheckpoint.MOST_FIELDS)) {
            entries.put(StoredCheckpoint.COLUMNS, Json.write(AbsentFields.describe(columns)));
        }
        for (Query query : lineage().queries()) {
            Map<String, Map<String, String>> types = run.steps().trace().types(query);
            if (!types.isEmpty()) {
                entries.put(StoredCheckpoint.STEPS + query.name(), Json.write(types));
            }
        }
    }

    private Optional<String> countRows() {
        return store.count(target, sink.tables());
    }

    /** Called once every table of the run is committed. */
    void committed() {
        if (stream != null) {
            stream.acknowledge(table, target);
        }
    }
}
