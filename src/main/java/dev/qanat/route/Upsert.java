package dev.qanat.route;

import dev.qanat.definition.Dataflow;
import dev.qanat.definition.route.Operation;
import dev.qanat.definition.route.OptionReader;
import dev.qanat.run.RunResult;
import dev.qanat.spi.Options;
import java.util.Map;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;

/**
 * {@code qanat:upsert?connection=…&table=…&key=…} loads the message's maps, or its file, through a generated route of
 * its own. The message goes on unchanged, with the counts in the header {@value #HEADER}.
 */
record Upsert(Wiring wiring, Dataflow dataflow) implements Processor {
    static final String HEADER = "QanatCounts";

    /** The parameters are the destination's keys. */
    static Upsert of(Wiring wiring, Map<String, Object> parameters) {
        return new Upsert(wiring, wiring.adHoc("upsert", Operation.UPSERT.uri(), OptionReader.upsert(parameters)));
    }

    @Override
    public void process(Exchange exchange) {
        Options outer = Exchanges.options(exchange);
        if (outer.preview() != null) {
            return;
        }
        RunResult result = wiring.send(
                dataflow,
                exchange.getMessage().getBody(),
                Options.of(outer.dryRun(), outer.allowDeletes(), outer.progress())
                        .because(outer.cause()));
        Exchanges.report(exchange, result);
        if (result.failure() != null) {
            throw result.failure();
        }
        exchange.getMessage().setHeader(HEADER, result.tables().get(0).json());
    }
}
