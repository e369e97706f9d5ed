package dev.qanat.connection;

import java.util.Collection;
import dev.qanat.definition.ConnectionSpec;
import dev.qanat.failure.Failure;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import dev.qanat.definition.Project;
import dev.qanat.failure.Secrets;
import dev.qanat.definition.Settings;
import java.util.function.UnaryOperator;
import dev.qanat.failure.Wording;
import static java.util.Objects.requireNonNull;

/** A project's connections, by name. */
public final class Connections {
    private final Map<String, ConnectionSpec> specs;
    private final Map<String, Database> databases = new LinkedHashMap<>();
    private final UnaryOperator<String> placeholders;

    /** {@code placeholders} fills in those of a text, and throws IllegalArgumentException for one with no value. */
    public Connections(Project project, Settings settings, UnaryOperator<String> placeholders) {
        this.specs = project.connections();
        this.placeholders = placeholders;
        ConnectionSpec local = new ConnectionSpec("jdbc:duckdb:" + settings.home().resolve("local.duckdb"), null, null);
        databases.put(ConnectionSpec.LOCAL, new Database(ConnectionSpec.LOCAL, () -> local, project.folder()));
        specs.keySet().forEach(name -> databases.put(name, new Database(name, () -> resolved(name), project.folder())));
    }

    private ConnectionSpec resolved(String name) {
        ConnectionSpec spec = requireNonNull(specs.get(name));
        String password = spec.password() == null ? null : fill(spec.password(), "the password of " + name);
        if (password != null) {
            Secrets.remember(password);
        }
        return new ConnectionSpec(
                fill(spec.url(), "the url of " + name),
                spec.user() == null ? null : fill(spec.user(), "the user of " + name),
                password);
    }

    /** The text of a definition with its placeholders filled in; {@code what} names it if one has no value. */
    public String fill(String text, String what) {
        try {
            return text.contains("{{") ? placeholders.apply(text) : text;
        } catch (IllegalArgumentException e) {
            // Camel's own message repeats the whole text, which may hold a secret.
            Matcher key = Pattern.compile("key \\[([\\w.:-]+)]").matcher(String.valueOf(e.getMessage()));
            throw Failure.definition("Cannot fill in " + what + ": "
                    + (key.find() ? "{{" + key.group(1) + "}}" : "a {{placeholder}}")
                    + " has no value. Set the environment variable, or the property in config/application.properties.");
        }
    }

    public Collection<Database> databases() {
        return databases.values();
    }

    public Database database(String name) {
        Database database = databases.get(name);
        if (database == null) {
            throw Failure.definition("Cannot find the connection " + Wording.quoted(name)
                    + " in config/connections.yaml. " + Wording.suggestion(name, databases.keySet()));
        }
        return database;
    }
}
