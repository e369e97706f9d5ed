package dev.qanat.route;

import static org.assertj.core.api.Assertions.assertThat;

import dev.qanat.rows.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a route says is what runs, whatever its definition said. */
class EditsTest extends OnCamel {
    @Test
    void theSourceStepsFieldsTableKeyAndModeAreTheRoutes() throws Exception {
        define(
                "source: { file: in.csv }\nsteps: [ filter: id > 1 ]\ndestination: { table: elsewhere, key: price, mode: upsert }");
        project.write("other.csv", "id;cost\n1;1,5\n2;2,5\n3;3,5\n");
        sql("INSERT INTO t VALUES (1, 0); SELECT 1");
        route.replace("file: in.csv", "file: other.csv\n                    locale: de-DE")
                .replace("id > 1", "id < 3")
                .replace(
                        "table: elsewhere",
                        "table: t\n                          connection: db\n                          fields.price: cost")
                .replace("key: price", "key: id")
                .replace("mode: upsert", "mode: insert");
        assertThat(counts(plan())).isEqualTo("1 0 0 1");
        assertThat(counts()).isEqualTo("1 0 0 1");
        assertThat(table()).containsExactly("1|0", "2|2.5");
    }

    @Test
    void anEditedRouteRunsWithItsDefinitionDeleted() throws Exception {
        route.after(".read", "to: { uri: 'qanat:step', parameters: { filter: RAW(id = 2) } }");
        Files.delete(project.folder().resolve("config/dataflows/flow.yaml"));
        assertThat(project.qanat("validate").succeeded().out()).contains("1 dataflow");
        assertThat(project.qanat("generate", "--force").succeeded().out()).contains("is kept");
        assertThat(project.qanat("plan").succeeded().out()).contains("1 to insert");
        assertThat(counts()).isEqualTo("1 0 0 0");
    }

    @Test
    void sqlKeepsEveryCharacter() throws Exception {
        String text = "a&b=c?d #e +f %20 {{g}} ${h} RAW(i) \\ \"j\", é\t";
        sql("ALTER TABLE t ADD said text; CREATE TABLE heard (said text); SELECT 1");
        define(Json.write(Map.of(
                "source", Map.of("file", "in.csv"),
                "steps", List.of(Map.of("add", Map.of("said", "'" + text + "'"))),
                "destination",
                        Map.of(
                                "connection",
                                "db",
                                "table",
                                "t",
                                "key",
                                "id",
                                "after",
                                "INSERT INTO heard\n  VALUES ('" + text + "') -- a, b"))));
        route.after(".read", "log: edited");
        assertThat(counts()).isEqualTo("2 0 0 0");
        assertThat(sql("SELECT said FROM t UNION ALL SELECT said FROM heard")).containsExactly(text, text, text);
    }

    @Test
    void aCursorThatIsAddedToTheRouteIsSavedWithTheRows() throws Exception {
        route.replace(
                "file: in.csv",
                "file: in.csv\n                    incremental.column: id\n                    incremental.lookback: 0");
        assertThat(counts()).isEqualTo("2 0 0 0");
        project.write("in.csv", "id,price\n1,9\n2,20\n3,3\n");
        assertThat(counts()).startsWith("1 0 0");
        assertThat(table()).containsExactly("1|1.50", "2|20", "3|3");
    }

    @Test
    void aDisabledStepIsNoPartOfTheDataflow() {
        define("source: { file: in.csv }\nsteps: [ filter: id > 1, filter: id > 0 ]\n" + DESTINATION);
        route.replace("id: flow.filter\n", "id: flow.filter\n                  disabled: true\n");
        assertThat(counts()).isEqualTo("2 0 0 0");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "to: 'sql:SELECT g AS id, g / 4.0 AS price FROM generate_series(1, 30000) g?dataSource=#db'",
                "to: { uri: sql, parameters: { query: 'SELECT g AS id, g / 4.0 AS price FROM generate_series(1, 30000) g', dataSource: '#db' } }",
                "setBody: { constant: 'SELECT g AS id, g / 4.0 AS price FROM generate_series(1, 30000) g' }~to: 'jdbc:db'"
            })
    void aQueryStreamsInPlaceOfTheRead(String steps) throws Exception {
        // Each fetch of a query that streams has a statement time of its own.
        sql("ALTER TABLE t ADD fetched text; SELECT 1");
        route.instead(
                ".read",
                steps.replace(
                                "AS price",
                                "AS price, CAST((SELECT statement_timestamp() WHERE g > 0) AS text) AS fetched")
                        .split("~"));
        project.qanat("validate").succeeded();
        assertThat(counts()).isEqualTo("30000 0 0 0");
        assertThat(sql("SELECT sum(price)::bigint FROM t")).containsExactly("112503750");
        assertThat(sql("SELECT DISTINCT fetched FROM t")).hasSize(3);
    }

    @Test
    void aFileThatAStepPollsIsDeletedOnlyAfterACommit() throws Exception {
        route.instead(".read", "poll: { uri: 'file:inbox?delete=true&initialDelay=0&delay=10', timeout: '20000' }")
                .first(
                        "onException: { exception: [ java.lang.Exception ], handled: { constant: true }, steps: [ { log: failed } ] }");
        Path file = project.write("inbox/a.csv", "id,price\n1,much\n");
        assertRolledBack("much");
        project.write("inbox/a.csv", "id,price\n1,2\n");
        assertThat(counts(plan())).isEqualTo("1 0 0 0");
        assertThat(file).exists();
        assertThat(counts()).isEqualTo("1 0 0 0");
        assertThat(file).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "&outputType=StreamList'~split: { streaming: true, simple: '${body}', steps: [ { to: 'mock:row' } ] }",
                "'~marshal: { json: {} }~unmarshal: { json: {} }",
                "'"
            })
    void aQuerysValuesArriveAsTheyAre(String rest) throws Exception {
        sql("ALTER TABLE t ADD doc jsonb, ADD at timestamp, ADD midnight text, ADD never text; SELECT 1");
        project.write("q.sql", """
                SELECT 1 AS id, '{"a": 1}'::jsonb AS doc, TIMESTAMP '2026-03-08 02:30:00.5' AS at,
                  TIME '24:00' AS midnight, DATE 'infinity' AS never""");
        route.instead(".read", ("to: 'sql:file:q.sql?dataSource=#db" + rest).split("~"));
        assertThat(counts()).isEqualTo("1 0 0 0");
        assertThat(sql("SELECT concat_ws('|', doc, at, midnight, never) FROM t"))
                .containsExactly("{\"a\": 1}|2026-03-08 02:30:00.5|24:00:00|infinity");
    }

    @Test
    void aFilesKeysAreRefusedForAQuerysRows() {
        route.before(".read", "to: 'sql:SELECT 1 AS id?dataSource=#db'").replace("file: in.csv", "sheet: Data");
        assertRefused("sheet: Data", "sheet is for files");
    }

    @Test
    void aFilesKeysAreRefusedForMapsThatOnlyARunSees() throws Exception {
        route.before(".read", "setBody: { constant: '{ \"id\": 1 }' }", "unmarshal: { json: {} }")
                .replace("file: in.csv", "delimiter: tab");
        assertRolledBack("delimiter is for files");
    }

    @Test
    void rowsThatMayBeRetriedCannotBeReplacedUnlessTheyArePutBack() {
        String query = "to: 'sql:SELECT 7 AS id?dataSource=#db'";
        define("source: { file: in.csv, incremental: id }\n" + DESTINATION.replace(" }", ", bad-rows: reject }"));
        route.after(".read", "setVariable: { name: rows, simple: '${body}' }", query, "setBody: { variable: rows }");
        project.qanat("validate").succeeded();
        route.replace("setBody: { variable: rows }", "log: lost");
        assertRefused(query, "Qanat must know where each came from");
    }

    @Test
    void aPollOfAQueryIsRefused() {
        route.instead(".read", "poll: 'sql:SELECT 1 AS id?dataSource=#db'");
        assertRefused("poll:", "only the first row");
    }

    @Test
    void jsonLinesAreNotTakenForTheirFirstLine() throws Exception {
        route.instead(".read", "setBody: { constant: '{ \"id\": 1 } { \"id\": 2 }' }", "unmarshal: { json: {} }");
        assertRolledBack("Trailing token");
    }

    @Test
    void aParameterIsAVariableOfTheRun() throws Exception {
        define("parameters: { least: 1 }\nsource: { file: in.csv }\n" + DESTINATION);
        route.instead(
                ".read",
                "to: 'sql:SELECT g AS id FROM generate_series(1, 3) g WHERE g >= :#${variable.least}?dataSource=#db'");
        project.run("--param", "least=3").counted("+1");
    }

    @Test
    void aQueryThatFailsHalfWayLoadsNothing() throws Exception {
        route.instead(
                ".read",
                "to: 'sql:SELECT g AS id, 1 / (25000 - g) AS price FROM generate_series(1, 30000) g?dataSource=#db'");
        assertRolledBack("division by zero");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "file: in.csv|flie: in.csv|Did you mean",
                "key: id|filter: id|It belongs to qanat:step",
                "key: id|after: SELECT 1|Add a step qanat:after",
                "key: id|mode: sideways|mode cannot be",
                "connection: db|connection: bd|There is no connection",
                "qanat:compare|qanat:filter|Use qanat:step, with the parameter filter",
                "qanat:compare|qanat:compare/flow|Nothing follows qanat:compare",
                "uri: direct:flow|uri: file:inbox|starts at direct:flow, or at a schedule"
            })
    void aMistakeIsReportedAtItsLine(String old, String edit, String reason) {
        route.replace(old, edit);
        assertRefused(edit, reason);
    }

    @Test
    void aStageThatIsMissingOrOutOfOrderIsNamed() {
        route.instead(".compare");
        assertRefused("qanat:stage", "qanat:stage is out of order. qanat:compare comes next");
    }
}
