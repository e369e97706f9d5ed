package dev.qanat.step;

import static org.assertj.core.api.Assertions.assertThat;

import dev.qanat.testing.ApiProject;
import dev.qanat.testing.Outcome;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The lines of orders 1 and 2, which an API gives for each order. */
class HttpStepPagingTest extends ApiProject {
    private static final String PARENT = "parent: { query: orders, key: order_id }";
    private static final String TAKE =
            "http: { connection: api, path: '/orders/{order_id}', take: [lines]%s }, unnest: lines";
    private static final String RECORDS = "http: { connection: api, path: '/orders/{order_id}', records: lines%s }";
    private static final String NEXT = ", paging: { next: next }";

    @BeforeEach
    void serveOrders() {
        project.write("orders.csv", "order_id\n1\n2\n");
        api.serve(request -> request.json(
                switch (request.address().toString()) {
                    case "/orders/1" -> "{'lines': [{'n': 1, 'price': 1.10}, {'n': 2}], 'next': '?after=2'}";
                    case "/orders/1?after=2" -> "{'lines': [{'n': 3, 'price': 2.25}], 'next': null}";
                    default -> "{'lines': [{'n': 1, 'price': 7}]}";
                }));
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
    void readsTheRecordsOfXmlReplies() {
        api.serve(request -> request.with("Content-Type", "text/xml")
                .answer(
                        200,
                        switch (request.address().toString()) {
                            case "/orders/1" ->
                                "<r><of>1</of><line n='1'><price>1.10</price></line><next>?after=1</next></r>";
                            case "/orders/1?after=1" -> "<r><of>1</of><line n='2'><price>2.25</price></line></r>";
                            default -> "<r><of>2</of></r>";
                        }));
        String step = "http: { connection: api, path: '/orders/{order_id}', records: r.line%s }";
        run(step.formatted(NEXT), PARENT).counted("+2");
        assertThat(lines()).containsExactly("1,1,1.1", "1,2,2.25");
        run(step.formatted(NEXT + ", take: [n, price]"), PARENT).counted("=2");
        run(step.formatted(""), PARENT).failedWith("the step has no paging");
        run(step.formatted(NEXT + ", lists: [price]") + ", unnest: price", PARENT)
                .counted("=2");
        run(step.formatted(NEXT + ", lists: [price]"), PARENT).counted("!2");
        api.serve(request -> request.with("Content-Type", "text/xml").answer(200, "<r><n>1</n><price>1.1</price></r>"));
        run("http: { connection: api, path: '/{order_id}', take: [r.n, price] }, rename: { r_n: n }", PARENT)
                .counted("+1 -1 =1");
    }

    private List<String> preview(String keys) {
        project.dataflow("lines", """
                source: { file: orders.csv }
                steps: [http: { connection: api, path: '/orders/{id}', records: lines, %s }]
                destination: { table: lines }
                """.formatted(keys));
        return project.qanat("preview", "lines", "--format", "csv")
                .succeeded()
                .out()
                .lines()
                .toList();
    }

    @Test
    void keepsTheParentsColumnsAndTheChildsOfTheSameName() {
        project.write("orders.csv", "id,lines_id\n007,a\n1.10,b\n");
        api.serve(request ->
                request.json(request.address().getPath().endsWith("/007") ? "{'lines': [{'id': 5}]}" : "{'total': 0}"));
        assertThat(preview("")).containsExactly("id,lines_id,lines_id_2", "007,a,5");
        assertThat(api.targets()).containsExactlyInAnyOrder("/orders/007", "/orders/1.10");
        assertThat(preview("take: [id], keep-empty: true"))
                .containsExactly("id,lines_id,lines_id_2", "007,a,5", "1.10,b,");
    }

    @Test
    void aReplyThatLeavesOutItsListNeedsOptional() {
        api.serve(request -> request.json(request.address().getPath().endsWith("1") ? "{'lines': [{'n': 1}]}" : "{}"));
        run(RECORDS.formatted(""), PARENT).failedWith("Cannot find the records \"lines\"", "for \"2\"");
        run(RECORDS.formatted(", optional: true"), PARENT).counted("+1");
    }

    @Test
    void anEmptyListIsNoErrorUnlessTheReplySaysSo() {
        run(RECORDS.formatted(NEXT), PARENT).counted("+4");
        api.serve(request -> request.json("{'status': 'error', 'lines': []}"));
        run(RECORDS.formatted(NEXT), PARENT).failedWith("has no rows, and says", "error");
        api.serve(request -> request.json("{'message': 'Slow down'}"));
        run(RECORDS.formatted(", optional: true"), PARENT).failedWith("Cannot find the records");
        api.serve(request -> request.json("{'id': 1, 'status': 'error', 'lines': []}"));
        run(RECORDS.formatted(NEXT), PARENT).counted("-4");
    }

    @Test
    void aReplyThatSaysItFailedIsNoEmptyList() {
        for (String steps : List.of(RECORDS, TAKE)) {
            api.serve(request -> request.json("{'success': false, 'lines': []}"));
            run(steps.formatted(", optional: true"), PARENT)
                    .failedWith("has no rows, and says", "success", "unchecked");
            run(steps.formatted(", paging: { unchecked: true }"), PARENT).succeeded();
            api.serve(request -> request.json(
                    request.address().getPath().endsWith("1")
                            ? "{'lines': [{'n': 1}]}"
                            : "{'success': false, 'message': 'Order not found'}"));
            run(steps.formatted(""), PARENT).failedWith("for \"2\"", "optional: true");
            run(steps.formatted(", optional: true"), PARENT).succeeded();
        }
        api.serve(request -> request.answer(
                200,
                request.address().getPath().endsWith("1")
                        ? "<r><lines><line n='1'/></lines></r>"
                        : "<r><error>Not found</error></r>"));
        for (String steps : List.of(RECORDS, TAKE)) {
            run(steps.formatted(""), PARENT).failedWith("for \"2\"", "optional: true");
            run(steps.formatted(", optional: true"), PARENT).succeeded();
        }
        api.serve(request -> request.answer(200, "<r><success>false</success><message>No</message></r>"));
        run(TAKE.formatted(""), PARENT).failedWith("has no rows, and says", "success");
    }

    @Test
    void anObjectAmongListsIsNoRecord() {
        String steps = "http: { connection: api, path: '/orders/{order_id}', records: $, optional: true }";
        api.serve(
                request -> request.json(request.address().getPath().endsWith("1") ? "[{'n': 1}]" : "{'note': 'Wait'}"));
        run(steps, PARENT).failedWith("for \"2\"", "the reply is an object");
        api.serve(request -> request.json(request.address().getPath().endsWith("1") ? "[{'n': 1}]" : "{}"));
        run(steps, PARENT).counted("+1");
    }

    @Test
    void parallelCallsOutlastARateLimit() {
        project.write("config/connections.yaml", "api: { url: '" + api.url() + "', retries: 1 }");
        // The second order is refused for as long as the first has pages, each of which waits for a refusal.
        Semaphore refused = new Semaphore(0);
        Semaphore served = new Semaphore(1);
        AtomicInteger refusals = new AtomicInteger();
        api.serve(request -> {
            if (request.address().getPath().endsWith("1")) {
                served.release(request.parameter("p").isEmpty() ? 0 : 1);
                refused.acquire();
                request.json("{'lines': [{'n': %s}], 'next': '%s'}"
                        .formatted(request.number(), refusals.get() < 4 ? "?p=" + request.number() : ""));
            } else if (refusals.get() < 4) {
                served.acquire();
                refusals.incrementAndGet();
                request.with("X-RateLimit-Remaining", "0")
                        .with("X-RateLimit-Reset", "0")
                        .answer(403, "");
                refused.release();
            } else {
                request.json("{'lines': [{'n': 1}]}");
            }
        });
        run(RECORDS.formatted(NEXT), PARENT).counted("+5");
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
