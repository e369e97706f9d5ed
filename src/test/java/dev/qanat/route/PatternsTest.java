package dev.qanat.route;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.util.stream.IntStream;
import org.apache.camel.component.mock.MockEndpoint;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Camel's patterns in a dataflow's route. Each works, or is refused with the reason. */
class PatternsTest extends OnCamel {
    private static final String BOOM =
            "throwException: { exceptionType: java.lang.IllegalStateException, message: boom }";
    private static final String CATCH =
            "doCatch: { exception: [ java.lang.Exception ], steps: [ { to: 'mock:caught' } ] }";
    private static final String NOTE = "to: 'sql:INSERT INTO notes VALUES (1)?dataSource=#db'";

    private void manyRows() {
        project.write(
                "in.csv",
                IntStream.range(0, 16_044).mapToObj(id -> id + ",1\n").collect(joining("", "id,price\n", "")));
    }

    private void handWritten(String from, String... steps) {
        project.write(
                "routes/own.yaml",
                "- from: { uri: '" + from + "', steps: [ { " + String.join(" }, { ", steps) + " } ] }");
    }

    @Test
    void stockProcessorsFitBetweenAnyTwoSteps() throws Exception {
        route.before(
                ".begin",
                "split: { simple: '${body}', steps: [ { to: 'mock:rows' } ] }",
                "to: 'sql:INSERT INTO notes VALUES (:#id)?batch=true&dataSource=#db'",
                "marshal: { json: {} }",
                "to: 'mock:json'",
                "to: 'file:out?fileName=rows.json'",
                "unmarshal: { json: {} }");
        String json = "[{\"id\":1,\"price\":1.50},{\"id\":2,\"price\":20}]";
        getMockEndpoint("mock:rows").expectedMessageCount(2);
        getMockEndpoint("mock:json").expectedBodiesReceived(json);
        assertThat(counts()).isEqualTo("2 0 0 0");
        MockEndpoint.assertIsSatisfied(context);
        assertThat(sql("SELECT sum(price) FROM t JOIN notes USING (id)")).containsExactly("21.50");
        assertThat(project.read("out/rows.json")).isEqualTo(json);
    }

    @ParameterizedTest
    @ValueSource(strings = {".read", ".filter", ".add", ".begin", ".map", ".compare", ".stage", ".merge"})
    void jacksonChangesNothingAfterAnyStep(String step) throws Exception {
        project.write(
                "in.csv",
                "id,zip,price,at\n1,01234,1.10,2026-01-01 10:00:00\n2,,12345678901234567890.123,2026-01-02 10:00:00\n3,x,0,2026-01-03 10:00:00\n");
        sql("ALTER TABLE t ADD zip text, ADD at timestamp, ADD twice numeric; SELECT 1");
        define("source: { file: in.csv, incremental: at }\nsteps: [ filter: id < 3, add: { twice: id * 2 } ]\n"
                + DESTINATION);
        route.after(step, "marshal: { json: {} }", "unmarshal: { json: {} }");
        assertThat(counts()).isEqualTo("2 0 0 0");
        assertThat(sql("SELECT concat_ws('|', id, zip, price, at, twice) FROM t ORDER BY id"))
                .containsExactly(
                        "1|01234|1.10|2026-01-01 10:00:00|2", "2|12345678901234567890.123|2026-01-02 10:00:00|4");
        project.write("in.csv", project.read("in.csv") + "0,7,7,2026-02-01 00:00:00\n");
        assertThat(counts()).isEqualTo("1 0 0 0");
    }

    @ParameterizedTest
    @ValueSource(strings = {"wireTap: { uri: 'direct:own' }", "wireTap: { uri: 'seda:own' }", "to: 'seda:own'"})
    void aOneWayStepGetsEveryRowBeforeTheRunEnds(String step) throws Exception {
        manyRows();
        handWritten(
                step.replaceAll(".*'(.*)'.*", "$1"),
                "delay: { constant: 300 }",
                "split: { streaming: true, simple: '${body}', steps: [ { to: 'mock:tap' } ] }",
                "setBody: { constant: x }");
        route.after(".read", step);
        getMockEndpoint("mock:tap").setRetainFirst(0);
        assertThat(counts(plan())).isEqualTo("16044 0 0 0");
        assertThat(getMockEndpoint("mock:tap").getReceivedCounter()).isZero();
        assertThat(counts()).isEqualTo("16044 0 0 0");
        assertThat(getMockEndpoint("mock:tap").getReceivedCounter()).isEqualTo(16_044);
    }

    @Test
    void aWireTapThatFailsFailsTheRun() throws Exception {
        handWritten("direct:own", BOOM);
        route.after(".read", "wireTap: { uri: 'direct:own' }");
        assertRolledBack("boom");
    }

    @Test
    void enrichMayReplaceTheRows() throws Exception {
        handWritten(
                "direct:own",
                "marshal: { json: {} }",
                "transform: { simple: \"${bodyAs(String).replace('20', '30')}\" }",
                "unmarshal: { json: {} }");
        route.after(".read", "enrich: { constant: 'direct:own' }");
        assertThat(counts()).isEqualTo("2 0 0 0");
        assertThat(table()).containsExactly("1|1.50", "2|30");
    }

    @Test
    void rowsThatAStepReplacesKeepTheBadRowsOfEarlierSteps() throws Exception {
        define("source: { file: in.csv }\nsteps: [ check: id > 1, sql: FROM input ]\n" + DESTINATION);
        route.after(".sql", "to: 'sql:SELECT 7 AS id?dataSource=#db'");
        assertRolledBack("in.csv line 2");
    }

    @Test
    void choiceSeesTheRowsAndMayStopTheRun() throws Exception {
        route.after(
                ".read",
                "choice: { when: [ { simple: '${body.size()} < 3', steps: [ { stop: {} } ] } ], otherwise: { steps: [ { to: 'mock:enough' } ] } }");
        assertRolledBack("ended before every table was merged");
        manyRows();
        assertThat(counts()).isEqualTo("16044 0 0 0");
        assertThat(getMockEndpoint("mock:enough").getReceivedCounter()).isOne();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void eachBranchOfAMulticastGetsEveryRow(boolean parallel) throws Exception {
        manyRows();
        route.after(
                ".read",
                "multicast: { parallelProcessing: " + parallel
                        + ", steps: [ { to: 'sql:INSERT INTO notes VALUES (:#id)?batch=true&dataSource=#db' }, { to: 'qanat:upsert?connection=db&table=copy&key=id' } ] }");
        assertThat(run().failure()).isNull();
        assertThat(sql("SELECT count(*) FROM t JOIN notes USING (id) JOIN copy USING (id)"))
                .containsExactly("16044");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "choice|- choice:~    when:~      - simple: x~        steps:",
                "multicast|- multicast:~    steps:",
                "split|- split:~    simple: x~    steps:",
                "filter|- filter:~    simple: x~    steps:"
            })
    void qanatsStepsAreRefusedWhereTheyMightNotRunOnce(String pattern, String opening) {
        route.wrap(".merge", opening.replace('~', '\n'));
        assertRefused("qanat:merge", "cannot stand inside " + pattern);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                ".merge|split: { parallelProcessing: true, simple: x, steps: [ { log: x } ] }|other threads inside a transaction",
                ".merge|to: 'seda:x'|other threads inside a transaction",
                ".read|threads: {}|off the thread",
                ".read|aggregate: { completionSize: 9, aggregationStrategy: x }|holds messages back",
                ".read|transacted: {}|its own transactions",
                ".read|to: 'direct:flow'|start itself again"
            })
    void whatWouldEscapeTheRunIsRefused(String after, String step, String reason) {
        route.after(after, step);
        assertRefused(step, reason);
    }

    @Test
    void camelSqlJoinsTheTransactionEvenAfterADelay() throws Exception {
        route.before(".merge", "delay: { constant: 20 }", NOTE, BOOM);
        assertRolledBack("boom");
    }

    @ParameterizedTest
    @ValueSource(strings = {"stop: {}", "rollback: { markRollbackOnly: true }"})
    void aStopCommitsNothingEvenAfterTheMerge(String step) throws Exception {
        route.after(".merge", step);
        assertRolledBack("ended before");
    }

    @Test
    void aPlanSkipsTheStepsThatFollowTheComparison() throws Exception {
        route.after(".merge", "to: 'mock:after'")
                .after("-transaction", "to: 'mock:after'")
                .after("-run", "to: 'mock:after'")
                .wrap("-transaction", "- doTry:\n    steps:", "doFinally: { steps: [ { to: 'mock:after' } ] }")
                .first("onCompletion: { steps: [ { to: 'mock:after' } ] }");
        assertThat(counts(plan())).isEqualTo("2 0 0 0");
        assertThat(getMockEndpoint("mock:after").getReceivedCounter()).isZero();
        assertThat(counts()).isEqualTo("2 0 0 0");
        assertThat(getMockEndpoint("mock:after").getReceivedCounter()).isEqualTo(5);
    }

    @Test
    void aSkippedRunAndAFailureInOnCompletionAreTold() {
        route.wrap("-run", "- filter:\n    simple: ${header.go} == true\n    steps:")
                .first("onCompletion: { steps: [ { " + BOOM + " } ] }");
        PrintStream err = System.err;
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        System.setErr(new PrintStream(log, true, UTF_8));
        try {
            assertThat(run().failure()).isNull();
        } finally {
            System.setErr(err);
        }
        assertThat(log.toString(UTF_8))
                .contains("flow: The route ended without starting its run", "flow: Cannot finish onCompletion: boom.");
    }

    @ParameterizedTest
    @ValueSource(strings = {"handled", "continued", "useOriginalMessage"})
    void onExceptionFiresOnceAfterTheRollbackAndDoesNotHideTheFailure(String option) throws Exception {
        sql("ALTER TABLE t ADD CHECK (price < 10); CREATE TABLE errors (message text); SELECT 1");
        route.first("onException: { exception: [ java.lang.Exception ], " + option + ": "
                + (option.startsWith("use") ? "true" : "{ constant: true }")
                + ", steps: [ { to: 'sql:INSERT INTO errors VALUES (:#${exception.message})?dataSource=#db' } ] }");
        assertRolledBack("breaks the check constraint");
        assertThat(sql("SELECT message FROM errors"))
                .singleElement()
                .asString()
                .contains("breaks the check constraint");
    }

    @Test
    void aRedeliveryMakesTheWholeRunAgain() throws Exception {
        route.first(
                        "onException: { exception: [ java.lang.Exception ], redeliveryPolicy: { maximumRedeliveries: 2, redeliveryDelay: 1 } }")
                .after(".merge", NOTE, "to: 'mock:flaky'");
        getMockEndpoint("mock:flaky")
                .whenExchangeReceived(1, exchange -> exchange.setException(new IOException("flaky")));
        assertThat(counts()).isEqualTo("2 0 0 0");
        assertThat(sql("SELECT id FROM notes")).containsExactly("1");
    }

    @Test
    void anAppendThatWasCommittedIsNotRedelivered() throws Exception {
        project.write("in.csv", "id\n1\n");
        define("source: { file: in.csv }\ndestination: { connection: db, table: notes, mode: append }");
        route.first(
                        "onException: { exception: [ java.lang.Exception ], redeliveryPolicy: { maximumRedeliveries: 2, redeliveryDelay: 1 } }")
                .after("-transaction", BOOM);
        assertThat(run().failure()).hasMessageContaining("boom");
        assertThat(sql("SELECT id FROM notes")).containsExactly("1");
    }

    @Test
    void anErrorThatAHandlerSwallowsForOneRowFailsTheRun() throws Exception {
        route.first("from: { uri: 'direct:row', steps: [ { filter: { simple: '${body[id]} == 2', steps: [ { " + BOOM
                        + " } ] } } ] }")
                .first(
                        "onException: { exception: [ java.lang.Exception ], handled: { constant: true }, steps: [ { to: 'mock:caught' } ] }")
                .after(".read", "split: { simple: '${body}', steps: [ { to: 'direct:row' } ] }");
        assertRolledBack("boom");
    }

    @Test
    void aRouteConfigurationHandlesTheErrorsOfAGeneratedRoute() throws Exception {
        project.write(
                "routes/errors.yaml",
                "- routeConfiguration: { onException: [ onException: { exception: [ java.lang.Exception ], steps: [ { to: 'mock:caught' } ] } ] }");
        project.write("in.csv", "id,price\n1,much\n");
        project.qanat("validate").succeeded();
        assertRolledBack("much");
        assertThat(getMockEndpoint("mock:caught").getReceivedCounter()).isOne();
    }

    @Test
    void aDeadLetterHandlerCommitsNothingAndDoesNotHideTheFailure() throws Exception {
        sql("ALTER TABLE t ADD CHECK (price < 10)");
        route.replace(
                "    from:", "    errorHandler: { deadLetterChannel: { deadLetterUri: 'mock:dead' } }\n    from:");
        assertRolledBack("breaks the check constraint");
        assertThat(getMockEndpoint("mock:dead").getReceivedCounter()).isOne();
    }

    @Test
    void anOnExceptionThatCouldNeverFireIsRefused() {
        route.replace("    from:", "    errorHandler: { noErrorHandler: {} }\n    from:")
                .first("onException: { exception: [ java.lang.Exception ] }");
        assertRefused("onException", "never fires");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-run", "-transaction", ".map"})
    void doTryHearsOfAFailureAndNothingIsCommitted(String around) throws Exception {
        project.write("in.csv", "id,price\n1,much\n");
        route.wrap(around, "- doTry:\n    steps:", CATCH).before(".map", NOTE);
        assertRolledBack("much");
        assertThat(getMockEndpoint("mock:caught").getReceivedCounter()).isOne();
    }

    @Test
    void doTryCannotSkipAStep() throws Exception {
        define("source: { file: in.csv }\nsteps: [ drop: price ]\n" + DESTINATION);
        route.wrap(".drop", "- doTry:\n    steps:", CATCH).before(".drop", BOOM);
        assertRolledBack("boom");
    }

    @Test
    void doTryMayCatchAStepOfYourOwn() throws Exception {
        route.after(".read", "doTry: { steps: [ { " + BOOM + " }, { " + CATCH + " } ] }");
        assertThat(counts()).isEqualTo("2 0 0 0");
    }

    @Test
    void aSwallowedSqlErrorIsNotTakenForACommit() throws Exception {
        route.before(".merge", "doTry: { steps: [ { to: 'sql:SELECT 1/0?dataSource=#db' }, { " + CATCH + " } ] }");
        assertRolledBack("division by zero");
    }

    @Test
    void aTemplateLoadsWithUpsertAndItsTimerWaitsToBeAsked() throws Exception {
        project.write(
                "routes/a.yaml",
                "- templatedRoute: { routeTemplateRef: copy, routeId: mine, parameters: [ { name: table, value: t } ] }");
        project.write("routes/b.yaml", """
                - routeTemplate:
                    id: copy
                    parameters: [ { name: table } ]
                    from:
                      uri: timer:{{table}}?delay=0
                      steps:
                        - to: "sql:SELECT 7 AS id, 1.5 AS price?dataSource=#db"
                        - to: { uri: "qanat:upsert", parameters: { connection: db, table: "{{table}}", key: id } }
                """);
        project.qanat("validate").succeeded();
        project.qanat("plan").succeeded();
        assertThat(table()).isEmpty();
        project.run("mine").succeeded();
        assertThat(table()).containsExactly("7|1.5");
    }

    @Test
    void aDataflowsRouteIsRefusedAsATemplate() {
        route.replace("- route:", "- routeTemplate:");
        assertRefused("- policy:", "cannot be a template");
    }
}
