package dev.qanat.route.service;

import static java.util.Objects.requireNonNull;

import dev.qanat.definition.ConnectionSpec;
import dev.qanat.definition.Dataflow;
import dev.qanat.definition.Settings;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.project.DataflowRoute;
import dev.qanat.project.Definitions;
import dev.qanat.project.Project;
import dev.qanat.project.RouteFiles;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The project as the service runs it: each file as it is now or, if that has a mistake, as it last was without one.
 *
 * @param errors the mistakes in the files as they are now, by dataflow or, for other files, by path
 */
record ProjectSnapshot(
        Project project,
        Map<String, DataflowRoute> versions,
        Map<String, String> handWrittenRoutes,
        Map<String, Failure> errors)
        implements Definitions {
    static final String SETTINGS = "config";

    static ProjectSnapshot empty(Project project) {
        return new ProjectSnapshot(project, Map.of(), Map.of(), Map.of());
    }

    /** The snapshot that follows this one, from the files as they are now. */
    ProjectSnapshot next(Settings settings) {
        Failure failure;
        try {
            Project now = new Project(project.folder());
            now.checkSettings();
            now.connections();
            ProjectSnapshot next = read(now, settings);
            // Connections that no longer fit a dataflow would break its running version too.
            Optional<String> stranded = next.errors.keySet().stream()
                    .filter(name -> versions.containsKey(name) && isValid(name))
                    .findFirst();
            if (stranded.isEmpty() || now.connections().equals(project.connections())) {
                return next;
            }
            failure = requireNonNull(next.errors.get(stranded.get()));
        } catch (Failure e) {
            failure = e;
        }
        return keepingSettings(settings, failure);
    }

    /** The next snapshot, with this one's connections and properties in place of those that have a mistake. */
    ProjectSnapshot keepingSettings(Settings settings, Failure failure) {
        ProjectSnapshot next = read(project, settings);
        next.errors.put(SETTINGS, failure);
        return next;
    }

    private boolean isValid(String name) {
        try {
            project.dataflow(name);
            return true;
        } catch (Failure e) {
            return false;
        }
    }

    private ProjectSnapshot read(Project from, Settings settings) {
        RouteFiles files = new RouteFiles(from);
        ProjectSnapshot next = new ProjectSnapshot(from, new TreeMap<>(), new TreeMap<>(), new TreeMap<>());
        next.errors.putAll(from.unreadFiles());
        for (String name : from.dataflowNames()) {
            try {
                DataflowRoute route = files.route(name);
                if (route.dataflow().loads().containsKey(ConnectionSpec.LOCAL)) {
                    settings.requireLocal();
                }

                next.versions.put(name, route);
            } catch (Failure e) {
                next.revert(name, e, this);
            }
        }
        try {
            next.handWrittenRoutes.putAll(files.handWrittenRoutes());
        } catch (Failure e) {
            next.handWrittenRoutes.putAll(handWrittenRoutes);
            next.errors.put("routes", e);
        }
        return next;
    }

    /** Puts back what an earlier snapshot had for a file of routes that Camel refuses. If that is refused too, it goes. */
    void revertRoutes(String file, Failure failure, ProjectSnapshot earlier) {
        Optional<String> dataflow = versions.keySet().stream()
                .filter(name -> route(name).file().equals(file))
                .findFirst();
        String key = dataflow.orElse(file);
        ProjectSnapshot source = errors.containsKey(key) ? empty(project) : earlier;
        if (dataflow.isPresent()) {
            revert(key, failure, source);
        } else {
            errors.putIfAbsent(file, failure);
            handWrittenRoutes.compute(file, (path, text) -> source.handWrittenRoutes.get(path));
        }
    }

    private void revert(String name, Failure failure, ProjectSnapshot earlier) {
        errors.putIfAbsent(name, failure);
        // The change that an edited route lacks may be one that keeps data out of the table.
        versions.compute(
                name,
                (key, version) -> failure.code() == Failure.Code.ROUTE_CONFLICT ? null : earlier.versions.get(key));
    }

    /** Equal for two snapshots that run alike. Unlike the records themselves, their text shows the order of keys. */
    String fingerprint() {
        return connectionsFingerprint()
                + handWrittenRoutes
                + versions.values().stream()
                        .map(version -> version.dataflow() + (version.edited() ? version.text() : ""))
                        .toList();
    }

    /** Equal for two snapshots whose addresses lead to the same places. */
    String connectionsFingerprint() {
        return project.connections().toString() + new TreeMap<>(project.properties());
    }

    @Override
    public DataflowRoute route(String name) {
        DataflowRoute version = versions.get(name);
        if (version == null) {
            throw errors.getOrDefault(
                    name,
                    Failure.definition("Cannot find the dataflow " + Wording.quoted(name) + " in config/dataflows. "
                            + Wording.suggestion(name, versions.keySet())));
        }
        return version;
    }

    @Override
    public List<String> dataflowNames() {
        return List.copyOf(versions.keySet());
    }

    Dataflow dataflow(String name) {
        return route(name).dataflow();
    }
}
