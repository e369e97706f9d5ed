package dev.qanat.connector.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.qanat.testing.OnDatabase;
import dev.qanat.testing.Outcome;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

@ParameterizedClass(name = "{0}", allowZeroInvocations = true)
@MethodSource("dev.qanat.testing.Fixtures#postgres")
class PostgresTest extends OnDatabase {
    /** Makes a role with these grants on {@code t}, and connects the project as it. */
    private String connectWith(String grants) {
        String role = "r" + UUID.randomUUID().toString().replace("-", "");
        sql(
                "CREATE ROLE " + role + " LOGIN PASSWORD 'open-sesame'",
                "GRANT USAGE ON SCHEMA " + rows("SELECT current_schema()").get(0) + " TO " + role,
                "GRANT " + grants + " ON t TO " + role);
        project.write(
                "config/connections.yaml",
                "db: { url: \"" + url.replaceAll("(user|password)=[^&]*&?", "") + "\", user: " + role
                        + ", password: open-sesame }");
        return role;
    }

    @Test
    void aDomainOverADomainHasTheLimitsOfBoth() {
        sql(
                "CREATE DOMAIN code AS varchar(3) NOT NULL",
                "CREATE DOMAIN country AS code",
                "CREATE TABLE t (gone int, c country, id int, note text, PRIMARY KEY (id) INCLUDE (note))",
                "ALTER TABLE t DROP COLUMN gone");
        destination("");
        load("id,c", "1,long").failedWith("longer than 3");
        load("id,c", "1,").failedWith("does not allow null");
        load("id,c", "1,se").counted("+1");
        load("id,c", "1,no").counted("~1");
    }

    @Test
    void typesThatOnlyTheDatabaseCanReadAreComparedAsItStoresThem() {
        sql(
                "CREATE TYPE mood AS ENUM ('sad', 'ok')",
                "CREATE DOMAIN short AS varchar(3) CHECK (VALUE <> 'bad')",
                "CREATE TABLE t (id int PRIMARY KEY, m mood, j jsonb, raw json, tags text[], ns numeric(4, 1)[], s short, c char(4), ip inet, span interval, n numeric)");
        destination("key: id");
        String header = "id,m,j,raw,tags,ns,s,c,ip,span,n";
        load(
                        header,
                        "1,ok,\"{\"\"b\"\": 1.50,\"\"a\"\":2}\",\"{\"\"b\"\":  1}\",\"[\"\"x,y\"\", null]\",\"1.5,2\",abc,ab,10.0.0.1,90 minutes,1.50")
                .counted("+1");
        assertThat(rows("SELECT m, j, raw, tags, ns, s, c, ip, span, n::text FROM t"))
                .containsExactly(
                        "ok|{\"a\": 2, \"b\": 1.50}|{\"b\":  1}|{\"x,y\",NULL}|{1.5,2.0}|abc|ab  |10.0.0.1|01:30:00|1.50");
        project.run().counted("=1");
        Map.of(
                        "1,meh,,,,,,,,,",
                        "invalid input value for enum",
                        "1,,{,,,,,,,,",
                        "type json",
                        "1,,,,,{1.25},,,,,",
                        "would be rounded",
                        "1,,,,,,bad,,,,",
                        "check constraint",
                        "1,,,,,,long,,,,",
                        "longer than 3")
                .forEach((line, reason) -> load(header, line).failedWith("in.csv line 2", reason));
        load(header, "1,sad,,,,,,,,,1.5").counted("~1");
    }

    @Test
    void citextDecidesWhichKeysAreEqual() {
        sql(
                "CREATE EXTENSION IF NOT EXISTS citext",
                "CREATE TABLE t (email citext PRIMARY KEY, n int)",
                "INSERT INTO t VALUES ('a@x', 1)");
        destination("key: email, delete-missing: true");
        load("email,n", "A@x,1").counted("~1");
        assertThat(rows("SELECT * FROM t")).containsExactly("A@x|1");
    }

    @Test
    void aValueThatTheWorkspaceCannotCarryIsNeverTakenForNull() {
        sql(
                "CREATE TABLE t (id int PRIMARY KEY, d numeric(5, 1), day date)",
                "INSERT INTO t VALUES (1, 'NaN', NULL), (2, NULL, '0044-03-15 BC')");
        destination("key: id");
        load("id,d,day", "1,,", "2,,").counted("~2");
        assertThat(rows("SELECT count(d) + count(day) FROM t")).containsExactly("0");
    }

    @Test
    void numbersOfAnyLengthAreKept() {
        String big = "9".repeat(60) + "." + "1".repeat(30);
        destination("key: id");
        load("id,n", "1," + big, "2,-0.50").counted("+2");
        load("id,n", "1," + big, "2,-.5").counted("=2");
        assertThat(rows("SELECT n + 0 FROM t ORDER BY id")).containsExactly(big, "-0.5");
    }

    @Test
    void aNulIsABadRowWithItsLine() {
        destination("key: id");
        List<String> lines = new ArrayList<>(List.of(numbered("id,v", 1, 200, "#,x")));
        lines.add("201,a\0b");
        load(lines.toArray(String[]::new)).failedWith("in.csv line 202", "NUL");
    }

    @Test
    void longNamesAreCutAsTheDatabaseCutsThemAndAClashIsCaught() {
        String stem = "c".repeat(69);
        destination("key: id");
        load("id," + stem + "1," + stem + "2", "1,a,b").failedWith("Cannot tell the columns", "Rename");
        load("id," + stem + "1", "1,a").counted("+1");
        project.run().counted("=1");
        load("id," + stem + "1," + stem + "2", "1,a,b").failedWith("Cannot tell the columns");
    }

    @Test
    void aTableCanBeAlteredByALoadThatWritesNoRow() {
        project.dataflow("flow", """
                source: { file: in.csv }
                steps: [ filter: id < 0 ]
                destination: { connection: db, table: t, key: id, after: CREATE INDEX IF NOT EXISTS by_v ON t (v) }""");
        load("id,v", "1,a").counted("");
        project.run().counted("");
        assertThat(rows("SELECT count(*) FROM pg_index WHERE indrelid = 't'::regclass"))
                .containsExactly("2");
    }

    @Test
    void aRowThatATriggerSkipsIsNotCountedAsInserted() {
        sql(
                "CREATE TABLE t (id int PRIMARY KEY)",
                "CREATE FUNCTION odd() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN CASE WHEN NEW.id % 2 = 1 THEN NEW END; END'",
                "CREATE TRIGGER odd BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION odd()");
        destination("key: id");
        assertThat(load("id", "1", "2", "3").counted("+2").out()).contains("kept 1 new row out");
        assertThat(rows("SELECT id FROM t ORDER BY id")).containsExactly("1", "3");
    }

    @Test
    void partitionsAndTriggersSeeOnlyTheChanges() {
        sql(
                "CREATE TABLE t (id int, region text, v text) PARTITION BY LIST (region)",
                "CREATE TABLE eu PARTITION OF t FOR VALUES IN ('EU')",
                "CREATE TABLE us PARTITION OF t FOR VALUES IN ('US')",
                "CREATE TABLE seen (op text, id int)",
                "CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO seen VALUES (TG_OP, coalesce(NEW.id, OLD.id)); RETURN NULL; END'",
                "CREATE TRIGGER note AFTER INSERT OR UPDATE OR DELETE ON t FOR EACH ROW EXECUTE FUNCTION note()");
        destination("key: id, delete-missing: true");
        load("id,region,v", "1,EU,a", "2,EU,b", "3,US,c").counted("+3");
        sql("DELETE FROM seen");
        load("id,region,v", "1,EU,A", "2,EU,b").counted("~1 -1 =1");
        assertThat(rows("SELECT * FROM seen ORDER BY id")).containsExactly("UPDATE|1", "DELETE|3");
        load("id,region,v", "1,US,A", "2,EU,b").counted("~1 =1");
        assertThat(rows("SELECT id FROM us")).containsExactly("1");
    }

    @Test
    void aRoleWithOnlyTheTablesGrantsIsEnoughAndAMissingOneIsNamed() {
        sql("CREATE TABLE t (id int PRIMARY KEY, v text)", "INSERT INTO t VALUES (1, 'a'), (9, 'z')");
        String role = connectWith("SELECT, INSERT, UPDATE");
        destination("key: id");
        load("id,v", "1,b", "2,c").counted("+1 ~1");
        destination("mode: replace");
        project.run().failedWith("GRANT DELETE ON t TO " + role);
        sql("GRANT DELETE ON t TO " + role);
        project.run().counted("-1 =2");
        project.run().counted("=2");
    }

    @Test
    void rowLevelSecurityIsRespectedAndAHiddenUpdateIsNoticed() {
        sql(
                "CREATE TABLE t (id int PRIMARY KEY, v text)",
                "INSERT INTO t VALUES (1, 'a'), (2, 'b')",
                "ALTER TABLE t ENABLE ROW LEVEL SECURITY",
                "CREATE POLICY see ON t FOR SELECT USING (true)",
                "CREATE POLICY put ON t FOR INSERT WITH CHECK (true)",
                "CREATE POLICY change ON t FOR UPDATE USING (id = 1)");
        connectWith("SELECT, INSERT, UPDATE");
        destination("key: id");
        load("id,v", "3,c").counted("+1");
        load("id,v", "1,A", "2,B").failedWith("changed 1 of 2 rows", "row-level security");
        assertThat(rows("SELECT v FROM t ORDER BY id")).containsExactly("a", "b", "c");
    }

    @Test
    void aWrongLoginGivesOneClearMessageWithoutTheSecret() {
        project.write(
                "config/connections.yaml",
                "db: { url: \"" + url.replaceAll("(user|password)=[^&]*&?", "")
                        + "\", user: nobody, password: hush-hush }");
        destination("key: id");
        Outcome outcome = load("id", "1").failedWith("Cannot connect to db", "user and password");
        assertThat(outcome.err()).hasLineCount(1);
        assertThat(outcome.err()
                        + outcome.out()
                        + project.qanat("run", "--verbose").err()
                        + project.qanat("history").out())
                .doesNotContain("hush-hush");
    }

    @Test
    void aDeferredConstraintNamesItsRow() {
        sql("CREATE TABLE t (id int PRIMARY KEY, v int UNIQUE DEFERRABLE INITIALLY DEFERRED)");
        destination("key: id");
        assertThat(load("id,v", "1,1", "2,1")
                        .failedWith("in.csv line 3", "breaks the unique constraint \"t_v_key\"")
                        .tables())
                .isEmpty();
    }

    @Test
    void aLostConnectionAtTheCommitIsItsOwnCase() {
        sql(
                "CREATE TABLE t (id int PRIMARY KEY)",
                "CREATE FUNCTION quit() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_terminate_backend(pg_backend_pid()); RETURN NULL; END'",
                "CREATE CONSTRAINT TRIGGER quit AFTER INSERT ON t DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION quit()");
        destination("key: id");
        load("id", "1").failedWith("Cannot tell whether db committed");
    }

    @Test
    void aKilledRunLeavesTheTableAsItWasAndBlocksNoReaderOrWriter() throws Exception {
        destination("key: id");
        load("id,v", "1,a").counted("+1");
        destination("key: id, after: SELECT pg_advisory_xact_lock(" + url.hashCode() + ")");
        csv("in", "id,v", "1,b", "2,c");
        try (Connection blocker = fixture.connect(url)) {
            blocker.createStatement().execute("SELECT pg_advisory_lock(" + url.hashCode() + ")");
            Process run = project.start(List.of(), "run");
            while (rows("SELECT 1 FROM pg_stat_activity WHERE wait_event = 'advisory' AND query LIKE '%"
                            + url.hashCode() + "%'")
                    .isEmpty()) {
                assertThat(run.isAlive()).isTrue();
                Thread.sleep(50);
            }
            sql("INSERT INTO t VALUES (7, 'other')");
            assertThat(rows("SELECT v FROM t ORDER BY id")).containsExactly("a", "other");
            run.destroyForcibly().waitFor();
        }
        assertThat(rows("SELECT v FROM t ORDER BY id")).containsExactly("a", "other");
        project.run().counted("+1 ~1");
        assertThat(project.qanat("history", "--json").json())
                .extracting("status")
                .containsExactly("succeeded", "interrupted", "succeeded");
        assertThat(project.folder().resolve(".qanat/scratch")).isEmptyDirectory();
        assertThat(rows("SELECT tablename FROM pg_tables WHERE schemaname = current_schema()"))
                .containsExactly("t");
    }

    @Test
    void theHistoryCanLiveInPostgres() {
        project.write("config/application.properties", "qanat.store=db");
        destination("key: id, bad-rows: reject, max-rejects: 1");
        load("id,v", "1,a", "2,b\0").counted("+1 !1");
        assertThat(project.qanat("rejects", "flow", "--json").succeeded().json())
                .extracting("value")
                .containsExactly("b\0");
        assertThat(rows("SELECT dataflow, status FROM qanat_runs")).containsExactly("flow|succeeded");
        assertThat(project.folder().resolve(".qanat/history.sqlite")).doesNotExist();
    }

    @Test
    void aRowThatIsSentOnCountsAndOneThatIsSkippedDoesNot() {
        String function = "CREATE FUNCTION pass() RETURNS trigger LANGUAGE plpgsql AS"
                + " 'BEGIN INSERT INTO heir SELECT NEW.id WHERE NEW.id % 2 = 1; RETURN NULL; END'";
        sql(
                "CREATE TABLE t (id int)",
                "CREATE TABLE heir () INHERITS (t)",
                "CREATE VIEW v AS SELECT id FROM heir",
                "CREATE TABLE r (id int)",
                function,
                "CREATE TRIGGER pass BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION pass()",
                "CREATE TRIGGER pass INSTEAD OF INSERT ON v FOR EACH ROW EXECUTE FUNCTION pass()",
                "CREATE RULE skip AS ON INSERT TO r WHERE NEW.id = 2 DO INSTEAD NOTHING",
                "CREATE RULE pass AS ON INSERT TO r WHERE NEW.id = 3 DO INSTEAD INSERT INTO heir VALUES (NEW.id)");
        csv("in", "id", "1", "2", "3");
        for (String table : List.of("t", "v", "r")) {
            project.qanat("load", "in.csv", "--to", "db", "--table", table, "--mode", "append", "--json")
                    .counted("+2");
        }
    }
}
