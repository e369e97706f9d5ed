package dev.qanat.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.qanat.testing.Outcome;
import dev.qanat.testing.PostgresFixture;
import dev.qanat.testing.Sandbox;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A project whose loads into PostgreSQL are large enough to leave memos. */
abstract class OnMemos {
    static final int ROWS = 2000;

    @TempDir
    Path folder;

    Sandbox project;
    Connection database;

    String url() throws Exception {
        return PostgresFixture.EMBEDDED.fresh(folder);
    }

    @BeforeEach
    void connect() throws Exception {
        project = new Sandbox(folder);
        String url = url();
        database = DriverManager.getConnection(url);
        project.write("config/connections.yaml", "db: { url: '" + url + "' }");
        project.write("config/application.properties", "qanat.plan.large=100\n");
    }

    @AfterEach
    void disconnect() throws SQLException {
        database.close();
    }

    /** The first value that the SQL gives, if any. */
    String sql(String sql) throws SQLException {
        return first(database, sql);
    }

    static String first(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return statement.execute(sql) && statement.getResultSet().next()
                    ? statement.getResultSet().getString(1)
                    : null;
        }
    }

    /** Checks that a memo spared the run all but so many rows. */
    void assertMapped(int rows, Outcome run) {
        run.tookStrategy("compare-here", "are converted and compared");
        assertThat(project.activityRows("map")).isEqualTo(rows);
    }
}
