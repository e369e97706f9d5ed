package dev.qanat.run;

import dev.qanat.concurrent.Cancellation;
import dev.qanat.rows.Workspace;
import java.util.HashMap;
import java.util.Map;

/** Divides {@code qanat.memory} evenly among the working runs of this process. A waiting run gets no share. */
final class MemoryBudget {
    private static final Map<LiveRun, Workspace> OPEN = new HashMap<>();

    private MemoryBudget() {}

    /** Gives a workspace, opened with the whole budget, its share until the result is closed. */
    static Cancellation.Scope share(LiveRun run, Workspace workspace) {
        synchronized (OPEN) {
            OPEN.put(run, workspace);
            if (OPEN.size() > 1) {
                divide();
            }
        }
        return () -> {
            synchronized (OPEN) {
                OPEN.remove(run);
                divide();
            }
        };
    }

    /** Divides the budget again, because a run has begun or ceased to wait. */
    static void changed(LiveRun run) {
        synchronized (OPEN) {
            Workspace workspace = OPEN.get(run);
            if (workspace != null && run.waiting().isPresent()) {
                // It keeps a limit to work under, since a statement may still be at work beside the wait.
                workspace.spill();
                workspace.useShare(working() + 1);
            }
            divide();
        }
    }

    private static int working() {
        return (int)
                OPEN.keySet().stream().filter(run -> run.waiting().isEmpty()).count();
    }

    private static void divide() {
        int sharers = Math.max(1, working());
        OPEN.forEach((run, workspace) -> {
            if (run.waiting().isEmpty()) {
                workspace.useShare(sharers);
            }
        });
    }
}
