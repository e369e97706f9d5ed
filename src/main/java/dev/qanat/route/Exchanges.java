package dev.qanat.route;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.qanat.definition.Dataflow;
import dev.qanat.definition.route.RouteReader;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.load.Pipeline;
import dev.qanat.load.Transaction;
import dev.qanat.rows.Maps;
import dev.qanat.rows.Rows;
import dev.qanat.run.Run;
import dev.qanat.run.RunResult;
import dev.qanat.spi.Options;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;

/** The properties that carry a run along its route. */
final class Exchanges {
    /** The caller's {@link Options}; a plain run if there are none. */
    static final String OPTIONS = "QanatOptions";
    /** The caller's list for the {@link RunResult} of each load on the message's way. */
    static final String RESULTS = "QanatResults";
    /** The name of the route that the caller sent the message to. */
    static final String CALLED = "QanatCalled";

    /** The {@link Request.Firing} that is on its way through a schedule's route. */
    static final String FIRING = "QanatFiring";

    /** The rows that Qanat's last step gave. */
    private static final String ROWS = "QanatRows";

    /** The {@link Pipeline} of the run that the message is in. */
    static final String PIPELINE = "QanatPipeline";

    /** The {@link Transaction} that the message is in. */
    static final String TRANSACTION = "QanatTransaction";

    private Exchanges() {}

    static Options options(Exchange exchange) {
        return requireNonNullElse(exchange.getProperty(OPTIONS, Options.class), Options.RUN.because("route"));
    }

    static Pipeline pipeline(Exchange exchange) {
        return requireNonNull(exchange.getProperty(PIPELINE, Pipeline.class));
    }

    static Transaction transaction(Exchange exchange) {
        return requireNonNull(exchange.getProperty(TRANSACTION, Transaction.class));
    }

    /** Leaves rows in the message, and notes that they came from Qanat. */
    static void setRows(Exchange exchange, Rows rows) {
        exchange.getMessage().setBody(rows);
        exchange.setProperty(ROWS, rows);
    }

    /**
     * The rows in the message, which another processor may have turned into maps. If it changed none, they are the rows
     * that it was given, with their types, their text and their places in the source.
     */
    static Rows rows(Exchange exchange, Run run) {
        Object body = exchange.getMessage().getBody();
        if (!(exchange.getProperty(ROWS) instanceof Rows last) || last.workspace() != run.workspace()) {
            throw run.endedEarly();
        }
        Rows rows = body == last || Maps.areSame(last, body) ? last : replaced(last, body, run.dataflow());
        setRows(exchange, rows);
        return rows;
    }

    private static Rows replaced(Rows last, @Nullable Object body, Dataflow dataflow) {
        Rows rows = Maps.replacing(last, body);
        if (dataflow.tracesRows()) {
            throw Failure.definition(RouteReader.CHANGED_ROWS);
        }
        return rows;
    }

    /** Runs a policy's steps with some properties set, and throws what they failed with. */
    static void process(Processor steps, Exchange exchange, Run run, Map<String, Object> properties) {
        Map<String, @Nullable Object> outer = new HashMap<>();
        if (properties.containsKey(PIPELINE)) {
            // One dataflow's route may call another's between its steps.
            outer.put(ROWS, exchange.getProperty(ROWS));
        }
        properties.forEach((name, value) -> {
            outer.put(name, exchange.getProperty(name));
            exchange.setProperty(name, value);
        });
        try {
            steps.process(exchange);
        } catch (Exception e) {
            exchange.setException(e);
        } finally {
            outer.forEach(exchange::setProperty);
        }
        Exception thrown = exchange.getException();
        if (thrown != null) {
            throw run.fail(failure(thrown, run.dataflow().name()));
        }
    }

    static void report(Exchange exchange, RunResult result) {
        results(exchange).add(result);
    }

    /** The results so far, in a list that the caller sees. */
    @SuppressWarnings("unchecked")
    static List<RunResult> results(Exchange exchange) {
        return exchange.getProperty(RESULTS) instanceof List<?> results ? (List<RunResult>) results : new ArrayList<>();
    }

    /** Whether the message holds something that can be read only once. */
    static boolean isStreaming(Exchange exchange) {
        Object body = exchange.getMessage().getBody();
        return body instanceof Iterator || body instanceof Stream || body instanceof InputStream;
    }

    /** The message of the exception at the root of another, on one line. */
    static String reason(Exception thrown) {
        Throwable root = NestedExceptionUtils.getMostSpecificCause(thrown);
        return Wording.oneLine(requireNonNullElse(root.getMessage(), root.toString()));
    }

    /** The failure for an exception in a route, which need not be one of Qanat's steps'. */
    static Failure failure(Exception thrown, String route) {
        return Failure.within(thrown)
                .orElseGet(() -> new Failure(
                        Failure.Kind.OUTSIDE,
                        "Cannot finish the route " + route + ": " + reason(thrown)
                                + ". Check the steps that were added to it; --verbose shows more.",
                        thrown));
    }
}
