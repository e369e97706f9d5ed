package dev.qanat.route;

import static java.util.stream.Collectors.toSet;

import dev.qanat.definition.bind.YamlDocument;
import dev.qanat.definition.route.PatternRules;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Secrets;
import dev.qanat.project.DataflowRoute;
import dev.qanat.project.Definitions;
import dev.qanat.project.RouteFiles;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Adds a project's files of routes to its Camel context as they are needed, each once, and remembers which are broken. */
final class LoadedRoutes {
    private static final Pattern START = Pattern.compile("from:[\\s{]*+uri:\\s*+[\"']?direct:([\\p{L}\\p{N}_.-]+)");
    private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{M}\\p{N}_.-]++");

    /** What applies to the routes of other files, and so must be there before them. */
    private static final Pattern SHARED =
            Pattern.compile("(?m)^[-\\s{\\[]*+(routeConfiguration|routeTemplate|beans)\\s*+:");

    private final Definitions definitions;
    private final Wiring wiring;
    private final Map<String, Optional<Failure>> loaded = new LinkedHashMap<>();
    private @Nullable Map<String, String> handWritten;

    LoadedRoutes(Definitions definitions, Wiring wiring) {
        this.definitions = definitions;
        this.wiring = wiring;
    }

    private Map<String, String> handWritten() {
        if (handWritten == null) {
            handWritten = definitions.handWrittenRoutes();
        }
        return handWritten;
    }

    /** Adds a dataflow's route, and those that it may call. With {@code save}, its file is brought up to date. */
    synchronized void addDataflow(String name, boolean save) {
        DataflowRoute route = wiring.route(name);
        if (!loaded.containsKey(route.file())) {
            if (save) {
                new RouteFiles(definitions.project()).save(route);
            }
            addShared(save);
            boolean calls = route.edited() || route.dataflow().callsRoutes();
            add(route.file(), calls ? route.text() : "", save, () -> wiring.add(route));
        }
        loaded.getOrDefault(route.file(), Optional.empty()).ifPresent(failure -> {
            throw failure;
        });
    }

    /** Gives the failures of those that are broken, by file. */
    synchronized Map<String, Failure> addHandWritten(boolean save) {
        addShared(save);
        handWritten().forEach((file, text) -> addHandWritten(file, text, save));
        Map<String, Failure> broken = broken();
        broken.keySet().retainAll(handWritten().keySet());
        return broken;
    }

    /** Adds the hand-written and the edited routes, and gives the failures of those that are broken, by file. */
    synchronized Map<String, Failure> addWritten() {
        addHandWritten(false);
        definitions.dataflowNames().forEach(name -> addQuietly(name, false, DataflowRoute::edited));
        return broken();
    }

    private Map<String, Failure> broken() {
        Map<String, Failure> broken = new LinkedHashMap<>();
        loaded.forEach((file, failure) -> failure.ifPresent(why -> broken.put(file, why)));
        return broken;
    }

    /** All of them go in before any route that they name, which might otherwise miss the later ones. */
    private void addShared(boolean save) {
        List<String> fresh = handWritten().keySet().stream()
                .filter(file -> !loaded.containsKey(file)
                        && SHARED.matcher(handWritten().getOrDefault(file, "")).find())
                .toList();
        fresh.forEach(
                file -> build(file, () -> buildHandWritten(file, handWritten().getOrDefault(file, ""))));
        fresh.forEach(file -> addCalled(handWritten().getOrDefault(file, ""), save));
    }

    private void addHandWritten(String file, String text, boolean save) {
        add(file, text, save, () -> buildHandWritten(file, text));
    }

    /** {@code written} is the file's text if it may call other routes, and else empty. */
    private void add(String file, String written, boolean save, Runnable building) {
        if (!written.isEmpty()) {
            wiring.expectOwnSteps();
        }
        if (build(file, building) && !written.isEmpty()) {
            addCalled(written, save);
        }
    }

    /** Says whether the file was new, and is sound. */
    private boolean build(String file, Runnable building) {
        if (loaded.putIfAbsent(file, Optional.empty()) != null) {
            return false;
        }
        try {
            building.run();
            return true;
        } catch (Failure e) {
            loaded.put(file, Optional.of(e));
            return false;
        }
    }

    /** An address may be put together from parameters, so a dataflow counts as called wherever its name stands. */
    private void addCalled(String text, boolean save) {
        addHandWritten(save);
        Set<String> words = NAME.matcher(text).results().map(MatchResult::group).collect(toSet());
        definitions.dataflowNames().stream()
                .filter(words::contains)
                .forEach(name -> addQuietly(name, save, route -> true));
    }

    /** A dataflow's mistakes are its own to report, when it is run. */
    private void addQuietly(String name, boolean save, Predicate<DataflowRoute> wanted) {
        try {
            if (wanted.test(wiring.route(name))) {
                addDataflow(name, save);
            }
        } catch (Failure e) {
            LoggerFactory.getLogger(LoadedRoutes.class).debug("{} cannot be called: {}", name, e.message());
        }
    }

    private void buildHandWritten(String file, String text) {
        Secrets.rememberInYaml(text);
        YamlDocument document = new YamlDocument(file);
        document.parseWhole(text).ifPresent(root -> PatternRules.checkHandWritten(root, document));
        document.requireSound();
        for (MatchResult start : START.matcher(text).results().toList()) {
            if (definitions.dataflowNames().contains(start.group(1))) {
                throw Failure.definition(file + ": The dataflow " + start.group(1)
                        + " has this route's address. Give it another, or edit " + RouteFiles.file(start.group(1))
                        + " instead.");
            }
        }
        wiring.expectOwnSteps();
        wiring.add(file, text);
    }
}
