package dev.qanat.route;

import dev.qanat.definition.Dataflow;
import dev.qanat.load.state.Readings;
import dev.qanat.run.Environment;
import dev.qanat.run.Options;
import dev.qanat.run.Run;
import dev.qanat.run.RunResult;
import java.util.Map;
import java.util.function.Function;
import org.apache.camel.NamedNode;
import org.apache.camel.Processor;
import org.apache.camel.Route;
import org.apache.camel.spi.Policy;

/** Makes the steps inside it one run: it takes the lock, opens the workspace and the history, and releases them. */
record RunPolicy(Environment environment, Function<String, Dataflow> dataflows) implements Policy {
    static final String NAME = "qanatRun";

    @Override
    public void beforeWrap(Route route, NamedNode definition) {}

    @Override
    public Processor wrap(Route route, Processor steps) {
        Dataflow dataflow = dataflows.apply(route.getRouteId());
        return exchange -> {
            Options options = Exchanges.options(exchange);
            Object body = exchange.getMessage().getBody();
            RunResult result = Run.execute(environment, dataflow, options, run -> {
                Exchanges.process(steps, exchange, run, Map.of(Exchanges.RUN, run, Exchanges.PLAN, options.plan()));
                if (run.committed()) {
                    Readings.of(run).committed();
                }
            });
            // The rows went with the workspace.
            exchange.getMessage().setBody(body);
            Exchanges.report(exchange, result);
            exchange.setException(result.failure());
        };
    }
}
