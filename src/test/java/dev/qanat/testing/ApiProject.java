package dev.qanat.testing;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A base for tests whose project has the connection {@code api}, which leads to a {@link FakeApi}. */
public abstract class ApiProject {
    protected final FakeApi api = new FakeApi();
    protected Sandbox project;

    @BeforeEach
    protected void openProject(@TempDir Path folder) {
        project = new Sandbox(folder);
        project.write("config/connections.yaml", "api: { url: '" + api.url() + "', retries: 0 }");
    }

    @AfterEach
    protected void closeApi() {
        api.close();
    }
}
