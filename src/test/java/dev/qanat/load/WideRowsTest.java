package dev.qanat.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.qanat.rows.Sql;
import dev.qanat.testing.Outcome;
import dev.qanat.testing.Sandbox;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Few rows of many columns, which are parsed and profiled several columns at a time. */
class WideRowsTest {
    private static final List<String> TYPES = List.of("INTEGER", "DECIMAL(6, 2)", "DATE", "BOOLEAN", "VARCHAR");
    private static final List<String> PLAIN = List.of("7", "1.50", "2025-01-31", "true", "x");
    private static final int WIDTH = 60;

    private Sandbox project;

    @BeforeEach
    void open(@TempDir Path folder) {
        project = new Sandbox(folder);
    }

    private void createTable() {
        project.execute("CREATE TABLE t (id INTEGER PRIMARY KEY, "
                + Sql.each(WIDTH, ", ", i -> "c" + i + " " + TYPES.get(i % TYPES.size())) + ")");
    }

    /** A line of plain values, but for the cell at {@code index}. */
    private static String line(int id, int index, String cell) {
        return id + "," + Sql.each(WIDTH, ",", i -> i == index ? cell : PLAIN.get(i % PLAIN.size()));
    }

    private Outcome load(String destination, String... lines) {
        project.dataflow("flow", "source: { file: in.csv }\ndestination: { table: t, key: id, " + destination + " }");
        project.write("in.csv", "id," + Sql.each(WIDTH, ",", Sql::column) + "\n" + String.join("\n", lines) + "\n");
        return project.run();
    }

    @Test
    void eachColumnGetsItsOwnValue() {
        createTable();
        load("", line(1, 50, "8"), line(2, 50, "")).counted("+2");
        load("", line(1, 50, "8"), line(2, 51, "2.25")).counted("~1 =1");
        assertThat(project.local("SELECT c45, c50, c51, c56 FROM t ORDER BY id"))
                .containsExactly("7,8,1.50,1.50", "7,7,2.25,1.50");
    }

    @Test
    void aBadValueIsReportedWithItsColumnAndReason() {
        createTable();
        load("", line(1, 0, "7"), line(2, 51, "1.2345")).failedWith("line 3", "c51", "has more than 2 decimals");
        load("", line(1, 53, "maybe")).failedWith("c53", "maybe", "is neither true nor false");
        load("bad-rows: reject", line(1, 0, "7"), line(2, 55, "1.5")).succeeded();
        assertThat(project.local("SELECT id FROM t")).containsExactly("1");
    }

    @Test
    void aColumnThatIsNotPlainIsReadInItsOwnSpelling() {
        createTable();
        load("", line(1, 52, "31/12/2025"), line(2, 52, "01/02/2025")).counted("+2");
        assertThat(project.local("SELECT c47, c52 FROM t ORDER BY id"))
                .containsExactly("2025-01-31,2025-12-31", "2025-01-31,2025-02-01");
    }

    @Test
    void aNewTableHasEachColumnsOwnType() {
        load("", line(1, 50, "007"), line(2, 52, "2025-01-31 10:00:00")).counted("+2");
        assertThat(project.local("SELECT typeof(c45), typeof(c47), typeof(c50), typeof(c52), typeof(c53), c50 FROM t"
                        + " WHERE id = 1"))
                .containsExactly("BIGINT,DATE,VARCHAR,TIMESTAMP,BOOLEAN,007");
    }
}
