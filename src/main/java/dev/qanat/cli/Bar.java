package dev.qanat.cli;

import dev.qanat.failure.Wording;
import dev.qanat.run.Progress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import org.jspecify.annotations.Nullable;

/** A progress bar, which appears once a run has taken long enough to need one. */
final class Bar implements Progress {
    private static final long PATIENCE_MILLIS = 700;

    private String activity = "";
    private long rows;
    private long done;
    private int generation;
    private boolean waiting;
    private @Nullable ProgressBar bar;

    @Override
    public synchronized void begin(String name, long total) {
        activity = Wording.printable(name);
        rows = total;
        done = 0;
        if (!waiting) {
            waiting = true;
            int run = generation;
            CompletableFuture.delayedExecutor(PATIENCE_MILLIS, TimeUnit.MILLISECONDS)
                    .execute(() -> appear(run));
        }
        draw();
    }

    private synchronized void appear(int run) {
        if (run == generation) {
            bar = new ProgressBarBuilder()
                    .setTaskName("")
                    .setUpdateIntervalMillis(100)
                    .continuousUpdate()
                    .hideEta()
                    .clearDisplayOnFinish()
                    .build();
            draw();
        }
    }

    @Override
    public synchronized void advance(long more) {
        done += more;
        draw();
    }

    private void draw() {
        if (bar != null) {
            bar.maxHint(rows > 0 ? rows : -1).stepTo(done).setExtraMessage(activity);
        }
    }

    @Override
    public synchronized void end() {
        generation++;
        waiting = false;
        if (bar != null) {
            bar.close();
            bar = null;
        }
    }
}
