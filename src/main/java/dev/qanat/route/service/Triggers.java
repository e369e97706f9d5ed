package dev.qanat.route.service;

import dev.qanat.definition.Dataflow;
import dev.qanat.definition.Durations;
import dev.qanat.definition.TriggerSpec;
import dev.qanat.failure.Failure;
import dev.qanat.run.Backlog;
import dev.qanat.run.LiveRun;
import dev.qanat.run.RunResult;
import dev.qanat.run.TriggerMarks;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.apache.camel.CamelContext;
import org.jspecify.annotations.Nullable;

/**
 * Requests runs when triggers fire: schedules, watched files, and other dataflows' successes. The store keeps a mark of
 * what each trigger last saw (a time, a digest of files or a run's id), so that a firing counts once among replicas.
 */
final class Triggers {
    private static final String WATCH = "watch";
    private static final String AFTER = "after ";

    private final CamelContext context;
    private final Backlog backlog;
    private final ProjectReloader reloader;
    private final Dispatcher dispatcher;
    private final HealthRegistry healthRegistry;
    private final Map<String, FileWatch> watches = new ConcurrentHashMap<>();
    private final Set<String> polling = ConcurrentHashMap.newKeySet();
    private final ExecutorService watchThreads;

    /** The marks that this process last gave the store, by dataflow and trigger. */
    private final Map<List<String>, String> marks = new ConcurrentHashMap<>();

    /** Firings that the store has yet to take. Quartz does not repeat one whose job failed. */
    private final Map<List<String>, Firing> pendingFirings = new ConcurrentHashMap<>();

    /** The same for the successes of this process. */
    private final Deque<Success> pendingSuccesses = new ArrayDeque<>();

    private volatile @Nullable TriggerScheduler triggerScheduler;
    private volatile @Nullable Deployment reconciled;

    private record Firing(Instant scheduled, boolean runs) {}

    private record Success(String follower, String dataflow, long run) {}

    Triggers(
            CamelContext context,
            Backlog backlog,
            ProjectReloader reloader,
            Dispatcher dispatcher,
            HealthRegistry healthRegistry) {
        this.context = context;
        this.backlog = backlog;
        this.reloader = reloader;
        this.dispatcher = dispatcher;
        this.healthRegistry = healthRegistry;
        // A poll that is asked for while the service stops is dropped.
        this.watchThreads = new ThreadPoolExecutor(
                0,
                Integer.MAX_VALUE,
                1,
                TimeUnit.MINUTES,
                new SynchronousQueue<>(),
                work -> context.getExecutorServiceManager().newThread("watch", work),
                new ThreadPoolExecutor.DiscardPolicy());
    }

    /** Brings the triggers in line with the current snapshot, unless they are already. */
    synchronized void reconcile() {
        Deployment deployment = reloader.current();
        ProjectSnapshot snapshot = deployment.snapshot();
        if (deployment.equals(reconciled)) {
            return;
        }
        Instant now = Instant.now();
        Map<String, Map<String, String>> first = new HashMap<>();
        snapshot.versions().forEach((name, version) -> first.put(name, firstMarks(version.dataflow(), now)));
        // A dataflow with a mistake catches up when it is mended, and other replicas may have a sound version of it.
        List<String> spared = reloader.errors().keySet().stream()
                .filter(name -> !first.containsKey(name))
                .toList();
        backlog.marks().keep(first, spared);
        Map<String, Map<String, String>> stored = backlog.marks().all();
        Map<String, List<Schedule>> schedules = new HashMap<>();
        snapshot.versions()
                .forEach((name, version) -> schedules.put(
                        name,
                        version.dataflow().spec().trigger().stream()
                                .flatMap(trigger -> Schedule.of(
                                        trigger,
                                        words -> Instant.parse(stored.getOrDefault(name, Map.of())
                                                .getOrDefault(words, now.toString())),
                                        now)
                                        .stream())
                                .toList()));
        if (triggerScheduler == null
                && (backlog.shared().isPresent() || schedules.values().stream().anyMatch(each -> !each.isEmpty()))) {
            triggerScheduler = new TriggerScheduler(context, backlog.shared(), this::onFired, () -> reconciled = null);
        }
        Optional.ofNullable(triggerScheduler).ifPresent(running -> running.reconcile(schedules, spared));
        marks.clear();
        watches.keySet().retainAll(snapshot.versions().keySet());
        reconciled = deployment;
    }

    /**
     * The marks that new triggers start with: a schedule has missed nothing, an interval is due, and files that are
     * there already count as new.
     */
    private Map<String, String> firstMarks(Dataflow dataflow, Instant now) {
        Map<String, String> first = new HashMap<>();
        for (TriggerSpec trigger : dataflow.spec().trigger()) {
            if (trigger.cron() != null) {
                first.put(trigger.cronWords(), now.toString());
            }
            if (trigger.every() != null) {
                first.put(
                        trigger.everyWords(),
                        now.minus(Durations.parse(trigger.every()).orElseThrow())
                                .toString());
            }
            if (trigger.watch()) {
                first.put(WATCH, FileWatch.NONE);
            }
            trigger.after().forEach(other -> first.put(AFTER + other, Long.toString(backlog.lastSuccess(other))));
        }
        return first;
    }

    private void onFired(String dataflow, String words, Instant scheduled) {
        pendingFirings.merge(
                List.of(dataflow, words),
                new Firing(scheduled, admits(dataflow, words)),
                (one, other) -> new Firing(
                        Collections.max(List.of(one.scheduled(), other.scheduled())), one.runs() || other.runs()));
        healthRegistry.guard(HealthRegistry.STORE, this::storeFirings);
    }

    /** Whether the steps that a user gave the schedule's route let this firing through. */
    private boolean admits(String dataflow, String words) {
        return reloader.use(deployment -> {
            try {
                return deployment.engine().wiring().admits(dataflow, words);
            } catch (Failure e) {
                RunResult refused = RunResult.refused(dataflow, e);
                Service.log(refused);
                deployment.engine().reportFailure(refused);
                return false;
            }
        });
    }

    /** Stores the pending firings, as requests for runs. */
    void storeFirings() {
        pendingFirings.forEach((trigger, firing) -> {
            // Quartz repeats the firing of a replica that died, perhaps after later ones.
            fire(
                    trigger.get(0),
                    trigger.get(1),
                    firing.scheduled().toString(),
                    stored -> Instant.parse(stored).isBefore(firing.scheduled()),
                    firing.runs());
            pendingFirings.remove(trigger, firing);
        });
    }

    /** Starts the dataflows that come after one that has succeeded since, in this process or in any other. */
    synchronized void pollSuccesses() {
        storeSuccesses();
        eachAfter((name, other) -> pollSuccess(name, other, backlog.lastSuccess(other)));
    }

    /** Starts the dataflows that come after a run of this process. */
    synchronized void succeeded(LiveRun run) {
        eachAfter((name, other) -> run.id()
                .filter(id -> other.equals(run.dataflow()))
                .ifPresent(id -> pendingSuccesses.add(new Success(name, other, id))));
        storeSuccesses();
    }

    private void storeSuccesses() {
        for (Success next = pendingSuccesses.peek(); next != null; next = pendingSuccesses.peek()) {
            long last = backlog.lastSuccess(next.dataflow());
            // No mark stands for a run whose end the store missed, or that one of other Kafka partitions overtook.
            if (!pollSuccess(next.follower(), next.dataflow(), last) && next.run() != last) {
                dispatcher.signal(next.follower(), AFTER + next.dataflow());
            }
            pendingSuccesses.remove();
        }
    }

    private boolean pollSuccess(String name, String other, long run) {
        return fire(name, AFTER + other, Long.toString(run), stored -> Long.parseLong(stored) < run, run > 0);
    }

    private void eachAfter(BiConsumer<String, String> action) {
        Optional.ofNullable(reconciled).map(Deployment::snapshot).ifPresent(snapshot -> snapshot.versions()
                .forEach((name, version) -> version.dataflow().spec().trigger().stream()
                        .flatMap(trigger -> trigger.after().stream())
                        .forEach(other -> action.accept(name, other))));
    }

    /** Each dataflow's files are polled on a thread of their own, so that a silent server holds up no other watch. */
    void pollFiles() {
        reloader.current().snapshot().versions().forEach((name, version) -> {
            if (version.dataflow().isWatched() && polling.add(name)) {
                watchThreads.execute(() -> {
                    try {
                        healthRegistry.guard(new HealthRegistry.Topic(name, WATCH), () -> pollWatch(name));
                    } finally {
                        polling.remove(name);
                    }
                });
            }
        });
    }

    private void pollWatch(String name) {
        reloader.use(deployment -> Optional.ofNullable(
                                deployment.snapshot().versions().get(name))
                        .filter(version -> version.dataflow().isWatched() && deployment.equals(reconciled))
                        .flatMap(version -> watches.computeIfAbsent(name, key -> new FileWatch())
                                .poll(
                                        version.dataflow(),
                                        deployment.engine().wiring().environment())))
                .ifPresent(digest ->
                        fire(name, WATCH, digest, stored -> !stored.equals(digest), !digest.equals(FileWatch.NONE)));
    }

    /** Says whether it asked for a run; see {@link TriggerMarks#move}. */
    private boolean fire(String dataflow, String words, String mark, Predicate<String> outdated, boolean run) {
        List<String> trigger = List.of(dataflow, words);
        boolean asked = !mark.equals(marks.get(trigger)) && backlog.marks().move(dataflow, words, mark, outdated, run);
        marks.put(trigger, mark);
        if (asked) {
            dispatcher.wake(dataflow);
        }
        return asked;
    }

    Map<String, Instant> nextFireTimes() {
        return Optional.ofNullable(triggerScheduler)
                .map(TriggerScheduler::nextFireTimes)
                .orElse(Map.of());
    }

    void stop() {
        watchThreads.shutdown();
        Optional.ofNullable(triggerScheduler).ifPresent(TriggerScheduler::stop);
    }
}
