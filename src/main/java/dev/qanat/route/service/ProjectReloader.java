package dev.qanat.route.service;

import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.project.DataflowRoute;
import dev.qanat.project.RouteFiles;
import dev.qanat.route.Wiring;
import dev.qanat.run.Environment;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reloads the project when its files change, and keeps a {@link Deployment} running for their latest snapshot. */
final class ProjectReloader {
    private static final Logger LOG = LoggerFactory.getLogger(ProjectReloader.class);

    /** An editor may save in several steps, so files are read only when they have stayed the same for this long. */
    private static final Duration DEBOUNCE = Duration.ofMillis(300);

    private final Environment base;
    private final Wiring.Requests requests;
    private volatile Deployment current;
    private volatile Map<String, Failure> errors = Map.of();
    private List<String> read;
    private List<String> seen;
    private Instant seenAt = Instant.now();
    private @Nullable ProjectSnapshot unsaved;

    ProjectReloader(Environment base, Wiring.Requests requests) {
        this.base = base;
        this.requests = requests;
        read = stamps();
        seen = read;
        ProjectSnapshot none = ProjectSnapshot.empty(base.project());
        current = Deployment.start(none.next(base.settings()), none, base, requests);
        report(current.snapshot().errors());
        unsaved = current.snapshot();
    }

    Deployment current() {
        return current;
    }

    /** The mistakes in the files as they are now. */
    Map<String, Failure> errors() {
        return errors;
    }

    /** Does some work in the current deployment, which stays open until it is done. */
    <T> T use(Function<Deployment, T> work) {
        Deployment deployment = current;
        while (!deployment.retain()) {
            if (deployment.equals(current)) {
                throw Service.stopping();
            }
            deployment = current;
        }
        try {
            return work.apply(deployment);
        } finally {
            deployment.release();
        }
    }

    /** If the files have changed what runs, starts the next deployment and gives the old one, to be released. */
    Optional<Deployment> reloadIfChanged() {
        List<String> now = stamps();
        if (!now.equals(seen)) {
            seen = now;
            seenAt = Instant.now();
        }
        if (Instant.now().isBefore(seenAt.plus(DEBOUNCE))) {
            return Optional.empty();
        }
        if (now.equals(read)) {
            saveRoutes();
            return Optional.empty();
        }
        read = now;
        Deployment last = current;
        ProjectSnapshot running = last.snapshot();
        ProjectSnapshot next = running.next(base.settings());
        if (!next.fingerprint().equals(running.fingerprint())) {
            Deployment started;
            try {
                started = Deployment.start(next, running, base, requests);
            } catch (Failure e) {
                next = running.keepingSettings(base.settings(), e);
                started = Deployment.start(next, running, base, requests);
            }
            if (next.fingerprint().equals(running.fingerprint())) {
                started.release();
            } else {
                current = started;
                LOG.info(
                        "The project has changed, and has {} now.",
                        Wording.count(next.versions().size(), "dataflow"));
            }
        }
        report(next.errors());
        unsaved = next;
        saveRoutes();
        return Optional.of(last).filter(old -> !old.equals(current));
    }

    /** Brings the files of routes up to date. The service's start does not wait for that. */
    private void saveRoutes() {
        if (unsaved != null) {
            Collection<DataflowRoute> routes = unsaved.versions().values();
            unsaved = null;
            routes.stream().filter(DataflowRoute::isOutdated).forEach(new RouteFiles(base.project())::save);
        }
    }

    private void report(Map<String, Failure> found) {
        found.forEach((name, failure) -> {
            Failure known = errors.get(name);
            if (known == null || !known.message().equals(failure.message())) {
                LOG.error("{}: {}", name, failure.message());
            }
        });
        errors = found;
    }

    /** Links are followed, since Kubernetes changes a ConfigMap by pointing one at another folder. */
    private List<String> stamps() {
        List<String> stamps = new ArrayList<>();
        for (String folder : List.of("config", "routes")) {
            for (String file : base.project().tree(folder)) {
                try {
                    // Of the files in other folders only the names matter, to report those that are not read.
                    boolean read = file.matches("(config|config/dataflows|routes)/[^/]+");
                    stamps.add(
                            read
                                    ? file + " "
                                            + Files.readAttributes(
                                                    base.project().path(file), "size,lastModifiedTime,fileKey")
                                    : file);
                } catch (IOException changing) {
                    stamps.add(file + " is being changed");
                }
            }
        }
        return stamps;
    }
}
