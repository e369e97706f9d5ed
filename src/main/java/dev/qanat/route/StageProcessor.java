package dev.qanat.route;

import dev.qanat.definition.Dataflow;
import dev.qanat.definition.Query;
import dev.qanat.failure.Failure;
import dev.qanat.load.Write;
import dev.qanat.rows.Rows;
import dev.qanat.run.Run;
import dev.qanat.source.Request;
import dev.qanat.source.Source;
import dev.qanat.step.Steps;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.WrappedFile;
import org.jspecify.annotations.Nullable;

/**
 * One stage of a dataflow.
 *
 * @param step the step's id, for {@link Stage#STEP}
 */
record StageProcessor(Stage stage, Dataflow dataflow, Query query, String step) implements Processor {

    /** The stage at an address such as {@code step/orders/filter}. Fails if the definition has no such part. */
    static StageProcessor at(String address, Function<String, Dataflow> dataflows) {
        Deque<String> parts = new ArrayDeque<>(List.of(address.split("/")));
        String word = parts.remove();
        Optional<Stage> stage = Arrays.stream(Stage.values())
                .filter(each -> each.word().equals(word))
                .findFirst();
        if (stage.isEmpty() || parts.isEmpty()) {
            throw Failure.definition("Cannot use qanat:" + address
                    + ": there is no such endpoint. A route of your own uses qanat:upsert?table=…&key=….");
        }
        Dataflow dataflow = dataflows.apply(parts.remove());
        String step = stage.get() == Stage.STEP && !parts.isEmpty() ? parts.removeLast() : "";
        return dataflow.queries().stream()
                .filter(query -> stage.get() == Stage.BEGIN || query.id().equals(String.join("/", parts)))
                .filter(query -> stage.get() != Stage.STEP || query.steps().containsKey(step))
                .findFirst()
                .map(query -> new StageProcessor(stage.get(), dataflow, query, step))
                .orElseThrow(
                        () -> Failure.definition(
                                "Cannot use qanat:" + address + ": the dataflow " + dataflow.name()
                                        + " has no such query or step. Remove it from the route, or run qanat generate --force."));
    }

    @Override
    public void process(Exchange exchange) {
        Run run = Exchanges.run(exchange);
        String word = stage == Stage.STEP ? step : stage.word();
        run.perform(
                stage == Stage.BEGIN ? dataflow.name() + ".begin" : Stage.id(dataflow, query, word),
                () -> Optional.ofNullable(perform(exchange, run)));
        boolean shaping = stage == Stage.READ || stage == Stage.STEP || stage == Stage.HOLD;
        if (shaping
                && run.offer(query.name(), stage == Stage.HOLD ? null : word, () -> Exchanges.rows(exchange, run))) {
            exchange.setRouteStop(true);
        }
    }

    /** Gives the number of rows worked on, if that is known. */
    private @Nullable Long perform(Exchange exchange, Run run) {
        // A dataflow's only query passes its rows in the message, so that an edited route can change them.
        Function<Query, Rows> rowsOf =
                each -> each.id().isEmpty() ? Exchanges.rows(exchange, run) : run.held(each.name());
        switch (stage) {
            case READ -> {
                Object body = exchange.getMessage().getBody();
                Object file = body instanceof WrappedFile<?> wrapped ? wrapped.getFile() : body;
                Rows rows = Source.of(query.source(), file instanceof java.io.File local ? local.toPath() : body)
                        .read(run, Request.EVERYTHING)
                        .rows();
                exchange.getMessage().setBody(rows);
                return query.source().from() == null ? rows.estimate() : null;
            }
            case STEP -> exchange.getMessage().setBody(Steps.apply(run, query, step, Exchanges.rows(exchange, run)));
            case HOLD -> {
                Rows rows = Exchanges.rows(exchange, run);
                run.hold(query.name(), dataflow.isRead(query) ? rows.stored() : rows);
            }
            case BEGIN -> Exchanges.transaction(exchange).begin(rowsOf);
            case BEFORE -> Exchanges.transaction(exchange).before(query);
            case MAP -> {
                return Exchanges.transaction(exchange).map(query, rowsOf.apply(query));
            }
            case COMPARE -> {
                long changes = Exchanges.transaction(exchange).compare(query);
                exchange.setProperty(
                        Exchanges.BATCHES, Exchanges.transaction(exchange).batches(query));
                return changes;
            }
            case STAGE -> {
                if (!(exchange.getMessage().getBody() instanceof Write batch)) {
                    throw Failure.definition(
                            "Cannot stage this message: qanat:stage takes the batches that the split gives it.");
                }
                return Exchanges.transaction(exchange).stage(query, batch);
            }
            case MERGE -> {
                return Exchanges.transaction(exchange).merge(query);
            }
            case AFTER -> Exchanges.transaction(exchange).after(query);
        }
        return null;
    }
}
