package dev.qanat.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A large table of PostgreSQL as the source. */
class LazyTableTest extends OnMemos {
    private static final String FLOW =
            "source: { connection: db, table: s }\nsteps: [%s]\ndestination: { connection: db, table: t, key: id, delete-missing: true, %s }";

    @BeforeEach
    void fill() throws SQLException {
        sql("""
                CREATE TABLE s (id int PRIMARY KEY, a text, n numeric(9, 3), at timestamp); CREATE TABLE t (LIKE s INCLUDING ALL);
                INSERT INTO s SELECT i, E'x\\t\\\\' || i, i / 8.0, CASE WHEN i = 1 THEN timestamp 'infinity' END FROM generate_series(1, %s) i;
                ANALYZE s""".formatted(ROWS));
        project.dataflow("t", FLOW.formatted("", ""));
    }

    private void assertCopied() throws SQLException {
        assertThat(sql("SELECT count(*) FROM ((TABLE s EXCEPT TABLE t) UNION ALL (TABLE t EXCEPT TABLE s)) d"))
                .isEqualTo("0");
    }

    @Test
    void rowsArePassedOnInBinaryAndThenOnlyThoseThatWereWritten() throws Exception {
        project.run().counted("+" + ROWS).tookStrategy("insert-only", "in binary");
        assertCopied();
        sql(
                "UPDATE s SET a = NULL WHERE id = 5; DELETE FROM s WHERE id = 6; INSERT INTO s (id) VALUES (0); DELETE FROM t WHERE id = 9");
        assertMapped(3, project.run().counted("+2 ~1 -1 =" + (ROWS - 3)));
        assertCopied();
        sql("UPDATE s SET n = -n - 1; DELETE FROM s WHERE id = 0; INSERT INTO s (id) VALUES (6)");
        project.run().counted("+1 ~" + (ROWS - 1) + " -1").tookStrategy("compare-in-database", "in binary");
        assertCopied();
    }

    @Test
    void aTableThatIsFilledAnewIsComparedByItsValues() throws Exception {
        project.dataflow("t", FLOW.formatted("filter: id > 1", ""));
        project.run().counted("+" + (ROWS - 1));
        sql("CREATE TABLE copy AS TABLE s; TRUNCATE s; INSERT INTO s TABLE copy; UPDATE s SET a = 'y' WHERE id = 5");
        assertMapped(1, project.run().counted("~1 =" + (ROWS - 2)));
        assertMapped(0, project.run().counted("=" + (ROWS - 1)));

        // Only a run that goes by the versions notices a write that changes nothing.
        sql("UPDATE s SET a = a WHERE id = 7");
        assertMapped(1, project.run().counted("=" + (ROWS - 1)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"n = 'NaN'", "at = '0044-03-15 BC'"})
    void aValueThatIsBadAnyOtherWayIsNotPassedOn(String change) throws Exception {
        sql("UPDATE s SET " + change + " WHERE id = 7");
        project.run().failedWith("id = 7");
        assertThat(sql("SELECT count(*) FROM t")).isEqualTo("0");
    }

    @Test
    void aRowThatTheTableRefusesIsFoundInTheSameSnapshot() throws Exception {
        sql("ALTER TABLE t ADD CHECK (a <> 'no'); UPDATE s SET a = 'no' WHERE id = 7");
        project.dataflow("t", FLOW.formatted("", "bad-rows: reject"));
        project.run().counted("+" + (ROWS - 1) + " !1");
    }

    @Test
    void aNewSettingOfTheSourceChangesItsRows() throws Exception {
        sql("ALTER TABLE s DROP a");
        project.run().counted("+" + ROWS);
        project.dataflow(
                "t", FLOW.replace("table: s", "table: s, nulls: [infinity]").formatted("", ""));
        project.run().counted("~1 =" + (ROWS - 1));
    }

    @Test
    void aRenamedLabelChangesItsRows() throws Exception {
        sql(
                "CREATE TYPE mood AS ENUM ('sad', 'glad'); ALTER TABLE s ALTER a TYPE mood USING (CASE id WHEN 3 THEN 'sad' END)::mood; ANALYZE s");
        project.run().counted("+" + ROWS);
        sql("ALTER TYPE mood RENAME VALUE 'sad' TO 'blue'");
        project.run().counted("~1 =" + (ROWS - 1));
    }

    @Test
    void sqlThatEmptiesTheSourceDoesNotWaitForItsSnapshot() throws Exception {
        project.dataflow("t", FLOW.formatted("", "before: TRUNCATE s"));
        project.run().counted("+" + ROWS);
        assertThat(sql("SELECT count(*) FROM t")).isEqualTo(String.valueOf(ROWS));
    }
}
