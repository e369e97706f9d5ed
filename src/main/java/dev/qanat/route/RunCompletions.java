package dev.qanat.route;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.qanat.failure.Failure;
import java.util.List;
import org.apache.camel.Exchange;
import org.apache.camel.spi.Synchronization;
import org.apache.camel.spi.UnitOfWork;
import org.apache.camel.support.DefaultExchange;
import org.apache.camel.support.UnitOfWorkHelper;

/**
 * Ties what Camel does when a message is done, such as deleting a file that a step polled, to the end of the run that the
 * step is in. Else it would also happen after a plan, and after a failure that the route handles.
 */
final class RunCompletions {
    private final Exchange exchange;
    private final UnitOfWork work;
    private final List<Synchronization> earlier;

    RunCompletions(Exchange exchange) {
        this.exchange = exchange;
        this.work = requireNonNull(exchange.getUnitOfWork());
        this.earlier = takeAll();
    }

    void end(boolean committed) {
        Exchange outcome = exchange.copy();
        outcome.setException(committed ? null : Failure.outside("The rows were not committed."));
        UnitOfWorkHelper.doneSynchronizations(outcome, takeAll());
        earlier.forEach(work::addSynchronization);
    }

    private List<Synchronization> takeAll() {
        Exchange holder = new DefaultExchange(exchange.getContext());
        work.handoverSynchronization(holder);
        return requireNonNullElse(holder.getExchangeExtension().handoverCompletions(), List.of());
    }
}
