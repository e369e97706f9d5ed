package dev.qanat.connector.powerquery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.qanat.testing.ApiProject;
import dev.qanat.testing.Outcome;
import org.junit.jupiter.api.Test;

/** M that reads only a part of a list from the web. */
class WebPartsTest extends ApiProject {
    private static final String AS_IT_IS = ", paging: { first-only: true }";

    private Outcome run(String m, String keys) {
        project.write(
                "a.pq",
                "let url = \"%s\", get = (path) => Json.Document(Web.Contents(url & path)) in %s"
                        .formatted(api.url(), m));
        project.dataflow(
                "items", "source: { m: a.pq" + keys + " }\ndestination: { table: items, key: id, mode: replace }");
        return project.run();
    }

    @Test
    void aLinkMustBeFollowed() {
        api.serve(request -> request.json(
                request.address().getPath().equals("/items")
                        ? "{'data': [{'id': 1}], 'next': '/more/abc'}"
                        : "{'data': [{'id': 2}], 'next': null}"));
        run("""
                Table.FromRecords(List.Combine(List.Generate(() => get("/items"), each _ <> null,
                    each if [next] = null then null else get([next]), each [data])))""", "").counted("+2");
        String first = "Table.FromRecords(get(\"/items\")[data])";
        run(first, "").failedWith("field next says that another page follows", "the M reads no more");
        run(first, AS_IT_IS).counted("-1 =1");
    }

    @Test
    void numberedPagesMustReachTheirTotal() {
        api.serve(request -> request.json("{'data': [{'id': %s}], 'total': 3}".formatted(request.parameter("page"))));
        String pages =
                "Table.FromRecords(List.Combine(List.Transform({1..%s}, each get(\"/items?page=\" & Text.From(_))[data])))";
        run(pages.formatted("get(\"/items?page=1&limit=1\")[total]"), "").counted("+3");
        run(pages.formatted("2"), "").failedWith("had 2 rows of 3");
        api.serve(request ->
                request.json("{'data': [{'id': %s}], 'total_pages': 3}".formatted(request.parameter("page"))));
        run(pages.formatted("get(\"/items?page=1&limit=1\")[total_pages] - 1"), "")
                .failedWith("page 2 of 3");
    }

    @Test
    void aRefusalEndsOnlyAListThatPromisedNoMore() {
        String loop = """
                Table.FromRecords(List.Combine(List.Generate(() => 1, each not (try get("/items?p=" & Text.From(_)))[HasError],
                    each _ + 1, each get("/items?p=" & Text.From(_))[data])))""";
        for (String more : new String[] {"", ", \"has_more\": true"}) {
            api.serve(request -> request.answer(
                    request.parameter("p").equals("1") ? 200 : 400, "{\"data\": [{\"id\": 1}]" + more + "}"));
            if (more.isEmpty()) {
                run(loop, "").counted("+1");
            } else {
                run(loop, "").failedWith("field has_more");
            }
        }
    }

    @Test
    void eachListIsJudgedByItself() {
        api.serve(request -> request.json("{'data': [{'id': %s}], 'has_more': %s}"
                .formatted(
                        request.parameter("order"), request.parameter("order").equals("1"))));
        run("Table.FromRecords(get(\"/lines?order=1\")[data] & get(\"/lines?order=2\")[data])", "")
                .failedWith("field has_more");
    }

    @Test
    void aShorterOrInnerListMustBeWholeIfTheMUsesIt() {
        api.serve(request -> request.json("""
                {'orders': [{'id': 1, 'lines': {'data': [5], 'has_more': true}}, {'id': 2, 'lines': {'data': [6]}}],
                 'users': {'data': [{'id': 7}], 'has_more': true}}"""));
        String orders = "Table.ExpandRecordColumn(Table.FromRecords(get(\"/all\")[orders]), \"lines\", {\"data\"})";
        run(orders, "").counted("+2");
        run("let rows = " + orders + " in Table.ExpandListColumn(rows, \"data\")", "")
                .failedWith("all of orders.lines.data", "has_more");
        run("Table.FromRecords(get(\"/all\")[users][data])", "").failedWith("users.data", "has_more");
    }

    @Test
    void aFeedMustReachItsCount() {
        api.serve(request -> request.json("{'@odata.count': 3, 'value': [{'id': 1}, {'id': 2}]}"));
        run("OData.Feed(url & \"/Items\")", "").failedWith("2 rows of 3", "no next link");
        run("OData.Feed(url & \"/Items\")", AS_IT_IS).counted("+2");
        run("OData.Feed(url & \"/Items?$top=2\")", "").counted("=2");
    }

    @Test
    void anExpandedCollectionIsReadThroughItsPages() {
        api.serve(request -> request.json(
                request.address().getPath().equals("/Items")
                        ? "{'value': [{'id': 1, 'Lines': [{'n': 1}], 'Lines@odata.nextLink': 'Items(1)/Lines?$skip=1'}]}"
                        : "{'value': [{'n': 2}]}"));
        run("Table.TransformColumns(OData.Feed(url & \"/Items?$expand=Lines\"), {\"Lines\", List.Count})", "")
                .counted("+1");
        assertThat(project.local("SELECT Lines::INT FROM items")).containsExactly("2");
    }
}
