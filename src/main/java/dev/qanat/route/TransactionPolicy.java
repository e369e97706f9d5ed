package dev.qanat.route;

import static java.util.Objects.requireNonNull;

import dev.qanat.load.Pipeline;
import dev.qanat.run.Run;
import java.util.Map;
import org.apache.camel.Exchange;
import org.apache.camel.NamedNode;
import org.apache.camel.Processor;
import org.apache.camel.Route;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.spi.Policy;
import org.apache.camel.spi.UnitOfWork;
import org.apache.camel.support.ExchangeHelper;

/** Runs the steps inside it on one thread, in one transaction of a connection. Camel's own transacted cannot nest. */
record TransactionPolicy(String connection) implements Policy {
    /** The property of a route that has steps of its own inside a transaction. */
    private static final String EDITED = "QanatEditedTransaction";

    @Override
    public void beforeWrap(Route route, NamedNode definition) {
        if (!((ProcessorDefinition<?>) definition).getOutputs().stream().allMatch(OwnSteps::isStage)) {
            route.getProperties().put(EDITED, true);
        }
    }

    @Override
    public Processor wrap(Route route, Processor steps) {
        boolean edited = route.getProperties().containsKey(EDITED);
        return exchange -> {
            Pipeline pipeline = Exchanges.pipeline(exchange);
            Run run = pipeline.run();
            if (run.options().preview() != null) {
                run.offerToPreview(run.dataflow().name(), null, () -> Exchanges.rows(exchange, run));
                exchange.setRouteStop(true);
                return;
            }
            run.cancellation().unshield();
            run.requireHealthy();
            boolean blind = run.options().writes() && run.dataflow().appendsWithoutCheckpoint(connection);
            // Without a rollback, each row is kept as it arrives.
            if (blind && !run.hasRollback(connection)) {
                run.options().progress().unrepeatable();
            }
            // Without this, a delay would go on in another thread, outside the transaction.
            UnitOfWork work = requireNonNull(exchange.getUnitOfWork());
            work.beginTransactedBy(this);
            if (Exchanges.isStreaming(exchange)
                    && run.dataflow().spec().queries().isEmpty()) {
                Exchanges.rows(exchange, run);
            }
            Exchange atStart = exchange.copy();
            try {
                pipeline.inTransaction(connection, transaction -> {
                    if (edited) {
                        transaction.expectUserSql();
                    }
                    // A transaction that is made again starts from the same message, and with no error.
                    ExchangeHelper.copyResults(exchange, atStart);
                    Exchanges.process(steps, exchange, run, Map.of(Exchanges.TRANSACTION, transaction));
                    if (exchange.isRouteStop() || exchange.isRollbackOnly() || exchange.isRollbackOnlyLast()) {
                        throw run.endedEarly();
                    }
                    transaction.saveState();
                    run.cancellation().commit();
                    if (blind) {
                        run.options().progress().unrepeatable();
                    }
                });
            } catch (RuntimeException e) {
                throw run.fail(e);
            } finally {
                work.endTransactedBy(this);
            }
        };
    }
}
