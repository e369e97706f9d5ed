package dev.qanat.spi;

import dev.qanat.rows.Rows;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The options of one run.
 *
 * @param dryRun whether this is a dry run, which finds the changes and writes nothing
 * @param allowDeletes turns off the guard against deleting too many rows
 * @param preview if given, the run only reads rows, applies the steps and passes the result to the viewer
 * @param parameters values that override the dataflow's defaults
 * @param cause what triggered the run, for the history
 * @param showsSql whether a dry run gives the statements that would write its changes
 */
public record Options(
        boolean dryRun,
        boolean allowDeletes,
        @Nullable Preview preview,
        Progress progress,
        ReadRange range,
        Map<String, String> parameters,
        String cause,
        boolean showsSql) {
    public static final Options RUN = of(false, false, Progress.NONE);

    /**
     * Where a preview stops.
     *
     * @param step the id of one of the query's steps, or "read"; null for after the last
     */
    public record Preview(String query, @Nullable String step, Consumer<Rows> viewer) {}

    /** Overrides what an incremental source reads: everything, or a range of its cursor (a backfill). */
    public record ReadRange(
            boolean full, @Nullable String since, @Nullable String until) {
        public boolean backfill() {
            return since != null || until != null;
        }
    }

    public Options(
            boolean dryRun,
            boolean allowDeletes,
            @Nullable Preview preview,
            Progress progress,
            ReadRange range,
            Map<String, String> parameters) {
        this(dryRun, allowDeletes, preview, progress, range, parameters, "command", false);
    }

    public static Options of(boolean plan, boolean allowDeletes, Progress progress) {
        return new Options(plan, allowDeletes, null, progress, new ReadRange(false, null, null), Map.of());
    }

    public Options with(Map<String, String> given) {
        return new Options(dryRun, allowDeletes, preview, progress, range, given, cause, showsSql);
    }

    public Options with(Progress listener) {
        return new Options(dryRun, allowDeletes, preview, listener, range, parameters, cause, showsSql);
    }

    public Options because(String trigger) {
        return new Options(dryRun, allowDeletes, preview, progress, range, parameters, trigger, showsSql);
    }

    public Options showingSql(boolean shown) {
        return new Options(dryRun, allowDeletes, preview, progress, range, parameters, cause, shown && dryRun);
    }

    /** Whether the run changes tables, and so belongs in the history. */
    public boolean writes() {
        return !dryRun && preview == null;
    }
}
