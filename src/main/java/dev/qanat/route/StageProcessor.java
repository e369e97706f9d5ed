package dev.qanat.route;

import dev.qanat.definition.Dataflow;
import dev.qanat.definition.Query;
import dev.qanat.definition.route.Operation;
import dev.qanat.definition.route.PatternRules;
import dev.qanat.definition.route.RouteLinker;
import dev.qanat.failure.Failure;
import dev.qanat.load.Transaction;
import dev.qanat.rows.Rows;
import dev.qanat.run.Run;
import java.time.DateTimeException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.RuntimeCamelException;
import org.apache.camel.WrappedFile;
import org.jspecify.annotations.Nullable;

/**
 * One stage of a dataflow, at an address that {@link RouteLinker} made.
 *
 * @param part which of the query's steps, or of its SQL statements, this is
 * @param into for {@link Operation#MAP}: the table that the route's own MERGE reads; empty if it has none
 */
record StageProcessor(Operation operation, Dataflow dataflow, Query query, int part, String into) implements Processor {
    private static final Set<Operation> WRITES =
            Set.of(Operation.BEFORE, Operation.STAGE, Operation.MERGE, Operation.AFTER);

    static StageProcessor of(Operation operation, Dataflow dataflow, Map<String, Object> linked) {
        Query query = dataflow.queries().stream()
                .filter(each -> each.id().equals(linked.get("query")))
                .findFirst()
                .orElseThrow(() -> Failure.definition(PatternRules.misplaced(operation)));
        return new StageProcessor(
                operation,
                dataflow,
                query,
                Integer.parseInt(linked.getOrDefault("part", 0).toString()),
                linked.getOrDefault("into", "").toString());
    }

    /** The step's id, or the stage's name. */
    private String word() {
        return operation == Operation.STEP ? List.copyOf(query.steps().keySet()).get(part) : operation.word();
    }

    @Override
    public void process(Exchange exchange) {
        Run run = Exchanges.pipeline(exchange).run();
        if (run.options().dryRun() && WRITES.contains(operation)) {
            return;
        }
        run.perform(
                operation == Operation.BEGIN ? dataflow.name() + "." + word() : dataflow.activity(query, word()),
                () -> {
                    try {
                        return Optional.ofNullable(perform(exchange, run));
                    } catch (RuntimeCamelException | DateTimeException fromAStream) {
                        throw Exchanges.failure(fromAStream, dataflow.name());
                    }
                });
        boolean shaping = operation == Operation.READ || operation == Operation.STEP || operation == Operation.HOLD;
        if (shaping
                && run.offerToPreview(
                        query.name(),
                        operation == Operation.HOLD ? null : word(),
                        () -> Exchanges.rows(exchange, run))) {
            exchange.setRouteStop(true);
        }
    }

    /** Gives the number of rows worked on, if that is known. */
    private @Nullable Long perform(Exchange exchange, Run run) {
        if (operation == Operation.READ) {
            dataflow.tablePatterns().ifPresent(run::findTables);
        }
        // With tables, one step of the route does its work for each of them.
        List<Query> queries = dataflow.copiesTables() ? run.dataflow().queries() : List.of(query);
        // A dataflow's only query passes its rows in the message, so that an edited route can change them.
        Function<Query, Rows> rowsOf =
                each -> each.id().isEmpty() ? Exchanges.rows(exchange, run) : run.held(each.name());
        Supplier<Transaction> transaction = () -> Exchanges.transaction(exchange);
        switch (operation) {
            case READ, STEP -> {
                long rows = queries.stream()
                        .mapToLong(each -> shape(each, exchange, run).estimate())
                        .sum();
                return operation == Operation.READ && query.source().upstream().isEmpty() ? rows : null;
            }
            case HOLD -> {
                Rows rows = Exchanges.rows(exchange, run);
                run.hold(query.name(), dataflow.isRead(query) ? rows.repeatable() : rows);
            }
            case BEGIN -> transaction.get().begin(rowsOf);
            case BEFORE -> transaction.get().before(queries.get(0), part);
            case MAP -> {
                return queries.stream()
                        .mapToLong(each -> transaction.get().map(each, rowsOf.apply(each), into))
                        .sum();
            }
            case COMPARE -> {
                return queries.stream().mapToLong(transaction.get()::compare).sum();
            }
            case STAGE -> {
                long rows = queries.stream().mapToLong(transaction.get()::stage).sum();
                exchange.setProperty(RouteLinker.STAGED, transaction.get().awaitsOwnMerge());
                return rows;
            }
            case MERGE -> {
                return queries.stream().mapToLong(transaction.get()::merge).sum();
            }
            case AFTER -> transaction.get().after(queries.get(0), part);
            default -> throw new IllegalStateException(operation.uri());
        }
        return null;
    }

    /** Reads a query's source, or applies the step, and leaves the rows in the message. */
    private Rows shape(Query each, Exchange exchange, Run run) {
        Object body = exchange.getMessage().getBody();
        Object file = body instanceof WrappedFile<?> wrapped ? wrapped.getFile() : body;
        Rows rows = operation == Operation.READ
                ? Exchanges.pipeline(exchange)
                        .reads()
                        .read(each, file instanceof java.io.File local ? local.toPath() : body)
                : run.steps()
                        .apply(
                                each,
                                word(),
                                dataflow.copiesTables() ? run.held(each.name()) : Exchanges.rows(exchange, run));
        if (dataflow.copiesTables()) {
            run.hold(each.name(), rows);
        }
        Exchanges.setRows(exchange, rows);
        return rows;
    }
}
