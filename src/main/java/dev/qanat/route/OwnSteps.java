package dev.qanat.route;

import static java.util.Objects.requireNonNull;

import dev.qanat.definition.route.RouteLinker;
import dev.qanat.definition.route.RouteWriter;
import dev.qanat.load.Pipeline;
import dev.qanat.rows.Maps;
import dev.qanat.rows.spelling.Notation;
import dev.qanat.run.Run;
import java.util.Iterator;
import org.apache.camel.AsyncCallback;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePattern;
import org.apache.camel.NamedNode;
import org.apache.camel.Processor;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.model.CatchDefinition;
import org.apache.camel.model.FinallyDefinition;
import org.apache.camel.model.MarshalDefinition;
import org.apache.camel.model.OnCompletionDefinition;
import org.apache.camel.model.PolicyDefinition;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.ToDefinition;
import org.apache.camel.model.ToDynamicDefinition;
import org.apache.camel.model.TryDefinition;
import org.apache.camel.model.WireTapDefinition;
import org.apache.camel.spi.InterceptStrategy;
import org.apache.camel.support.CamelContextHelper;
import org.apache.camel.support.ExchangeHelper;
import org.apache.camel.support.processor.DelegateAsyncProcessor;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Watches the steps that users add to a run, and those of the routes that they call. A run's rows end with it, so nothing
 * may be left reading them on another thread. And no failure may pass unseen that leaves only a part of them.
 */
record OwnSteps(ProducerTemplate producer) implements InterceptStrategy {
    static boolean isStage(ProcessorDefinition<?> step) {
        return step instanceof ToDefinition to && to.getEndpointUri().matches("qanat:(?!upsert|request)\\w+/.*");
    }

    @Override
    public Processor wrapProcessorInInterceptors(
            CamelContext context, NamedNode node, Processor target, @Nullable Processor next) {
        if (!(node instanceof ProcessorDefinition<?> step) || isStage(step)) {
            return target;
        }
        // Its handler would skip the stages that follow, and let the load go on without them.
        boolean amongStages = step.getParent() instanceof TryDefinition block && hasStages(block);
        boolean epilogue = isEpilogue(step);
        return new DelegateAsyncProcessor(target) {
            @Override
            public boolean process(Exchange exchange, AsyncCallback outer) {
                AsyncCallback callback =
                        step.getParent() instanceof OnCompletionDefinition ? warning(exchange, outer) : outer;
                if (epilogue && Boolean.TRUE.equals(exchange.getProperty(RouteLinker.PLAN))) {
                    callback.done(true);
                    return true;
                }
                if (!(exchange.getProperty(Exchanges.PIPELINE) instanceof Pipeline pipeline)) {
                    return super.process(exchange, callback);
                }
                if (!keepRows(step, exchange, pipeline.run())) {
                    callback.done(true);
                    return true;
                }
                if (step instanceof WireTapDefinition<?> || isQueued(step, exchange)) {
                    sendNow(step, exchange);
                    noteFailure(pipeline.run(), exchange, amongStages);
                    callback.done(true);
                    return true;
                }
                return super.process(exchange, sync -> {
                    noteFailure(pipeline.run(), exchange, amongStages);
                    callback.done(sync);
                });
            }
        };
    }

    /**
     * Stores a query's rows before a step that would spoil them: any may use a stream up, and JSON has no form for a
     * driver's own objects. False if that fails.
     */
    private static boolean keepRows(ProcessorDefinition<?> step, Exchange exchange, Run run) {
        Object body = exchange.getMessage().getBody();
        boolean streamed = body instanceof Iterator
                && body.getClass().getName().matches("org\\.apache\\.camel\\.component\\.(sql|jdbc)\\..*");
        try {
            if (streamed || (step instanceof MarshalDefinition && Maps.haveDriverValues(body))) {
                exchange.getMessage().setBody(Maps.toRows(run.workspace(), body, Notation.PLAIN));
            }
            return true;
        } catch (RuntimeException e) {
            exchange.setException(run.fail(Exchanges.failure(e, run.dataflow().name())));
            return false;
        }
    }

    private static boolean hasStages(ProcessorDefinition<?> step) {
        return isStage(step)
                || (step instanceof PolicyDefinition policy && RouteWriter.RUN.equals(policy.getRef()))
                || step.getOutputs().stream().anyMatch(OwnSteps::hasStages);
    }

    /** Whether a step only reports or tidies up after a load, which a plan is not. */
    private static boolean isEpilogue(ProcessorDefinition<?> step) {
        ProcessorDefinition<?> parent = step.getParent();
        boolean handler = parent instanceof CatchDefinition || parent instanceof FinallyDefinition;
        return parent instanceof OnCompletionDefinition
                || (handler && parent.getParent() != null && hasStages(parent.getParent()));
    }

    /** Camel drops what fails in onCompletion, since the message's outcome is settled by then. */
    private static AsyncCallback warning(Exchange exchange, AsyncCallback callback) {
        return sync -> {
            Exception thrown = exchange.getException();
            if (thrown != null) {
                LoggerFactory.getLogger(OwnSteps.class)
                        .warn(
                                "{}: Cannot finish onCompletion: {}. Check its steps; what was loaded stays.",
                                exchange.getFromRouteId(),
                                Exchanges.reason(thrown));
            }
            callback.done(sync);
        };
    }

    private static void noteFailure(Run run, Exchange exchange, boolean amongStages) {
        Exception thrown = exchange.getExchangeExtension().isErrorHandlerHandledSet()
                        && exchange.getExchangeExtension().isErrorHandlerHandled()
                ? exchange.getProperty(Exchange.EXCEPTION_CAUGHT, Exception.class)
                : amongStages ? exchange.getException() : null;
        if (thrown != null) {
            run.fail(Exchanges.failure(thrown, run.dataflow().name()));
        }
    }

    /** Whether a step would leave the message in a seda queue, and not wait for it to be taken. */
    private static boolean isQueued(ProcessorDefinition<?> step, Exchange exchange) {
        return address(step).startsWith("seda:") && exchange.getPattern() == ExchangePattern.InOnly;
    }

    private static String address(ProcessorDefinition<?> step) {
        return step instanceof ToDefinition to
                ? to.getEndpointUri()
                : step instanceof ToDynamicDefinition dynamic ? dynamic.getUri() : "";
    }

    /** Sends a copy of the message, as a one-way step does, but waits for it and shares its failure. A plan sends nothing. */
    private void sendNow(ProcessorDefinition<?> step, Exchange exchange) {
        Run run = Exchanges.pipeline(exchange).run();
        if (!run.options().writes()) {
            return;
        }
        try {
            CamelContext context = exchange.getContext();
            Exchange copy = ExchangeHelper.createCorrelatedCopy(exchange, false);
            String address = context.resolvePropertyPlaceholders(address(step));
            if (step instanceof ToDynamicDefinition
                    && !(step instanceof WireTapDefinition<?> tap && "false".equals(tap.getDynamicUri()))) {
                address = requireNonNull(context.resolveLanguage("simple")
                        .createExpression(address)
                        .evaluate(exchange, String.class));
            }
            if (step instanceof WireTapDefinition<?> tap && tap.getOnPrepare() != null) {
                CamelContextHelper.mandatoryLookup(
                                context, tap.getOnPrepare().replaceFirst("^#(bean:)?", ""), Processor.class)
                        .process(copy);
            }
            if (address.startsWith("seda:")) {
                copy.setPattern(ExchangePattern.InOut);
            }
            producer.send(address, copy);
            noteFailure(run, copy, false);
            exchange.setException(copy.getException());
        } catch (Exception e) {
            exchange.setException(e);
        }
    }
}
