package dev.qanat.project;

import dev.qanat.definition.ConnectionRules;
import dev.qanat.definition.ConnectionSpec;
import dev.qanat.definition.Dataflow;
import dev.qanat.definition.Settings;
import dev.qanat.definition.bind.YamlBinder;
import dev.qanat.definition.bind.YamlDocument;
import dev.qanat.failure.Bom;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Mistake;
import dev.qanat.failure.Secrets;
import dev.qanat.failure.Wording;
import dev.qanat.spi.Connectors;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.nodes.Node;

/** A project's folder, and the definitions and settings in it. */
public final class Project {
    static final String CONNECTIONS = "config/connections.yaml";
    static final String PROPERTIES = "config/application.properties";

    private static final int MAX_FOLDER_DEPTH = 8;
    static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{M}\\p{N}_.-]*");

    private final Path folder;
    private final Properties settings = new Properties();
    private final Map<String, Optional<ConnectionSpec>> connections = new LinkedHashMap<>();
    private final YamlDocument connectionsFile = new YamlDocument(CONNECTIONS);
    private final YamlDocument propertiesFile = new YamlDocument(PROPERTIES);
    private @Nullable ClassLoader libraries;
    private @Nullable Connectors connectors;

    public Project(Path folder) {
        this.folder = folder.toAbsolutePath().normalize();
        if (!Files.isDirectory(this.folder)) {
            throw Failure.definition(
                    "Cannot open the project " + folder + ": there is no such folder. qanat init makes one.");
        }
        if (Files.exists(path(PROPERTIES), LinkOption.NOFOLLOW_LINKS)) {
            readProperties();
        }
        if (Files.exists(path(CONNECTIONS), LinkOption.NOFOLLOW_LINKS)) {
            connectionsFile.read(path(CONNECTIONS)).ifPresent(this::readConnections);
        }
    }

    private void readProperties() {
        Properties reader = new Properties() {
            @Override
            public synchronized @Nullable Object put(Object name, Object value) {
                Secrets.rememberSetting(name.toString(), value.toString());
                Object earlier = settings.put(name, value);
                if (earlier != null && !earlier.equals(value)) {
                    propertiesFile.add("", Wording.quoted(name.toString()) + " is given twice. Remove one.");
                }
                return null;
            }
        };
        try {
            reader.load(new StringReader(Bom.strip(Files.readString(path(PROPERTIES)))));
        } catch (IOException e) {
            throw Failure.io("read " + PROPERTIES, e);
        } catch (IllegalArgumentException e) {
            propertiesFile.add("", "A backslash starts an escape here. Write it twice, or use a slash.");
        }
    }

    private void readConnections(Node root) {
        YamlBinder binder = new YamlBinder(connectionsFile);
        binder.entries(root, "").forEach((name, node) -> {
            if (name.equals(ConnectionSpec.LOCAL)
                    || name.startsWith("qanat")
                    || !NAME.matcher(name).matches()) {
                connectionsFile.add(
                        "/" + name,
                        "A connection's name has only letters, digits, _, - and dots; local and qanat… are taken.");
            }
            Optional<ConnectionSpec> spec = binder.bind(ConnectionSpec.class, node, "/" + name);
            if (spec.isPresent() && spec.get().addresses().size() != 1 && !binder.isBroken("/" + name)) {
                connectionsFile.add("/" + name, "A connection needs one of url, delta, dataverse, folder and same-as.");
            }
            spec.filter(read -> read.addresses().size() == 1 && !binder.isBroken("/" + name))
                    .ifPresent(read -> ConnectionRules.unusedKeys(read, read.address())
                            .forEach((key, why) -> connectionsFile.add("/" + name + "/" + key, why)));
            spec.ifPresent(Credentials::remember);
            connections.put(name, spec.filter(read -> read.addresses().size() == 1));
        });
    }

    public Path folder() {
        return folder;
    }

    /** Qanat's own classes, and the jars in {@code lib/}. */
    public synchronized ClassLoader libraries() {
        if (libraries == null) {
            libraries = Libraries.loader(this);
        }
        return libraries;
    }

    synchronized Connectors connectors() {
        if (connectors == null) {
            connectors = Connectors.of(libraries());
        }
        return connectors;
    }

    /** A path as a user gives it: relative ones start at the project's folder. */
    public Path path(String path) {
        return folder.resolve(path).normalize();
    }

    /** The content of {@code config/application.properties}. */
    public Properties properties() {
        return settings;
    }

    /** Fails if a setting or a settings file would be ignored, since every run might then load the wrong place. */
    public void checkSettings() {
        List<Mistake> mistakes = new ArrayList<>(propertiesFile.mistakes());
        mistakes.addAll(UnreadFiles.settings(this));
        mistakes.addAll(SettingRules.mistakes(this, System.getenv(), System.getProperties()));
        if (!mistakes.isEmpty()) {
            throw Mistake.failure(mistakes);
        }
    }

    /** A failure for each file that seems meant as a dataflow, a route or a library, but is not read as one. */
    public Map<String, Failure> unreadFiles() {
        Map<String, Failure> failures = new LinkedHashMap<>();
        UnreadFiles.others(this).forEach(mistake -> failures.put(mistake.file(), Mistake.failure(List.of(mistake))));
        return failures;
    }

    public Map<String, ConnectionSpec> connections() {
        if (!connectionMistakes().isEmpty()) {
            throw Mistake.failure(connectionMistakes());
        }
        Map<String, ConnectionSpec> valid = new LinkedHashMap<>();
        connections.forEach((name, spec) -> valid.put(name, spec.orElseThrow()));
        return valid;
    }

    /** The name for a connection as the command line gives it. An address is declared as a connection of its own. */
    public String connectionFor(String nameOrUrl) {
        if (!nameOrUrl.contains(":")) {
            return nameOrUrl;
        }
        Secrets.rememberIn(nameOrUrl);
        String name = "given-" + ConnectionSpec.database(nameOrUrl).orElse("address");
        connections.put(name, Optional.of(ConnectionSpec.of(nameOrUrl, null, null)));
        return name;
    }

    /** Every declared connection by name; empty for one that has a mistake. */
    Map<String, Optional<ConnectionSpec>> declaredConnections() {
        return connections;
    }

    public List<Mistake> connectionMistakes() {
        return connectionsFile.mistakes();
    }

    /** The files in a folder of the project, sorted and without hidden ones; none if there is no such folder. */
    public List<Path> files(String subfolder) {
        return files(subfolder, name -> true);
    }

    /** Those of them whose names are {@code wanted}. */
    List<Path> files(String subfolder, Predicate<String> wanted) {
        if (!Files.isDirectory(path(subfolder))) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(path(subfolder))) {
            return files.filter(file -> !file.getFileName().toString().startsWith(".")
                            && wanted.test(file.getFileName().toString())
                            && Files.isRegularFile(file))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw Failure.io("list " + subfolder, e);
        }
    }

    /** The paths of all files in and below a folder of the project, without hidden ones. */
    public List<String> tree(String subfolder) {
        String[] names = path(subfolder).toFile().list();
        if (names == null || subfolder.split("/", -1).length > MAX_FOLDER_DEPTH) {
            return List.of();
        }
        return Stream.of(names)
                .filter(name -> !name.startsWith("."))
                .sorted()
                .map(name -> subfolder + "/" + name)
                .flatMap(file -> Files.isDirectory(path(file)) ? tree(file).stream() : Stream.of(file))
                .toList();
    }

    /** Those that have a definition, and those that have only a route. */
    public List<String> dataflowNames() {
        return new RouteFiles(this).dataflowNames();
    }

    /** The dataflow as it runs: from its route if that was edited, and else from its definition. Fails with its mistakes. */
    public Dataflow dataflow(String name) {
        return new RouteFiles(this).dataflow(name);
    }

    /**
     * A dataflow that has no file, and whose rows arrive in a message.
     *
     * @param place what error messages show instead of a file name
     */
    public Dataflow messageDataflow(String name, String place, Node definition) {
        return new DataflowBinder(this, new YamlDocument(place)).bind(name, definition, DataflowBinder.Origin.MESSAGE);
    }

    /** Adds the mistakes of such a dataflow to those of the file that it is written in. */
    public void checkMessageDataflow(Node definition, YamlDocument document) {
        YamlDocument own = new YamlDocument(document.file());
        try {
            new DataflowBinder(this, own).bind("message", definition, DataflowBinder.Origin.MESSAGE);
        } catch (Failure reported) {
            document.addAll(own);
        }
    }

    /**
     * A setting's value. Fails if the setting is written but its placeholder has no value, so that no default applies
     * silently.
     */
    public Optional<String> setting(Function<String, Optional<String>> lookup, String name) {
        Optional<String> value = lookup.apply(name).map(String::strip);
        if (value.isEmpty() && settings.containsKey(name)) {
            throw Failure.definition(
                    "Cannot use " + name + " in config/application.properties: its {{placeholder}} has no value."
                            + " Set the environment variable, or remove the setting.");
        }
        return value;
    }

    /** The {@code qanat.*} settings. {@code lookup} gives a property's value if it is set. */
    public Settings settings(Function<String, Optional<String>> lookup, boolean serving) {
        return Settings.of(folder, name -> setting(lookup, name), serving);
    }
}
