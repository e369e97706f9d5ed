package dev.qanat.checkpoint;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.qanat.definition.DestinationSpec;
import dev.qanat.failure.Failure;
import dev.qanat.rows.BadRows;
import dev.qanat.rows.Json;
import dev.qanat.rows.Names;
import dev.qanat.rows.Rows;
import dev.qanat.run.Run;
import dev.qanat.spi.Source;
import dev.qanat.spi.StreamCheckpoint;
import dev.qanat.table.TableName;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/**
 * The part of a {@link LoadCheckpoint} that only a stream needs. A stream's batches are small and may lack fields, its
 * rows may be deletions, and replicas that load other partitions may write the same stored checkpoint.
 */
public final class StreamState {

    private final LoadDefinition load;
    private final Run run;
    private final StreamCheckpoint batch;
    private final ResumePoint resumePoint;
    private final StreamCheckpoint.Messages messages;

    /** {@code read} is the batch's rows, before any step. */
    StreamState(ResumePoint resumePoint, StreamCheckpoint batch, Rows read) {
        this.load = resumePoint.load();
        this.run = load.run();
        this.batch = batch;
        this.resumePoint = resumePoint;
        boolean loadedBefore = resumePoint.stored().has(StoredCheckpoint.KEYED);
        StreamCheckpoint.Target target = new StreamCheckpoint.Target(
                load.destination(), resumePoint.table(), resumePoint.key(), loadedBefore, load::queryColumn);
        this.messages = batch.messagesFor(target, read, load.lineage());
    }

    /**
     * The part of a stored checkpoint that is still valid. A dropped table reads its topic again; an empty one does
     * not, since tombstones may have emptied it. A full read resets the offsets, unless that would add rows twice.
     */
    static StoredCheckpoint usable(LoadDefinition load, StoredCheckpoint stored, boolean tableExists, Source source) {
        DestinationSpec spec = load.destination();
        if (stored.has(StoredCheckpoint.KEYED) && !tableExists) {
            return StoredCheckpoint.NONE;
        }
        boolean repeatable =
                (stored.wasKeyed() || spec.parent() != null) && spec.mode() != DestinationSpec.Mode.HISTORY;
        return load.run().options().range().full() && repeatable
                ? stored.withSourceEntries(source.rewind(stored.sourceEntries()))
                : stored;
    }

    StreamCheckpoint batch() {
        return batch;
    }

    StreamCheckpoint.Messages messages() {
        return messages;
    }

    /** Whether a relation of mapped rows has a good row of this batch that is no tombstone. */
    boolean hasGoodRows(String mapped) {
        String good = "(FROM %s WHERE %s >= 0 AND %s IS NULL)".formatted(mapped, Rows.ROW, Rows.PROBLEM);
        return run.workspace().count(good) > batch.tombstoneCount();
    }

    /** Whether the table has these messages from a run that stopped before it reached another table. */
    public boolean isLoaded() {
        return batch.isKnownTo(load.query().name());
    }

    /** The messages that gave no rows. Only one of the dataflow's tables reports them. */
    public Optional<BadRows> unreadable() {
        boolean reports = run.dataflow().loadsFedBy(load.lineage().root()).indexOf(load.query()) == 0;
        return reports && !isLoaded() ? batch.unreadable(run.workspace()) : Optional.empty();
    }

    /** Whether a failed batch would be retried in smaller parts. */
    public boolean isDivisible() {
        return batch.isDivisible();
    }

    /** Whether this is the table's first batch. */
    public boolean isFirst() {
        return !resumePoint.usable().has(StoredCheckpoint.KEYED);
    }

    /** Whether an earlier batch lacked this source field, so that its absence is no sign of a rename. */
    public boolean isOptional(String field) {
        return optional(resumePoint.usable()).contains(field);
    }

    private static List<?> optional(StoredCheckpoint stored) {
        return (List<?>) requireNonNull(Json.read(requireNonNullElse(stored.get(StoredCheckpoint.OPTIONAL), "[]")));
    }

    /** Whether one of the query's columns is made by a step, or was in an earlier batch. */
    public boolean isKnownColumn(String column) {
        Stream<Map<String, String>> unnested = load.lineage().queries().stream()
                .flatMap(query -> resumePoint.usable().stepTypes(query).values().stream());
        List<String> known = Stream.concat(Stream.of(resumePoint.usable().columns()), unnested)
                .flatMap(fields -> fields.keySet().stream())
                .toList();
        return load.lineage()
                .sourceColumn(column)
                .map(name -> Names.has(name, known))
                .orElse(true);
    }

    /** Whether the stored positions are unchanged since the read, ignoring partitions that other replicas may load. */
    boolean isStillValid(StoredCheckpoint now) {
        return Stream.of(now, resumePoint.stored())
                .flatMap(stored -> stored.entries().keySet().stream())
                .filter(batch::dependsOn)
                .allMatch(name ->
                        Objects.equals(now.get(name), resumePoint.stored().get(name)));
    }

    /** Adds to a new checkpoint the fields {@code absent} from this batch, and what other replicas have stored meanwhile. */
    void saveTo(Map<String, String> entries, List<String> absent, StoredCheckpoint now) {
        // If another replica has loaded a batch since the read, its fields are merged with this batch's.
        StoredCheckpoint theirs = now.entries().equals(resumePoint.stored().entries()) ? StoredCheckpoint.NONE : now;
        List<?> optional = Stream.of(optional(resumePoint.usable()), optional(theirs), absent)
                .flatMap(List::stream)
                .distinct()
                .toList();
        if (!optional.isEmpty()) {
            entries.put(StoredCheckpoint.OPTIONAL, Json.write(optional));
        }
        Map<String, String> fields = new StoredCheckpoint(entries).columns();
        theirs.columns().forEach(fields::putIfAbsent);
        if (!fields.isEmpty() && fields.size() <= StreamCheckpoint.MOST_FIELDS) {
            entries.put(StoredCheckpoint.COLUMNS, Json.write(fields));
        }

        now.entries().forEach((name, value) -> {
            if (!value.equals(resumePoint.stored().get(name))
                    && (batch.leavesToOthers(name) || !entries.containsKey(name))) {
                entries.put(name, value);
            }
        });
    }

    /** Acknowledges the batch, and stores what that changes in the checkpoint. */
    void acknowledge(StateTable table, TableName loaded) {
        try {
            String connection = load.destination().connectionName();
            batch.acknowledge(load.query().name())
                    .ifPresent(change -> run.sink(connection).inTransaction(sink -> {
                        sink.lock(loaded);
                        StateTable state = table.withSink(sink);
                        StoredCheckpoint before = state.read();
                        Map<String, String> own = before.sourceEntries();
                        change.accept(own);
                        state.write(before, before.withSourceEntries(own));
                        return true;
                    }));
        } catch (Failure e) {
            // The rows are committed all the same, and the next batch tidies up.
            LoggerFactory.getLogger(StreamState.class).debug("The last batch stays on record.", e);
        }
    }
}
