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
    private static final List<String> BLOCKED = List.of("a", "b", "c", "d");

    @Test
    @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void runsThatWaitForALockShowItsHolderAndLeaveRoomForOthers(@TempDir Path folder) throws Exception {
        Sandbox project = new Sandbox(folder);
        String url = PostgresFixture.EMBEDDED.fresh(folder);
        project.write("config/connections.yaml", "db: { url: '" + url + "' }");
        project.write("in.csv", "id\n1\n");
        String flow = "source: { file: in.csv }\ndestination: { connection: db, table: %s, key: id }";
        BLOCKED.forEach(name -> project.dataflow(name, flow.formatted("locked")));
        project.dataflow("other", flow.formatted("other"));
        try (Serving api = new Serving(project);
                Connection holder = DriverManager.getConnection(url)) {
            holder.createStatement().execute("CREATE TABLE locked (id int PRIMARY KEY)");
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

            holder.rollback();
            holds(() -> assertThat(api.get("/api/runs?status=succeeded").list()).hasSize(5));
        }
    }
}
