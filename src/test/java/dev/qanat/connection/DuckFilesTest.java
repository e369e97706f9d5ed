package dev.qanat.connection;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.qanat.testing.Sandbox;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which versions of DuckDB can open the files that Qanat loads. */
class DuckFilesTest {
    private Sandbox project;
    private Path local;

    /** Prints a query's one value. It is a process of its own, since two versions of the library may clash in one. */
    static final class Reader {
        private Reader() {}

        public static void main(String[] arguments) throws SQLException {
            try (Connection connection = DriverManager.getConnection("jdbc:duckdb:" + arguments[0]);
                    ResultSet rows = connection.createStatement().executeQuery(arguments[1])) {
                rows.next();
                System.out.print(rows.getString(1));
            }
        }
    }

    @BeforeEach
    void makeProject(@TempDir Path folder) throws Exception {
        project = new Sandbox(folder);
        local = Files.createDirectory(folder.resolve(".qanat")).resolve("local.duckdb");
        project.write("in.csv", "id,name,day\n1,a,2025-01-31\n2,b,2025-02-01\n");
        project.dataflow("flow", "source: { file: in.csv }\ndestination: { table: t, key: id }");
    }

    @Test
    void aNewFileOpensInVersionOne() throws Exception {
        project.run().counted("+2");
        project.write("in.csv", "id,name,day\n1,c,2025-01-31\n");
        project.run().counted("~1");
        Path classes = Path.of(
                Reader.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        Process reader = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        classes + File.pathSeparator + "target/test-tools/duckdb_jdbc.jar",
                        Reader.class.getName(),
                        local.toString(),
                        "SELECT version() || ' ' || string_agg(name || day, ' ' ORDER BY id) FROM t")
                .redirectErrorStream(true)
                .start();
        assertThat(new String(reader.getInputStream().readAllBytes(), UTF_8))
                .endsWith("v1.1.3 c2025-01-31 b2025-02-01");
    }

    @Test
    void aFileInTheFormatOfVersionTwoCarriesOn() throws Exception {
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:" + local)) {
            connection.createStatement().execute("""
                    CREATE TABLE t (id bigint PRIMARY KEY, name text, day date, only_in_new_files variant);
                    INSERT INTO t VALUES (1, 'old', NULL, 7)""");
        }
        project.run().counted("+1 ~1");
        assertThat(project.local("SELECT name, only_in_new_files::int FROM t ORDER BY id"))
                .containsExactly("a,7", "b,");
    }
}
