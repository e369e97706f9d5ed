package dev.qanat.route;

import static java.util.Objects.requireNonNull;

import dev.qanat.connector.queue.Delivery;
import dev.qanat.definition.Dataflow;
import dev.qanat.definition.route.RouteLinker;
import dev.qanat.failure.Failure;
import dev.qanat.load.Pipeline;
import dev.qanat.run.Environment;
import dev.qanat.run.Run;
import dev.qanat.run.RunResult;
import dev.qanat.spi.Options;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.function.Function;
import org.apache.camel.Exchange;
import org.apache.camel.NamedNode;
import org.apache.camel.Processor;
import org.apache.camel.Route;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.spi.Policy;

/** Makes the steps inside it one run: it takes the lock, opens the workspace and the history, and releases them. */
record RunPolicy(Environment environment, Function<String, Dataflow> dataflows) implements Policy {
    private static final String DEFINITION = "QanatRunDefinition";

    /** The property of a message whose run an error handler must not make again, since that could lose or repeat rows. */
    private static final String FINAL_FAILURE = "QanatFinalFailure";

    /**
     * An error handler is to see the run end, and not act inside it. Camel reads this one flag twice: for the policy's
     * steps before {@link #wrap}, and for the policy itself after it.
     */
    @Override
    public void beforeWrap(Route route, NamedNode definition) {
        ((ProcessorDefinition<?>) definition).setInheritErrorHandler(false);
        route.getProperties().put(DEFINITION, definition);
    }

    @Override
    public Processor wrap(Route route, Processor steps) {
        ((ProcessorDefinition<?>) requireNonNull(route.getProperties().remove(DEFINITION)))
                .setInheritErrorHandler(true);
        Dataflow dataflow = dataflows.apply(route.getRouteId());
        return exchange -> {
            if (exchange.getProperty(FINAL_FAILURE) instanceof Failure earlier) {
                throw earlier;
            }
            if (Boolean.TRUE.equals(exchange.getMessage().getHeader(Exchange.REDELIVERED))) {
                Exchanges.results(exchange)
                        .removeIf(earlier ->
                                earlier.failure() != null && earlier.dataflow().equals(dataflow.name()));
            }
            Options options = Exchanges.options(exchange);
            Attempt attempt = new Attempt(options.progress());
            boolean streaming = Exchanges.isStreaming(exchange);
            RunResult result = run(dataflow, options.with(attempt), steps, exchange);
            Exchanges.report(exchange, result);
            Failure failure = result.failure();
            // What follows a run, and what handles its errors, has nothing to add to a plan.
            boolean ends = !options.writes() && dataflow.name().equals(exchange.getProperty(Exchanges.CALLED));
            exchange.setException(ends ? null : failure);
            if (ends) {
                exchange.setRouteStop(true);
                exchange.setRollbackOnly(true);
            } else if (failure != null
                    && (streaming || !attempt.repeatable() || failure.kind() == Failure.Kind.INTERRUPTED)) {
                exchange.setProperty(FINAL_FAILURE, failure);
            }
        };
    }

    private RunResult run(Dataflow dataflow, Options options, Processor steps, Exchange exchange) {
        Object body = exchange.getMessage().getBody();
        SortedSet<Integer> parts = body instanceof Delivery messages && locksTables(dataflow)
                ? messages.partitions()
                : Collections.emptySortedSet();
        RunCompletions completions = new RunCompletions(exchange);
        RunResult result = Run.execute(environment, dataflow, options, parts, run -> {
            Pipeline pipeline = new Pipeline(run);
            run.parameters().given().forEach(exchange::setVariable);
            Exchanges.process(
                    steps, exchange, run, Map.of(Exchanges.PIPELINE, pipeline, RouteLinker.PLAN, !options.writes()));
            if (run.committed()) {
                pipeline.reads().committed();
            }
        });
        // A step may fail after the commit. The rows are loaded all the same.
        long loads = dataflow.loads().values().stream().mapToLong(List::size).sum();
        completions.end(
                options.writes() && (result.failure() == null || result.tables().size() == loads));
        // The rows went with the workspace.
        exchange.getMessage().setBody(body);
        return result;
    }

    /** Whether loads on other machines wait for each table, as they do not for a file, a lakehouse or Dataverse. */
    private boolean locksTables(Dataflow dataflow) {
        return dataflow.loads().keySet().stream()
                .map(environment.project().connections()::get)
                .allMatch(connection -> connection != null && connection.url() != null);
    }
}
