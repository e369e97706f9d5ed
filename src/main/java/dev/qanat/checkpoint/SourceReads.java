package dev.qanat.checkpoint;

import static java.util.Objects.requireNonNull;

import dev.qanat.definition.FromSourceSpec;
import dev.qanat.definition.Lineage;
import dev.qanat.definition.Query;
import dev.qanat.rows.Rows;
import dev.qanat.run.Run;
import dev.qanat.spi.Sink;
import dev.qanat.spi.StreamCheckpoint;
import dev.qanat.table.TableName;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads each source from the checkpoints of the tables that it feeds, and makes each {@link LoadCheckpoint}. */
public final class SourceReads {
    private final Run run;
    private final Map<String, SourceRead> reads = new LinkedHashMap<>();
    private final List<LoadCheckpoint> checkpoints = new ArrayList<>();
    private final Instant began = Instant.now();

    public SourceReads(Run run) {
        this.run = run;
    }

    /** Reads a query's source; {@code message} is the body of the route's message. */
    public Rows read(Query query, @Nullable Object message) {
        if (query.source() instanceof FromSourceSpec other) {
            return run.held(other.from());
        }
        return reads.computeIfAbsent(query.name(), first -> new SourceRead(run, query))
                .read(message);
    }

    private SourceRead readOf(Lineage lineage) {
        return requireNonNull(reads.get(lineage.root().name()));
    }

    /** Makes the checkpoint of one table's load. */
    public LoadCheckpoint checkpoint(Query query, TableName table, Sink sink) {
        LoadDefinition load = LoadDefinition.of(run, query);
        LoadCheckpoint checkpoint = new LoadCheckpoint(load, readOf(load.lineage()), table, sink, began);
        checkpoints.add(checkpoint);
        return checkpoint;
    }

    /** A parent's rows with the tombstones among them, if they are messages; {@code key} names their columns. */
    public Optional<StreamCheckpoint.WithTombstones> parents(Query parent, Rows rows, List<String> key) {
        Lineage lineage = Lineage.of(run.dataflow(), parent);
        SourceIncrement read = readOf(lineage).increment();
        return read.readResult().checkpoint() instanceof StreamCheckpoint batch
                ? Optional.of(batch.withTombstones(rows, key, read.rows(), lineage))
                : Optional.empty();
    }

    /** Lets the sources finish, as by moving their files away, once every table is committed. */
    public void committed() {
        reads.values().stream()
                .map(SourceRead::increment)
                .forEach(increment -> increment.readResult().checkpoint().committed());
        checkpoints.forEach(LoadCheckpoint::committed);
    }
}
