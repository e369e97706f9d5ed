package dev.qanat.load;

import dev.qanat.connection.KeyMatch;
import dev.qanat.connection.Tables;
import dev.qanat.definition.Query;
import dev.qanat.failure.Failure;
import dev.qanat.load.state.Share;
import dev.qanat.rows.Converter;
import dev.qanat.rows.Origin;
import dev.qanat.run.Run;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** A load's rows, made ready for the comparison in the cheapest way that is open: {@link Express}, {@link Recall}, {@link Wholesale}, or in full. */
final class Ready {
    private final Run run;
    private final Query query;
    private final Share share;
    private final Destination destination;
    private final Mapper mapper;
    private final Comparison comparison;
    private final Optional<Recall> recall;
    private final Converter converter;
    private final String flagged;
    private final Function<Mapper, Optional<Parents>> parentsOf;
    private final Refusals refusals;
    private final long worked;
    private Resolved resolved;
    private Rejects rejects = Rejects.NONE;
    private @Nullable Parents parents;
    private boolean express;
    private Optional<Wholesale> wholesale = Optional.empty();

    /** {@code alone} says whether the load is its run's only one, with no state to keep and no table to reshape. */
    Ready(
            Run run,
            Query query,
            Share share,
            Destination destination,
            Fitting.Fit fit,
            FieldLookups lookups,
            Function<Mapper, Optional<Parents>> parentsOf,
            boolean alone,
            Refusals refusals) {
        this.refusals = refusals;
        this.run = run;
        this.query = query;
        this.share = share;
        this.destination = destination;
        this.parentsOf = parentsOf;
        Mapping mapping = fit.mapping();
        Tables tables = destination.tables();
        mapper = new Mapper(mapping, tables, lookups);
        comparison = new Comparison(mapping, tables, run.options().plan());
        recall = alone ? Recall.of(run, query, fit, tables, comparison) : Optional.empty();
        converter = recall.map(Recall::converter).orElse(fit.converter());
        flagged = fit.offer().flagged();
        Optional<Rest> rest = alone ? narrow() : Optional.empty();
        if (rest.isPresent()) {
            comparison.confineTo(rest.get().keys());
            resolved = rest.get().rows();
        } else if (alone
                && !run.options().plan()
                && destination.undoes()
                && Express.suits(mapping, converter.rows(), comparison)) {
            Mapped stream = mapper.stream(converter);
            KeyMatch keys = mapping.keyed() ? stream.keyMatch(tables, mapping.table(), mapping.key()) : null;
            resolved = new Resolved(
                    stream, keys, stream, Repeats.NONE, converter.rows().estimate());
            express = true;
        } else {
            resolved = inFull();
        }
        worked = rest.isPresent() && wholesale.isEmpty()
                ? run.workspace().count(resolved.rows().relation())
                : resolved.read();
    }

    private Optional<Rest> narrow() {
        Mapping mapping = mapping();
        boolean empty = comparison.isTableEmpty();
        Optional<Verbatim> verbatim = !empty
                        && !run.options().plan()
                        && Rest.suits(mapping, converter)
                        && comparison.readsWholeTable(converter.rows().estimate())
                ? Verbatim.of(mapping, converter, destination)
                : Optional.empty();
        Optional<Wholesale> whole = verbatim.flatMap(file -> Wholesale.of(mapping, converter.rows(), file));
        boolean most = whole.filter(Wholesale::mostDiffer).isPresent();
        Optional<Rest> rest = most ? Optional.empty() : recall.flatMap(used -> used.narrow(empty));
        if (rest.isEmpty() && whole.filter(way -> most || way.isWide()).isPresent()) {
            rest = whole.get().stage(run.options().progress());
            wholesale = rest.isPresent() ? whole : Optional.empty();
        }
        return rest;
    }

    private Resolved inFull() {
        Mapped inputs = comparison.alongside(converter.rows().estimate(), () -> mapper.convert(converter, flagged));
        Parents read = parentsOf.apply(mapper).orElse(null);
        Resolved all = Resolved.of(
                mapper, inputs, new Overlap(mapping(), share, origin(), mapper.tables()), read, refusals.of(query));
        try {
            rejects = Rejects.of(run, query, mapping(), all, origin(), share.retries(), null);
        } catch (Failure e) {
            throw refusals.qualified(e);
        }
        parents = read == null || share.inbox().isEmpty() ? read : read.sparing(all.rows());
        return all;
    }

    /** Sends a write's rows ahead. False if a bet was lost: nothing was sent, and the rows must be compared again. */
    boolean stage(Write write, boolean next, LongConsumer progress) {
        Runnable staging = () -> destination.stage(write, next, progress);
        if (!express) {
            staging.run();
            return true;
        }
        express = false;
        Optional<Verbatim> verbatim =
                Verbatim.of(mapping(), converter, destination).filter(file -> next && file.isSure(file.sample()));
        if (destination.attempt(verbatim.isPresent() ? () -> verbatim.get().insert(write, progress) : staging)) {
            run.workspace().verifyInputs();
            return true;
        }
        resolved = inFull();
        return false;
    }

    /** Makes bad rows of those in a relation of {@link Destination#refused}. */
    void refuse(String refused) {
        resolved = resolved.refusing(refused);
        rejects = Rejects.of(run, query, mapping(), resolved, origin(), share.retries(), refused);
    }

    /** How many rows were converted. */
    long worked() {
        return worked;
    }

    /** The stage from which the database is to update the rows that the comparison takes for unchanged. */
    Optional<Wholesale> wholesale() {
        return wholesale;
    }

    Optional<Recall> recall() {
        return recall;
    }

    Mapper mapper() {
        return mapper;
    }

    Mapping mapping() {
        return mapper.mapping();
    }

    Origin origin() {
        return converter.rows().origin();
    }

    Comparison comparison() {
        return comparison;
    }

    Resolved resolved() {
        return resolved;
    }

    Rejects rejects() {
        return rejects;
    }

    @Nullable
    Parents parents() {
        return parents;
    }
}
