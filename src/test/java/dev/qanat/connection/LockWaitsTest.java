package dev.qanat.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.qanat.testing.Fixture;
import dev.qanat.testing.Fixtures;
import dev.qanat.testing.OnDatabase;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Another client has changed the row that a load updates, and does not commit. */
@ParameterizedClass(name = "{0}")
@MethodSource("databases")
@Timeout(value = 90, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LockWaitsTest extends OnDatabase {
    private Connection holder;

    static List<Named<Fixture>> databases() {
        return Fixtures.ownPostgresAnd("mariadb", "sqlite");
    }

    @BeforeEach
    void lockARow() throws SQLException {
        sql("CREATE TABLE t (id int PRIMARY KEY, v text)", "INSERT INTO t VALUES (1, 'old')");
        sql("CREATE TABLE child (id int PRIMARY KEY, FOREIGN KEY (id) REFERENCES t (id))");
        holder = fixture.connect(url);
        holder.setAutoCommit(false);
        holder.createStatement().execute("UPDATE t SET v = 'theirs'");
        destination("key: id");
    }

    @AfterEach
    void unlock() throws SQLException {
        holder.close();
    }

    private String blocker() throws SQLException {
        if (fixture.name().equals("sqlite")) {
            return "is locked by another connection";
        }
        String id = fixture.name().equals("mariadb") ? "connection_id()" : "pg_backend_pid()";
        try (ResultSet row = holder.createStatement().executeQuery("SELECT " + id)) {
            row.next();
            return "session " + row.getLong(1) + " (user ";
        }
    }

    @Test
    void theWaitEndsAndNamesItsBlocker() throws SQLException {
        project.write("config/application.properties", "qanat.wait.lock=500ms");
        load("id,v", "1,new").failedWith("gave up after 500ms", blocker(), "qanat.wait.lock");
        holder.rollback();
        assertThat(rows("SELECT v FROM t")).containsExactly("old");
    }

    @Test
    void runGoesOnWithTheDataflowsThatDoNotNeedTheWaitingOne() throws Exception {
        assumeTrue(fixture.name().startsWith("postgresql"), "The order is the same for every database.");
        csv("in", "id,v", "1,new");
        project.dataflow("g-copy", "source: { connection: db, table: t }\ndestination: { table: copy }");
        project.dataflow("h-same", "source: { file: same.csv }\ndestination: { connection: db, table: t, key: id }");
        csv("same", "id,v", "1,newer");
        project.dataflow("h-child", "source: { file: in.csv }\ndestination: { connection: db, table: child }");
        project.dataflow("h-view", """
                source: { file: in.csv }
                destination: { connection: db, table: viewer, key: id, after: "SELECT 1" }
                """);
        // This one frees the lock, so the others end only if it passes them.
        project.write("config/connections.yaml", "db: { url: '%s' }\nadmin: { url: '%1$s' }".formatted(url));
        project.dataflow("i-other", """
                source: { connection: admin, query: "SELECT 1 AS id, pg_terminate_backend(%s) AS ended" }
                destination: { connection: db, table: other, key: id }
                """.formatted(blocker().split(" ")[1]));
        assertThat(project.run().succeeded().json())
                .extracting(result -> result.get("dataflow"))
                .containsSubsequence("flow", "h-same", "g-copy")
                .containsSubsequence("flow", "h-child")
                .containsSubsequence("flow", "h-view");
        assertThat(project.local("SELECT v FROM copy")).containsExactly("newer");
        assertThat(rows("SELECT v FROM t")).containsExactly("newer");
    }
}
