package dev.qanat.run;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.qanat.testing.Sandbox;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Carries on from a project that release 0.3.0 ran once: its history, routes, {@code local} file, SQLite database and Delta
 * table, with the state in each.
 *
 * <p>To make project-0.3.0.zip again, build release 0.3.0 (commit a0dd7d5). Unpack the archive into /srv/qanat-project, delete
 * {@code .qanat}, {@code routes}, {@code lakehouse} and {@code depot.db}, and run there:
 *
 * <pre>
 * qanat run customers orders deliveries readings visits
 * zip -rXD9 ../project-0.3.0.zip . -x '.qanat/locks/*' '.qanat/scratch/*'
 * </pre>
 *
 * The project sets {@code qanat.history.days} to a century, so that its runs do not expire.
 */
class UpgradeTest {
    private Sandbox project;

    @BeforeEach
    void unpack(@TempDir Path folder) throws IOException {
        project = new Sandbox(folder);
        try (ZipInputStream zip =
                new ZipInputStream(requireNonNull(UpgradeTest.class.getResourceAsStream("project-0.3.0.zip")))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                project.write(entry.getName(), zip.readAllBytes());
            }
        }
    }

    /** The watermark is 3. Order 2 lies below it, and was rejected for want of its customer. */
    @Test
    void theWatermarkHoldsAndTheRejectedRowArrives() {
        append("customers.csv", "3,Cy\n");
        project.run("customers").counted("+1 =2");
        project.write("orders.csv", "id,customer,qty\n1,Ada,999\n3,Bo,7\n4,Ada,8\n");
        project.run("orders").counted("+2 =1");
        project.run("orders").counted("=1");
        assertThat(project.local("SELECT id, customer_id, qty FROM orders ORDER BY id"))
                .containsExactly("1,1,5", "2,3,6", "3,2,7", "4,1,8");
    }

    /** With no key, a row that is read again must be matched with the one in the table. The watermark is 5000. */
    @Test
    void aTableWithNoKeyGetsNoRowTwice() {
        append("customers.csv", "3,Cy\n");
        project.run("customers").counted("+1 =2");
        append("visits.csv", "5001,Ada\n");
        project.run("visits").counted("+2 =1");
        project.run("visits").counted("=2");
        assertThat(project.local("SELECT n, customer_id FROM visits ORDER BY n"))
                .containsExactly("1,1", "2,3", "5000,2", "5001,1");
    }

    @Test
    void aCodeIsNotPutInANumberColumnThatQanatMade() {
        append("customers.csv", "007,James\n");
        project.run("customers").failedWith("looks like a code, but its column was made for numbers");
        assertThat(project.local("SELECT id, name FROM customers ORDER BY id")).containsExactly("1,Ada", "2,Bo");
    }

    @Test
    void onlyNewFilesAreAppended() {
        project.write("in/c.csv", "item,qty\nscrew,40\n");
        project.run("deliveries").counted("+1");
        project.run("deliveries").counted("");
        assertThat(rows("depot", "SELECT item, qty FROM deliveries ORDER BY qty"))
                .containsExactly("bolt,10", "nut,20", "washer,30", "screw,40");
    }

    /** The watermark is the time of m3, so the change to m1 is not read. */
    @Test
    void theDeltaTableGoesOnFromItsWatermark() {
        project.write("readings.csv", """
                meter,taken,level
                m1,2024-01-01 08:00:00,999
                m3,2024-01-03 08:00:00,3.5
                m2,2024-01-04 08:00:00,4.5
                m4,2024-01-05 08:00:00,5.5
                """);
        project.run("readings").counted("+1 ~1 =1");
        project.run("readings").counted("=1");
        assertThat(rows("lake", "SELECT meter, level::decimal(9, 1) FROM readings ORDER BY meter"))
                .containsExactly("m1,1.5", "m2,4.5", "m3,3.5", "m4,5.5");
    }

    @Test
    void theOldRunsStayInTheHistory() {
        project.run("orders").counted("=1 !1");
        assertThat(project.qanat("history", "--json").json())
                .extracting(run -> run.get("id") + " " + run.get("dataflow") + " " + run.get("status"))
                .containsExactly(
                        "6 orders succeeded",
                        "5 visits succeeded",
                        "4 readings succeeded",
                        "3 deliveries succeeded",
                        "2 orders succeeded",
                        "1 customers succeeded");
        project.qanat("history", "--run", "2", "--json").counted("+2 !1");
        assertThat(project.qanat("history", "--run", "2").out()).contains("orders.read", "orders.merge");
        assertThat(project.qanat("rejects", "orders", "--run", "2").succeeded().out())
                .contains("orders.csv line 3", "Cy", "matches no row in customers.name");
    }

    @Test
    void untouchedRoutesFollowTheirDataflows() {
        project.dataflow("customers", """
                source: { file: customers.csv }
                steps: [{ filter: id > 1 }]
                destination: { table: customers, key: id }""");
        project.run("customers").counted("=1");
        assertThat(project.read("routes/customers.camel.yaml")).contains("customers.filter");
    }

    @Test
    void anEditedRouteStopsUntilItIsGeneratedAgain() {
        String file = "routes/readings.camel.yaml";
        String edited = project.read(file).replace("id: readings.read", "id: readings.fetch");
        project.write(file, edited);
        append("readings.csv", "m4,2024-01-05 08:00:00,5.5\n");
        project.run("readings").refusedWith("qanat generate --force readings");
        assertThat(project.read(file)).isEqualTo(edited);
        project.qanat("generate", "--force", "readings").succeeded();
        project.run("readings").counted("+1 =1");
    }

    private void append(String file, String lines) {
        project.write(file, project.read(file) + lines);
    }

    private List<String> rows(String connection, String sql) {
        return project.qanat("query", sql, "--connection", connection, "--format", "csv")
                .succeeded()
                .out()
                .lines()
                .skip(1)
                .toList();
    }
}
