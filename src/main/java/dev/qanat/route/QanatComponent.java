package dev.qanat.route;

import java.util.Map;
import org.apache.camel.Endpoint;
import org.apache.camel.Processor;
import org.apache.camel.support.DefaultComponent;
import org.apache.camel.support.ProcessorEndpoint;

/** The {@code qanat:} endpoints: the stages of dataflows, and {@code qanat:upsert} for routes written by hand. */
final class QanatComponent extends DefaultComponent {
    private final Wiring wiring;

    QanatComponent(Wiring wiring) {
        this.wiring = wiring;
    }

    @Override
    protected Endpoint createEndpoint(String uri, String remaining, Map<String, Object> parameters) {
        Processor processor = remaining.equals("upsert")
                ? Upsert.of(wiring, parameters)
                : StageProcessor.at(remaining, wiring::dataflow);
        parameters.clear();
        return new ProcessorEndpoint(uri, this, processor);
    }
}
