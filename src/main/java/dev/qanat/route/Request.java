package dev.qanat.route;

import dev.qanat.run.RunResult;
import dev.qanat.spi.Options;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;

/** {@code qanat:request/NAME} asks for a run. A service stores the request; a command runs the dataflow there and then. */
record Request(Wiring wiring, String dataflow) implements Processor {
    /** A schedule's firing, which the service itself stores if it gets as far as its dataflow's request. */
    record Firing(String dataflow, AtomicBoolean requested) {}

    @Override
    public void process(Exchange exchange) {
        Options outer = Exchanges.options(exchange);
        if (exchange.getProperty(Exchanges.FIRING) instanceof Firing firing
                && firing.dataflow().equals(dataflow)) {
            firing.requested().set(true);
        } else if (outer.writes()) {
            wiring.dataflow(dataflow);
            List<RunResult> results = wiring.requests()
                    .request(
                            dataflow,
                            Options.of(false, outer.allowDeletes(), outer.progress())
                                    .because("request"));
            results.forEach(result -> Exchanges.report(exchange, result));
            results.stream()
                    .flatMap(result -> Stream.ofNullable(result.failure()))
                    .findFirst()
                    .ifPresent(exchange::setException);
        }
    }
}
