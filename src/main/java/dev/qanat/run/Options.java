package dev.qanat.run;

import dev.qanat.rows.Rows;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What is asked of a run.
 *
 * @param allowDeletes lifts the guard against deleting too much
 * @param preview if given, the run only reads and shapes rows, and hands them over
 * @param parameters in place of the dataflow's defaults
 */
public record Options(
        boolean plan,
        boolean allowDeletes,
        @Nullable Preview preview,
        Progress progress,
        Reach reach,
        Map<String, String> parameters) {
    public static final Options RUN = of(false, false, Progress.NONE);

    /**
     * Where a preview stops.
     *
     * @param step the id of one of the query's steps, or "read"; null for after the last
     */
    public record Preview(String query, @Nullable String step, Consumer<Rows> viewer) {}

    /** How much an incremental source reads, if not just what is new: everything, or a range of its cursor. */
    public record Reach(
            boolean full, @Nullable String since, @Nullable String until) {
        public boolean backfill() {
            return since != null || until != null;
        }
    }

    public static Options of(boolean plan, boolean allowDeletes, Progress progress) {
        return new Options(plan, allowDeletes, null, progress, new Reach(false, null, null), Map.of());
    }

    public Options with(Map<String, String> given) {
        return new Options(plan, allowDeletes, preview, progress, reach, given);
    }

    /** Whether the run changes tables, and so belongs in the history. */
    public boolean writes() {
        return !plan && preview == null;
    }
}
