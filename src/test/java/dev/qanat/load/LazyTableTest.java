package dev.qanat.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.qanat.testing.Eventually;
import dev.qanat.testing.Outcome;
import dev.qanat.testing.PostgresFixture;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A large table of PostgreSQL as the source. */
class LazyTableTest extends OnMemos {
    private static final String FLOW =
            "source: { connection: shop, table: s }\nsteps: [%s]\ndestination: { connection: db, table: t, key: id, delete-missing: true, %s }";

    private static final String COLUMNS = " (id int PRIMARY KEY, a text, n numeric(9, 3), at timestamp)";

    private static final String ROWS_OF_S = """
            INSERT INTO s SELECT i, E'x\\t\\\\' || i, i / 8.0, CASE WHEN i = 1 THEN timestamp 'infinity' END FROM generate_series(1, %s) i;
            ANALYZE s""".formatted(ROWS);

    private Connection shop;

    @BeforeEach
    void fill() throws SQLException {
        String name = "shop" + UUID.randomUUID().toString().replace("-", "");
        sql("CREATE DATABASE " + name);
        sql("CREATE TABLE t" + COLUMNS);
        String url = PostgresFixture.EMBEDDED.server().get().replace("/postgres?", "/" + name + "?");
        project.write(
                "config/connections.yaml", project.read("config/connections.yaml") + "\nshop: { url: '" + url + "' }");
        shop = DriverManager.getConnection(url);
        shop("CREATE TABLE s" + COLUMNS + "; " + ROWS_OF_S);
        project.dataflow("t", FLOW.formatted("", ""));
    }

    @AfterEach
    void disconnectShop() throws SQLException {
        shop.close();
    }

    private void shop(String sql) throws SQLException {
        first(shop, sql);
    }

    private void assertCopied() throws SQLException {
        String all = "SELECT string_agg(r::text, ' ' ORDER BY id) FROM %s r";
        assertThat(sql(all.formatted("t"))).isEqualTo(first(shop, all.formatted("s")));
    }

    @Test
    void rowsArePassedOnInBinaryAndThenOnlyThoseThatWereWritten() throws Exception {
        project.run().counted("+" + ROWS).tookStrategy("insert-only", "in binary");
        assertCopied();
        shop("UPDATE s SET a = NULL WHERE id = 5; DELETE FROM s WHERE id = 6; INSERT INTO s (id) VALUES (0)");
        sql("DELETE FROM t WHERE id = 9");
        assertMapped(3, project.run().counted("+2 ~1 -1 =" + (ROWS - 3)));
        assertCopied();
        shop("UPDATE s SET n = -n - 1; DELETE FROM s WHERE id = 0; INSERT INTO s (id) VALUES (6)");
        project.run().counted("+1 ~" + (ROWS - 1) + " -1").tookStrategy("compare-in-database", "in binary");
        assertCopied();
    }

    @Test
    void aTableThatIsFilledAnewIsComparedByItsValues() throws Exception {
        project.dataflow("t", FLOW.formatted("filter: id > 1", ""));
        project.run().counted("+" + (ROWS - 1));
        shop("CREATE TABLE copy AS TABLE s; TRUNCATE s; INSERT INTO s TABLE copy; UPDATE s SET a = 'y' WHERE id = 5");
        assertMapped(1, project.run().counted("~1 =" + (ROWS - 2)));
        assertMapped(0, project.run().counted("=" + (ROWS - 1)));

        // Only a run that goes by the versions notices a write that changes nothing.
        shop("UPDATE s SET a = a WHERE id = 7");
        assertMapped(1, project.run().counted("=" + (ROWS - 1)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"n = 'NaN'", "at = '0044-03-15 BC'"})
    void aValueThatIsBadAnyOtherWayIsNotPassedOn(String change) throws Exception {
        shop("UPDATE s SET " + change + " WHERE id = 7");
        project.run().failedWith("id = 7");
        assertThat(sql("SELECT count(*) FROM t")).isEqualTo("0");
    }

    @Test
    void aRowThatTheTableRefusesIsFoundInTheSameSnapshot() throws Exception {
        sql("ALTER TABLE t ADD CHECK (a <> 'no')");
        shop("UPDATE s SET a = 'no' WHERE id = 7");
        project.dataflow("t", FLOW.formatted("", "bad-rows: reject"));
        project.run().counted("+" + (ROWS - 1) + " !1");
    }

    @Test
    void aNewSettingOfTheSourceChangesItsRows() throws Exception {
        shop("ALTER TABLE s DROP a");
        project.run().counted("+" + ROWS);
        project.dataflow(
                "t", FLOW.replace("table: s", "table: s, nulls: [infinity]").formatted("", ""));
        project.run().counted("~1 =" + (ROWS - 1));
    }

    @Test
    void aRenamedLabelChangesItsRows() throws Exception {
        shop(
                "CREATE TYPE mood AS ENUM ('sad', 'glad'); ALTER TABLE s ALTER a TYPE mood USING (CASE id WHEN 3 THEN 'sad' END)::mood; ANALYZE s");
        project.run().counted("+" + ROWS);
        shop("ALTER TYPE mood RENAME VALUE 'sad' TO 'blue'");
        project.run().counted("~1 =" + (ROWS - 1));
    }

    @Test
    void aTriggerThatEmptiesTheSourceDoesNotWaitForItsSnapshot() throws Exception {
        sql("CREATE TABLE s" + COLUMNS + "; " + ROWS_OF_S);
        sql("CREATE FUNCTION empty() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN TRUNCATE s; RETURN NULL; END'");
        sql("CREATE TRIGGER empty AFTER INSERT ON t EXECUTE FUNCTION empty()");
        project.dataflow("t", FLOW.replace("shop", "db").formatted("", ""));
        project.run().counted("+" + ROWS);
    }

    @Test
    void theSnapshotOutlastsTheServersTimeout() throws Exception {
        shop("ALTER DATABASE " + shop.getCatalog() + " SET idle_in_transaction_session_timeout = 500");
        database.setAutoCommit(false);
        sql("LOCK t");
        CompletableFuture<Outcome> waiting = CompletableFuture.supplyAsync(project::run);
        Eventually.holds(() -> assertThat(
                        first(
                                shop,
                                "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND state = 'idle in transaction' AND state_change < now() - interval '0.7 s'"))
                .isEqualTo("1"));
        database.setAutoCommit(true);
        waiting.join().counted("+" + ROWS);
    }
}
