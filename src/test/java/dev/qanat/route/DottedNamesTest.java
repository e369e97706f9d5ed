package dev.qanat.route;

import static org.assertj.core.api.Assertions.assertThat;

import dev.qanat.testing.Sandbox;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DottedNamesTest {
    @TempDir
    Path folder;

    @Test
    void aOneOffLoadTakesATableInASchema() {
        Sandbox project = new Sandbox(folder);
        Path file = project.write("a.csv", "id\n1\n");
        project.qanat("load", file.toString(), "--table", "sales.orders", "--key", "id", "--json")
                .counted("+1");
        assertThat(project.local("SELECT id FROM sales.orders")).containsExactly("1");
    }

    @Test
    void aHandWrittenRouteFailsWithoutAStackTrace() throws IOException, InterruptedException {
        Sandbox project = new Sandbox(folder);
        project.write("routes/rates.v2.camel.yaml", """
                - route:
                    from:
                      uri: direct:rates
                      steps:
                        - setBody: { constant: text }
                        - to: "qanat:upsert?table=fx.rates&key=id"
                """);
        Process process = project.start(List.of(), "run", "rates");
        assertThat(new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                .contains("where a list of maps belongs")
                .doesNotContain("\tat ", "Message History");
        assertThat(process.waitFor()).isEqualTo(1);
    }
}
