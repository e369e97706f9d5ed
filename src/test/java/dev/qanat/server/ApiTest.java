package dev.qanat.server;

import static dev.qanat.testing.Eventually.holds;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.qanat.server.Serving.Answer;
import dev.qanat.testing.FakeApi;
import dev.qanat.testing.Sandbox;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ApiTest {
    private static final FakeApi SOURCE = new FakeApi();
    private static Sandbox project;
    private static Serving api;

    @BeforeAll
    static void serve(@TempDir Path folder) {
        project = new Sandbox(folder);
        project.write("a.csv", "id,n\n1,1\n2,2\n");
        project.write("b.csv", "id,n\n1,5\n");
        project.write("bad.csv", "id,n\n1,1\n2,-2\n3,-3\n4,-4\n");
        for (String name : List.of("plain", "planned", "paged", "größe")) {
            project.dataflow(
                    name,
                    "parameters: { f: a }\nsource: { file: '{{f}}.csv' }\ndestination: { table: %s, key: id }"
                            .formatted(name));
        }
        project.dataflow(
                "checked",
                "source: { file: bad.csv }\nsteps: [check: n > 0]\ndestination: { table: checked, key: id }");
        project.dataflow("invalid", "source: { fiel: a.csv }\ndestination: { table: t }");
        project.dataflow(
                "slow",
                "source: { http: '%s/rows' }\ndestination: { file: slow.csv, key: id }".formatted(SOURCE.url()));
        project.dataflow("drawn", """
                description: Two sources.
                trigger: { cron: "0 6 1 1 *" }
                parameters: { appid: hidden1 }
                queries:
                  people:
                    source: { http: "%s/people?api_key=hidden2", headers: { X-Custom: hidden3 } }
                  orders:
                    source: { file: a.csv, incremental: n }
                    steps: [lookup: { from: people, match: { id: id }, take: [name] }]
                    destination: { table: orders, key: id }
                """.formatted(SOURCE.url()));
        project.qanat("generate", "--force");
        project.write("routes/drawn.camel.yaml", project.read("routes/drawn.camel.yaml") + """
                # password: hidden4 and more
                # uri: aws2-s3:b?secretKey=hidden5&region=eu&accessKey={{key}}
                """);
        api = new Serving(project);
    }

    @AfterAll
    static void stop() throws IOException {
        api.close();
        SOURCE.close();
    }

    private static Answer run(String name, String options) {
        return api.post("/api/dataflows/" + name + "/runs?wait=true", options);
    }

    private static String timeless(String json) {
        return json.replaceFirst("\"seconds\":[\\d.]+", "");
    }

    @Test
    void aRunThatIsWaitedForGivesWhatTheCommandPrints() {
        assertThat(run("plain", "").body()).contains("\"inserted\":2");
        assertThat(timeless(run("plain", "{}").body()))
                .isEqualTo(timeless(project.run("plain").out()));
        assertThat(run("plain", "\uFEFF{\"parameters\": {\"f\": \"b\"}, \"full\": true}")
                        .body())
                .contains("\"updated\":1");
        assertThat(project.local("select n from plain order by id")).containsExactly("5", "2");

        Map<String, Object> last = api.get("/api/runs?dataflow=plain").list().get(0);
        Map<String, Object> inFull = api.get("/api/runs/" + last.get("id")).json();
        assertThat(inFull)
                .containsEntry("cause", "api")
                .containsAllEntriesOf(
                        project.qanat("history", "plain", "--json").json().get(0));
        assertThat(api.get("/api/dataflows/plain").json())
                .containsEntry("last", last)
                .extractingByKey("succeeded")
                .isNotNull();
    }

    @Test
    void aRunThatIsNotWaitedForIsAcceptedAndMade() {
        assertThat(api.post("/api/dataflows/gr%C3%B6%C3%9Fe/runs", "").status()).isEqualTo(202);
        holds(() -> assertThat(api.get("/api/runs?status=succeeded&dataflow=gr%C3%B6%C3%9Fe")
                        .list())
                .hasSize(1));
    }

    @Test
    void aPlanWritesNothingAndIsNotRecorded() {
        assertThat(api.post("/api/dataflows/planned/plan", "").body()).contains("\"inserted\":2", "CREATE TABLE");
        assertThat(api.get("/api/runs?dataflow=planned").list()).isEmpty();
        project.qanat("query", "select * from planned").failedWith("planned");
    }

    @Test
    void runsComeInPages() {
        IntStream.range(0, 3).forEach(i -> run("paged", ""));
        Answer first = api.get("/api/runs?dataflow=paged&limit=2");
        Answer second = api.get("/api/runs" + first.headers().get("Link").replaceAll("<(.*)>; rel=\"next\"", "$1"));
        assertThat(Stream.concat(first.list().stream(), second.list().stream()))
                .hasSize(3)
                .isEqualTo(api.get("/api/runs?dataflow=paged").list());
        assertThat(api.get("/api/runs?dataflow=paged&rejects=true").list()).isEmpty();
        assertThat(second.headers()).doesNotContainKey("Link");
    }

    @Test
    void aFailedRunHasItsErrorAndItsBadRows() {
        Answer failed = run("checked", "");
        assertThat(failed.status()).isEqualTo(200);
        assertThat(failed.json()).containsEntry("status", "failed");
        String run =
                "/api/runs/" + api.get("/api/runs?rejects=true").list().get(0).get("id");
        assertThat(api.get(run).json()).containsEntry("rejects", 3);
        List<Map<String, Object>> printed =
                project.qanat("rejects", "checked", "--json").json();
        assertThat(api.get(run + "/rejects").list()).isEqualTo(printed);
        Answer page = api.get(run + "/rejects?offset=1&limit=1");
        assertThat(page.list()).containsExactly(printed.get(1));
        assertThat(page.headers().get("Link")).contains("offset=2");
        assertThat(api.get("/metrics").body())
                .contains(
                        "qanat_last_run_failed{dataflow=\"checked\"} 1.0",
                        "qanat_runs_total{dataflow=\"checked\",status=\"failed\"} 1.0",
                        "qanat_last_success_timestamp_seconds{dataflow=\"checked\"} 0.0",
                        "qanat_dataflow_error{dataflow=\"invalid\"} 1.0");
    }

    @Test
    void aRunUnderWayShowsItsProgressAndCanBeCancelled() {
        CountDownLatch end = new CountDownLatch(1);
        SOURCE.serve(asked -> end.await());
        api.post("/api/dataflows/slow/cancel", "").refused(409, "no run of it");
        CompletableFuture<Answer> waiting = CompletableFuture.supplyAsync(() -> run("slow", ""));
        holds(() -> {
            Map<String, Object> dataflow = api.get("/api/dataflows/slow").json();
            assertThat(dataflow).containsEntry("state", "running");
            Map<String, Object> run = api.get(
                            "/api/runs/" + OpenApi.map(dataflow, "live").get("run"))
                    .json();
            assertThat(OpenApi.map(run, "live")).containsEntry("activity", "slow.read");
        });
        assertThat(api.post("/api/dataflows/slow/cancel", "").status()).isEqualTo(202);
        assertThat(waiting.join().json()).containsEntry("status", "cancelled");
        end.countDown();
    }

    @Test
    void dataflowsAreDescribedWithoutTheirSecrets() {
        assertThat(api.get("/api/dataflows").list()).hasSize(8).anySatisfy(dataflow -> assertThat(dataflow)
                .containsEntry("name", "invalid")
                .containsEntry("state", "invalid"));
        assertThat(api.get("/api/service").json()).containsEntry("ready", true).containsEntry("problems", List.of());
        assertThat(api.get("/api/dataflows/drawn").body())
                .contains(
                        "Two sources.",
                        "cron 0 6 1 1 *",
                        "-01-01T06:00:00Z",
                        "/people\"",
                        "\"reads\":[\"people\"]",
                        "name from people",
                        "\"incremental\":true")
                .doesNotContain("hidden");
        assertThat(api.get("/api/dataflows/drawn/route").body())
                .contains("\"edited\":true", "password: ***\\n", "secretKey=***&region=eu&accessKey={{key}}")
                .doesNotContain("hidden");
        assertThat(api.get("/api/dataflows/plain/route").json())
                .containsEntry(
                        "text",
                        project.read("routes/plain.camel.yaml")
                                .replaceFirst("# base: .*", "# base: …")
                                .replaceFirst(" f: .*", " f: ***"));
    }

    @Test
    void mistakesAreRefusedAndStartNothing() {
        Map.of(
                        "{\"ful\": true}",
                        "Did you mean \"full\"?",
                        "{\"full\": \"false\"}",
                        "true or false",
                        "{\"full\": true, \"since\": 1}",
                        "everything and a range",
                        "{\"since\": \"2027-01-01\"}",
                        "need a source with incremental",
                        "{\"parameters\": {\"g\": 1}}",
                        "not declared",
                        "{\"parameters\": {\"f\": 1e999999999}}",
                        "an ordinary number",
                        "{\"parameters\": [1]}",
                        "JSON object",
                        "{} {\"full\": true}",
                        "one JSON object",
                        "full=true",
                        "not JSON",
                        "[".repeat(50_000),
                        "not JSON")
                .forEach((body, words) -> run("planned", body).refused(400, words));
        for (String body : List.of("{}] {\"full\": true}", "{\"full\": true, \"full\": false}")) {
            run("planned", body).refused(400);
        }
        api.send("POST", "/api/dataflows/planned/runs", "{\"since\": \"é\"}".getBytes(ISO_8859_1))
                .refused(400, "UTF-8");
        run("planned", " ".repeat(70_000)).refused(413, "64 KB");
        api.post("/api/dataflows/planned/runs?plan=true", "").refused(400, "\"plan\"", "in the body");
        api.post("/api/dataflows/planned/runs?wait=soon", "").refused(400, "true or false");
        api.get("/api/dataflows/planned/runs").refused(405, "POST");
        assertThat(api.get("/api/runs?dataflow=planned").list()).isEmpty();

        run("plian", "").refused(404, "Did you mean \"plain\"?");
        run("invalid", "").refused(409, "invalid.yaml:1:11");
        api.get("/api/dataflows/invalid/route").refused(409, "fiel");
        api.get("/api/runs?dataflow=plian").refused(404, "plain");
        api.get("/api/runs?limit=1001").refused(400, "1 to 1000");
        api.get("/api/runs?status=faild").refused(400, "failed");
        for (String path : List.of(
                "/api/runs/99999", "/api/runs/x/rejects", "/api", "/console/none.js", "/console/..%2FServer.class")) {
            api.get(path).refused(404);
        }
    }

    @Test
    void theOpenApiFileHasExactlyTheRoutesAndTheirParameters() {
        Map<String, List<?>> served = new TreeMap<>();
        api.server.router().getRoutes().stream()
                .filter(route -> route.getPath() != null && !route.getPath().matches("/|/console/.*"))
                .forEach(route -> served.put(
                        (route.methods().toString().contains("POST") ? "post " : "get ")
                                + route.getPath().replaceAll(":(\\w+)", "{$1}"),
                        Objects.requireNonNullElse(route.<List<?>>getMetadata("parameters"), List.of())));
        Map<String, List<?>> described = new TreeMap<>();
        OpenApi.PATHS.forEach((path, operations) -> OpenApi.map(operations).forEach((method, operation) -> {
            if (!method.equals("parameters")) {
                List<?> parameters = (List<?>) OpenApi.map(operation).getOrDefault("parameters", List.of());
                described.put(
                        method + " " + path,
                        parameters.stream()
                                .map(each -> OpenApi.map(each).get("name"))
                                .toList());
            }
        }));
        assertThat(described).isEqualTo(served);
        assertThat(OpenApi.map(
                                OpenApi.PATHS,
                                "/api/dataflows/{name}/runs",
                                "post",
                                "requestBody",
                                "content",
                                "application/json",
                                "schema",
                                "properties")
                        .keySet())
                .containsExactlyElementsOf(RunRequest.KEYS);
        assertThat(api.get("/api/openapi.yaml").body()).startsWith("openapi: 3.1");
    }

    @Test
    void otherSitesAndOtherNamesAreRefused() {
        String runs = "/api/dataflows/planned/runs";
        for (String header : List.of(
                "Origin: https://other.example",
                "Origin: null",
                "Origin: http://127.0.0.1:1",
                "Sec-Fetch-Site: cross-site",
                "Sec-Fetch-Site: same-site")) {
            api.post(runs, "", header).refused(403, "another site");
            api.get("/api/runs", header, "Sec-Fetch-Dest: document").refused(403, "another site");
        }
        for (String name :
                List.of("other.example", "localhost.other.example:8080", "127.0.0.1.other.example", "intranet")) {
            api.post(runs, "", "Host: " + name, "Origin: http://" + name).refused(403, "qanat.server.names");
            api.get("/", "Host: " + name).refused(403);
        }
        assertThat(api.get("/api/runs?dataflow=planned").list()).isEmpty();
        for (String header : List.of(
                "Origin: " + api.server.address(),
                "Host: LOCALHOST:9000",
                "Host: [::1]:8080",
                "Sec-Fetch-Site: same-origin")) {
            assertThat(api.get("/api/service", header).status()).as(header).isEqualTo(200);
        }
        Answer linked = api.get("/", "Sec-Fetch-Site: cross-site", "Sec-Fetch-Dest: document");
        assertThat(linked.body()).contains("<title>Qanat");
        assertThat(linked.headers().get("Content-Security-Policy"))
                .contains("default-src 'none'", "frame-ancestors 'none'")
                .doesNotContain("unsafe");
    }
}
