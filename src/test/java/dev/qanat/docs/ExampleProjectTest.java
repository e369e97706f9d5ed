package dev.qanat.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.qanat.definition.Dataflow;
import dev.qanat.project.Project;
import dev.qanat.testing.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.util.FileSystemUtils;

/** The project in the repository's own folders, and the route that the README shows. */
class ExampleProjectTest {
    @TempDir
    Path folder;

    @Test
    void itsRoutesAreUpToDateAndItRuns() throws IOException {
        for (String part : List.of("config", "routes", "data")) {
            FileSystemUtils.copyRecursively(Path.of(part), folder.resolve(part));
        }
        Sandbox project = new Sandbox(folder);
        project.qanat("generate", "--check").succeeded();
        project.qanat("validate").succeeded();
        project.qanat("plan", "--sql").succeeded();
        project.run().counted("+3", "+4", "+3", "+3");
        assertThat(project.local(
                        "SELECT name, status FROM orders JOIN customers USING (customer_id) WHERE order_id = 1001"))
                .containsExactly("Orchard Cooperative,3");

        project.write("data/payments.json", """
                [{ "order_id": 1001, "amount": 200, "revision": 2 }, { "order_id": 1002, "amount": 1, "revision": 1 }]""");
        project.write(
                "data/shipments.csv",
                project.read("data/shipments.csv").replace("packed", "lost").replace("delivered", "lost"));
        project.run().counted("=3", "=4", "~1 =1", "~1 =1");
        assertThat(project.local("SELECT amount::int FROM payments ORDER BY order_id LIMIT 2"))
                .containsExactly("200", "249");
    }

    @Test
    void theReadmeShowsADefinitionBesideItsRoute() throws IOException {
        List<String> blocks = Pattern.compile("(?s)```yaml\n(.*?)```")
                .matcher(Files.readString(Path.of("README.md")))
                .results()
                .map(block -> block.group(1))
                .toList();
        Sandbox project = new Sandbox(folder);
        project.dataflow("orders", blocks.get(0));
        Dataflow defined = new Project(folder).dataflow("orders");
        Files.delete(folder.resolve("config/dataflows/orders.yaml"));
        project.write("routes/orders.camel.yaml", blocks.get(1));
        project.qanat("validate").succeeded();
        assertThat(new Project(folder).dataflow("orders")).isEqualTo(defined);
    }
}
