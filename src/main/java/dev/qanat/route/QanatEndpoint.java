package dev.qanat.route;

import dev.qanat.definition.route.Operation;
import dev.qanat.definition.route.PatternRules;
import dev.qanat.failure.Failure;
import java.util.Map;
import org.apache.camel.Category;
import org.apache.camel.Consumer;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.Producer;
import org.apache.camel.spi.Metadata;
import org.apache.camel.spi.UriEndpoint;
import org.apache.camel.spi.UriPath;
import org.apache.camel.support.DefaultEndpoint;
import org.apache.camel.support.DefaultProducer;

/** A {@code qanat:} endpoint. Its options are the keys of a definition, which {@link Operation#keys} lists. */
@UriEndpoint(
        scheme = Operation.SCHEME,
        title = "Qanat",
        syntax = "qanat:operation/dataflow",
        firstVersion = "0.1.0",
        category = Category.DATABASE,
        generateConfigurer = false)
final class QanatEndpoint extends DefaultEndpoint {
    @UriPath(description = "What the endpoint does.")
    @Metadata(required = true)
    private final Operation operation;

    @UriPath(description = "A dataflow's name, for request, watch and succeeded.")
    private final String dataflow;

    private final Map<String, Object> options;

    QanatEndpoint(
            String uri, QanatComponent component, Operation operation, String dataflow, Map<String, Object> options) {
        super(uri, component);
        this.operation = operation;
        this.dataflow = dataflow;
        this.options = options;
    }

    @Override
    public Producer createProducer() {
        Processor processor = processor();
        return new DefaultProducer(this) {
            @Override
            public void process(Exchange exchange) throws Exception {
                processor.process(exchange);
            }
        };
    }

    private Processor processor() {
        boolean linked = operation.role() == Operation.Role.STAGE && !dataflow.isEmpty();
        if (!linked && operation.role() != Operation.Role.PRODUCER) {
            throw Failure.definition(PatternRules.misplaced(operation));
        }
        Wiring wiring = ((QanatComponent) getComponent()).wiring();
        return switch (operation) {
            case UPSERT -> Upsert.of(wiring, options);
            case REQUEST -> new Request(wiring, dataflow);
            default -> StageProcessor.of(operation, wiring.dataflow(dataflow), options);
        };
    }

    /** The service carries a dataflow's triggers out itself, so Camel never starts one that stands where it belongs. */
    @Override
    public Consumer createConsumer(Processor processor) {
        throw Failure.definition(PatternRules.misplaced(operation));
    }
}
