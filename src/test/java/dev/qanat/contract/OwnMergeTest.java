package dev.qanat.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.qanat.rows.Json;
import dev.qanat.testing.OnDatabase;
import dev.qanat.testing.OnEveryDatabase;
import dev.qanat.testing.Outcome;
import dev.qanat.testing.RouteEditor;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A route's own SQL over the staged rows, and the SQL that a plan prints. */
@OnEveryDatabase
class OwnMergeTest extends OnDatabase {
    private static final String ADD =
            "UPDATE t SET n = n + coalesce((SELECT s.n FROM qanat_staged s WHERE s.id = t.id), 0)";
    private static final String INSERT =
            "INSERT INTO t (id, n) SELECT id, n FROM qanat_staged s WHERE NOT EXISTS (SELECT 1 FROM t WHERE t.id = s.id)";
    private static final String DELETE = "DELETE FROM t WHERE id NOT IN (SELECT id FROM qanat_staged)";

    private RouteEditor merging(String keys, String... statements) {
        assumeFalse(url.startsWith("jdbc:sqlserver"), "Its temporary tables have other names.");
        destination(keys);
        return new RouteEditor(project, "flow")
                .generate()
                .instead(".merge", Stream.of(statements).map(OwnMergeTest::step).toArray(String[]::new));
    }

    private static String step(String sql) {
        return sql.contains(": ") ? sql : "to: 'sql:" + sql + "?dataSource=#db'";
    }

    @Test
    void itGetsEveryRowAndItsChangesAreCounted() {
        merging("key: id, delete-missing: true", ADD, INSERT);
        project.qanat("validate").succeeded();
        load("id,n", "1,1", "2,2", "3,0", "4,4").counted("+4");
        csv("in", "id,n", "1,1", "2,5", "3,0", "5,5", "5,5");
        assertThat(project.qanat("plan", "--sql").succeeded().out())
                .contains("skipped the route's own MERGE", "qanat_staged");
        project.run("flow").counted("+1 ~2 -1 =1");
        assertThat(rows("SELECT id, n FROM t ORDER BY id")).containsExactly("1|2", "2|7", "3|0", "5|5");
    }

    @Test
    void itsDeletesAreCountedAndGuarded() {
        merging("key: id, bad-rows: reject", DELETE, INSERT);
        load(numbered("id,n", 1, 40, "#,1")).counted("+40");
        load(numbered("id,n", 2, 41, "#,1")).counted("+1 -1 =39");
        load("id,n", "2,1").failedWith("would lose 39 of its 40 rows by the route's own SQL");
        String[] oneBad = numbered("id,n", 2, 41, "#,1");
        oneBad[1] = "2,much";
        load(oneBad).failedWith("was rejected and so not staged");
        assertThat(rows("SELECT count(*) FROM t")).containsExactly("40");
    }

    @Test
    void anErrorCommitsNothingEvenIfTheRouteCatchesIt() {
        sql("CREATE TABLE t (id int PRIMARY KEY, n int)");
        merging(
                "key: id",
                INSERT,
                "doTry: { steps: [ { " + step(INSERT.replaceFirst(" WHERE.*", ""))
                        + " }, { doCatch: { exception: [ java.lang.Exception ], steps: [ { log: caught } ] } } ] }");
        load("id,n", "1,1").failedWith("Cannot run the route's SQL");
        assertThat(rows("SELECT count(*) FROM t")).containsExactly("0");
    }

    @Test
    void aStatementThatCannotBePreparedCountsAsAnError() {
        sql("CREATE TABLE t (id int PRIMARY KEY, n int)");
        merging(
                "key: id",
                INSERT,
                "doTry: { steps: [ { " + step("UPDATE nowhere SET n = 1")
                        + " }, { doCatch: { exception: [ java.lang.Exception ], steps: [ { log: caught } ] } } ] }");
        load("id,n", "1,1").failedWith("Cannot run the route's SQL");
    }

    @Test
    void itsSqlKeepsEveryCharacterAndRowsThatItLeavesOutAreNamed() {
        sql("CREATE TABLE t (id int PRIMARY KEY, n int, said varchar(50))");
        String query =
                "INSERT INTO t -- not #2?\nSELECT id, n + 1, 'why? #1  a&b=%20 {{mark:ok}}' FROM qanat_staged\nWHERE id = 1";
        merging(
                "key: id",
                "to: " + Json.write(Map.of("uri", "sql", "parameters", Map.of("dataSource", "#db", "query", query))));
        assertThat(load("id,n", "1,1", "2,2").counted("+1").out()).contains("left 1 staged row out");
        assertThat(rows("SELECT id, n, said FROM t")).containsExactly("1|2|why? #1  a&b=%20 ok");
    }

    @Test
    void twoStatementsInOneStepBothRunOrNeitherDoes() {
        merging("key: id", INSERT + "; UPDATE t SET n = 7");
        Outcome outcome = load("id,n", "1,1");
        if (url.startsWith("jdbc:sqlite")) {
            outcome.refusedWith("only the first of its statements");
        } else {
            assertThat(rows("SELECT id, n FROM t")).as(outcome.err()).containsExactly("1|7");
        }
    }

    @Test
    void aRouteThatRunsNoSqlCommitsNothing() {
        merging("key: id", "log: nothing");
        load("id,n", "1,1").refusedWith("no SQL of the route's own ran");
    }

    @Test
    void theCheckpointCommitsWithItAndARunWithNothingNewSkipsIt() {
        merging("mode: append", "INSERT INTO t (id, n) SELECT id, n * 2 FROM qanat_staged")
                .replace(
                        "file: in.csv", "file: in*.csv\n                    pick: new\n                    settle: 0s");
        load("id,n", "1,1").counted("+1");
        project.run("flow").counted("");
        assertThat(rows("SELECT id, n FROM t")).containsExactly("1|2");
    }

    @Test
    void aPlanPrintsTheStatementsAndRunsNone() {
        destination("key: id, delete-missing: true");
        csv("in", "id,n", "1,1", "2,2");
        assertThat(project.qanat("plan", "--sql").succeeded().out())
                .contains("CREATE TABLE", "-- Bulk-load the rows into", "which no row needs now", "UPDATE ");
        project.run("flow").counted("+2");
        csv("in", "id,n", "1,7", "3,3");
        assertThat(project.qanat("plan", "--sql").succeeded().out())
                .containsSubsequence(
                        "To delete rows",
                        "CREATE ",
                        "DELETE ",
                        "To update rows",
                        "qanat_stage_",
                        "UPDATE ",
                        "To insert rows",
                        "INSERT ")
                .doesNotContain("needs now");
        assertThat(project.qanat("plan").out()).doesNotContain("qanat_stage_");
        assertThat(rows("SELECT id, n FROM t ORDER BY id")).containsExactly("1|1", "2|2");
    }
}
