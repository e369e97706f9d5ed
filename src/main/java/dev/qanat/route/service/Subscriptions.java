package dev.qanat.route.service;

import static java.util.Objects.requireNonNull;

import dev.qanat.concurrent.Background;
import dev.qanat.definition.Dataflow;
import dev.qanat.definition.TriggerSpec;
import dev.qanat.failure.Failure;
import dev.qanat.project.DataflowRoute;
import dev.qanat.route.Engine;
import dev.qanat.route.Wiring;
import dev.qanat.route.queue.Queues;
import dev.qanat.run.RunResult;
import dev.qanat.spi.Options;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.LoggerFactory;

/** The consumers of the dataflows' queues. An edit restarts only those that it concerns. */
final class Subscriptions {
    /** The cause that the history records for the run of a batch. */
    static final String CAUSE = "messages";

    private final ProjectReloader reloader;
    private final Dispatcher dispatcher;
    private final HealthRegistry healthRegistry;
    private final Map<String, Running> running = new ConcurrentHashMap<>();
    private boolean closed;

    /**
     * A dataflow's consumers, the deployment whose connections they use, and a fingerprint of all that they depend on.
     */
    private record Running(List<AutoCloseable> consumers, Deployment deployment, String fingerprint) {}

    Subscriptions(ProjectReloader reloader, Dispatcher dispatcher, HealthRegistry healthRegistry) {
        this.reloader = reloader;
        this.dispatcher = dispatcher;
        this.healthRegistry = healthRegistry;
    }

    /** Brings the consumers in line with the current snapshot. */
    synchronized void reconcile() {
        Deployment deployment = reloader.current();
        ProjectSnapshot snapshot = deployment.snapshot();
        Map<String, String> wanted = new HashMap<>();
        snapshot.versions().forEach((name, version) -> {
            Dataflow dataflow = version.dataflow();
            if (!closed && (dataflow.isConsumed() || !queueTriggers(dataflow).isEmpty())) {
                wanted.put(name, fingerprint(snapshot, name));
            }
        });
        // All at once, since each waits for its current batch.
        running.entrySet().stream()
                .filter(entry -> !entry.getValue().fingerprint().equals(wanted.get(entry.getKey())))
                .map(entry -> CompletableFuture.runAsync(() -> stop(entry.getKey()), Background::execute))
                .toList()
                .forEach(CompletableFuture::join);
        wanted.forEach((name, fingerprint) -> {
            if (!running.containsKey(name) && deployment.retain()) {
                running.put(name, new Running(start(snapshot.dataflow(name), deployment), deployment, fingerprint));
            }
        });
    }

    private static String fingerprint(ProjectSnapshot snapshot, String name) {
        DataflowRoute version = snapshot.versions().get(name);
        return version == null ? "" : version.dataflow() + snapshot.connectionsFingerprint();
    }

    private static List<TriggerSpec> queueTriggers(Dataflow dataflow) {
        return dataflow.spec().trigger().stream()
                .filter(trigger -> trigger.queue() != null)
                .toList();
    }

    private List<AutoCloseable> start(Dataflow dataflow, Deployment deployment) {
        String name = dataflow.name();
        Wiring wiring = deployment.engine().wiring();
        Function<String, Consumer<Optional<Failure>>> health = queue -> failure -> {
            if (healthRegistry.update(new HealthRegistry.Topic(name, "queue " + queue), failure)) {
                deployment.engine().reportFailure(RunResult.refused(name, failure.orElseThrow()));
            }
        };
        if (dataflow.isConsumed()) {
            return List.of(Queues.consume(
                    wiring.context(),
                    wiring.environment(),
                    dataflow,
                    batch -> load(name, batch, deployment),
                    health.apply("")));
        }
        return queueTriggers(dataflow).stream()
                .map(trigger -> Queues.listen(
                        wiring.context(),
                        wiring.environment(),
                        dataflow,
                        requireNonNull(trigger.connection()),
                        requireNonNull(trigger.queue()),
                        () -> dispatcher.signal(name, "queue " + trigger.queue()),
                        health.apply(trigger.connection() + "/" + trigger.queue())))
                .toList();
    }

    /** An edit may have given the dataflow another queue and table, which must not get the last batch of the old one. */
    private RunResult load(String name, Object batch, Deployment own) {
        return dispatcher.inSlot(() -> reloader.use(current -> {
            boolean same = current.equals(own)
                    || fingerprint(current.snapshot(), name).equals(fingerprint(own.snapshot(), name));
            return Engine.outcome(name, (same ? current : own).engine().send(name, batch, Options.RUN.because(CAUSE)));
        }));
    }

    private void stop(String name) {
        Running stopping = requireNonNull(running.remove(name));
        for (AutoCloseable consumer : stopping.consumers()) {
            try {
                consumer.close();
            } catch (Exception e) {
                LoggerFactory.getLogger(Subscriptions.class).debug("{}: A consumer did not stop cleanly.", name, e);
            }
        }
        healthRegistry.forget(topic -> topic.subject().equals(name));
        stopping.deployment().release();
    }

    boolean has(String name) {
        return running.containsKey(name);
    }

    synchronized void close() {
        closed = true;
        reconcile();
    }
}
