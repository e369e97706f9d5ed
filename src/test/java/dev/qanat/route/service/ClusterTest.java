package dev.qanat.route.service;

import static dev.qanat.testing.Eventually.holds;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.qanat.testing.Outcome;
import dev.qanat.testing.Sandbox;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.sql.Connection;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Replicas as processes of their own, each with its own home, as on separate machines. */
class ClusterTest extends Served {
    private final Map<String, Process> replicas = new HashMap<>();

    private void replica(String name) throws IOException {
        Process process = project.start(List.of("-Dqanat.home=" + name, "-Dreplica=" + name), "serve", "--port", "0");
        opened.add(process::destroyForcibly);
        replicas.put(name, process);
    }

    @Test
    void eachFiringRunsOnceAndAKilledReplicasRunIsFinishedByAnother() throws Exception {
        project.write("config/application.properties", "qanat.store=store");
        project.write(
                "config/connections.yaml",
                "store: { url: '%s' }\ndb: { url: '%1$s&ApplicationName={{sys:replica:test}}' }".formatted(url));
        project.dataflow("embedded", "source: { file: in.csv }\ndestination: { table: t, key: id }");
        Connection gate = closeGate();
        for (String name : List.of("a", "b", "c")) {
            replica(name);
        }
        for (Process process : replicas.values()) {
            BufferedReader log = new BufferedReader(new InputStreamReader(process.getInputStream(), UTF_8));
            assertThat(log.lines()
                            .takeWhile(line -> !line.contains("is serving"))
                            .toList())
                    .singleElement()
                    .asString()
                    .contains("local in a cluster");
        }
        Instant defined = Instant.now();
        flow("ticks", "mode: append", "trigger: { cron: '*/2 * * * * ?' }");
        flow("daily", "mode: append", "trigger: { every: 1d }");
        flow("watched", "mode: append", "trigger: { watch: true }");
        flow("next", "mode: append", "trigger: { after: daily }");
        flow("once", "mode: append, " + GATED, "trigger: { every: 1d }");
        awaitAtGate(1);
        List<String> single = List.of("daily", "watched", "next");
        holds(() -> assertThat(single).allSatisfy(name -> assertThat(runs(name)).contains("succeeded")));
        holds(() -> assertThat(sql("SELECT id FROM ticks")).hasSizeGreaterThan(1));
        long ticks = runs("ticks").size();
        assertThat(ticks).isLessThanOrEqualTo(Instant.now().getEpochSecond() / 2 - defined.getEpochSecond() / 2);

        String victim =
                sql("SELECT application_name FROM pg_stat_activity JOIN pg_locks USING (pid) WHERE relation = 'gate'::regclass AND NOT granted")
                        .get(0);
        replicas.remove(victim).destroyForcibly().waitFor();
        gate.close();
        holds(() -> assertThat(runs("once")).containsExactly("interrupted", "succeeded"));
        assertThat(sql("SELECT id FROM once")).hasSize(1);

        replicas.values().forEach(process -> process.toHandle().destroy());
        for (Process process : replicas.values()) {
            assertThat(process.waitFor()).isZero();
        }
        assertThat(single).allSatisfy(name -> assertThat(runs(name)).as(name).containsExactly("succeeded"));
    }

    @Test
    void aRunThatLostItsTurnDoesNotOverwriteALaterOne() throws Exception {
        project.write("config/application.properties", "qanat.store=store");
        project.write(
                "config/connections.yaml",
                "store: { url: '%s&ApplicationName=cut' }\ndb: { url: '%1$s' }".formatted(url));
        flow(
                "t",
                "key: id",
                "steps: [{ lookup: { connection: db, table: gate, match: { id: n }, take: [m], optional: true } }, { drop: [m] }]");
        Connection gate = closeGate();
        CompletableFuture<Outcome> first = CompletableFuture.supplyAsync(() -> project.run("t"));
        awaitAtGate(1);
        holds(() -> assertThat(runs("t")).containsExactly("running"));
        sql("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'cut'");

        Sandbox other = new Sandbox(folder.resolve("other"));
        other.write("config/application.properties", "qanat.store=db");
        other.write("config/connections.yaml", "db: { url: '%s' }".formatted(url));
        other.write("in.csv", "id,n\n1,2\n");
        other.dataflow("t", "source: { file: in.csv }\ndestination: { connection: db, table: t, key: id }");
        other.run("t").counted("+1");
        gate.close();
        first.join().failedWith("another has begun");
        assertThat(sql("SELECT n FROM t")).containsExactly("2");
    }
}
