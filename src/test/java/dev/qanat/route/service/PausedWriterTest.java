package dev.qanat.route.service;

import static dev.qanat.testing.Eventually.holds;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** A writer that pauses loses no row and has no half of a value stored, and a server that pauses holds up no one else. */
class PausedWriterTest extends Served {
    private void drop(String name, String trigger, String source, String destination) {
        project.dataflow(
                name,
                "%s\nsource: { file: %s/*.csv, %s }\ndestination: { connection: db, table: %2$s, %s }"
                        .formatted(trigger, name, source, destination));
    }

    private void has(String table, String... values) {
        holds(() -> assertThat(sql("SELECT n FROM " + table + " ORDER BY id")).containsExactly(values));
    }

    @Test
    void aWatchWaitsForTheEndOfALine() throws Exception {
        String watch = "trigger: { watch: true }";
        Map<String, List<String>> flows = Map.of(
                "keyed", List.of("", "key: id"),
                "added", List.of("", "mode: append"),
                "moved", List.of("move-to: done", "mode: append"),
                "picked", List.of("pick: new", ""));
        flows.forEach((name, keys) -> {
            drop(name, watch, keys.get(0), keys.get(1));
            project.write(name + "/a.csv", "id,n\n1,10\n2,20");
        });
        drop("unended", watch, "settle: 3s", "key: id");
        project.write("unended/a.csv", "id,n\n1,10\n2,20");
        drop("resumed", watch, "move-to: away", "mode: append");
        project.write("resumed/a.csv", "id,n\n1,10\n");
        start();

        // By now the others have been quiet for longer than a whole file needs.
        has("unended", "10", "20");
        has("resumed", "10");
        holds(() -> assertThat(folder.resolve("away/a.csv")).exists());
        Files.writeString(folder.resolve("away/a.csv"), "2,20\n", APPEND);
        for (String name : flows.keySet()) {
            Files.writeString(folder.resolve(name + "/a.csv"), "00\n3,30\n", APPEND);
        }
        for (String name : flows.keySet()) {
            has(name, "10", "2000", "30");
            holds(() -> assertThat(runs(name)).containsExactly("succeeded"));
        }
        has("resumed", "10", "20");
    }

    @Test
    void aSilentServerHoldsUpNoOtherWatch() throws Exception {
        try (ServerSocket silent = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            project.write("hosts", "");
            project.write(
                    "config/connections.yaml",
                    project.read("config/connections.yaml")
                            + "\nfar: { url: 'sftp://127.0.0.1:%s', user: u, password: not-used, known-hosts: hosts, timeout: 1h }"
                                    .formatted(silent.getLocalPort()));
            drop("far", "trigger: { watch: true }", "connection: far", "key: id");
            drop("near", "trigger: { watch: true }", "", "key: id");
            start();
            opened.add(silent.accept());
            project.write("near/a.csv", "id,n\n1,10\n");
            has("near", "10");
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aRunHeedsAWriterThatHasTheFileOpen() throws Exception {
        drop("moved", "", "move-to: done", "mode: append");
        drop("synced", "trigger: { watch: true }", "", "key: id, delete-missing: true");
        Path file = project.write("moved/a.csv", "");
        Path all = project.write("synced/a.csv", "");
        try (OutputStream writer = Files.newOutputStream(file);
                OutputStream other = Files.newOutputStream(all)) {
            pause(writer, file, "id,n\n1,10\n2,20");
            project.run("moved").failedWith("moved/a.csv: process", "is still writing it", "settle: 0s");
            pause(writer, file, "00\n");
            project.run("moved").counted("+2");
            assertThat(file).exists();
            pause(writer, file, "3,30\n");

            pause(other, all, "id,n\n1,10\n");
            project.run("synced").failedWith("is still writing it");
            drop("synced", "", "settle: 0s", "key: id, delete-missing: true");
            project.run("synced").counted("+1");
        }
        project.run("moved").counted("+1");
        assertThat(file).doesNotExist();
        has("moved", "10", "2000", "30");
    }

    /** Writes, and makes it seem that five minutes have passed since. */
    private static void pause(OutputStream writer, Path file, String text) throws Exception {
        writer.write(text.getBytes(UTF_8));
        Files.setLastModifiedTime(file, FileTime.from(Instant.now().minusSeconds(300)));
    }
}
