package dev.qanat.checkpoint;

import static java.util.Objects.requireNonNull;

import dev.qanat.definition.CamelSourceSpec;
import dev.qanat.definition.Query;
import dev.qanat.definition.SourceSpec;
import dev.qanat.failure.Failure;
import dev.qanat.rows.Column;
import dev.qanat.rows.Rows;
import dev.qanat.run.Run;
import dev.qanat.spi.Checkpoint;
import dev.qanat.spi.DeclaredValues;
import dev.qanat.spi.PartsCheckpoint;
import dev.qanat.spi.ReadRequest;
import dev.qanat.spi.ReadResult;
import dev.qanat.spi.RowOverlap;
import dev.qanat.spi.Source;
import dev.qanat.spi.StreamCheckpoint;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Reads one source from the checkpoints of the tables that it feeds, or whole if a {@link FullRefresh} is due. */
final class SourceRead {
    private final Run run;
    private final Query query;
    private final SourceSpec spec;

    /** By name, for each load of the source that keeps a checkpoint. */
    private final Map<String, ResumePoint> resumePoints = new LinkedHashMap<>();

    /** For each load, the rows that its table may have already. */
    private final Map<String, RowOverlap> overlaps = new HashMap<>();

    private FullRefresh refresh = FullRefresh.NONE;
    private @Nullable SourceIncrement increment;

    /** If all the source's parts were read again, the checkpoint of the usual read. */
    private @Nullable Checkpoint usualRead;

    SourceRead(Run run, Query query) {
        this.run = run;
        this.query = query;
        this.spec = query.source();
    }

    /** {@code message} is the body of the route's message. */
    Rows read(@Nullable Object message) {
        Source source = run.environment().connectors().source(spec);
        increment = run.dataflow().feedsCheckpointedLoad(query)
                ? readIncrement(source, message)
                : SourceIncrement.whole(read(source, new ReadRequest(null, Map.of(), Map.of(), message)), List.of());
        return increment.rows();
    }

    private ReadResult read(Source source, ReadRequest request) {
        ReadResult result = source.read(run, request);
        if (result.checkpoint() instanceof StreamCheckpoint batch) {
            run.journal().attachMessages(result.rows().origin(), batch::messageAt);
        }
        return result.with(DeclaredValues.apply(result.rows(), spec));
    }

    private SourceIncrement readIncrement(Source source, @Nullable Object message) {
        List<StoredCheckpoint> checkpoints = new ArrayList<>();
        Map<String, ReadRequest.Stored> entries = new LinkedHashMap<>();
        // A preview needs no destination, and so shows what a first run would read.
        List<Query> loads = run.options().preview() == null ? run.dataflow().loadsFedBy(query) : List.of();
        for (Query load : loads.stream().filter(run.dataflow()::keepsCheckpoint).toList()) {
            ResumePoint found = new CheckpointStore(LoadDefinition.of(run, load)).resumePoint(source);
            StoredCheckpoint usable = found.usable();
            resumePoints.put(load.name(), found);
            checkpoints.add(usable);
            entries.put(load.name(), new ReadRequest.Stored(usable.sourceEntries(), usable.wasKeyed()));
            run.dataflow()
                    .queries()
                    .forEach(each -> run.steps().trace().types(each).putAll(usable.stepTypes(each)));
        }
        CursorRange range = spec.incremental() == null
                ? null
                : CursorRange.of(
                        spec.incremental(),
                        checkpoints,
                        run.options().range(),
                        spec.notation().zone());
        LaterVersions later = range == null ? LaterVersions.NONE : LaterVersions.of(range, resumePoints.values());
        Map<String, String> common = checkpoints.size() < loads.size() ? Map.of() : common(checkpoints);
        ReadRequest usual = new ReadRequest(range == null ? null : range.request(later), common, entries, message);
        CursorRange all = range == null ? null : range.fromStart();
        Supplier<ReadRequest> whole =
                () -> new ReadRequest(all == null ? null : all.request(LaterVersions.NONE), Map.of(), entries, message);
        ReadResult result = readOrRefresh(source, usual, whole);
        if (result.checkpoint() instanceof PartsCheckpoint parts) {
            for (Query load : loads) {
                ResumePoint own = resumePoints.get(load.name());
                overlaps.put(load.name(), parts.overlap(own == null ? Map.of() : own.loaded(), usualRead));
            }
        }
        AbsentFields fields = AbsentFields.padded(result.rows(), spec, checkpoints);
        if (result.checkpoint() instanceof StreamCheckpoint batch
                && batch.provesSteps()
                && fields.rows().columns().isEmpty()) {
            throw new Failure(
                    Failure.Kind.DATA,
                    Failure.Code.STEP_FAILED,
                    "In this dataflow no message has loaded yet, so the steps may be what is wrong.",
                    null);
        }
        ReadResult padded = result.with(fields.rows());
        if (range == null) {
            return SourceIncrement.whole(padded, fields.absent());
        }
        return refresh.happens()
                ? SourceIncrement.within(padded, requireNonNull(all), fields.absent(), later)
                        .withRange(range)
                : SourceIncrement.within(padded, range, fields.absent(), later);
    }

    /** The source's entries that all of its loads agree on. */
    private static Map<String, String> common(List<StoredCheckpoint> all) {
        Map<String, String> common = all.isEmpty() ? Map.of() : all.get(0).sourceEntries();
        all.forEach(each -> common.entrySet().retainAll(each.entries().entrySet()));
        return common;
    }

    /** Reads the new rows, or the {@code whole} source if a {@link FullRefresh} is due, which the new rows may reveal. */
    private ReadResult readOrRefresh(Source source, ReadRequest usual, Supplier<ReadRequest> whole) {
        boolean files = spec.picksNew();
        refresh = dueRefresh(List.of());
        if (refresh.happens() && !files) {
            return read(source, whole.get());
        }
        ReadResult fresh = read(source, usual);
        FullRefresh due = dueRefresh(fresh.rows().columns());
        if (spec instanceof CamelSourceSpec && !files) {
            // A route may have consumed what it gave, so the refresh waits for the next run.
            return fresh;
        }
        refresh = due;
        if (!refresh.happens()) {
            return fresh;
        }
        return files ? rereadFiles(source, whole.get(), fresh) : read(source, whole.get());
    }

    /** Rereads all the files. If that would garble or overwrite rows, gives {@code fresh}, which has the new files. */
    private ReadResult rereadFiles(Source source, ReadRequest whole, ReadResult fresh) {
        ReadResult all = readIfSameLayout(source, whole, fresh.rows().columns()).orElse(null);
        boolean undoes = all != null
                && spec.incremental() == null
                && all.checkpoint() instanceof PartsCheckpoint parts
                && resumePoints.values().stream()
                        .anyMatch(own -> !own.key().isEmpty()
                                && parts.wouldUndo(own.usable().sourceEntries()));
        if (all == null || undoes) {
            refresh = refresh.prevented(undoes ? FullRefresh.FILES_GONE : FullRefresh.OTHER_LAYOUT);
            return fresh;
        }
        usualRead = fresh.checkpoint();
        return all;
    }

    /** Reads all the files. Empty if older files have columns that neither {@code latest} nor the last run had. */
    private Optional<ReadResult> readIfSameLayout(Source source, ReadRequest whole, List<Column> latest) {
        Set<String> expected = new HashSet<>(AbsentFields.describe(latest).keySet());
        resumePoints
                .values()
                .forEach(own -> expected.addAll(own.usable().columns().keySet()));
        try {
            ReadResult all = read(source, whole);
            if (expected.isEmpty()
                    || all.rows().columns().stream().map(Column::name).allMatch(expected::contains)) {
                return Optional.of(all);
            }
        } catch (Failure e) {
            if (e.kind() != Failure.Kind.DATA) {
                throw e;
            }
            LoggerFactory.getLogger(SourceRead.class).debug("The older files cannot be read with the new ones.", e);
        }
        return Optional.empty();
    }

    /** The refresh that one of the source's loads calls for. A backfill reads its range and no more. */
    private FullRefresh dueRefresh(List<Column> read) {
        return resumePoints.values().stream()
                .filter(any -> spec.partial() && !run.options().range().backfill())
                .map(own -> FullRefresh.of(own, read))
                .filter(due -> due.reason() != null)
                .findFirst()
                .orElse(FullRefresh.NONE);
    }

    /** What {@link #read} found. */
    SourceIncrement increment() {
        return requireNonNull(increment);
    }

    /** Null if the load keeps no checkpoint. */
    @Nullable
    ResumePoint resumePoint(LoadDefinition load) {
        return resumePoints.get(load.query().name());
    }

    RowOverlap overlap(LoadDefinition load) {
        return overlaps.getOrDefault(load.query().name(), RowOverlap.NONE);
    }

    FullRefresh refresh() {
        return refresh;
    }
}
