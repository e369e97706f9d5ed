package dev.qanat.route.service;

import dev.qanat.definition.Dataflow;
import dev.qanat.definition.TriggerSpec;
import dev.qanat.project.DataflowRoute;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A dataflow's status in the service.
 *
 * @param dataflow the version that runs; null if it has never been without a mistake
 * @param route the route that runs
 * @param error a mistake in its files as they are now, or what keeps its triggers from working
 * @param nextRun when its schedule fires next, or its next attempt is due
 */
public record DataflowStatus(
        String name,
        @Nullable Dataflow dataflow,
        @Nullable DataflowRoute route,
        State state,
        @Nullable String error,
        @Nullable Instant nextRun) {

    /** What it is doing, on any replica. */
    public enum State {
        INVALID,
        IDLE,
        WAITING,
        RUNNING,
        RETRYING
    }

    /** What starts it, in a few words each. */
    public List<String> triggers() {
        return dataflow == null
                ? List.of()
                : dataflow.isConsumed()
                        ? List.of(Subscriptions.CAUSE)
                        : dataflow.spec().trigger().stream()
                                .map(TriggerSpec::words)
                                .toList();
    }
}
