package dev.qanat.connection;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.qanat.rows.Json;
import dev.qanat.testing.Fixture;
import dev.qanat.testing.Fixtures;
import dev.qanat.testing.OnDatabase;
import dev.qanat.testing.Outcome;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** A relay on the way to the server stops forwarding, and keeps its sockets open. */
@ParameterizedClass(name = "{0}")
@MethodSource("servers")
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SilentServerTest extends OnDatabase {
    private static final String SILENT = "db has been silent for 1s";

    private StallingRelay relay;

    /** One of each kind, since every case takes a few seconds. */
    static List<Named<Fixture>> servers() {
        return Fixtures.ownPostgresAnd("mariadb");
    }

    @BeforeEach
    void startRelay() throws IOException {
        relay = new StallingRelay(url);
        project.write("config/connections.yaml", "db: { url: " + Json.write(relay.url()) + " }\n");
        project.write("config/application.properties", "qanat.wait.silence=1s\nqanat.wait.lock=30s");
        sql("CREATE TABLE t (id int PRIMARY KEY, v text)", "INSERT INTO t VALUES (0, 'old')");
        destination("key: id");
    }

    @AfterEach
    void stopRelay() throws IOException {
        relay.close();
    }

    private boolean isPostgres() {
        return fixture.name().startsWith("postgresql");
    }

    @Test
    void aBulkLoadFailsAndLeavesNoLock() {
        // More than the sockets' buffers hold, so that it is a write which blocks.
        String filler = "x".repeat(20_000);
        relay.stallAt(filler.substring(0, 100));
        load(numbered("id,v", 1, 1000, "#," + filler)).failedWith(SILENT, "qanat.wait.silence");
        assertThat(rows("SELECT v FROM t")).containsExactly("old");
        project.write("config/application.properties", "qanat.wait.lock=30s");
        load("id,v", "1,new").counted("+1");
    }

    @Test
    void aSessionThatWasOutOfReachIsEndedByTheNextRun() {
        relay.stallAllAt("a value");
        load("id,v", "1,a value").failedWith(SILENT);
        relay.recover();
        project.write("config/application.properties", "qanat.wait.lock=30s");
        project.run().counted("+1");
    }

    @Test
    void aReadFails() {
        relay.stallAt("old");
        project.dataflow("flow", "source: { connection: db, table: t }\ndestination: { table: copy }");
        project.run().failedWith("Cannot read the table", SILENT);
    }

    @Test
    void aCommitHasAnUnknownOutcome() {
        destination("key: id, after: SELECT 1");
        relay.stallAt(isPostgres() ? "COMMIT\0" : "XA COMMIT");
        load("id,v", "1,new").failedWith("Cannot tell whether db committed");
        assertThat(rows("SELECT v FROM t")).containsExactly("old");
    }

    @Test
    void aConnectionThatIsLostBeforeTheGuardedTransactionIsNoBug() throws Exception {
        assumeTrue(!isPostgres(), "Only MariaDB begins another transaction for the sake of a user's SQL.");
        project.write("config/application.properties", "");
        destination("key: id, after: SELECT 1");
        // The byte before it starts a query.
        relay.stallAt("\3COMMIT");
        CompletableFuture<Outcome> run = CompletableFuture.supplyAsync(() -> load("id,v", "1,new"));
        relay.awaitStall();
        relay.close();
        run.get().failedWith("Cannot begin the transaction", "Check that the server is running");
    }

    @Test
    void aStatementThatIsWorkingGoesOn() {
        project.write("config/application.properties", "qanat.wait.silence=2s\nqanat.wait.lock=1s");
        destination("key: id, after: 'SELECT " + (isPostgres() ? "pg_sleep" : "sleep") + "(2.5)'");
        load("id,v", "1,new").counted("+1");
    }

    @Test
    void aHandshakeFails() {
        relay.stallAll();
        project.qanat("query", "SELECT 1", "--connection", "db").failedWith("Cannot connect to db: " + SILENT);
    }

    @Test
    void theStoreFailsARunBeforeItCommits() throws IOException {
        assumeTrue(isPostgres(), "The store is always PostgreSQL.");
        project.write("config/application.properties", "qanat.store=db");
        project.dataflow("flow", "source: { file: in.csv }\ndestination: { table: copy, mode: append }");
        load("id", "1").counted("+1");
        project.write("config/application.properties", "qanat.store=db\nqanat.wait.silence=1s");
        relay.stallAt("INSERT INTO qanat_runs");
        project.run().failedWith("Cannot use the history: " + SILENT);
        assertThat(project.local("SELECT count(*) FROM copy")).containsExactly("1");
    }

    @Test
    void sigtermEndsTheRunThoughNothingAnswers() throws Exception {
        assumeTrue(isPostgres(), "One process is enough.");
        project.write("config/application.properties", "qanat.wait.silence=1h");
        csv("in", "id,v", "1,a value");
        relay.stallAllAt("a value");
        Process process = project.start(List.of(), "run");
        try {
            relay.awaitStall();
            process.toHandle().destroy();
            assertThat(process.waitFor(40, TimeUnit.SECONDS)).isTrue();
            assertThat(new String(process.getInputStream().readAllBytes(), UTF_8))
                    .contains("Qanat was told to stop");
        } finally {
            process.destroyForcibly();
        }
        assertThat(project.qanat("history", "--json").json().get(0)).containsEntry("status", "interrupted");
    }
}
