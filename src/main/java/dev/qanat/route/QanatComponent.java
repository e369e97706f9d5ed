package dev.qanat.route;

import dev.qanat.definition.route.Operation;
import dev.qanat.failure.Failure;
import dev.qanat.project.Project;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.camel.Endpoint;
import org.apache.camel.spi.Metadata;
import org.apache.camel.spi.annotations.Component;
import org.apache.camel.support.DefaultComponent;
import org.jspecify.annotations.Nullable;

/**
 * The {@code qanat:} component. In another Camel application it runs the loads in an {@link Engine} of its own, so that
 * neither sees the other's beans or error handlers.
 */
@Component(Operation.SCHEME)
public final class QanatComponent extends DefaultComponent {
    @Metadata(
            defaultValue = "qanat",
            description = "The folder of the Qanat project, whose config/connections.yaml has the connections.")
    private String project = "qanat";

    private @Nullable Wiring wiring;
    private @Nullable Engine engine;

    /** For Camel, which finds the component on the class path. */
    public QanatComponent() {}

    QanatComponent(Wiring wiring) {
        this.wiring = wiring;
    }

    public String getProject() {
        return project;
    }

    public void setProject(String project) {
        this.project = project;
    }

    @Override
    protected Endpoint createEndpoint(String uri, String remaining, Map<String, Object> parameters) {
        String[] path = remaining.split("/", 2);
        Operation operation =
                Operation.named(path[0]).orElseThrow(() -> Failure.definition(Operation.unknown(path[0])));
        Map<String, Object> options = new LinkedHashMap<>(parameters);
        parameters.clear();
        return new QanatEndpoint(uri, this, operation, path.length == 2 ? path[1] : "", options);
    }

    synchronized Wiring wiring() {
        if (wiring == null) {
            engine = Engine.inside(getCamelContext(), new Project(Path.of(project)));
            wiring = engine.wiring();
        }
        return wiring;
    }

    @Override
    protected synchronized void doStop() throws Exception {
        if (engine != null) {
            engine.close();
            engine = null;
            wiring = null;
        }
        super.doStop();
    }
}
