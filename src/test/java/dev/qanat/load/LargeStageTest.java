package dev.qanat.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.qanat.testing.Sandbox;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** More rows than one of DuckDB's row groups holds, which it writes in another way. */
class LargeStageTest {
    @Test
    void everyStagedRowReachesALocalTable(@TempDir Path folder) {
        Sandbox project = new Sandbox(folder);
        String flow =
                "source: { file: one.csv }\nsteps: [{ sql: 'SELECT range AS id, %s AS n FROM range(%s)' }]\ndestination: { table: t, %s }";
        project.write("one.csv", "a\n1\n");
        for (int n = 1; n <= 2; n++) {
            project.dataflow("flow", flow.formatted(n, 130_000, "mode: replace"));
            project.run().succeeded();
        }
        assertThat(project.local("SELECT n, count(*) FROM t GROUP BY n")).containsExactly("2,130000");

        project.dataflow("flow", flow.formatted(3, 260_000, "key: id"));
        project.run().counted("+130000 ~130000");
        assertThat(project.local("SELECT n, count(*) FROM t GROUP BY n")).containsExactly("3,260000");
    }

    @Test
    void anInsertOfNoRowsInBeforeHidesNone(@TempDir Path folder) {
        Sandbox project = new Sandbox(folder);
        project.write("one.csv", "a\n1\n");
        project.dataflow("flow", """
                source: { file: one.csv }
                steps: [{ sql: 'SELECT range AS id FROM range(130000)' }]
                destination:
                  table: t
                  mode: append
                  before: [CREATE TABLE t AS SELECT 1::BIGINT AS id LIMIT 0, INSERT INTO t SELECT 1 WHERE false]
                  after: [CREATE TABLE kept AS FROM t LIMIT 0, INSERT INTO kept FROM t, DELETE FROM t WHERE id < 10]
                """);
        project.run().counted("+130000");
        assertThat(project.local("SELECT (SELECT count(DISTINCT id) FROM t), count(DISTINCT id) FROM kept"))
                .containsExactly("129990,130000");
    }
}
