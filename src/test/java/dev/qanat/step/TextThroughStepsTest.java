package dev.qanat.step;

import static org.assertj.core.api.Assertions.assertThat;

import dev.qanat.testing.Outcome;
import dev.qanat.testing.Sandbox;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each use of a column decides whether it is text or a value. */
class TextThroughStepsTest {
    private static final String CODES = "v\n1.1\n1.10\n2\n";
    private static final String TEXT_KEY = "CREATE TABLE t (v text PRIMARY KEY)";

    private Sandbox project;

    @BeforeEach
    void open(@TempDir Path folder) {
        project = new Sandbox(folder);
        project.write("in.csv", CODES);
        project.write("x.csv", "v,label\n1.1,one\n");
    }

    private Outcome run(String source, String destination, String... steps) {
        project.dataflow("f", """
                queries:
                  main:
                    source: { file: in.csv, %s }
                    steps:
                      - select: [%s]
                      %s
                    destination: { table: t, %s }
                  x: { source: { file: x.csv } }
                """.formatted(
                        source,
                        project.read("in.csv").lines().findFirst().orElseThrow().replace(';', ','),
                        steps.length == 0 ? "" : "- " + String.join("\n      - ", steps),
                        destination));
        return project.run();
    }

    private List<String> after(String... steps) {
        run("", "mode: replace", steps).succeeded();
        return project.local("SELECT COLUMNS(*)::VARCHAR FROM t ORDER BY ALL");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "dedupe: { key: v }",
                "sql: select * from input",
                "sql: select distinct v from input",
                "sql: select v from input group by v",
                "sql: select v from input union select v from x",
                "sql: select a.v from input a join input b using (v)",
                "sql: select v from input where v in (select v from input where v > 1)",
                "sql: select max(v) over (partition by v) as v from input",
                "sql: select unnest(list(v)) as v from input",
                "sql: select unnest(list_sort(list(v))) as v from input",
                "sql: select unnest(max(v, 3)) as v from input",
                "add: { v: \"list_max(list_append([v], 0) || [v])\" }",
                "add: { v: \"coalesce(v, '0')\" }",
                "add: { v: \"coalesce(v, 0)\" }",
                "add: { v: \"case when v > 0 then v else v * -1 end\" }",
                "add: { v: \"greatest(v, 0)\" }",
                "check: v >= 1.1"
            })
    void codesReachATextKeyAsTheyWereWritten(String step) {
        project.execute(TEXT_KEY);
        run("", "key: v", step).counted("+3");
        assertThat(project.local("FROM t ORDER BY v")).containsExactly("1.1", "1.10", "2");
    }

    @Test
    void aStepThatIsAddedLaterChangesNoKey() {
        project.execute(TEXT_KEY);
        project.write("in.csv", "v\n1.1\n1.25\n2\n");
        run("", "key: v").counted("+3");
        run("", "key: v", "add: { v: \"coalesce(v, '0')\" }").counted("=3");
    }

    @Test
    void aConstantInQuotesIsComparedAsText() {
        project.execute(TEXT_KEY);
        run("", "key: v").counted("+3");
        run("", "key: v, delete-when: \"v = '1.10'\"").succeeded();
        assertThat(project.local("FROM t ORDER BY v")).containsExactly("1.1", "2");
        assertThat(after("filter: v <> '1.1'")).containsExactly("1.10", "2");
        assertThat(after("filter: v in ('1.10', '2.0')")).containsExactly("1.10");
        assertThat(after("filter: v = 1.1")).containsExactly("1.1", "1.10");
    }

    @Test
    void aLookupMatchesNoOtherText() {
        String lookup = "lookup: { from: x, match: { v: v }, take: [label], optional: true }";
        assertThat(after(lookup)).containsExactly("1.1,one", "1.10,", "2,");
        assertThat(after(lookup)).containsExactly("1.1,one", "1.10,", "2,");
    }

    @Test
    void textThatIsJoinedIsTheTextThatWasWritten() {
        assertThat(after("add: { ref: \"'s-' || v\" }", "select: ref")).containsExactly("s-1.1", "s-1.10", "s-2");
        assertThat(after("add: { ref: \"printf('%s is %.1f', v, v)\" }", "select: ref"))
                .containsExactly("1.1 is 1.1", "1.10 is 1.1", "2 is 2.0");
        assertThat(after("sql: select string_agg(v, '/' order by length(v) desc) as ref from input"))
                .containsExactly("1.10/1.1/2");
    }

    @Test
    void aNewTableKeepsKeysApartThatAreEqualAsNumbers() {
        project.write("in.csv", "v,n\n345.1,1\n345.10,1\n");
        run("", "key: v").counted("+2");
        run("", "key: v").counted("=2");
    }

    @Test
    void groupsThatNothingDecidesStayApartInEveryRun() {
        String group = "sql: select v, count(*) as n from input group by v";
        assertThat(after(group)).containsExactly("1.1,1", "1.10,1", "2,1");
        assertThat(after(group)).containsExactly("1.1,1", "1.10,1", "2,1");
    }

    @Test
    void aColumnOfNumbersInTheTableMakesOneKeyOfTwoTexts() {
        project.execute("CREATE TABLE t (price decimal(5, 2), n int)");
        assertThat(after("sql: select v as cost, count(*) as n from input group by v", "rename: { cost: price }"))
                .containsExactly("1.10,2", "2.00,1");
        assertThat(after("dedupe: { key: v }", "rename: { v: price }", "add: { n: length(price) }"))
                .containsExactly("1.10,4", "2.00,1");
        assertThat(after("sql: select v as price, count(*) over (partition by v) + length(v) as n from input"))
                .containsExactly("1.10,5", "1.10,6", "2.00,2");
    }

    @Test
    void anEqualityThatNothingDecidesStopsOnlyIfItMatters() {
        String join = "sql: select label from input join x using (v)";
        run("", "mode: replace", join).failedWith("\"1.1\" equals \"1.10\" in the column \"v\"", "types");
        run("types: { v: decimal }", "mode: replace", join).counted("+2");
        run("types: { v: text }", "mode: replace", join).succeeded();
        assertThat(project.local("FROM t")).containsExactly("one");
        assertThat(after("filter: v = v", "sql: select count(*)::text as label from input"))
                .containsExactly("3");
    }

    @Test
    void arithmeticAndOrderReadNumbersEvenFromDeclaredText() {
        project.write("in.csv", "id,qty,price\n1,2,1.5\n2,10,1.50\n3,-1,0.25\n");
        assertThat(after("filter: qty > 0", "add: { total: qty * price }", "select: total"))
                .containsExactly("15.0000000000", "3.0000000000");
        run("types: { qty: text }", "mode: replace", "filter: qty > 2", "add: { total: qty * price }", "select: total")
                .succeeded();
        assertThat(project.local("SELECT total::INT FROM t")).containsExactly("15");
    }

    @Test
    void constantsAndParametersAreNotRounded() {
        project.write("in.csv", "id,qty,day,code\n1,1,2025-01-01,007\n2,2,2025-01-02,7.4\n");
        for (String types : List.of("", "types: { qty: integer, day: date }")) {
            for (String filter : List.of(
                    "qty >= '1.4'",
                    "qty between '1.4' and '2.4'",
                    "qty not in ('1.4', '1')",
                    "qty * '1.4' > 2.5",
                    "coalesce(nullif(qty, 2), '1.4') > 1",
                    "day >= '2025-01-01 12:00'",
                    "day > '2025-01-01T00:00+01:00' and day <> '2025-01-02 12:00' and id > 1",
                    "code <> 7",
                    "trim(code) <> 7")) {
                run(types, "mode: replace", "filter: \"" + filter + "\"", "select: id")
                        .succeeded();
                assertThat(project.local("FROM t")).as(filter).containsExactly("2");
            }
        }
        project.dataflow("f", """
                parameters: { least: "0" }
                source: { file: in.csv }
                steps: [filter: qty >= $least, select: id]
                destination: { table: t, mode: replace }""");
        project.run("--param", "least=1.4").succeeded();
        assertThat(project.local("FROM t")).containsExactly("2");
    }

    @Test
    void textInAnotherSpellingIsPassedOnAsItIsAndCalculatedWithAsItIsMeant() {
        project.execute("CREATE TABLE t (v text, n decimal(9, 3), day text, d date)");
        project.write("in.csv", "v;day\n1.234,5;31.01.2025\n;\n");
        project.write("x.csv", "v,day\n1.234,03/14/2025\n");
        assertThat(after("sql: select v, v as n, day, day as d from (from input union all from x) where v > 1"))
                .containsExactly("1.234,1.234,03/14/2025,2025-03-14", "\"1.234,5\",1234.500,31.01.2025,2025-01-31");
    }

    @Test
    void aValueWithTwoMeaningsStopsOnlyWhereItIsRead() {
        project.execute("CREATE TABLE t (v text)");
        project.write("in.csv", "v\n03/04/2025\n");
        assertThat(after("sql: select coalesce(v, '') as v from input where v is not null"))
                .containsExactly("03/04/2025");
        run("", "mode: replace", "filter: v > date '2025-01-01'").failedWith("day or the month first");
    }

    @Test
    void aRowThatAFilterDropsStillSaysHowTheOthersAreSpelled() {
        project.execute("CREATE TABLE t (id int, v date)");
        project.write("in.csv", "id,v\n1,03/04/2025\n2,13/04/2025\n");
        assertThat(after("filter: id = 1", "sql: from input")).containsExactly("1,2025-04-03");
    }

    @Test
    void aStrayWordThatTheSqlNamesIsNoObstacle() {
        project.write("in.csv", "n\n9\n10\nn/a\n");
        assertThat(after("filter: \"n <> 'n/a' and n > 9\"")).containsExactly("10");
        assertThat(after("sql: select max(nullif(n, 'n/a')) as n from input")).containsExactly("10");
    }

    @Test
    void aConstantInAnotherSpellingIsReadOrRefusedAndNeverComparedAsText() {
        project.write("in.csv", "id,day,qty\n1,1/15/2025,9\n2,10/1/2025,10\n3,3/1/2024,2\n");
        assertThat(after("filter: day >= '2025/01/15 12:00'", "select: id")).containsExactly("2");
        assertThat(after("filter: day >= '2025-10-01 01:00 CET' or day = '2024/3/1'", "select: id"))
                .containsExactly("2", "3");
        run("", "mode: replace", "filter: day >= '2/1/2025'").failedWith("\"day\" with \"2/1/2025\"", "2025-01-31");
        run("", "mode: replace", "filter: qty > '1,000'").failedWith("\"qty\" with \"1,000\"", "1234.5");
    }

    @Test
    void codesAndTimesOfDaySortByValue() {
        project.execute("CREATE TABLE t (v text)");
        project.write("in.csv", "qty,zip,clock\n2,01234,9:05\n10,54321,10:00\n007,09999,1:00 PM\n");
        assertThat(after("sql: select max(qty) || ' ' || min(clock) || ' ' || max(clock) as v from input"))
                .containsExactly("10 9:05 1:00 PM");
        assertThat(after("filter: zip >= '05000' and clock > '9:30'", "sql: select qty as v from input"))
                .containsExactly("007", "10");
        assertThat(after("filter: qty >= '2.5'", "sql: select qty as v from input"))
                .containsExactly("007", "10");
        run("", "mode: replace", "filter: qty >= '5'").failedWith("\"qty\" with \"5\"", "Leave out the quotes");
    }

    @Test
    void aNumberJoinsACodeOnlyWhereSomethingDecides() {
        project.write("in.csv", "v\n7\n");
        project.write("x.csv", "v,label\n007,seven\n");
        String join = "sql: from input join x using (v)";
        run("", "mode: replace", join).failedWith("\"007\" equals \"7\" in the column \"v\"");
        project.execute("CREATE TABLE t (v int, label text)");
        assertThat(after(join)).containsExactly("7,seven");
    }

    @Test
    void aGroupThatComesOutOnlyAsANumberIsNotSplitUnseen() {
        run("", "mode: replace", "sql: select v * 2 as twice, count(*) as n from input group by v")
                .failedWith("\"1.1\" equals \"1.10\"");
        assertThat(after("sql: select v, count(*) as n from input group by v", "cast: { v: double }"))
                .containsExactly("1.1,2", "2.0,1");
    }

    @Test
    void calculatedTextsOfTwoLocalesAreNotReadInOne() {
        project.execute("CREATE TABLE t (v decimal(9, 3))");
        project.write("in.csv", "v;n\n2,5;1\n");
        project.write("x.csv", "v\n1.125\n");
        run("locale: de-DE", "mode: replace", "sql: select v from input union all select trim(v) from x")
                .failedWith("\"v\"", "differ in locale");
        run(
                        "locale: de-DE",
                        "mode: replace",
                        "sql: select v::decimal(9, 3) as v from input union all select trim(v)::decimal(9, 3) from x")
                .succeeded();
        assertThat(project.local("FROM t ORDER BY v")).containsExactly("1.125", "2.500");
    }

    @Test
    void theScopeOfANewTableIsOneText() {
        run("", "mode: replace, scope: { v: '1.10' }").failedWith("\"1.1\" is outside the load's scope");
    }

    @Test
    void numbersOfJsonThatFeedTextAreComparedAsText() {
        project.write("in.jsonl", "{\"v\": 1.1}\n{\"v\": 1.10}\n");
        project.dataflow("f", """
                source: { file: in.jsonl }
                steps: [filter: v = '1.10']
                destination: { table: t, mode: replace }""");
        project.run().counted("+2");
        project.execute("CREATE OR REPLACE TABLE t (v text)");
        project.run().counted("+1");
    }

    @Test
    void aColumnWithNoValuesFitsFunctionsOfDates() {
        project.write("in.csv", "id,day\n1,\n");
        assertThat(after("add: { y: year(day), day: \"date_trunc('month', day + interval 1 day)\" }"))
                .containsExactly("1,,");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            a ->> 'n'                                        | 1.10
            a -> 'in' ->> 'big'                              | 12345678901234567890.123
            a ->> 's'                                        | "1.50" \\ 2e0
            a -> 'in'                                        | {"big":12345678901234567890.123,"e":""}
            a.mixed[1]                                       | 2.50
            (a -> '$.in.big')::decimal(30, 3)                | 12345678901234567890.123
            array_to_string(a ->> '$.mixed[*]', ' ')         | 2.50 []
            select atom from json_tree(a) where key = 'big'  | 12345678901234567890.123
            select type from json_each(a) where key = 'n'    | DOUBLE
            json_object('o', a -> 'n')                       | {"o":1.10}
            json_transform(a, '{"n": "VARCHAR"}').n          | 1.10
            """)
    void jsonFunctionsKeepTheDigitsOfNumbers(String expression, String expected) {
        project.execute("CREATE TABLE t (v text)");
        project.write("in.jsonl", """
                {"a": {"n": 1.10, "s": "\\"1.50\\" \\\\ 2e0", "in": {"big": 12345678901234567890.123, "e": ""}, "mixed": [2.50, []]}}
                """);
        project.dataflow("f", """
                source: { file: in.jsonl }
                steps:
                  - sql: |-
                      select (%s)::text as v from input
                destination: { table: t, mode: replace }""".formatted(expression));
        project.run().succeeded();
        assertThat(project.local("SELECT v = '" + expected + "' FROM t"))
                .as(project.local("FROM t").toString())
                .containsExactly("true");
    }

    @Test
    void aStructureWithJsonInItStopsOnlyAtANumberThatWouldChange() {
        project.dataflow("f", """
                source: { file: in.jsonl }
                steps:
                  - sql: |-
                      select from_json(a, '{"n": "VARCHAR", "m": "JSON"}').n as n from input
                destination: { table: t, mode: replace }""");
        project.write("in.jsonl", "{\"a\": {\"n\": 9007199254740993, \"m\": [2.50, \"1e999\"]}}\n");
        project.run().succeeded();
        assertThat(project.local("FROM t")).containsExactly("9007199254740993");
        project.write("in.jsonl", "{\"a\": {\"n\": 12345678901234567890.123}}\n");
        project.run().failedWith("12345678901234567890.123 would lose digits");
    }

    @Test
    void fieldsOfJsonKeepTheirTextsToo() {
        project.execute("CREATE TABLE t (version text, at_ text, twice decimal(5, 2), meta text)");
        project.write("in.jsonl", """
                {"meta": {"version": 1.1, "at": "2025-01-01T10:00:00Z"}}
                {"meta": {"version": 1.10}}
                """);
        project.dataflow("f", """
                source: { file: in.jsonl }
                steps: [sql: "select meta.version, meta.at as at_, meta.version * 2 as twice, meta from input"]
                destination: { table: t, mode: replace }""");
        project.run().counted("+2");
        assertThat(project.local("SELECT version, at_, twice, meta LIKE '%null%' FROM t ORDER BY 1"))
                .containsExactly("1.1,2025-01-01T10:00:00Z,2.20,false", "1.10,,2.20,false");
    }
}
