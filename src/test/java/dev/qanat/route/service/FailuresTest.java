package dev.qanat.route.service;

import static dev.qanat.testing.Eventually.holds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.qanat.testing.FakeApi;
import java.sql.Connection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FailuresTest extends Served {
    @Test
    void outsideFailuresAreRetriedAndTheLastIsReported() throws Exception {
        FakeApi hook = new FakeApi();
        opened.add(hook);
        hook.serve(request -> request.answer(200, ""));
        String alert = "on-failure: " + hook.url() + "/alert?sig=a%2Bb%26c\n";
        flow("wrong", "key: nothing", alert);
        project.dataflow(
                "late", alert + "source: { file: late.csv }\ndestination: { connection: db, table: late, key: id }");
        project.dataflow(
                "never",
                alert
                        + "retries: 1\nsource: { file: never.csv }\ndestination: { connection: db, table: never, key: id }");
        start();
        CompletableFuture<String> late = ask("late");
        CompletableFuture<String> never = ask("never");
        holds(() -> assertThat(runs("late")).startsWith("failed"));
        project.write("late.csv", "id\n1\n");
        String wrong = run("wrong");
        assertThat(result(late)).contains("succeeded");
        assertThat(result(never)).contains("never.csv");
        assertThat(runs("wrong")).containsExactly("failed");
        assertThat(runs("never")).containsExactly("failed", "failed");
        holds(() -> assertThat(hook.asked())
                .extracting(FakeApi.Asked::body)
                .containsExactlyInAnyOrder(wrong, result(never)));

        project.run("wrong");
        assertThat(hook.asked()).hasSize(3).allSatisfy(request -> assertThat(request.header("Content-Type"))
                .startsWith("application/json"));
        assertThat(hook.asked())
                .allSatisfy(request -> assertThat(request.parameter("sig")).isEqualTo("a+b&c"));
    }

    @Test
    void anAppendThatCommittedIsNotRetried() throws Exception {
        project.write("config/connections.yaml", "db: { url: '%s' }\nflaky: { url: '%1$s' }".formatted(url));
        project.dataflow("two", """
                queries:
                  a: { source: { file: in.csv }, destination: { connection: db, table: a, mode: append } }
                  b:
                    source: { from: a }
                    destination: { connection: flaky, table: b, key: id, after: "SELECT pg_terminate_backend(pg_backend_pid())" }""");
        start();
        assertThat(run("two")).contains("\"status\":\"failed\"");
        assertThat(sql("SELECT id FROM a")).hasSize(1);
    }

    @Test
    void cancellingAndTimeoutsRollBackWhateverTheRunWaitsFor() throws Exception {
        FakeApi silent = new FakeApi();
        CompletableFuture<Boolean> answer = new CompletableFuture<>();
        opened.addAll(List.<AutoCloseable>of(() -> answer.complete(true), silent));
        silent.serve(request -> answer.join());
        sql("CREATE TABLE locked (id int PRIMARY KEY, n int)");
        flow("locked", "key: id, " + GATED, "");
        String busy = "'SELECT sum(hash(range)) AS id FROM range(1000000000000)'";
        flow("busy", "key: id", "timeout: 1s\nsteps: [ sql: " + busy + " ]");
        project.dataflow(
                "embedded",
                "timeout: 1s\nsource: { file: in.csv }\ndestination: { table: t, key: id, after: " + busy + " }");
        project.dataflow(
                "web",
                "timeout: 1s\nsource: { http: '" + silent.url()
                        + "' }\ndestination: { connection: db, table: web, key: id }");
        project.dataflow(
                "slow",
                "timeout: 1s\nsource: { connection: db, query: 'SELECT 1 AS id FROM pg_sleep(600)' }\ndestination: { connection: db, table: slow, key: id }");
        Connection gate = closeGate();
        start();
        assertThat(service.cancel("locked")).isFalse();
        CompletableFuture<String> locked = ask("locked");
        assertThat(Stream.of("busy", "web", "slow", "embedded").map(this::ask).toList())
                .allSatisfy(request -> assertThat(result(request)).contains("\"failed\"", "timeout of 1s"));
        awaitAtGate(1);
        assertThat(service.cancel("locked")).isTrue();
        assertThat(result(locked)).contains("\"status\":\"cancelled\"");
        awaitAtGate(0);
        assertThat(sql("SELECT * FROM locked")).isEmpty();
        holds(() -> assertThat(sql("SELECT pid FROM pg_stat_activity WHERE wait_event = 'PgSleep'"))
                .isEmpty());
        gate.close();
        assertThat(run("locked")).contains("\"inserted\":1");
        assertThat(runs("locked")).containsExactly("cancelled", "succeeded");
    }

    @Test
    void stoppingRollsBackAndTheNextStartMakesTheRun() throws Exception {
        project.write("config/application.properties", "qanat.grace=3s");
        flow("t", "mode: append, " + GATED, "");
        Connection gate = closeGate();
        start();
        CompletableFuture<String> asked = ask("t");
        awaitAtGate(1);
        stop();
        assertThat(asked).isCompletedExceptionally();
        assertThat(runs("t")).containsExactly("interrupted");
        gate.close();
        start();
        holds(() -> assertThat(runs("t")).containsExactly("interrupted", "succeeded"));
        assertThat(sql("SELECT id FROM t")).hasSize(1);
    }
}
