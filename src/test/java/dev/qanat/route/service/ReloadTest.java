package dev.qanat.route.service;

import static dev.qanat.testing.Eventually.holds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.qanat.testing.PostgresFixture;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class ReloadTest extends Served {
    private void yields(String n) throws SQLException {
        sql("DROP TABLE IF EXISTS t");
        assertThat(run("t")).contains("succeeded");
        assertThat(sql("SELECT n FROM t")).containsExactly(n);
    }

    @Test
    void editsTakeEffectAndBrokenOnesLeaveTheRunningVersion() throws Exception {
        flow("t", "key: id, " + GATED, "");
        Connection gate = closeGate();
        start();
        CompletableFuture<String> underWay = ask("t");
        awaitAtGate(1);
        flow("t", "key: id", "steps: [ add: { n: n + 1 } ]");
        flow("fresh", "key: id", "trigger: { every: 1h }");
        holds(() -> assertThat(runs("fresh")).containsExactly("succeeded"));
        gate.close();
        assertThat(result(underWay)).contains("succeeded");
        yields("2");

        flow("t", "kee: id", "");
        Files.delete(folder.resolve("config/dataflows/fresh.yaml"));
        project.dataflow("draft", "source: [");
        holds(() ->
                assertThat(service.dataflows()).extracting(DataflowStatus::name).containsExactly("draft", "t"));
        holds(() -> assertThat(status("t").error()).contains("t.yaml:2:", "kee"));
        assertThat(status("draft").state()).isEqualTo(DataflowStatus.State.INVALID);
        yields("2");

        flow("t", "key: id", "steps: [ add: { n: n + 1 } ]");
        holds(() -> assertThat(status("t").error()).isNull());
        String route = project.read("routes/t.camel.yaml");
        project.write("routes/t.camel.yaml", route.replace("qanat:step", "nonsense:here"));
        holds(() -> assertThat(status("t").error()).contains("routes/t.camel.yaml", "nonsense"));
        yields("2");
        project.write("routes/t.camel.yaml", route.replace("n + 1", "n"));
        holds(() -> assertThat(status("t").route().edited()).isTrue());
        yields("1");

        for (String broken : List.of("db: { uri: x }", "other: { url: 'jdbc:sqlite:x' }")) {
            List<String> before = service.problems();
            project.write("config/connections.yaml", broken);
            holds(() -> assertThat(service.problems()).isNotEmpty().isNotEqualTo(before));
            yields("1");
        }
        url = PostgresFixture.EMBEDDED.fresh(folder);
        project.write("config/connections.yaml", "db: { url: '" + url + "' }");
        holds(() -> assertThat(service.problems()).isEmpty());
        yields("1");
    }

    @Test
    void aConfigMapsSwapIsSeenAndHandWrittenRoutesRunByThemselves() throws Exception {
        String flow =
                "source: { file: in.csv }\nsteps: [ add: { n: %d } ]\ndestination: { connection: db, table: t, key: id }";
        Path dataflows = folder.resolve("config/dataflows");
        Path first = project.write("config/dataflows/..1/t.yaml", flow.formatted(5));
        Files.setLastModifiedTime(
                project.write("config/dataflows/..2/t.yaml", flow.formatted(6)), Files.getLastModifiedTime(first));
        Files.createSymbolicLink(dataflows.resolve("..data"), Path.of("..1"));
        Files.createSymbolicLink(dataflows.resolve("t.yaml"), Path.of("..data/t.yaml"));
        project.write("routes/own.yaml", """
                - from:
                    uri: timer:own?delay=0&repeatCount=1
                    steps: [ to: "direct:t" ]
                """);
        start();
        holds(() -> assertThat(sql("SELECT n FROM t")).containsExactly("5"));
        Files.move(
                Files.createSymbolicLink(dataflows.resolve("..next"), Path.of("..2")),
                dataflows.resolve("..data"),
                StandardCopyOption.ATOMIC_MOVE);
        holds(() -> assertThat(sql("SELECT n FROM t")).containsExactly("6"));
    }

    @Test
    void anEditWaitsForAHandWrittenRoutesMessage() throws Exception {
        project.write("routes/own.yaml", """
                - from:
                    uri: timer:own?delay=0&repeatCount=1
                    steps:
                      - to: "sql:SELECT * FROM gate?dataSource=#db"
                      - setBody: { constant: '[{"id": 1}]' }
                      - unmarshal: { json: {} }
                      - to: qanat:upsert?connection=db&table=own&mode=append
                """);
        Connection gate = closeGate();
        start();
        awaitAtGate(1);
        flow("t", "key: id", "");
        holds(() -> assertThat(service.has("t")).isTrue());
        gate.close();
        holds(() -> assertThat(sql("SELECT id FROM own")).hasSize(2));
    }

    @Test
    void aSettingThatWouldBeMissedIsRefused() {
        flow("t", "key: id", "");
        project.write("config/application.properties", "\uFEFFqanat.store={{env:NO_SUCH_VARIABLE}}");
        project.run().refusedWith("qanat.store", "has no value");
        project.write("config/application.properties", "qanat.server.tokn=x");
        project.run().refusedWith("no such setting", "qanat.server.token");
    }
}
