package dev.qanat.project;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.qanat.definition.Dataflow;
import dev.qanat.definition.DataflowSpec;
import dev.qanat.definition.route.RouteWriter;
import dev.qanat.definition.validate.TriggerRules;
import dev.qanat.failure.Bom;
import dev.qanat.failure.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** The files in {@code routes/}. A dataflow is what its definition says until its route is edited, and then what that says. */
public record RouteFiles(Project project) implements Definitions, TriggerRules.Neighbours {
    private static final String FOLDER = "routes";
    private static final String EXTENSION = ".camel.yaml";
    private static final Pattern HAS_RUN =
            Pattern.compile("(?m)^[^#\n]*\\bref[\"']?:\\s*+[\"']?" + RouteWriter.RUN + "\\b");

    /** The path of a dataflow's route in the project. */
    public static String file(String dataflow) {
        return FOLDER + "/" + dataflow + EXTENSION;
    }

    @Override
    public List<String> dataflowNames() {
        List<String> defined = new DefinitionFiles(project).names();
        List<String> others = otherThan(defined)
                .filter(this::isDataflow)
                .map(RouteFiles::name)
                .toList();
        return others.isEmpty()
                ? defined
                : Stream.concat(defined.stream(), others.stream())
                        .sorted(Comparator.comparing(name -> name + ".yaml"))
                        .toList();
    }

    private static String name(String file) {
        return file.substring(FOLDER.length() + 1, file.length() - EXTENSION.length());
    }

    /** Whether a file with no definition is a dataflow by itself. One that cannot be read is left for its own error. */
    private boolean isDataflow(String file) {
        try {
            String text = file.endsWith(EXTENSION) ? read(file) : "";
            return !RouteHeader.isUntouched(text) && HAS_RUN.matcher(text).find();
        } catch (Failure unreadable) {
            return false;
        }
    }

    Dataflow dataflow(String name) {
        return edited(name, saved(name))
                .map(route -> route.current().dataflow())
                .orElseGet(() -> new DefinitionFiles(project).dataflow(name));
    }

    @Override
    public DataflowRoute route(String name) {
        String saved = saved(name);
        return edited(name, saved)
                .map(EditedRoute::current)
                .orElseGet(() -> DataflowRoute.generated(new DefinitionFiles(project).dataflow(name), saved));
    }

    /** Like {@link #route}, with an edited route's side of each conflict. */
    public DataflowRoute kept(String name) {
        return edited(name, saved(name)).map(EditedRoute::kept).orElseGet(() -> route(name));
    }

    /** Like {@link #route}, with no edits, unless the route is all that there is. */
    public DataflowRoute regenerated(String name) {
        DefinitionFiles definitions = new DefinitionFiles(project);
        return definitions.has(name) ? DataflowRoute.generated(definitions.dataflow(name), saved(name)) : route(name);
    }

    @Override
    public List<String> upstream(String name) {
        return edited(name, saved(name))
                .map(EditedRoute::unchecked)
                .orElseGet(() -> new DefinitionFiles(project).unchecked(name))
                .map(DataflowSpec::after)
                .orElse(List.of());
    }

    private Optional<EditedRoute> edited(String name, String saved) {
        return Optional.of(saved)
                .filter(text -> !text.isBlank() && !RouteHeader.isUntouched(text))
                .filter(text -> HAS_RUN.matcher(text).find() || new DefinitionFiles(project).has(name))
                .map(text -> new EditedRoute(project, name, text));
    }

    private String saved(String name) {
        return !name.contains("/") && Files.exists(project.path(file(name))) ? read(file(name)) : "";
    }

    /** Brings a route's file up to date, unless it was changed meanwhile. In a read-only folder the route runs from memory. */
    public void save(DataflowRoute route) {
        try {
            if (route.isStale() && saved(route.dataflow().name()).equals(route.saved())) {
                write(route.file(), route.text());
                if (route.edited()) {
                    LoggerFactory.getLogger(RouteFiles.class)
                            .info("{} was edited, and now follows its definition's changes too.", route.file());
                }
            }
        } catch (IOException readOnly) {
            LoggerFactory.getLogger(RouteFiles.class)
                    .debug("{} follows its dataflow in memory only.", route.file(), readOnly);
        }
    }

    @Override
    public Map<String, String> handWrittenRoutes() {
        Map<String, String> texts = new LinkedHashMap<>();
        handWritten().forEach(file -> texts.put(file, read(file)));
        return texts;
    }

    /** The files that are no dataflow's, and that no generator wrote as they are. */
    public List<String> handWritten() {
        return otherThan(project.dataflowNames())
                .filter(file -> !RouteHeader.isUntouched(read(file)))
                .toList();
    }

    /** The untouched files whose dataflow is gone. */
    public List<String> orphans() {
        return otherThan(project.dataflowNames())
                .filter(file -> RouteHeader.isUntouched(read(file)))
                .toList();
    }

    /** Most files are a definition's, and are not even looked at. */
    private Stream<String> otherThan(List<String> names) {
        Set<String> taken = names.stream().map(RouteFiles::file).collect(Collectors.toSet());
        return project.files(FOLDER, name -> name.endsWith(".yaml") && !taken.contains(FOLDER + "/" + name)).stream()
                .map(file -> FOLDER + "/" + file.getFileName());
    }

    /** A file's text, the same whatever an editor or git did to its line ends. */
    public String read(String file) {
        try {
            return Bom.strip(Files.readString(project.path(file))).replace("\r\n", "\n");
        } catch (IOException e) {
            throw Failure.io("read " + file, e);
        }
    }

    /** Writes a file of the project with the line ends that it had, so that no other process sees half of it. */
    public void write(String file, String text) throws IOException {
        Path target = project.path(file);
        boolean crlf =
                Files.exists(target) && Files.readString(target, ISO_8859_1).contains("\r\n");
        Path partial = Files.createDirectories(requireNonNull(target.getParent()))
                .resolve("." + target.getFileName() + "."
                        + ProcessHandle.current().pid());
        Files.move(
                Files.writeString(partial, crlf ? text.replace("\n", "\r\n") : text),
                target,
                StandardCopyOption.ATOMIC_MOVE);
    }
}
