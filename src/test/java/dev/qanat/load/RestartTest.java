package dev.qanat.load;

import static java.util.stream.Collectors.joining;

import dev.qanat.testing.Outcome;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A memo outlasts a restart of its server, but not the restore of a backup. */
class RestartTest extends OnMemos {
    @TempDir
    Path files;

    private EmbeddedPostgres server;

    @Override
    String url() throws IOException {
        server = EmbeddedPostgres.builder()
                .setDataDirectory(files.resolve("data"))
                .setCleanDataDirectory(false)
                .setLocaleConfig("locale", "C")
                .setPGStartupWait(Duration.ofMinutes(2))
                .setPort(server == null ? 0 : server.getPort())
                .start();
        return server.getJdbcUrl("postgres", "postgres");
    }

    @AfterEach
    void stop() throws IOException {
        server.close();
    }

    private void restart(Callable<?> meanwhile) throws Exception {
        database.close();
        server.close();
        meanwhile.call();
        connect();
    }

    private Outcome run(String word) {
        project.write(
                "t.csv",
                IntStream.rangeClosed(1, ROWS)
                        .mapToObj(id -> id + "," + (id == 5 ? word : "x") + "\n")
                        .collect(joining("", "id,a\n", "")));
        return project.run();
    }

    private int copy(String from, String to) throws Exception {
        return new ProcessBuilder("sh", "-c", "rm -rf $1 && cp -a $0 $1", from, to)
                .directory(files.toFile())
                .start()
                .waitFor();
    }

    @Test
    void aMemoOutlastsARestartButNotARestore() throws Exception {
        sql("CREATE TABLE t (id int PRIMARY KEY, a text)");
        project.dataflow("t", "source: { file: t.csv }\ndestination: { connection: db, table: t, key: id }");
        run("one").counted("+" + ROWS);
        restart(() -> copy("data", "backup"));
        assertMapped(1, run("two").counted("~1 =" + (ROWS - 1)));

        restart(() -> copy("backup", "data"));
        // Other transactions take the ids that the lost run had.
        for (int i = 0; i < 20; i++) {
            sql("UPDATE t SET a = a WHERE id = 9");
        }
        run("two").counted("~1 =" + (ROWS - 1)).tookStrategy("compare-here", "of a sample");
    }
}
