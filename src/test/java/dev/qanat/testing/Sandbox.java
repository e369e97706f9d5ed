package dev.qanat.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.qanat.cli.Qanat;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A project in a test's folder, used through the command line. */
public record Sandbox(Path folder) {
    public Path write(String file, String text) {
        return write(file, text.getBytes(UTF_8));
    }

    public Path write(String file, byte[] bytes) {
        try {
            Files.createDirectories(folder.resolve(file).getParent());
            return Files.write(folder.resolve(file), bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public String read(String file) {
        try {
            return Files.readString(folder.resolve(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void dataflow(String name, String yaml) {
        write("config/dataflows/" + name + ".yaml", yaml);
    }

    public Outcome qanat(String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        String[] all = Stream.concat(Stream.of("-C", folder.toString()), Stream.of(arguments))
                .toArray(String[]::new);
        int code = Qanat.execute(new PrintWriter(out), new PrintWriter(err), false, all);
        return new Outcome(code, out.toString(), err.toString());
    }

    /** Runs dataflows, or all of them, with --json. */
    public Outcome run(String... arguments) {
        return qanat(
                Stream.concat(Stream.of("run", "--json"), Stream.of(arguments)).toArray(String[]::new));
    }

    /** The rows of a query on {@code local}, as lines of CSV. */
    public List<String> local(String sql) {
        return qanat("query", sql, "--format", "csv")
                .succeeded()
                .out()
                .lines()
                .skip(1)
                .toList();
    }

    /** Runs a statement on {@code local}, without Qanat. */
    public void execute(String sql) {
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:"
                        + Files.createDirectories(folder.resolve(".qanat")).resolve("local.duckdb"));
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (IOException | SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Starts the command line as a process of its own, with these options for Java after the launcher's. */
    public Process start(List<String> javaOptions, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.add("@bin/java.options");
        command.addAll(javaOptions);
        command.addAll(List.of(
                "-XX:TieredStopAtLevel=1", "-Djava.io.tmpdir=" + folder, "-cp", System.getProperty("java.class.path")));
        command.addAll(List.of(Qanat.class.getName(), "-C", folder.toString()));
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command).redirectErrorStream(true).start();
    }

    /** The rows of the last run's first activity of a kind, such as map. */
    @SuppressWarnings("unchecked")
    public int activityRows(String kind) {
        Object id = qanat("history", "--json").json().get(0).get("id");
        List<Map<String, Object>> activities = (List<Map<String, Object>>)
                qanat("history", "--run", id.toString(), "--json").json().get(0).get("activities");
        return activities.stream()
                .filter(activity -> activity.get("name").toString().endsWith("." + kind))
                .map(activity -> ((Number) activity.get("rows")).intValue())
                .findFirst()
                .orElseThrow();
    }
}
