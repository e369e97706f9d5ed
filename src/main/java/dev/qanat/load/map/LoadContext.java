package dev.qanat.load.map;

import static java.util.Objects.requireNonNull;

import dev.qanat.checkpoint.LoadCheckpoint;
import dev.qanat.checkpoint.SourceReads;
import dev.qanat.definition.DestinationSpec;
import dev.qanat.definition.Query;
import dev.qanat.definition.bind.Specs;
import dev.qanat.rows.Workspace;
import dev.qanat.run.Run;
import dev.qanat.spi.Sink;
import dev.qanat.table.TableName;
import dev.qanat.table.Tables;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * What every phase of one table's load works with, in one attempt at its transaction.
 *
 * @param spec the destination, with the run's parameters and the source's defaults
 */
public record LoadContext(
        Run run, Query query, DestinationSpec spec, TableName name, Sink sink, LoadCheckpoint checkpoint) {
    public static LoadContext of(Run run, Query query, Sink sink, SourceReads reads) {
        TableName name = sink.tables().resolve(run.target(query));
        LoadCheckpoint checkpoint = reads.checkpoint(query, name, sink);
        DestinationSpec spec = withParameters(requireNonNull(query.destination()), run);
        return new LoadContext(run, query, checkpoint.withSourceDefaults(spec), name, sink, checkpoint);
    }

    /** The destination with the run's parameters in its scope and expressions. */
    private static DestinationSpec withParameters(DestinationSpec spec, Run run) {
        Map<String, String> scope = new LinkedHashMap<>(spec.scope());
        scope.replaceAll((column, value) -> run.fill(value));
        DestinationSpec bound = scope.equals(spec.scope()) ? spec : Specs.with(spec, "scope", scope);
        bound = spec.deleteWhen() == null
                ? bound
                : Specs.with(bound, "delete-when", run.parameters().bind(spec.deleteWhen()));
        return spec.name() == null
                ? bound
                : Specs.with(
                        bound,
                        "name",
                        new DestinationSpec.Name(
                                spec.name().field(),
                                run.parameters().bind(spec.name().from())));
    }

    public Tables tables() {
        return sink.tables();
    }

    public Workspace workspace() {
        return run.workspace();
    }

    public boolean dryRun() {
        return run.options().dryRun();
    }

    /** The table, as the definition names it. */
    public String target() {
        return run.target(query);
    }

    /** Whether the source is read from a checkpoint, so that the route must save a new one. */
    public boolean needsState() {
        return run.dataflow().feedsCheckpointedLoad(checkpoint.lineage().root());
    }
}
