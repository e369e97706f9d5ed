package dev.qanat.server;

import static dev.qanat.testing.Eventually.holds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.qanat.testing.PostgresFixture;
import dev.qanat.testing.Sandbox;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.postgresql.PGConnection;

class BlockedRunsTest {
    private static final List<String> BLOCKED = List.of("a", "b", "table", "m", "camel");

    @Test
    @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void runsThatWaitForALockShowItsHolderAndLeaveRoomForOthers(@TempDir Path folder) throws Exception {
        Sandbox project = new Sandbox(folder);
        String url = PostgresFixture.EMBEDDED.fresh(folder);
        project.write("config/connections.yaml", "db: { url: '" + url + "', stands-for: 'postgresql://s/d' }");
        project.write("in.csv", "id\n1\n");
        project.write("m.pq", "PostgreSQL.Database(\"s\", \"d\", [Query = \"SELECT * FROM locked\"])");
        String flow = "source: { %s }\ndestination: { connection: db, table: %s, key: id }";
        project.dataflow("a", flow.formatted("file: in.csv", "locked"));
        project.dataflow("b", flow.formatted("file: in.csv", "locked"));
        project.dataflow("table", flow.formatted("connection: db, table: locked", "from_table"));
        project.dataflow("m", flow.formatted("m: m.pq", "from_m"));
        project.dataflow("camel", flow.formatted("camel: 'sql:SELECT * FROM locked?dataSource=#db'", "from_camel"));
        project.dataflow("other", flow.formatted("file: in.csv", "other"));
        try (Serving api = new Serving(project);
                Connection holder = DriverManager.getConnection(url)) {
            holder.createStatement().execute("CREATE TABLE locked (id int PRIMARY KEY); INSERT INTO locked VALUES (1)");
            holder.setAutoCommit(false);
            holder.createStatement().execute("LOCK TABLE locked");
            BLOCKED.forEach(name -> api.post("/api/dataflows/" + name + "/runs", ""));

            assertThat(api.post("/api/dataflows/other/runs?wait=true", "").json())
                    .containsEntry("status", "succeeded");
            String blocker = "session " + holder.unwrap(PGConnection.class).getBackendPID() + " (user ";
            for (String name : BLOCKED) {
                holds(() -> assertThat(api.get("/api/dataflows/" + name).body())
                        .contains("\"waiting\":\"Waiting to ", blocker, "a lock on "));
            }

            api.post("/api/dataflows/m/cancel", "");
            holds(() -> assertThat(api.get("/api/runs?status=cancelled").list()).hasSize(1));

            holder.rollback();
            holds(() -> assertThat(api.get("/api/runs?status=succeeded").list()).hasSize(5));
        }
    }
}
