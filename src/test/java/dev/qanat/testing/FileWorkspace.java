package dev.qanat.testing;

import dev.qanat.connector.file.Previews;
import dev.qanat.rows.Workspace;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A base for tests that read files straight into a workspace, as well as through a dataflow. */
public abstract class FileWorkspace {
    protected Previews files;
    protected Workspace workspace;

    @BeforeEach
    protected void openWorkspace(@TempDir Path folder) {
        files = new Previews(folder);
        workspace = new Workspace(folder, "256MB");
    }

    @AfterEach
    protected void closeWorkspace() {
        workspace.close();
    }
}
