package dev.qanat.route.validate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.qanat.testing.RouteEditor;
import dev.qanat.testing.Sandbox;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code qanat validate} finds with Camel's schema and catalogue. */
class RouteValidatorTest {
    private Sandbox project;
    private RouteEditor route;

    @BeforeEach
    void generate(@TempDir Path folder) {
        project = new Sandbox(folder);
        project.write(
                "config/connections.yaml",
                "db: { url: 'jdbc:postgresql://db.example.com/a', password: '{{env:UNSET}}' }");
        project.dataflow("flow", "source: { file: in.csv }\ndestination: { table: t, key: id }");
        route = new RouteEditor(project, "flow").generate();
    }

    private static final Map<String, String> MISTAKES = Map.ofEntries(
            Map.entry("wiretap: { uri: 'log:a' }", "Camel has no key \"wiretap\" here. Did you mean \"wireTap\"?"),
            Map.entry("log: { mesage: a }", "Did you mean \"message\"?"),
            Map.entry("log: { message: a, loggingLevel: LOUD }", "Camel does not know \"LOUD\" here"),
            Map.entry("setHeader: { constant: a }", "Camel needs name here"),
            Map.entry("split: { simple: b, streaming: perhaps, steps: [ log: b ] }", "true or false here"),
            Map.entry("multicast: { steps: { log: c } }", "a list here"),
            Map.entry("{ log: d, to: 'log:d' }", "to stands beside log"),
            Map.entry("to: 'mongodb:a'", "The component mongodb is not installed. Put camel-mongodb 4."),
            Map.entry("enrich: { constant: 'slack:a' }", "The component slack is not installed"),
            Map.entry("to: 'fiel:a'", "There is no component \"fiel\". Did you mean"),
            Map.entry("to: 'file:a?fileNme=b'", "file has no option \"fileNme\". Did you mean \"fileName\"?"),
            Map.entry(
                    "to: { uri: 'file:a', parameters: { fileExist: Sometimes } }", "fileExist cannot be \"Sometimes\""),
            Map.entry("to: 'file:a?autoCreate=yes'", "autoCreate takes a value of the type boolean"),
            Map.entry("to: 'file:a?delete=true'", "delete has no effect in a to"),
            Map.entry("to: 'timer:a'", "timer cannot be sent to"),
            Map.entry("to: 'sql:SELECT 1?dataSource=#bd'", "There is no connection \"bd\""),
            Map.entry("to: 'jdbc:shop'", "There is no connection \"shop\""),
            Map.entry("to: 'direct:nowhere'", "No route starts at direct:nowhere"),
            Map.entry("marshal: { csv: {} }", "The data format csv is not installed. Put camel-csv"),
            Map.entry("unmarshal: { json: { library: Gson } }", "The data format gson is not installed"),
            Map.entry("setBody: { groovy: a }", "The language groovy is not installed"),
            Map.entry("setBody: { simple: '${bdy}' }", "Camel cannot read this expression"),
            Map.entry("to: 'qanat:upsert?table=t&mood=append'", "There is no key \"mood\" here"),
            Map.entry("process: { ref: nobody }", "There is no bean"),
            Map.entry("log: { id: flow.read, message: again }", "has the id"),
            Map.entry(
                    "doTry: { steps: [ log: e, doCatch: { exception: [ java.lang.Exceptoin ], steps: [ log: f ] } ] }",
                    "There is no class"),
            Map.entry("log: '${bodyy}'", "Camel cannot read this expression"),
            Map.entry("toD: 'log:${heder.a}'", "Camel cannot read this expression"),
            Map.entry("filter: { simple: '${body} === 1', steps: [ log: g ] }", "Camel cannot read this condition"),
            Map.entry(
                    "choice: { when: [ { expression: { simple: '${body} >' }, steps: [ log: h ] } ] }",
                    "Camel cannot read this condition"),
            Map.entry("filter: { steps: [ log: i ] }", "filter needs a condition"),
            Map.entry("filter: { simpel: a, steps: [ log: j ] }", "Did you mean \"simple\"?"),
            Map.entry("filter: { simple: '', steps: [ log: k ] }", "This condition is empty"),
            Map.entry("setBody: {}", "setBody needs an expression"),
            Map.entry("to: 'log:{{nowhere}}'", "Cannot fill in {{nowhere}}: there is no such property"),
            Map.entry("to: 'qanat:request/flaw'", "Did you mean \"flow\"?"));

    @Test
    void everyMistakeIsReportedOnceAtItsLine() {
        route.after(".read", MISTAKES.keySet().toArray(String[]::new));
        List<String> lines = project.qanat("validate")
                .refusedWith(route.file())
                .err()
                .lines()
                .toList();
        MISTAKES.forEach((step, message) -> assertThat(lines)
                .filteredOn(line -> line.startsWith(route.file() + ":" + route.line(step) + ":"))
                .as(step + " in " + String.join("\n", lines))
                .singleElement()
                .asString()
                .contains(message));
        assertThat(lines).hasSameSizeAs(MISTAKES.keySet());
    }

    @Test
    void whatCamelTakesIsNoMistake() {
        project.write("config/application.properties", "exists=Append\nsomewhere={{env:UNSET}}");
        route.after(".read", "to: { uri: 'qanat:step', parameters: { filter: \"a <> '{{kept}}'\" } }")
                .first("from: { uri: 'quartz:a?cron=0+6+*+*+*', steps: [ to: 'qanat:request/flow' ] }");
        project.write("routes/own.yaml", """
                - beans:
                    - name: keep
                      type: org.apache.camel.processor.aggregate.GroupedBodyAggregationStrategy
                - route:
                    id: own
                    autoStartup: "{{start:true}}"
                    from:
                      uri: timer
                      parameters: { timerName: own, period: 5m }
                      steps:
                        - to: "sql:SELECT a FROM b WHERE c = :#c AND d > 1?dataSource=#db&outputType=StreamList&template.maxRows=5"
                        - to: { uri: jdbc, parameters: { dataSourceName: db, statement.fetchSize: 5 } }
                        - toD: "file:${header.folder}?fileName=${date:now:yyyy}.json&fileExist={{exists}}"
                        - to: "https://example.com/a?anything=1&httpMethod=POST"
                        - to: "{{somewhere}}"
                        - delay: { constant: 20 }
                        - sort: {}
                        - setBody: { method: { ref: keep } }
                        - loop: { doWhile: true, simple: "${header.a} < {{most:3}}", steps: [ { log: "{{?maybe}}" } ] }
                        - split:
                            expression: { simple: { expression: "${body}" } }
                            aggregationStrategy: "#keep"
                            steps: [ { log: { message: "${body[id]}", loggingLevel: warn } } ]
                        - filter: { simple: "${header.a} == 1 && ${header.b} != null", steps: [ { stop: {} } ] }
                        - marshal: { json: { library: Jackson } }
                        - unmarshal: { json: {} }
                        - to: direct:flow
                        - to: direct:other?timeout=5s
                        - to: controlbus:route?routeId=x&action=status
                        - to: "qanat:upsert?connection={{env:UNSET}}&table=t&key=id"
                - from:
                    uri: direct:other
                    steps: [ { to: "qanat:request/flow" } ]
                - from:
                    uri: file:in?moveFailed=failed&include=.*csv
                    steps: [ { to: "qanat:upsert?table=t&key=id&fields.a=b" } ]
                """);
        project.qanat("validate").succeeded();
    }

    @Test
    void aCronThatIsNoTriggerIsQuartzs() {
        String own = "from: { uri: 'quartz:a?cron=0+6+*+*+1-5', steps: [ log: a ] }";
        project.write("routes/own.yaml", "- " + own);
        route.first(own);
        project.qanat("validate")
                .refusedWith(
                        "routes/own.yaml:1:16: Quartz cannot read this cron",
                        route.file() + ":" + route.line(own) + ":16: Quartz cannot",
                        "as in \"0 0 6 ? * MON,TUE,WED,THU,FRI\"");
    }

    @Test
    void aStageOrAHandlerThatCouldNeverRunIsRefused() {
        project.write("routes/own.yaml", "- from:\n    uri: direct:own\n    steps:\n      - to: qanat:merge\n");
        project.write("routes/errors.yaml", "- onException: { exception: [ java.lang.Exception ] }\n");
        project.qanat("validate")
                .refusedWith(
                        "routes/own.yaml:4:13: qanat:merge works only inside",
                        "routes/errors.yaml:1:3: onException applies only");
    }
}
