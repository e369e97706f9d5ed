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

/** A source's zone travels with its columns, and a float never passes for an exact number. */
class ZonesAndFloatsTest {
    private Sandbox project;

    @BeforeEach
    void open(@TempDir Path folder) {
        project = new Sandbox(folder);
        project.write("in.csv", "id\n1\n");
        project.write("york.csv", "id,seen\n1,2025-07-01 00:30\n");
        project.write("berlin.csv", "id,seen\n1,2025-07-01 06:30\n");
    }

    private Outcome run(String destination, String... steps) {
        project.dataflow("f", """
                queries:
                  main:
                    source: { file: in.csv }
                    steps:
                      - %s
                    destination: { table: t, mode: replace, %s }
                  york: { source: { file: york.csv, zone: America/New_York } }
                  typed: { source: { file: york.csv, zone: America/New_York, types: { seen: timestamp } } }
                  berlin: { source: { file: berlin.csv, zone: Europe/Berlin } }
                """.formatted(String.join("\n      - ", steps), destination));
        return project.run();
    }

    private List<String> instants() {
        return project.local("SELECT DISTINCT strftime(seen AT TIME ZONE 'UTC', '%H:%M') FROM t");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "lookup: { from: york, match: { id: id }, take: [seen] }",
                "lookup: { from: typed, match: { id: id }, take: [seen] }",
                "sql: select * from input join york using (id)",
                "sql: select * from input join typed using (id)",
                "sql: select id, seen::timestamptz as seen from york",
                "sql: select id, trim(seen)::timestamptz as seen from york",
                "sql: select id, cast(seen as timestamp) + interval 0 day as seen from york",
                "sql: select id, coalesce(seen, now()) as seen from typed",
                "sql: select id, max(seen) as seen from york group by id",
                "sql: select id, to_timestamp(epoch(seen)) as seen from york",
                "sql: select id, to_timestamp(extract(epoch from seen)) as seen from york",
                "sql: from york where list_contains([timestamptz '2025-07-01 04:30:00Z'], seen)",
                "sql: from york where seen = '2025-07-01 04:30 +0000'",
                "sql: from york union all from berlin",
                "sql: from typed union all from berlin",
                "sql: select york.* from york join berlin using (seen)",
                "sql: from york where seen = timestamptz '2025-07-01 04:30:00Z'",
                "sql: from typed where seen between '2025-07-01T04:00Z' and '2025-07-01T05:00Z'",
                "sql: from york where timestamptz '2025-07-01 05:30:00Z' - seen = interval 1 hour",
                "sql: from york where seen = '2025-07-01 00:30'"
            })
    void aLocalTimeReachesAnInstantInItsOwnZone(String step) {
        project.execute("CREATE TABLE t (id int, seen timestamptz)");
        run("", step).succeeded();
        assertThat(instants()).containsExactly("04:30");
    }

    @Test
    void theZoneOutlastsLaterSteps() {
        project.execute("CREATE TABLE t (id int, seen timestamptz)");
        String taken = "lookup: { from: york, match: { id: id }, take: [seen] }";
        run("", taken, "cast: { seen: timestamptz }").succeeded();
        assertThat(instants()).containsExactly("04:30");
        run("", taken, "cast: { seen: timestamp }", "dedupe: { key: seen }", "sql: from input")
                .succeeded();
        assertThat(instants()).containsExactly("04:30");
        run(
                        "",
                        taken,
                        "rename: { id: own }",
                        "lookup: { from: berlin, match: { seen: seen }, take: [id] }",
                        "drop: own")
                .succeeded();
        assertThat(instants()).containsExactly("04:30");
    }

    @ParameterizedTest
    @ValueSource(strings = {"trim(seen)", "seen::date"})
    void whatIsMadeOfTwoZonesTimesIsNotReadInOne(String made) {
        project.execute("CREATE TABLE t (seen timestamptz)");
        run("", "sql: select %s as seen from york union all select %1$s from berlin".formatted(made))
                .failedWith("\"seen\"", "zone");
    }

    @Test
    void aCastToManyDecimalsIsExactOrStops() {
        project.execute("CREATE TABLE t (n decimal(38, 18))");
        project.write("in.csv", "a\n3\n");
        run("", "sql: select case when a > 0 then coalesce(a / 7, 0) end::decimal(38, 18) as n from input")
                .succeeded();
        assertThat(project.local("FROM t")).containsExactly("0.428571428571428571");
        run("", "add: { q: a / 7, n: 'q::decimal(38, 18)' }", "select: n").failedWith("as a float");
        run("", "add: { q: a / 7, n: 'round(q, 4)::decimal(38, 18)' }", "select: n")
                .succeeded();
        assertThat(project.local("FROM t")).containsExactly("0.4286");
    }

    @Test
    void aTimeThatTheClocksSkippedIsABadRowAndIsNotFilteredOut() {
        project.write("york.csv", "id,seen\n1,2025-03-09 02:30\n2,2025-03-09 12:00Z\n");
        run("", "sql: from york where seen > '2025-01-01'").failedWith("york.csv line 2", "clocks skipped");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1.1                  | a / 10                                  | 0.11
            0.1                  | a / 3 * 9                               | 0.30
            2.01                 | round(a / 2, 2)                         | 1.01
            9007199254740993     | a / 1 - 9007199254740992                | 1.00
            9007199254740993     | cast(a / 100 as decimal(30, 2))         | 90071992547409.93
            12345678901234567891 | a // 1                                  | 12345678901234567891.00
            7.5                  | a // 2                                  | 3.00
            1.1                  | avg(a) over ()                          | 1.10
            1.1                  | (select median(n) from unnest([a, 1.2]) u(n)) | 1.15
            2.25                 | sqrt(a)                                 | 1.50
            """)
    void arithmeticOnExactNumbersIsExact(String a, String expression, String expected) {
        project.execute("CREATE TABLE t (n decimal(30, 2))");
        project.write("in.csv", "a\n" + a + "\n");
        run("", "add: { n: \"" + expression + "\" }", "select: n").succeeded();
        assertThat(project.local("FROM t")).containsExactly(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            9007199254740993     | a / 100
            10000000000000001    | a / 100
            9007199254740993     | round(a / 100, 2)
            9007199254740993     | a::double
            12345678901234567891 | a * 1e0
            10000000000000001    | a ** 1
            123456789.12         | a::float
            9007199254740993     | (a / 100)::text
            10000000000000001    | a::double / 100
            """)
    void digitsThatAFloatHasLostAreNeverStored(String a, String expression) {
        project.execute("CREATE TABLE t (n decimal(30, 2))");
        project.write("in.csv", "a\n" + a + "\n");
        for (String round : List.of("", "round: true")) {
            run(round, "add: { n: \"" + expression + "\" }", "sql: select n from input")
                    .failedWith("as a float");
        }
    }

    @Test
    void aRoundedQuotientFitsAColumnOfFifteenDigits() {
        project.execute("CREATE TABLE t (n decimal(18, 6))");
        run("", "sql: select round(83333333.5 / 3, 6) as n").succeeded();
        assertThat(project.local("FROM t")).containsExactly("27777777.833333");
    }

    @Test
    void aQuotientIsStillAFloatInANewTableAndRoundsOnRequest() {
        project.write("in.csv", "a\n1\n");
        run("", "sql: select a / 3 as n, a / 0 as endless from input").succeeded();
        assertThat(project.local("SELECT n = 1 / 3, typeof(n), endless FROM t"))
                .containsExactly("true,DOUBLE,Infinity");
        project.execute("CREATE OR REPLACE TABLE t (n decimal(30, 2))");
        run("round: true", "sql: select a / 3 as n from input").succeeded();
        assertThat(project.local("FROM t")).containsExactly("0.33");
    }
}
