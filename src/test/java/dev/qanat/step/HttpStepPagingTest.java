package dev.qanat.step;

import static org.assertj.core.api.Assertions.assertThat;

import dev.qanat.testing.FakeApi;
import dev.qanat.testing.Outcome;
import dev.qanat.testing.Sandbox;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The lines of orders 1 and 2, which an API gives for each order. */
class HttpStepPagingTest {
    private static final String PARENT = "parent: { query: orders, key: order_id }";
    private static final String TAKE =
            "http: { connection: api, path: '/orders/{order_id}', take: [lines]%s }, unnest: lines";
    private static final String RECORDS = "http: { connection: api, path: '/orders/{order_id}', records: lines%s }";
    private static final String NEXT = ", paging: { next: next }";

    private final FakeApi api = new FakeApi();
    private Sandbox project;

    @BeforeEach
    void open(@TempDir Path folder) {
        project = new Sandbox(folder);
        project.write("config/connections.yaml", "api: { url: '" + api.url() + "', retries: 0 }");
        project.write("orders.csv", "order_id\n1\n2\n");
        api.serve(request -> request.json(
                switch (request.address().toString()) {
                    case "/orders/1" -> "{'lines': [{'n': 1, 'price': 1.10}, {'n': 2}], 'next': '?after=2'}";
                    case "/orders/1?after=2" -> "{'lines': [{'n': 3, 'price': 2.25}], 'next': null}";
                    default -> "{'lines': [{'n': 1, 'price': 7}]}";
                }));
    }

    @AfterEach
    void close() {
        api.close();
    }

    private Outcome run(String steps, String deleting) {
        project.dataflow("lines", """
                queries:
                  orders: { source: { file: orders.csv } }
                  lines:
                    source: { from: orders }
                    steps: [%s]
                    destination: { table: lines, key: [order_id, n], bad-rows: reject, max-rejects: 100%%, %s }
                """.formatted(steps, deleting));
        return project.run();
    }

    private List<String> lines() {
        return project.local("SELECT order_id, n, price FROM lines ORDER BY ALL");
    }

    @Test
    void readsAllPagesOrStops() {
        run(RECORDS.formatted(NEXT), PARENT).counted("+4");
        assertThat(lines()).containsExactly("1,1,1.1", "1,2,", "1,3,2.25", "2,1,7");
        for (String deleting : List.of(PARENT, "delete-missing: true")) {
            for (String steps : List.of(TAKE, RECORDS)) {
                run(steps.formatted(""), deleting)
                        .failedWith("for \"1\"", "field next says that another page follows", "the step has no paging");
                run(steps.formatted(NEXT), deleting).counted("=4");
            }
        }
        run(TAKE.formatted(", paging: { first-only: true }"), PARENT).counted("-1 =3");
    }

    @Test
    void aListWhosePagesWereJoinedIsWholeToUnnest() {
        api.serve(request ->
                request.json("{'data': {'nodes': [{'n': %s}], 'pageInfo': {'hasNextPage': %s, 'endCursor': 'c'}}}"
                        .formatted(
                                request.parameter("after").length(),
                                request.parameter("after").isEmpty())));
        run(
                        "http: { connection: api, path: '/{order_id}', take: [data],"
                                + " paging: { cursor: data.pageInfo.endCursor, param: after } }, unnest: data.nodes",
                        PARENT)
                .counted("+4");
    }

    @Test
    void deletesOnlyTheLinesThatAreKnownToBeGone() {
        run(RECORDS.formatted(NEXT), PARENT).counted("+4");
        api.serve(request -> {
            if (request.address().getQuery() == null) {
                request.json("{'lines': [{'n': 1}], 'next': '?after=1'}");
            } else {
                request.answer(404, "");
            }
        });
        run(RECORDS.formatted(NEXT), PARENT).failedWith("page 2", "answered 404");
        api.serve(request -> request.answer(
                request.address().getPath().endsWith("1") ? 404 : 200, "{\"lines\": [{\"n\": 1, \"price\": 7}]}"));
        run(RECORDS.formatted(NEXT), PARENT).counted("=1 !1");
        run(RECORDS.formatted(NEXT), "delete-missing: true").succeeded();
        assertThat(lines()).hasSize(4);
        api.serve(request -> request.json("{'lines': []}"));
        run(RECORDS.formatted(NEXT), PARENT).counted("-4");
    }

    @Test
    void sendsParametersAsDataAndTakesFieldsOfEachRecord() {
        project.write("orders.csv", "order_id\n{{a}}&b\n");
        api.serve(request -> request.json(
                request.parameter("skip").equals("0") ? "[{'n': 1, 'cost': {'net': 5}}, {'n': 2}]" : "[]"));
        run("""
                http: { connection: api, path: /lines, params: { of: 'no. {order_id}', q: '{"a": 1}' },
                  records: $, take: [n, cost.net], paging: { offset: skip } }""".replace('\n', ' '), PARENT).counted("+2");
        assertThat(project.local("SELECT order_id, n, cost_net FROM lines ORDER BY n"))
                .containsExactly("{{a}}&b,1,5", "{{a}}&b,2,");
        assertThat(api.asked())
                .extracting(request -> request.parameter("of") + request.parameter("q") + request.parameter("skip"))
                .containsExactly("no. {{a}}&b{\"a\": 1}0", "no. {{a}}&b{\"a\": 1}2");
    }

    @Test
    void valuesThatDoNotDependOnFurtherPagesAreTaken() {
        api.serve(request -> request.json("{'price': 5, 'has_more': true, 'lines': [{'n': 1}]}"));
        run(
                        "http: { connection: api, path: '/{order_id}', take: [price, 'lines[0].n'] }, rename: { lines_0_n: n }",
                        PARENT)
                .counted("+2");
    }
}
