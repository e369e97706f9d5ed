package dev.qanat.step;

import static org.assertj.core.api.Assertions.assertThat;

import dev.qanat.rows.Sql;
import dev.qanat.testing.OnDatabase;
import dev.qanat.testing.OnEveryDatabase;
import dev.qanat.testing.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@OnEveryDatabase
class LookupStepTest extends OnDatabase {
    private Outcome lookUp(String steps, String... lines) {
        project.dataflow(
                "flow",
                "source: { file: in.csv }\nsteps: [" + steps
                        + "]\ndestination: { table: t, key: n, bad-rows: reject, max-rejects: 9 }\n");
        return load(lines);
    }

    /** With many further rows, the few keys are sent to the database; without, the table is read whole. */
    @ParameterizedTest
    @ValueSource(ints = {0, 300})
    void takesFromTheOneMatchAndRejectsTheRest(int further) {
        sql(
                "CREATE TABLE c (id int, day date, segment {text}, rate decimal(6,2))",
                "INSERT INTO c VALUES (1, '2025-01-31', 'big', 1.5), (1, '2025-02-01', 'small', 2), (2, '2025-01-31', 'x', 0), (2, '2025-01-31', 'x', 0), (3, '2025-01-31', NULL, 3), (NULL, NULL, 'none', 0)"
                        + Sql.each(further, "", i -> ", (" + (100 + i) + ", NULL, 'far', 0)"));
        lookUp(
                        "lookup: { connection: db, table: c, match: { customer: id, seen: day }, take: [segment, rate] }, add: { cents: (rate * 100)::int }",
                        "n,customer,seen",
                        "1,1,31.01.2025",
                        "2,1.0,01.02.2025",
                        "3,2,31.01.2025",
                        "4,9,31.01.2025",
                        "5,,31.01.2025",
                        "6,3,31.01.2025",
                        "7,x,31.01.2025")
                .counted("+4 !3");
        assertThat(project.local("SELECT n, segment, cents FROM t ORDER BY n"))
                .containsExactly("1,big,150", "2,small,200", "5,,", "6,,300");
        assertThat(project.qanat("rejects", "flow").out())
                .contains("in.csv line 4", "matches 2 rows in c.id, day", "matches no row");
    }

    @Test
    void letsTheCollationDecideInOneLookupAfterAnother() {
        sql(
                "CREATE TABLE c (email {caseless}, id int, boss {text})",
                "INSERT INTO c VALUES ('ann@x', 1, 'O''By@X'), ('o''by@x', 2, NULL), ('cy@x', 3, NULL), ('CY@x', 4, NULL)");
        lookUp(
                        "lookup: { connection: db, table: c, match: { who: email }, take: [boss], optional: true }, lookup: { connection: db, table: c, match: { boss: email }, take: [id] }",
                        "n,who",
                        "1,ANN@x",
                        "2,ann@X",
                        "3,nobody\\",
                        "4,cy@x",
                        "5,ANN@x",
                        "6,o'by@x")
                .counted("+5 !1");
        assertThat(project.local("SELECT n, id FROM t ORDER BY n")).containsExactly("1,2", "2,2", "3,", "5,2", "6,");
    }

    @Test
    void asksAboutMoreKeysThanOneStatementTakes() {
        sql(
                "CREATE TABLE c (code {caseless}, id int)",
                "INSERT INTO c VALUES " + Sql.each(900, ", ", i -> "('k" + i * 11 + "', " + i + ")"));
        lookUp(
                        "lookup: { connection: db, table: c, match: { code: code }, take: [id], optional: true }",
                        numbered("n,code", 0, 10_100, "#,K#"))
                .counted("+10101");
        assertThat(project.local("SELECT count(id), count(*) FILTER (id * 11 = n) FROM t"))
                .containsExactly("900,900");
    }

    @Test
    void refusesToTakeAColumnThatTheRowsHave() {
        sql("CREATE TABLE c (id int, name {text})");
        lookUp("lookup: { connection: db, table: c, match: { n: id }, take: [name] }", "n,Name", "1,a")
                .refusedWith("Cannot take the column \"name\" from c");
    }

    @Test
    void looksIntoAnotherQueryAndReportsItsBadRows() {
        sql("CREATE TABLE t (n int PRIMARY KEY, rate decimal(9, 2), zip {text}, cents int)");
        csv("rates", "id,rate,zip", "1,1.5,01234", "2.0,2.25,99999");
        project.dataflow("flow", """
                queries:
                  main:
                    source: { file: in.csv }
                    steps: [lookup: { from: rates, match: { n: id }, take: [rate, zip], optional: true }, add: { cents: (rate * 100)::int }]
                    destination: { connection: db, table: t, key: n }
                  rates: { source: { file: rates.csv } }
                """);
        load("n", "1", "2", "3").counted("+3");
        assertThat(rows("SELECT n, cents, zip FROM t ORDER BY n"))
                .containsExactly("1|150|01234", "2|225|99999", "3|null|null");
        csv("rates", "id,rate,zip", "1,1.5,01234", "2,2,25,99999");
        project.run().failedWith("rates.csv line 3");
    }
}
