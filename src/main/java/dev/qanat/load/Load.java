package dev.qanat.load;

import static java.util.Objects.requireNonNull;

import dev.qanat.connection.Filter;
import dev.qanat.connection.Table;
import dev.qanat.connection.TableColumn;
import dev.qanat.connection.TableName;
import dev.qanat.connection.Tables;
import dev.qanat.definition.DestinationSpec;
import dev.qanat.definition.Query;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.rows.Column;
import dev.qanat.rows.Converter;
import dev.qanat.rows.Origin;
import dev.qanat.rows.Rows;
import dev.qanat.run.Run;
import dev.qanat.run.TableResult;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The load of one query into one table, a stage at a time. */
final class Load {
    private final Run run;
    private final Query query;
    private final DestinationSpec spec;
    private final Destination destination;
    private final Tables tables;
    private final TableName name;
    private final boolean plan;
    private final List<String> notes = new ArrayList<>();
    private final List<String> statements = new ArrayList<>();
    private final List<Runnable> afterRows = new ArrayList<>();
    private final Map<String, Long> cascades = new LinkedHashMap<>();
    private @Nullable Ready ready;
    private @Nullable Changes changes;
    private Writes writes = new Writes(List.of(), List.of());
    private boolean idle;

    /** The rows and the table, once both have their shape. */
    private record Fit(Offer offer, Mapping mapping, Converter converter) {}

    /** What mapping leaves for the later stages. */
    private record Ready(
            Mapper mapper,
            Origin origin,
            Resolved resolved,
            Rejects rejects,
            @Nullable Parents parents,
            Comparison comparison) {
        Mapping mapping() {
            return mapper.mapping();
        }
    }

    Load(Run run, Query query, Destination destination) {
        this.run = run;
        this.query = query;
        this.spec = requireNonNull(query.destination());
        this.destination = destination;
        this.tables = destination.tables();
        this.name = tables.resolve(run.fill(spec.target()));
        this.plan = run.options().plan();
    }

    Query query() {
        return query;
    }

    DestinationSpec spec() {
        return spec;
    }

    TableName name() {
        return name;
    }

    /** Creates the table or evolves it, if it has to be. */
    void reshape(Rows rows) {
        fit(rows);
    }

    private Optional<Fit> fit(Rows given) {
        Optional<Table> existing = tables.describe(name);
        boolean shapeless = given.columns().stream().allMatch(Column::untyped) && given.estimate() == 0;
        if (existing.isEmpty()
                && shapeless
                && given.origin().earlier().isEmpty()
                && !Boolean.FALSE.equals(spec.create())) {
            return Optional.empty();
        }
        Offer offer = given.columns().isEmpty()
                ? Offer.nothing(existing.orElseGet(() -> tables.table(spec.target())), run.workspace())
                : Offer.of(given, spec);
        AtomicReference<Converter> surveying = new AtomicReference<>();
        Shape shape = Shape.of(
                spec,
                name,
                existing,
                offer,
                () -> surveying.updateAndGet(made -> made != null ? made : Converter.surveying(offer.rows())),
                destination);
        Mapping mapping = Mapping.of(spec, offer, shape.table(), destination);
        if (existing.isPresent() && !shapeless) {
            Drift.check(mapping, offer, run.journal().lastColumns(target()));
        }
        if (!shape.reshaping().statements().isEmpty()) {
            shape.reshaping().statements().stream()
                    .filter(statement -> !statements.contains(statement))
                    .forEach(statements::add);
            if (!plan) {
                shape.reshaping().first().run();
                afterRows.add(shape.reshaping().last());
                Table made = tables.describe(name).orElseThrow();
                mapping = Mapping.of(
                        spec, offer, existing.isPresent() ? made : made.withKeysOf(shape.table()), destination);
            }
        }
        return Optional.of(new Fit(
                offer, mapping, Objects.requireNonNullElseGet(surveying.get(), () -> Converter.hopeful(offer.rows()))));
    }

    /** What the history calls this load's table. */
    private String target() {
        return spec.connectionName() + "/" + name + (query.id().isEmpty() ? "" : "/" + query.name());
    }

    /** Makes the rows ready for the table, and gives their number. */
    long map(
            Rows rows,
            Function<TableName, Optional<FieldLookups.Prospect>> unwritten,
            Function<Mapper, Optional<Parents>> parentsOf) {
        Optional<Fit> fitted = fit(rows);
        if (fitted.isEmpty()) {
            idle = true;
            notes.add("The table was not created, because there are no rows to tell its columns' types from.");
            return 0;
        }
        Fit fit = fitted.get();
        Mapping mapping = fit.mapping();
        if (!mapping.unplaced().isEmpty()) {
            notes.add("Not loaded, for want of a column: "
                    + Wording.list(mapping.unplaced().stream().map(Column::name).toList())
                    + ". schema: evolve adds columns.");
        }
        Mapper mapper = new Mapper(mapping, tables, FieldLookups.of(mapping, tables, unwritten));
        Comparison comparison = new Comparison(mapping, tables, plan);
        Supplier<Mapped> convert =
                () -> mapper.convert(fit.converter(), fit.offer().flagged());
        Mapped inputs = comparison.alongside(rows.estimate(), convert);
        Origin origin = fit.converter().rows().origin();
        Parents parents = parentsOf.apply(mapper).orElse(null);
        Resolved resolved = Resolved.of(mapper, inputs, origin, parents);
        Rejects rejects = Rejects.of(run, query, mapping, resolved.rows(), origin, resolved.read());
        ready = new Ready(mapper, origin, resolved, rejects, parents, comparison);
        return resolved.read();
    }

    /** Works out the changes and the writes that make them, and gives the number of changes. */
    long compare() {
        if (idle) {
            return 0;
        }
        Ready mapped = ready("compare");
        Mapping mapping = mapped.mapping();
        Resolved resolved = mapped.resolved();
        long good = resolved.read()
                - mapped.rejects().atTable()
                - resolved.repeats().count();
        boolean mayDelete = mapped.rejects().keysKnown();
        if (!mayDelete && (mapping.deletesMissing() || mapped.parents() != null)) {
            notes.add("No missing row was deleted, because a rejected row has no key that can be read.");
        }
        Changes found =
                mapped.comparison().compare(resolved.rows(), resolved.keys(), good, mayDelete, mapped.parents());
        guard().check(mapping, found, resolved.read());
        mapping.requireInsertable(found.inserted());
        changes = found;
        writes = Writes.of(mapping, found, mapped.parents(), run.workspace());
        if (!mapping.table().is(Table.Trait.PLANNED)) {
            destination.requireWritable(mapping.table(), writes.all());
        }
        return found.inserted() + found.updated() + found.deleted();
    }

    private Guard guard() {
        return new Guard(spec, run.options().allowDeletes());
    }

    private Ready ready(String stage) {
        if (ready == null) {
            throw Failure.definition("Cannot " + stage + " " + name
                    + ": the route has not mapped its rows. Run qanat generate --force.");
        }
        return ready;
    }

    boolean keyed() {
        return ready != null && ready.mapping().keyed();
    }

    boolean compared() {
        return idle || changes != null;
    }

    Writes writes() {
        return writes;
    }

    /** The tables whose foreign keys point at this one. */
    Set<TableName> referrers() {
        return (ready == null
                        ? tables.describe(name)
                        : Optional.of(ready.mapping().table()))
                .stream()
                        .flatMap(table -> table.referrers().stream())
                        .map(Table.Referrer::child)
                        .collect(Collectors.toSet());
    }

    /** This load's rows, as they will be in the table. */
    Optional<FieldLookups.Prospect> outlook(boolean written) {
        return Optional.ofNullable(ready)
                .map(own -> new Outlook(tables, own.mapping(), own.resolved().rows(), feed -> true, written));
    }

    /** This load's rows as the parents of another's; empty if it has no key to know them by. */
    Optional<Parents> asParentsOf(Mapper child) {
        return Optional.ofNullable(ready)
                .filter(own -> own.mapping().keyed())
                .map(own -> Parents.ofLoad(
                        child,
                        own.mapping(),
                        own.resolved().rows(),
                        own.origin(),
                        own.resolved().repeats()));
    }

    /** Counts the rows that go with the deleted ones, and guards their tables too. */
    void countCascades() {
        for (Write removal : writes.removals()) {
            Cascades.of(removal, tables).forEach((child, count) -> {
                cascades.merge(child.toString(), count, Long::sum);
                guard().check(
                                child,
                                count,
                                () -> tables.count(tables.describe(child).orElseThrow(), Filter.ALL),
                                " along with those of " + name);
            });
        }
    }

    void remove() {
        countCascades();
        writes.removals().forEach(destination::apply);
    }

    void write() {
        writes.others().forEach(destination::apply);
        afterRows.forEach(Runnable::run);
    }

    /** Fills in the values that were not known until the rows they refer to were written. */
    void settle() {
        if (ready != null && changes != null) {
            Pending.writes(ready.mapper(), ready.resolved(), changes).forEach(write -> {
                destination.stage(write, false, rows -> {});
                destination.apply(write);
            });
        }
    }

    /** The result, to be reported once it is committed. */
    TableResult result() {
        if (ready == null || changes == null) {
            return new TableResult(spec.target(), 0, 0, 0, 0, 0, 0, Map.of(), notes, List.of(), List.of());
        }
        List<String> all = new ArrayList<>(notes);
        Resolved resolved = ready.resolved();
        if (resolved.repeats().count() > 0) {
            all.add("Left out " + Wording.count(resolved.repeats().count(), "row") + " whose key another row has too.");
        }
        if (changes.skipped() > 0) {
            all.add("Left out " + Wording.count(changes.skipped(), "row")
                    + " whose key the table does not have, as the mode is update.");
        }
        if (plan && !(spec.before().isEmpty() && spec.after().isEmpty())) {
            all.add("The plan skipped the SQL in before and after, which may change these counts.");
        }
        return new TableResult(
                run.fill(spec.target()),
                resolved.read() + ready.rejects().count() - ready.rejects().atTable(),
                changes.inserted(),
                changes.updated(),
                changes.deleted(),
                changes.unchanged(),
                ready.rejects().count(),
                cascades,
                all,
                plan ? statements : List.of(),
                plan ? Samples.of(ready.mapping(), changes, run.workspace()) : List.of());
    }

    /** Tells the history which columns were loaded. */
    void remember() {
        if (ready != null && ready.resolved().read() > 0 && !run.dataflow().adHoc()) {
            run.journal().loaded(target(), TableColumn.names(ready.mapping().columns()));
        }
    }
}
