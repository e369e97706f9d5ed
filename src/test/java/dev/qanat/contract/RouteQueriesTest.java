package dev.qanat.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.qanat.testing.OnDatabase;
import dev.qanat.testing.OnEveryDatabase;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The rows of a route's own query arrive whole, or not at all. */
@OnEveryDatabase
class RouteQueriesTest extends OnDatabase {
    private static final String SQL = "to: 'sql:%s?dataSource=#db'";
    private static final String SQL_STREAM = "to: 'sql:%s?dataSource=#db&outputType=StreamList'";
    private static final String JDBC = "setBody: { constant: '%s' } }, { to: 'jdbc:db'";
    private static final String JDBC_STREAM = "setBody: { constant: '%s' } }, { to: 'jdbc:db?outputType=StreamList'";

    private void route(String step, String query) {
        project.write("routes/copy.yaml", """
                - route:
                    from:
                      uri: direct:copy
                      steps: [ { %s }, { to: 'qanat:upsert?connection=db&table=t&key=id' } ]
                """.formatted(step.formatted(query)));
    }

    @ParameterizedTest
    @ValueSource(strings = {SQL, SQL_STREAM, JDBC, JDBC_STREAM})
    void columnsOfOneNameMustAgree(String step) {
        sql("CREATE TABLE t (id int PRIMARY KEY, n int)", "CREATE TABLE s (id int, n int)");
        sql("INSERT INTO s VALUES (1, 1), (2, 3)");
        route(step, "SELECT id, n, id AS n FROM s ORDER BY id");
        project.qanat("run", "copy").refusedWith("two columns named");
        assertThat(rows("SELECT id FROM t")).isEmpty();
        route(step, "SELECT a.id, b.id, b.n FROM s a JOIN s b ON a.id = b.id");
        project.qanat("run", "copy").succeeded();
        assertThat(rows("SELECT n FROM t ORDER BY id")).containsExactly("1", "3");
    }

    @ParameterizedTest
    @ValueSource(strings = {SQL, SQL_STREAM, JDBC, JDBC_STREAM})
    void aFloatIsNotRounded(String step) {
        sql("CREATE TABLE t (id int PRIMARY KEY, n int)", "CREATE TABLE s (id int, n float)");
        sql("INSERT INTO s VALUES (1, 1234567)");
        route(step, "SELECT id, n FROM s");
        if (fixture.name().matches("mariadb|mysql")) {
            project.qanat("run", "copy").refusedWith("Cast it to DOUBLE");
            route(step, "SELECT id, CAST(n AS DOUBLE) AS n FROM s");
        }
        project.qanat("run", "copy").succeeded();
        assertThat(rows("SELECT n FROM t")).containsExactly("1234567");
    }

    @ParameterizedTest
    @ValueSource(strings = {SQL, JDBC_STREAM})
    void aValueThatTheDriverGarblesArrivesOrIsRefusedWithItsCast(String step) {
        String[] column =
                switch (fixture.name()) {
                    case "postgresql" -> new String[] {"money", "1234.56", "NUMERIC", "1234.56"};
                    case "duckdb" -> new String[] {"time", "'24:00'", "VARCHAR", "24:00:00"};
                    case "mariadb", "mysql" -> new String[] {"bit(8)", "200", "", "200"};
                    default -> abort("Its driver reads every value.");
                };
        sql("CREATE TABLE t (id int PRIMARY KEY, n varchar(20))", "CREATE TABLE s (id int, n " + column[0] + ")");
        sql("INSERT INTO s VALUES (1, " + column[1] + ")");
        route(step, "SELECT id, n FROM s");
        if (!column[2].isEmpty()) {
            project.qanat("run", "copy").refusedWith("in \"n\"", "Cast it to " + column[2]);
            route(step, "SELECT id, CAST(n AS " + column[2] + ") AS n FROM s");
        }
        project.qanat("run", "copy").succeeded();
        assertThat(rows("SELECT n FROM t")).containsExactly(column[3]);
    }

    @Test
    void aCamelSourceIsCheckedToo() {
        sql("CREATE TABLE t (id int PRIMARY KEY, n int)", "CREATE TABLE s (id int, n int)");
        sql("INSERT INTO s VALUES (1, 1), (2, 3)");
        project.write("config/dataflows/copy.yaml", """
                source: { camel: "sql:SELECT id, n, id AS n FROM s?dataSource=#db" }
                destination: { connection: db, table: t, key: id }
                """);
        project.qanat("run", "copy").refusedWith("two columns named");
        assertThat(rows("SELECT id FROM t")).isEmpty();
    }
}
