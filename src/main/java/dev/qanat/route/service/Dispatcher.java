package dev.qanat.route.service;

import static java.util.Objects.requireNonNullElse;

import dev.qanat.concurrent.Cancellation;
import dev.qanat.failure.Failure;
import dev.qanat.route.Attempt;
import dev.qanat.route.Engine;
import dev.qanat.rows.Json;
import dev.qanat.run.Backlog;
import dev.qanat.run.Backlog.Entry;
import dev.qanat.run.LiveRun;
import dev.qanat.run.RunResult;
import dev.qanat.run.RunSlots;
import dev.qanat.run.Runs;
import dev.qanat.spi.Options;
import dev.qanat.spi.Progress;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Executes and retries the requests in the backlog, a bounded number at a time. Each replica has a dispatcher, which
 * takes a dataflow's lock before it works on that dataflow's requests.
 */
final class Dispatcher {
    private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);
    private static final int RETRIES = 3;
    private static final String BACKLOG = "backlog";

    private final Backlog backlog;
    private final ProjectReloader reloader;
    private final Runs runs;
    private final HealthRegistry healthRegistry;
    private final RunSlots slots;
    private final boolean consuming;
    private final ExecutorService workers;

    /** The dataflows that a worker has or is about to have, each with whether it was asked for again since. */
    private final Map<String, Boolean> taken = new HashMap<>();

    /** By dataflow, the id of the request that this replica is running. */
    private final Map<String, Long> runningRequests = new ConcurrentHashMap<>();

    private final Map<Long, CompletableFuture<String>> awaited = new ConcurrentHashMap<>();

    private volatile boolean stopping;

    Dispatcher(
            Backlog backlog,
            ProjectReloader reloader,
            Runs runs,
            HealthRegistry healthRegistry,
            int concurrency,
            boolean consuming,
            ExecutorService workers) {
        this.consuming = consuming;
        this.backlog = backlog;
        this.reloader = reloader;
        this.runs = runs;
        this.healthRegistry = healthRegistry;
        this.slots = new RunSlots(concurrency);
        this.workers = workers;
    }

    /** Asks for a run, and gives its JSON when it has ended, on whichever replica. */
    CompletableFuture<String> request(String name, Options options) {
        CompletableFuture<String> result =
                awaited.computeIfAbsent(backlog.request(name, options), id -> new CompletableFuture<>());
        wake(name);
        return stopping ? CompletableFuture.failedFuture(Service.stopping()) : result.copy();
    }

    /** Asks for a run that nobody waits for. */
    void signal(String name, String cause) {
        backlog.signal(name, cause);
        wake(name);
    }

    /** Looks for requests that are due, were left by a process that is gone, or have ended or been cancelled elsewhere. */
    void poll() {
        List<Long> waitedFor = List.copyOf(awaited.keySet());
        Map<String, Entry> heads = backlog.heads();
        healthRegistry.forget(topic -> topic.aspect().equals(BACKLOG) && !heads.containsKey(topic.subject()));
        heads.forEach((name, head) -> {
            if (head.cancelled() && Objects.equals(runningRequests.get(name), head.id())) {
                cancelLive(name);
            } else if (!runningRequests.containsKey(name) && isDue(head)) {
                wake(name);
            }
        });
        waitedFor.forEach(id -> backlog.result(id).ifPresent(json -> complete(id, json)));
    }

    private boolean isDue(Entry head) {
        return !head.due().isAfter(Instant.now())
                && (head.cancelled() || reloader.current().snapshot().versions().containsKey(head.dataflow()));
    }

    private void complete(long id, String json) {
        Optional.ofNullable(awaited.remove(id)).ifPresent(result -> result.complete(json));
    }

    /** Has a worker look at a dataflow's requests. */
    @SuppressWarnings("FutureReturnValueIgnored")
    void wake(String name) {
        synchronized (taken) {
            if (taken.merge(name, false, (was, first) -> true) || stopping) {
                return;
            }
        }
        inSlotLater(() -> {
            work(name);
            return true;
        });
    }

    private void work(String name) {
        AtomicBoolean worked = new AtomicBoolean();
        try {
            // If this fails the request stays, and the next poll comes back to it.
            healthRegistry.guard(
                    new HealthRegistry.Topic(name, BACKLOG), () -> worked.set(!stopping && processNext(name)));
        } finally {
            runningRequests.remove(name);
            synchronized (taken) {
                if (Objects.equals(taken.remove(name), true) || worked.get()) {
                    wake(name);
                }
            }
        }
    }

    /** Does some work on this thread, once the limit on concurrent runs leaves a slot free. */
    <T> T inSlot(Supplier<T> work) {
        return slots.request().join().use(() -> unlessStopping(work));
    }

    /** The same on a worker thread, which is not occupied while the work waits for its slot. */
    <T> CompletableFuture<T> inSlotLater(Supplier<T> work) {
        return slots.request().thenCompose(slot -> {
            try {
                return CompletableFuture.supplyAsync(() -> slot.use(() -> unlessStopping(work)), workers);
            } catch (RejectedExecutionException stopped) {
                slot.release();
                return CompletableFuture.failedFuture(Service.stopping());
            }
        });
    }

    private <T> T unlessStopping(Supplier<T> work) {
        if (stopping) {
            throw Service.stopping();
        }
        return work.get();
    }

    private boolean processNext(String name) {
        Optional<Cancellation.Scope> lock = backlog.claim(name);
        if (lock.isEmpty()) {
            return false;
        }
        try (Cancellation.Scope held = lock.get()) {
            Optional<Entry> head = backlog.head(name).filter(this::isDue);
            head.ifPresent(request -> reloader.use(deployment -> {
                process(request, deployment);
                return true;
            }));
            return head.isPresent();
        }
    }

    private void process(Entry request, Deployment deployment) {
        String name = request.dataflow();
        if (request.cancelled()) {
            // Beginning fails if a firing has joined the request since, which must not be cancelled with it.
            backlog.begin(request).ifPresent(begun -> end(begun, RunResult.refused(name, cancelled()), deployment));
            return;
        }
        int retries =
                requireNonNullElse(deployment.snapshot().dataflow(name).spec().retries(), RETRIES);
        if (request.state() == Backlog.State.WRITING) {
            abandon(
                    request,
                    "it may have committed, and a second run would append its rows again. Look at the table",
                    deployment);
        } else if (request.state() == Backlog.State.RUNNING && request.attempts() > Math.max(retries, RETRIES)) {
            abandon(
                    request,
                    "it has been tried " + request.attempts() + " times. Check that the process has enough memory",
                    deployment);
        } else {
            backlog.begin(request).ifPresent(begun -> attempt(begun, retries, deployment));
        }
    }

    private void attempt(Entry request, int retries, Deployment deployment) {
        String name = request.dataflow();
        runningRequests.put(name, request.id());
        Attempt attempt = new Attempt(new Progress() {
            @Override
            public void unrepeatable() {
                backlog.writing(request);
            }
        });
        RunResult result = run(name, request.options().with(attempt), deployment);
        if (result.status().equals("interrupted") && attempt.repeatable()) {
            LOG.warn("{}: Rolled back, to be run again after the restart or by another replica.", name);
            backlog.postpone(request, request.attempts() - 1, Instant.EPOCH);
            return;
        }
        attempt.pause(result, request.attempts(), retries)
                .ifPresentOrElse(
                        pause -> backlog.postpone(
                                request, request.attempts(), Instant.now().plus(pause)),
                        () -> end(request, result, deployment));
    }

    /** While a consumer has a dataflow's queue, a run that is asked for gets no messages, and only retries its rejects. */
    RunResult run(String name, Options options, Deployment deployment) {
        Engine engine = deployment.engine();
        boolean consumed = consuming
                && options.writes()
                && deployment.snapshot().dataflow(name).isConsumed();
        return Engine.outcome(name, consumed ? engine.send(name, null, options) : engine.runOnce(name, options));
    }

    private void abandon(Entry request, String why, Deployment deployment) {
        Failure failure = new Failure(
                Failure.Kind.COMMIT_UNKNOWN,
                "Cannot take up the run whose process was killed: " + why + ", then run it by hand.",
                null);
        end(request, RunResult.refused(request.dataflow(), failure), deployment);
    }

    private void end(Entry request, RunResult result, Deployment deployment) {
        Service.log(result);
        if (backlog.end(request, result.json())) {
            complete(request.id(), Json.write(result.json()));
            deployment.engine().reportFailure(result);
        }
    }

    /** Cancels a dataflow's run under way, on whichever replica, or else the one that is next. Says if there was one. */
    boolean cancel(String name) {
        Optional<Entry> head = backlog.head(name);
        boolean own = runningRequests.containsKey(name);
        boolean live = cancelLive(name);
        if (head.isPresent() && (own || !live)) {
            backlog.cancel(head.get());
            wake(name);
        }
        return live || head.isPresent();
    }

    private boolean cancelLive(String name) {
        Optional<LiveRun> live = runs.live().stream()
                .filter(run -> run.dataflow().equals(name))
                .min(Comparator.comparing(LiveRun::plan));
        live.ifPresent(run -> run.cancellation().cancel(cancelled()));
        return live.isPresent();
    }

    private static Failure cancelled() {
        return new Failure(Failure.Kind.CANCELLED, "Cannot finish: the run was cancelled.", null);
    }

    /** Lets no more runs begin. */
    void stop() {
        synchronized (taken) {
            stopping = true;
            workers.shutdown();
        }
    }

    /** Waits for the runs under way to end, and says whether they have. */
    boolean awaitIdle(Instant deadline) throws InterruptedException {
        while (!(workers.isTerminated() && runs.live().isEmpty())
                && Instant.now().isBefore(deadline)) {
            Thread.sleep(20);
        }
        return workers.isTerminated() && runs.live().isEmpty();
    }

    /** Fails the callers that still wait for a result: their runs are left for the next process. */
    void failWaiters() {
        awaited.values().forEach(result -> result.completeExceptionally(Service.stopping()));
    }
}
