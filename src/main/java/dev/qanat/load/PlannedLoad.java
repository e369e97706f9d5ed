package dev.qanat.load;

import dev.qanat.definition.Settings;
import dev.qanat.load.diff.DiffSampler;
import dev.qanat.load.diff.LocalDiff;
import dev.qanat.load.diff.Passthroughs;
import dev.qanat.load.diff.RowHashCache;
import dev.qanat.load.diff.ServerDiff;
import dev.qanat.load.map.LoadContext;
import dev.qanat.load.map.TableMapping;
import dev.qanat.load.plan.DestinationProbe;
import dev.qanat.load.plan.LoadFacts;
import dev.qanat.load.plan.LoadFacts.Target;
import dev.qanat.load.plan.LoadPlan;
import dev.qanat.load.plan.LoadPlanner;
import dev.qanat.load.schema.SchemaReconciler;
import dev.qanat.rows.Converter;
import dev.qanat.spi.Capabilities;
import dev.qanat.spi.Capabilities.Passthrough;
import dev.qanat.spi.Sink;
import dev.qanat.table.Table;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs the {@link LoadPlanner} for one load, answers its probes, and holds the helpers that the plan needs. */
final class PlannedLoad implements DestinationProbe {

    private final TableMapping mapping;
    private final Sink sink;
    private final LocalDiff localDiff;

    private final LoadPlan plan;
    private final @Nullable RowHashCache hashCache;
    private Converter converter;
    private Optional<Capabilities.Versioning> versioning = Optional.empty();
    private Optional<ServerDiff> serverDiff = Optional.empty();
    private Optional<Passthrough> passthrough = Optional.empty();

    /** Converts and stages at most a sample. {@code obstacles} has those that only the caller can see. */
    PlannedLoad(LoadContext load, SchemaReconciler.Reconciled reconciled, Obstacles obstacles) {
        this.sink = load.sink();
        this.mapping = reconciled.mapping();
        this.converter = reconciled.converter();
        this.localDiff = new LocalDiff(mapping, sink.tables(), load.dryRun());
        long rows = converter.rows().estimate();
        obstacles.addOfRun(load).addOfRows(converter.rows()).addOfMapping(mapping);
        Settings settings = load.run().environment().settings();
        if (rows >= settings.largeRows()) {
            obstacles.addOfOtherQueries(load);
        }
        LoadFacts facts = new LoadFacts(rows, mapping.size(), target(rows), obstacles.all());
        this.plan = new LoadPlanner(settings.largeRows(), settings.comparison()).plan(facts, this);
        if (plan.hashes() == LoadPlan.Hashes.SOURCE) {
            // The cache reads the rows twice, and they must be the same both times.
            converter = converter.repeatable();
        }
        this.hashCache = versioning
                .map(found -> new RowHashCache(load, mapping, found, plan.hashes(), converter))
                .orElse(null);
    }

    private Target target(long rows) {
        if (!mapping.keyed()) {
            return mapping.readExtent() == TableMapping.ReadExtent.WHOLE ? Target.NO_KEY : Target.NO_KEY_OVERLAPPING;
        }
        if (localDiff.isTableEmpty()) {
            return Target.EMPTY;
        }
        return localDiff.readsWholeTable(rows) ? Target.WHOLE_TABLE : Target.SOME_KEYS;
    }

    @Override
    public boolean isVersioned() {
        versioning = mapping.table().is(Table.Trait.PLANNED)
                ? Optional.empty()
                : sink.capabilities().versioning(mapping.table());
        return versioning.isPresent();
    }

    @Override
    public boolean canCompare() {
        serverDiff = ServerDiff.of(mapping, sink);
        return serverDiff.isPresent();
    }

    @Override
    public boolean comparesFaster() {
        return sink.capabilities().comparesFaster();
    }

    @Override
    public boolean mostRowsDiffer() {
        return new DiffSampler(mapping, sink.tables()).mostDiffer(converter);
    }

    @Override
    public boolean takesFile() {
        passthrough = Passthroughs.ofFile(mapping, converter, sink);
        return passthrough.isPresent();
    }

    @Override
    public boolean takesNativeRows() {
        passthrough = Passthroughs.ofTable(mapping, converter.rows(), sink);
        return passthrough.isPresent();
    }

    LoadPlan plan() {
        return plan;
    }

    Converter converter() {
        return converter;
    }

    LocalDiff localDiff() {
        return localDiff;
    }

    Optional<RowHashCache> hashCache() {
        return Optional.ofNullable(hashCache);
    }

    /** For a plan that compares in the database. */
    ServerDiff serverDiff() {
        return serverDiff.orElseThrow();
    }

    /** For a plan that sends the rows unconverted. */
    Passthrough passthrough() {
        return passthrough.orElseThrow();
    }
}
