package dev.qanat.load;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.qanat.failure.Failure;
import dev.qanat.load.diff.ChangeCandidates;
import dev.qanat.load.diff.ChangeSet;
import dev.qanat.load.diff.KeyDiff;
import dev.qanat.load.diff.LocalDiff;
import dev.qanat.load.diff.RowHashCache;
import dev.qanat.load.diff.ServerDiff;
import dev.qanat.load.map.DuplicateRows;
import dev.qanat.load.map.FieldLookups;
import dev.qanat.load.map.LoadContext;
import dev.qanat.load.map.MappedRows;
import dev.qanat.load.map.ParentKeys;
import dev.qanat.load.map.ReadOverlap;
import dev.qanat.load.map.Rejects;
import dev.qanat.load.map.ResolvedRows;
import dev.qanat.load.map.RowMapper;
import dev.qanat.load.map.TableMapping;
import dev.qanat.load.plan.LoadPlan;
import dev.qanat.load.plan.LoadPlan.Hashes;
import dev.qanat.load.plan.LoadPlan.Strategy;
import dev.qanat.load.plan.LoadPlan.Transport;
import dev.qanat.load.schema.SchemaReconciler;
import dev.qanat.load.write.ConstraintRetry;
import dev.qanat.rows.Converter;
import dev.qanat.spi.Sink;
import dev.qanat.table.KeyMatch;
import dev.qanat.table.Write;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Carries out a {@link LoadPlan}: makes a load's rows ready for the comparison, and falls back if streaming fails. */
final class PreparedLoad {
    private final LoadContext load;
    private final Sink sink;
    private final ReadOverlap overlap;
    private final RowMapper mapper;
    private final PlannedLoad planned;
    private final Converter converter;
    private final String flagged;
    private final Function<RowMapper, Optional<ParentKeys>> parentsOf;
    private final ConstraintRetry constraintRetry;
    private LoadPlan plan;
    private @Nullable ResolvedRows resolved;
    private Rejects rejects = Rejects.NONE;
    private @Nullable ParentKeys parents;

    /** The rows to stream, which are converted as they are staged; null if they are buffered or already sent. */
    private @Nullable MappedRows stream;
    /** The update in which the database finds the changed rows, once it has been built. */
    private @Nullable Write serverUpdate;

    PreparedLoad(
            LoadContext load,
            SchemaReconciler.Reconciled reconciled,
            FieldLookups lookups,
            Function<RowMapper, Optional<ParentKeys>> parentsOf,
            PlannedLoad planned,
            ConstraintRetry constraintRetry) {
        this.load = load;
        this.sink = load.sink();
        this.constraintRetry = constraintRetry;
        this.parentsOf = parentsOf;
        this.planned = planned;
        this.plan = planned.plan();
        this.mapper = new RowMapper(reconciled.mapping(), lookups);
        this.converter = planned.converter();
        this.flagged = reconciled.projection().flagged();
        this.overlap = new ReadOverlap(load, mapping(), converter.rows().origin());
    }

    /** Converts as many of the rows as the plan needs, and gives their number. A dry run streams nothing. */
    long prepare() {
        Optional<ChangeCandidates> uncached = usableCache().flatMap(RowHashCache::beforeConverting);
        if (uncached.isPresent()) {
            plan = plan.afterCacheHit(Hashes.SOURCE);
            compareOnly(uncached.get());
            return load.workspace().count(resolved().rows().relation());
        }
        if (plan.transport() == Transport.BUFFERED || load.dryRun()) {
            resolved = convertAll();
        } else if (plan.strategy() == Strategy.INSERT_ONLY) {
            MappedRows rows = mapper.stream(converter);
            KeyMatch keys = mapping().keyed() ? rows.keyMatch(load.tables(), mapping()) : null;
            stream = rows;
            resolved = new ResolvedRows(
                    rows, keys, rows, DuplicateRows.NONE, converter.rows().count());
        } else {
            stream = mapper.stream(converter);
            new KeyDiff(mapping(), mapper.tables(), converter, plan.transport())
                    .candidates()
                    .ifPresentOrElse(this::compareOnly, this::fallBack);
        }
        return resolved().read();
    }

    /** An empty table has none of the rows that a memo lists. */
    private Optional<RowHashCache> usableCache() {
        return planned.hashCache().filter(any -> plan.strategy() != Strategy.INSERT_ONLY);
    }

    private void compareOnly(ChangeCandidates candidates) {
        localDiff().restrictTo(candidates);
        resolved = candidates.rows();
    }

    /** Falls back if the rows were to be streamed, and so are still unchecked. False if they have been checked. */
    boolean stopStreaming() {
        if (stream == null) {
            return false;
        }
        fallBack();
        return true;
    }

    /** Buffers all rows instead of streaming them, which is the only way to report bad rows and resolve duplicates. */
    private void fallBack() {
        plan = plan.fallingBack();
        stream = null;
        serverUpdate = null;
        resolved = convertAll();
    }

    private ResolvedRows convertAll() {
        long rows = converter.rows().estimate();
        Optional<RowHashCache> cache = usableCache().filter(found -> found.has(Hashes.CONVERTED));
        MappedRows inputs = cache.isPresent()
                ? mapper.convert(converter, flagged)
                : localDiff().whileScanning(rows, comparesInDatabase(), () -> mapper.convert(converter, flagged));
        ParentKeys read = parentsOf.apply(mapper).orElse(null);
        ResolvedRows all = ResolvedRows.of(mapper, inputs, overlap, read, constraintRetry.refusedRows(load.query()));
        try {
            rejects = Rejects.of(load, mapping(), all, overlap.origin(), null);
        } catch (Failure e) {
            throw constraintRetry.withSearchWarning(e);
        }
        parents = read == null || !load.checkpoint().isStream() ? read : read.withoutUnreadableChildren(all.rows());
        cache.ifPresent(found -> found.afterConverting(all.rows())
                .ifPresentOrElse(
                        candidates -> {
                            plan = plan.afterCacheHit(Hashes.CONVERTED);
                            localDiff().restrictTo(candidates);
                        },
                        () -> localDiff().whileScanning(rows, comparesInDatabase(), () -> all)));
        return all;
    }

    /** Lets the hash cache start on its next memo. {@code clean} says that no row was bad or repeated a key. */
    void prepareMemo(ChangeSet changes, boolean clean) {
        hashCache().ifPresent(cache -> cache.prepare(changes, resolved().rows(), plan.transport(), clean, localDiff()));
    }

    /** Stages a write. False if streaming failed: the write was rolled back, and the rows must be compared again. */
    boolean stage(Write write, boolean next, LongConsumer progress) {
        if (stream == null || (comparesInDatabase() && !write.equals(serverUpdate))) {
            sink.stage(write, next, progress);
            return true;
        }
        stream = null;
        boolean unconverted = plan.transport() != Transport.STREAMED && (next || comparesInDatabase());
        if (sink.attempt(
                unconverted
                        ? () -> planned.passthrough().stage(write, progress)
                        : () -> sink.stage(write, next, progress))) {
            load.workspace().verifyInputs();
            return true;
        }
        fallBack();
        return false;
    }

    /** Rejects the rows in a relation from {@link Sink#refused}. */
    void refuse(String refused) {
        resolved = resolved().withRefused(refused);
        rejects = Rejects.of(load, mapping(), resolved, overlap.origin(), refused);
    }

    /** The plan, including any fallback so far. */
    LoadPlan plan() {
        return plan;
    }

    /** A dry run always compares in the workspace, so that it can show the changes. */
    private boolean comparesInDatabase() {
        return plan.strategy() == Strategy.COMPARE_IN_DATABASE && !load.dryRun();
    }

    /** Builds the update if the database is to compare the rows. Streamed rows are checked only as it is staged. */
    Optional<Function<Instant, Write>> serverUpdate(long good) {
        return comparesInDatabase()
                ? Optional.of(now -> serverUpdate = planned.serverDiff()
                        .update(requireNonNullElse(stream, resolved().rows()), good, now))
                : Optional.empty();
    }

    /** The comparison in the database that the plan calls for, which a dry run does not make. */
    Optional<ServerDiff> plannedServerDiff() {
        return plan.strategy() == Strategy.COMPARE_IN_DATABASE ? Optional.of(planned.serverDiff()) : Optional.empty();
    }

    /** Executes a staged write. Returns the number of changed rows if the database compared them, and otherwise 0. */
    long apply(Write write) {
        if (write.equals(serverUpdate)) {
            return planned.serverDiff().apply(write);
        }
        sink.apply(write);
        return 0;
    }

    /** How many of the table's rows a write changes, as far as is known before it is made. */
    long knownChanges(Write write) {
        return write.equals(serverUpdate) ? 0 : write.rows();
    }

    Optional<RowHashCache> hashCache() {
        return planned.hashCache();
    }

    RowMapper mapper() {
        return mapper;
    }

    TableMapping mapping() {
        return mapper.mapping();
    }

    ReadOverlap overlap() {
        return overlap;
    }

    LocalDiff localDiff() {
        return planned.localDiff();
    }

    ResolvedRows resolved() {
        return requireNonNull(resolved);
    }

    Rejects rejects() {
        return rejects;
    }

    @Nullable
    ParentKeys parents() {
        return parents;
    }
}
