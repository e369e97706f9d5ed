package dev.qanat.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.qanat.project.JsonSchema;
import dev.qanat.testing.Outcome;
import dev.qanat.testing.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommandsTest {
    private static final String ROUTE = "routes/orders.camel.yaml";
    private static final String DATAFLOW = "config/dataflows/orders.yaml";

    private Sandbox project;

    @BeforeEach
    void init(@TempDir Path folder) {
        project = new Sandbox(folder.resolve("a [project] with 'spaces'"));
        project.qanat("init").succeeded();
    }

    private void edit(String file, String from, String to) {
        assertThat(project.read(file)).contains(from);
        project.write(file, project.read(file).replace(from, to));
    }

    @Test
    void runTakesEachDataflowAfterThoseThatItNeeds() {
        String into = "\ndestination: { key: order_id, table: ";
        project.write("a.pq", "section S; shared Q = Lakehouse.Contents(){[Id = \"copy\"]}[Data];");
        project.dataflow("a", "source: { m: a.pq, query: Q }" + into + "a }");
        project.dataflow("b", "trigger: { after: a }\nsource: { file: data/orders.csv }" + into + "b }");
        project.dataflow("c", "source: { query: select * from main.orders }" + into + "copy }");
        project.dataflow("d", "source: 7");

        assertThat(project.qanat("run", "--json").json())
                .extracting(line -> line.get("dataflow"))
                .containsExactly("orders", "c", "a", "b", "d");
    }

    @Test
    void everyCommandHasAnExampleAndIsCompleted() {
        String completion = project.qanat("completion").succeeded().out();
        for (String command : Qanat.COMMANDS.keySet()) {
            assertThat(project.qanat(command, "--help").succeeded().out())
                    .containsPattern("Examples?:\\s.*qanat " + command);
            assertThat(completion).contains("_picocli_qanat_" + command);
        }
    }

    @Test
    void aNewProjectRuns() {
        assertThat(project.qanat("run").succeeded().out())
                .startsWith("orders: 4 read, 4 inserted, 0 updated, 0 deleted, 0 unchanged (");
        assertThat(project.local("select postcode, total, ordered_at from orders where order_id = 1001"))
                .containsExactly("01067,239.88,2026-11-02 09:15:00");
        assertThat(project.run().json().get(0)).containsOnlyKeys("dataflow", "status", "seconds", "error", "tables");
        project.qanat("init").refusedWith("exists");
    }

    @Test
    void theRepositorysOwnExampleIsCurrent() throws IOException {
        new Sandbox(Path.of(".")).qanat("generate", "--check").succeeded();
        for (Map.Entry<String, String> schema : JsonSchema.files().entrySet()) {
            assertThat(Files.readString(Path.of("config/schema", schema.getKey())))
                    .as("run bin/qanat generate")
                    .isEqualTo(schema.getValue());
        }
    }

    @Test
    void anUntouchedRouteFollowsItsDefinition() {
        edit(DATAFLOW, "steps:", "steps:\n  - drop: product");
        assertThat(project.qanat("generate", "--check").code()).isEqualTo(1);
        project.qanat("plan").succeeded();
        assertThat(project.read(ROUTE)).doesNotContain("orders.drop");
        project.run().counted("+4");
        assertThat(project.read(ROUTE)).contains("orders.drop", "drop: product");
        edit(ROUTE, "\n", "\r\n");
        project.qanat("generate", "--check").succeeded();
    }

    @Test
    void anEditedRouteIsWhatRunsAndIsOverwrittenOnlyByForce() {
        edit(ROUTE, "status <> 'test'", "status <> 'none'");
        project.run().counted("+5");
        assertThat(project.qanat("generate").succeeded().out()).contains("was edited, and is kept");
        project.qanat("generate", "--force", "--keep").refusedWith("Choose one");
        project.qanat("generate", "--force").succeeded();
        assertThat(project.read(ROUTE)).doesNotContain("'none'");
    }

    @Test
    void runStartsAHandWrittenRouteOnceAndNoConsumer() {
        project.write("inbox/keep.csv", "id\n1\n");
        project.write("routes/mine.camel.yaml", """
                - route:
                    id: mine
                    from:
                      uri: timer:tick?period=1
                      steps:
                        - setBody: { constant: '[{"id": 1}, {"id": 2}]' }
                        - unmarshal: { json: {} }
                        - to: qanat:upsert?table=mine&mode=append
                - route:
                    from: { uri: "file:%s?delete=true&initialDelay=0", steps: [ { log: taken } ] }
                """.formatted(project.folder().resolve("inbox")));
        project.qanat("validate").succeeded();
        project.run().counted("+4", "+2");
        project.qanat("plan", "mine").refusedWith("hand-written");
        assertThat(project.folder().resolve("inbox/keep.csv")).exists();
        edit("routes/mine.camel.yaml", "unmarshal", "unmarshall");
        project.qanat("validate").refusedWith("routes/mine.camel.yaml:7:", "unmarshall");
    }

    @Test
    void previewShowsRowsAndTypesAfterAnyStepAndNeedsNoDestination() {
        project.write("config/connections.yaml", "db: { url: '{{env:QANAT_NO_SUCH_URL}}' }");
        edit(DATAFLOW, "table: orders", "table: orders\n  connection: db");
        assertThat(project.qanat("preview", "orders").succeeded().out())
                .contains("total", "decimal(", "01067")
                .doesNotContain("Test article");
        assertThat(project.qanat("preview", "orders", "--step", "read")
                        .succeeded()
                        .out())
                .contains("Test article")
                .doesNotContain("total");
        assertThat(project.qanat("preview", "orders", "--step", "filter", "--json")
                        .json())
                .hasSize(4)
                .allMatch(row -> !row.containsKey("total"));
        project.qanat("preview", "orders", "--step", "flter").refusedWith("Did you mean \"filter\"?");
        project.qanat("validate").succeeded();
        project.run().refusedWith("{{env:QANAT_NO_SUCH_URL}} has no value");
    }

    @Test
    void loadNeedsNoDefinitionAndTakesAFileNameAsItIs() {
        String name = "{{odd}} [1]*.csv";
        project.write(
                name,
                "a;b\n" + IntStream.range(0, 150).mapToObj(n -> n + ";1,5\n").collect(joining()));
        project.qanat("load", name, "--table", "t", "--key", "a", "--to", "jdbc:duckdb:other.duckdb", "--json")
                .counted("+150");
        assertThat(project.qanat(
                                "query",
                                "select sum(b) as n from t",
                                "--connection",
                                "jdbc:duckdb:other.duckdb",
                                "--format",
                                "json")
                        .out())
                .isEqualTo("{\"n\":225}\n");
        project.qanat("load", name, "--table", "t", "--mode", "upsrt").refusedWith("Did you mean \"upsert\"?");
        project.qanat("load", name, "--table", "t", "--to", "jdbc:oracle:thin:@db")
                .refusedWith("\"oracle\"");
    }

    @Test
    void aFailureIsOneMessageAndStillALineOfJson() throws IOException {
        project.dataflow("broken", "source: [");
        Files.delete(project.folder().resolve("data/orders.csv"));
        Outcome outcome =
                project.run().refusedWith("config/dataflows/broken.yaml:1:", "orders: Cannot read data/orders.csv");
        assertThat(outcome.json()).extracting("status").containsExactly("failed", "failed");
        assertThat(outcome.err()).hasLineCount(2);
        project.run("ordrs").refusedWith("Did you mean \"orders\"?");
    }

    @Test
    void theHistoryHasEachRunWithItsActivitiesAndIsPruned() throws SQLException {
        project.run().counted("+4");
        edit("data/orders.csv", "1002,", "1001,");
        project.run().failedWith("same key");
        List<Map<String, Object>> runs =
                project.qanat("history", "orders", "--json").json();
        assertThat(runs).extracting("status").containsExactly("failed", "succeeded");
        assertThat(project.qanat("history", "--run", "1").out())
                .containsPattern("orders.read +5 ")
                .containsPattern("orders.merge +4 ");
        try (Connection store = DriverManager.getConnection("jdbc:sqlite:"
                + project.folder().resolve(".qanat/history.sqlite").toUri())) {
            store.createStatement()
                    .execute("UPDATE qanat_runs SET started_millis = started_millis - 91 * 86400000 WHERE id = 1");
        }
        project.run();
        assertThat(project.qanat("history", "--json").json()).extracting("id").containsExactly(3, 2);
    }

    @Test
    void rejectsAreExportedCorrectedAndLoadedWithoutDeletingTheRest() {
        edit(DATAFLOW, "file: data/orders.csv", "file: data/orders.csv\n  types: { quantity: integer }");
        edit("data/orders.csv", "shipped,12,", "shipped,twelve,");
        edit("data/orders.csv", "Rope,", "Rope, hemp,");
        project.run().failedWith("data/orders.csv line 2", "2 bad rows", "qanat rejects orders");
        assertThat(project.qanat("rejects", "orders").out()).contains("twelve", "is not a number", "has 8 cells");
        edit(DATAFLOW, "key: order_id", "key: order_id\n  bad-rows: reject\n  max-rejects: 50%");
        project.run().counted("+2 !2");
        project.write(
                "fix.csv",
                project.qanat("rejects", "orders", "--format", "csv")
                        .succeeded()
                        .out());
        project.qanat("rejects", "orders", "--load", "fix.csv").failedWith("fix.csv line 2");
        edit("fix.csv", ",twelve,", ",12,");
        edit("fix.csv", "Rope,hemp", "Hemp rope");
        project.qanat("rejects", "orders", "--load", "fix.csv", "--json").counted("+2");
        assertThat(project.local("select sum(total) from orders")).containsExactly("751.88");
    }

    @Test
    void loadsEveryCorrectedRowHoweverItLooks() {
        project.write("in.csv", "name,city,amount\nAnn,Oslo,five\nBo,Rome,six\nTotal,,x\nCy,Bern,1\n");
        project.dataflow("sums", """
                source: { file: in.csv, skip-footer: 0, types: { amount: bigint } }
                destination: { table: sums, key: [name], bad-rows: reject }
                """);
        project.qanat("run", "sums").succeeded();
        project.write(
                "fix.csv",
                project.qanat("rejects", "sums", "--format", "csv").succeeded().out());
        edit("fix.csv", ",Oslo,five", ",Oslo,5");
        edit("fix.csv", ",Rome,six", ",Rome,6");
        edit("fix.csv", ",Total,,x", ",Total,,11");

        project.qanat("rejects", "sums", "--load", "fix.csv", "--json").counted("+3");
    }

    @Test
    void aCorrectedRowsThousandsAreNotTakenForDecimals() {
        project.write("in.csv", "id;weight;n\n1;1.200,5;5\n2;2.500;x\n");
        String dataflow = """
                source: { file: in.csv, types: { n: bigint }%s }
                destination: { table: weights, key: [id], bad-rows: reject }
                """;
        project.dataflow("weights", dataflow.formatted(""));
        project.qanat("run", "weights").succeeded();
        project.write(
                "fix.csv",
                project.qanat("rejects", "weights", "--format", "csv").out());
        edit("fix.csv", ";2.500;x", ";2.500;6");

        project.qanat("rejects", "weights", "--load", "fix.csv").failedWith("\"2.500\"", "locale");
        project.dataflow("weights", dataflow.formatted(", locale: de-DE"));
        project.qanat("rejects", "weights", "--load", "fix.csv").succeeded();
        assertThat(project.local("select weight::int from weights where id = 2"))
                .containsExactly("2500");
    }

    @Test
    void processesTakeTurnsWithTheEmbeddedDatabase() throws Exception {
        project.dataflow("log", "source: { file: data/orders.csv }\ndestination: { table: log, mode: append }");
        List<Process> runs =
                List.of(project.start(List.of(), "run"), project.start(List.of("-Duser.timezone=Asia/Tokyo"), "run"));
        for (Process run : runs) {
            String output = new String(run.getInputStream().readAllBytes(), UTF_8);
            assertThat(run.waitFor()).as(output).isZero();
        }
        assertThat(project.local("select count(*), count(distinct ordered_at) from log"))
                .containsExactly("10,5");
    }
}
