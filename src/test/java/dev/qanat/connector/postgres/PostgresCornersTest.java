package dev.qanat.connector.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.qanat.testing.OnDatabase;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

@ParameterizedClass(name = "{0}", allowZeroInvocations = true)
@MethodSource("dev.qanat.testing.Fixtures#postgres")
class PostgresCornersTest extends OnDatabase {
    @Test
    void aValueThatTheServerWouldQuietlyChangeIsABadRow() {
        record Pair(String exact, String changed) {}
        Map.of(
                        "\"char\"", new Pair("a", "abc"),
                        "name", new Pair("a", "a".repeat(64)),
                        "oid", new Pair("5", "-1"),
                        "timestamp(0)[]", new Pair("{2020-01-01 10:00:00}", "{2020-01-01 10:00:00.7}"),
                        "interval(0)", new Pair("2 seconds", "1.5 seconds"),
                        "interval year", new Pair("1 year", "1 year 3 days"),
                        "date[]", new Pair("{2020-01-01}", "{2020-01-01 10:00}"),
                        "timestamptz[]", new Pair("{2020-01-01 10:00:01.5-05}", "{03/04/2025}"),
                        "real[]", new Pair("{0.1}", "{16777217}"))
                .forEach((type, values) -> {
                    sql("DROP TABLE IF EXISTS t", "CREATE TABLE t (id int PRIMARY KEY, v " + type + ")");
                    destination("key: id, bad-rows: reject, max-rejects: 1");
                    load("id,v", "1," + values.exact(), "2," + values.changed()).counted("+1 !1");
                    assertThat(rows("SELECT id FROM t")).as(type).containsExactly("1");
                });
    }

    @Test
    void aPlanLooksUpKeysThatOnlyTheWidenedColumnHolds() {
        sql("CREATE TABLE t (id int PRIMARY KEY)", "INSERT INTO t SELECT generate_series(1, 100)", "ANALYZE t");
        project.write("config/dataflows/flow.yaml", """
                source: { file: ids.csv }
                destination: { connection: db, table: t, key: id, schema: evolve }""");
        csv("ids", "id", "1", "3000000000");
        project.qanat("plan", "flow", "--json").counted("+1 =1");
        sql("CREATE VIEW v AS SELECT id FROM t");
        project.run("flow").failedWith("used by a view", "The rows need id bigint");
    }

    @Test
    void queryPrintsValuesThatTheDriverCannotConvert() {
        String query = "SELECT 1234567.5::money, 'infinity'::timestamp";
        assertThat(project.qanat("query", query, "--connection", "db")
                        .succeeded()
                        .out())
                .containsPattern("234.?567.50 +infinity");
        assertThat(project.local("SELECT [TIMESTAMP '2020-01-01 10:00']"))
                .singleElement()
                .asString()
                .contains("2020-01-01 10:00");
    }

    @Test
    void anUpdateOfFewOfManyRowsGoesByTheIndexAndLeavesNoSettingBehind() {
        sql(
                "CREATE TABLE t (id int PRIMARY KEY, v text CHECK (v IS NULL OR v = current_setting('enable_hashjoin')))",
                "INSERT INTO t SELECT generate_series(1, 90000)",
                "ANALYZE t");
        destination("key: id, after: \"INSERT INTO t VALUES (0, 'on')\"");
        load(numbered("id,v", 1, 10_000, "#,off")).counted("~10000");
    }
}
