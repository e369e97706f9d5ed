package dev.qanat.run;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import dev.qanat.rows.Rows;

/**
 * What is asked of a run.
 *
 * @param allowDeletes lifts the guard against deleting too much
 * @param preview if given, the run only reads and shapes rows, and hands them over
 */
public record Options(boolean plan, boolean allowDeletes, @Nullable Preview preview, Progress progress) {
    public static final Options RUN = new Options(false, false, null, Progress.NONE);

    /**
     * Where a preview stops.
     *
     * @param step the id of one of the query's steps, or "read"; null for after the last
     */
    public record Preview(String query, @Nullable String step, Consumer<Rows> viewer) {}

    /** Whether the run changes tables, and so belongs in the history. */
    public boolean writes() {
        return !plan && preview == null;
    }
}
