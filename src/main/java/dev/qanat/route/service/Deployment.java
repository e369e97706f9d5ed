package dev.qanat.route.service;

import dev.qanat.failure.Failure;
import dev.qanat.route.Engine;
import dev.qanat.route.RouteLoader;
import dev.qanat.route.Wiring;
import dev.qanat.run.Environment;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.camel.CamelContext;
import org.apache.camel.Route;
import org.apache.camel.Suspendable;
import org.apache.camel.spi.RouteController;
import org.apache.camel.support.service.ServiceHelper;
import org.slf4j.LoggerFactory;

/**
 * A project snapshot running in a Camel context of its own. It is reference-counted, so that the context stays open
 * until the last run that began in it has ended.
 */
final class Deployment {
    private static final AtomicInteger NUMBERS = new AtomicInteger();

    /** For a message that a consumer which cannot be suspended took at the last moment. */
    private static final int LAST_MESSAGE_SECONDS = 30;

    private final ProjectSnapshot snapshot;
    private final Engine engine;
    private final AtomicInteger references = new AtomicInteger(1);

    private Deployment(ProjectSnapshot snapshot, Engine engine) {
        this.snapshot = snapshot;
        this.engine = engine;
    }

    /**
     * Starts a snapshot. Each file of routes that Camel refuses is reverted to how it was in the {@code earlier} one.
     */
    static Deployment start(
            ProjectSnapshot snapshot, ProjectSnapshot earlier, Environment base, Wiring.Requests requests) {
        while (true) {
            Engine engine = new Engine(snapshot, "qanat-" + NUMBERS.incrementAndGet(), true, base);
            engine.wiring().onRequest(requests);
            Map<String, Failure> broken = engine.addWritten();
            if (broken.isEmpty()) {
                return new Deployment(snapshot, engine);
            }
            engine.close();
            broken.forEach((file, failure) -> snapshot.revertRoutes(file, failure, earlier));
        }
    }

    ProjectSnapshot snapshot() {
        return snapshot;
    }

    Engine engine() {
        return engine;
    }

    /** Starts the hand-written routes that have consumers, and gives the failures of those that do not start. */
    Map<String, Failure> startRoutes() {
        Map<String, Failure> failures = new TreeMap<>();
        for (String id : engine.heldRoutes()) {
            try {
                routes().startRoute(id);
            } catch (Exception e) {
                failures.put("route " + id, RouteLoader.invalid("the route " + id, e));
            }
        }
        return failures;
    }

    /** Stops them, once they have finished the messages in flight or the time is up. */
    void stopRoutes(Duration timeout) {
        Instant deadline = Instant.now().plus(timeout);
        CamelContext context = engine.wiring().context();
        List<Route> held = engine.heldRoutes().stream()
                .map(context::getRoute)
                .filter(Objects::nonNull)
                .toList();
        try {
            // Camel waits for messages with its lock held, and one of them may need it to add the route of a
            // qanat:upsert.
            held.stream()
                    .map(Route::getConsumer)
                    .filter(Suspendable.class::isInstance)
                    .forEach(ServiceHelper::suspendService);
            while (held.stream()
                            .anyMatch(route -> context.getInflightRepository().size(route.getId()) > 0)
                    && Instant.now().isBefore(deadline)) {
                Thread.sleep(20);
            }
            for (Route route : held) {
                routes().stopRoute(route.getId(), LAST_MESSAGE_SECONDS, TimeUnit.SECONDS);
            }
        } catch (Exception e) {
            LoggerFactory.getLogger(Deployment.class).debug("A route did not stop cleanly.", e);
        }
    }

    private RouteController routes() {
        return engine.wiring().context().getRouteController();
    }

    /** Keeps the context open until {@link #release}. False if it is closed already. */
    boolean retain() {
        return references.getAndUpdate(count -> count == 0 ? 0 : count + 1) > 0;
    }

    void release() {
        if (references.decrementAndGet() == 0) {
            engine.close();
        }
    }
}
