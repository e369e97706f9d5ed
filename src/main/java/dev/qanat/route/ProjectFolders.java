package dev.qanat.route;

import java.io.File;
import java.nio.file.Path;
import java.util.Map;
import org.apache.camel.component.file.FileComponent;
import org.apache.camel.component.file.GenericFileEndpoint;

/** Camel's {@code file:}, with relative paths starting at the project's folder, as all others do. */
final class ProjectFolders extends FileComponent {
    private final Path project;

    ProjectFolders(Path project) {
        this.project = project;
    }

    @Override
    protected GenericFileEndpoint<File> buildFileEndpoint(String uri, String folder, Map<String, Object> parameters)
            throws Exception {
        return super.buildFileEndpoint(uri, project.resolve(folder).normalize().toString(), parameters);
    }
}
