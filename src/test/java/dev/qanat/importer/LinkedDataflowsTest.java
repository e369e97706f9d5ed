package dev.qanat.importer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.qanat.testing.Sandbox;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LinkedDataflowsTest {
    private static final String THREE = "#table({\"n\"}, {{1}, {2}, {3}})";

    @TempDir
    Path folder;

    private Sandbox project;

    @BeforeEach
    void open() {
        project = new Sandbox(folder);
    }

    private static String lake(String lakehouse, String table) {
        return "Lakehouse.Contents(){[workspaceId = \"w\"]}[Data]{[lakehouseId = \"%s\"]}[Data]{[Id = \"%s\", ItemKind = \"Table\"]}[Data]"
                .formatted(lakehouse, table);
    }

    private static String entity(String name) {
        return "PowerBI.Dataflows(){[workspaceId = \"w\"]}[Data]{[dataflowId = \"id\"]}[Data]{[entity = \"%s\"]}[Data]"
                .formatted(name);
    }

    private void fabric(String name, String query, String destination) {
        project.write("in/" + name + ".Dataflow/mashup.pq", """
                section Section1;
                [DataDestinations = {[Definition = [QueryName = "To"], Settings = [Kind = "Automatic"]]}]
                shared %s = %s;
                shared To = %s;""".formatted(name, query, destination));
    }

    private void undirected(String name, String query, String value) {
        project.write("in/" + name + ".pq", "section Section1; shared " + query + " = " + value + ";");
    }

    @Test
    void tablesOfOneNameStayApartForThoseWhoReadThem() {
        fabric("a", "{List.Sum(" + lake("silver", "orders") + "[n])}", lake("gold", "total"));
        fabric("b", THREE, lake("bronze", "orders"));
        fabric("c", "Table.SelectRows(" + lake("bronze", "orders") + ", each [n] > 1)", lake("silver", "orders"));
        fabric("d", "Table.Skip(" + lake("outside", "orders") + ", 1)", lake("gold", "rest"));

        assertThat(project.qanat("import", "in", "--to", "local").succeeded().out())
                .contains(
                        "It reads tables of c, so run it after that.",
                        "lakehouse://outside/orders is read from the table orders_3");

        project.run("b", "c", "a").counted("+3", "+2", "+1");
        assertThat(project.local("select a from total")).containsExactly("5");
        project.run("d").failedWith("orders_3");
    }

    @Test
    void aReaderThatCannotFollowItsTableIsToldSo() {
        fabric("a", THREE, lake("l", "orders"));
        fabric("b", lake("l", "orders"), lake("l", "copy"));
        assertThat(project.qanat("import", "in").succeeded().out()).doesNotContain("now loads");
        assertThat(project.qanat("import", "in", "--to", "local", "--force")
                        .succeeded()
                        .out())
                .contains("It reads orders from lakehouse-l, but a now loads that table into local");
    }

    @Test
    void anEntityIsReadWhereItsDataflowLoadsIt() {
        undirected("down", "Customers", "Table.Skip(" + entity("Customers") + ", 1) & " + entity("Lake"));
        undirected("up", "Customers", THREE);
        fabric("Lake", "#table({\"n\"}, {{9}})", lake("l", "lake"));
        undirected("fellow", "Customers", "Table.FirstN(" + entity("Customers") + ", 1)");

        project.qanat("import", "in").succeeded();

        project.run("up", "Lake", "down").counted("+3", "+1", "+3");
        assertThat(project.local("select n from Customers order by n")).containsExactly("2", "3", "9");
    }

    @Test
    void anEntityThatSeveralDataflowsHaveIsNotGuessed() {
        undirected("a", "Customers", THREE);
        undirected("b", "Customers", THREE);
        undirected("c", "Copy", entity("Customers"));

        assertThat(project.qanat("import", "in").succeeded().out())
                .contains("3 dataflows, 2 runnable", "any of Customers in local, Customers_2 in local");

        project.run("a").succeeded();
        project.run("c").refusedWith("M_DATAFLOW_ID_CUSTOMERS_TABLE");
    }

    @Test
    void aLakehouseGivesBackTheNamesAndTimesThatItWasGiven() {
        project.write("in.csv", "id,Pay (EUR),a_b\n1,2,3\n");
        fabric("a", """
                Table.AddColumn(Table.PromoteHeaders(Csv.Document(File.Contents("in.csv"))), "Seen at", each #datetime(2025, 3, 9, 2, 30, 0))""", lake("l", "t"));
        undirected(
                "b",
                "Found",
                "Table.SelectRows(" + lake("l", "t") + ", each [Seen at] = #datetime(2025, 3, 9, 2, 30, 0))");
        project.qanat("import", "in").succeeded();
        project.run().counted("+1", "+1");

        project.write("in.csv", "id,Pay (EUR),a_b,New one\n1,4,3,x\n2,5,6,y\n");
        project.write(
                "config/dataflows/a.yaml",
                project.read("config/dataflows/a.yaml").replace("mode: replace", "mode: upsert\n  key: [id]"));
        project.run().counted("+1 ~1", "+2 -1");

        assertThat(project.local("select \"Pay (EUR)\", a_b, \"New one\" from Found order by id"))
                .containsExactly("4,3,x", "5,6,y");
        String delta = "DeltaLake.Table(Folder.Contents(\"lakehouse://l/%s\"))[id]";
        assertThat(project.qanat("m", "List.Count(" + delta.formatted("Tables/t") + ")")
                        .out()
                        .strip())
                .isEqualTo("2");
        project.qanat("m", delta.formatted("Files/t")).refusedWith("is not under a lakehouse's Tables");
    }
}
