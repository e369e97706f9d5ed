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
import dev.qanat.load.state.Inbox;
import dev.qanat.load.state.Readings;
import dev.qanat.load.state.Share;
import dev.qanat.rows.Rows;
import dev.qanat.run.Progress;
import dev.qanat.run.Run;
import dev.qanat.run.TableResult;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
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
    private final Share share;

    private final LoadReport report;
    private final Fitting fitting;
    private final Refusals refusals;

    private @Nullable Ready ready;
    private @Nullable Changes changes;
    private Writes writes = new Writes(List.of(), List.of());
    private boolean idle;

    private long updatedWhole;

    Load(Run run, Query query, Destination destination, Refusals refusals) {
        this.run = run;
        this.refusals = refusals;
        this.query = query;
        this.report = new LoadReport(run, query);
        this.destination = destination;
        this.tables = destination.tables();
        this.name = tables.resolve(run.target(query));
        this.share = Readings.of(run).share(query, name, destination);
        this.spec = share.settled(Fitting.bound(requireNonNull(query.destination()), run));

        this.fitting = new Fitting(run, query, spec, name, share, destination);
    }

    void begin() {
        share.begin();
    }

    boolean needsState() {
        return run.dataflow().keepsState(share.lineage().root());
    }

    void saveState() {
        share.save(
                ready == null ? null : ready.resolved().rows().relation(),
                ready == null ? List.of() : ready.rejects().retriable(),
                ready == null || !keyed() ? null : Samples.exactKey(ready.mapping()));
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
        fitting.fit(refusals.rows(query, rows));
    }

    /** Makes the rows ready for the table, and gives their number. */
    long map(
            Rows given,
            Function<TableName, Optional<FieldLookups.Prospect>> unwritten,
            Function<Mapper, Optional<Parents>> parentsOf) {
        refusals.keep(query, given);
        Rows rows = refusals.rows(query, given);
        report.unreadable(Unreadable.reject(run, query, spec, share, rows));
        Optional<Fitting.Fit> fitted =
                share.inbox().filter(Inbox::isLoaded).isPresent() ? Optional.empty() : fitting.fit(rows);
        if (fitted.isEmpty()) {
            idle = true;
            share.older().notes().forEach(report::note);
            if (tables.describe(name).isEmpty()) {
                report.note("The table was not created, because there are no rows to tell its columns' types from.");
            }
            return 0;
        }
        Fitting.Fit fit = fitted.get();
        Mapping mapping = fit.mapping();
        fit.notes().forEach(report::note);
        Drift.notes(mapping).forEach(report::note);
        boolean alone = run.dataflow().queries().size() == 1
                && !needsState()
                && !refusals.searching()
                && fitting.statements().isEmpty();
        ready = new Ready(
                run,
                query,
                share,
                destination,
                fit,
                FieldLookups.of(mapping, tables, unwritten),
                parentsOf,
                alone,
                refusals);
        return ready.worked();
    }

    /** Sends a write's rows ahead; see {@link Destination#stage}. */
    void stage(Write write, boolean next) {
        if (refusals.searching() && !writes.removals().contains(write)) {
            // The sieve stages the rows itself.
            return;
        }
        Progress progress = run.options().progress();
        progress.begin("Writing " + name, write.rows());
        refusals.watch(() -> {
            if (!ready("stage").stage(write, next && wholesale().isEmpty(), progress::advance)) {
                compare();
                writes.all().forEach(each -> stage(each, next));
            }
        });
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
        // A bad message says nothing about the children of the others.
        boolean suspect = mapped.rejects().suspect();
        boolean mayDelete =
                (mapped.rejects().keysKnown() && !suspect) || share.inbox().isPresent();
        Overlap overlap = new Overlap(mapping, share, mapped.origin(), tables);
        if (!mayDelete && (mapping.deletesMissing() || spec.deletesMissing() || mapped.parents() != null)) {
            report.note("No missing row was deleted, because "
                    + (suspect ? "most rows were rejected." : "a rejected row has no key that can be read."));
        } else if (mapping.deletesInWindow()
                && mapping.keyed()
                && resolved.read() > 0
                && overlap.window(resolved.read()).isEmpty()) {
            report.note(
                    "No missing row was deleted, because the source cannot be asked whether it is really gone. --full deletes them.");
        }
        Amendments.Result amended = Amendments.of(
                overlap,
                resolved.rows(),
                mapped.comparison().compare(resolved, good, mayDelete, mapped.parents(), overlap));
        amended.note().ifPresent(report::note);
        Changes compared = amended.changes();
        Tail.check(overlap, resolved.rows(), compared);
        Optional<Stretch> stretch = suspect ? Optional.empty() : Stretch.of(overlap, resolved.rows(), compared);
        Changes all =
                stretch.map(window -> window.changes(resolved.rows(), compared)).orElse(compared);
        Changes found = mapping.stamps().retires() ? all.withWholeKeys(mapping.keySize(), run.workspace()) : all;
        if (found.missing() < all.missing()) {
            report.note("Left alone " + Wording.count(all.missing() - found.missing(), "row")
                    + " of the table with a null in the key.");
        }
        FileRepeats.requireInOrder(found, overlap);
        guard().check(mapping, found, resolved.read(), () -> tables.count(mapping.table(), mapping.current()));
        mapping.requireInsertable(found.inserted());
        changes = found.alsoUpdated(amended.updated());
        Writes whole = Writes.of(forWrites(), found, mapped.parents(), run.workspace());
        writes = amended.before(
                stretch.map(window -> window.writes(mapping, whole)).orElse(whole));
        if (!mapping.table().is(Table.Trait.PLANNED)) {
            destination.requireWritable(mapping.table(), writes.all());
        }
        mapped.recall()
                .ifPresent(used -> used.prepare(
                        found,
                        resolved.read(),
                        good == resolved.read() && mapped.rejects().count() == 0));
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
                        own.resolved().repeats()))
                .map(read -> withMissing(read, child));
    }

    /** Another load's parents, and those that this one deletes because they are missing. */
    Parents withMissing(Parents read, Mapper child) {
        return ready == null || changes == null || !ready.mapping().keyed()
                ? read
                : read.withMissing(child, ready.mapping(), changes);
    }

    /** Counts the rows that go with the deleted ones, and guards their tables too. */
    void countCascades() {
        for (Write removal : writes.removals()) {
            Cascades.of(removal, tables).forEach((child, count) -> {
                report.cascade(child, count);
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
        screening()
                .ifPresentOrElse(
                        screen -> screen.write(writes.others(), run.options().progress()),
                        () -> refusals.watch(this::apply));
        rejectRefused();
        report.turnedAway(destination.turnedAway(name));
        fitting.finish();
        Optional.ofNullable(ready).flatMap(Ready::recall).ifPresent(used -> used.finish(requireNonNull(changes)));
    }

    /** As with any update, the database's own may free a unique value for a new row. */
    private void apply() {
        Optional<Wholesale> due = wholesale();
        for (Write write : writes.others()) {
            if (write.kind() == Write.Kind.INSERT) {
                due.ifPresent(this::update);
                due = Optional.empty();
            }
            destination.apply(write);
        }
        due.ifPresent(this::update);
    }

    private void update(Wholesale wholesale) {
        updatedWhole = wholesale.update();
        changes = requireNonNull(changes).alsoUpdated(updatedWhole);
    }

    private Optional<Wholesale> wholesale() {
        return Optional.ofNullable(ready).flatMap(Ready::wholesale);
    }

    /** How many rows its writes have. */
    long merged() {
        return updatedWhole + writes.all().stream().mapToLong(Write::rows).sum();
    }

    private Optional<Screening> screening() {
        return refusals.searching()
                        && ready != null
                        && changes != null
                        && destination instanceof SqlDestination database
                ? Optional.of(new Screening(refusals, query, database, ready, changes, share.inbox()))
                : Optional.empty();
    }

    /** The mapping that writes are made from. A search for refused rows needs to know each one's number. */
    private Mapping forWrites() {
        Mapping mapping = ready("compare").mapping();
        return refusals.searching() ? Writes.numbering(mapping) : mapping;
    }

    /** Before a commit like one that was refused, looks for the rows that it was refused for. */
    void checkDeferred() {
        screening().filter(any -> refusals.deferred()).ifPresent(Screening::checkDeferredKeys);
    }

    /** Makes bad rows of those that the destination did not take. */
    private void rejectRefused() {
        destination.refused(name).ifPresent(refused -> {
            ready("merge").refuse(refused);
            changes = requireNonNull(changes).without(refused, run.workspace());
        });
    }

    /** Fills in the values that were not known until the rows they refer to were written. */
    void settle() {
        if (ready != null && changes != null) {
            List<Write> pending = Pending.writes(ready.mapper(), forWrites(), ready.resolved(), changes);
            screening()
                    .ifPresentOrElse(
                            screen -> screen.write(pending, run.options().progress()),
                            () -> refusals.watch(() -> pending.forEach(write -> {
                                destination.stage(write, false, rows -> {});
                                destination.apply(write);
                            })));
            rejectRefused();
        }
    }

    /** The result, to be reported once it is committed. */
    TableResult result() {
        return ready == null || changes == null ? report.idle() : report.of(ready, changes, fitting.statements());
    }

    /** Tells the history which columns were loaded. */
    void remember() {
        fitting.remember();
        if (ready != null && ready.resolved().read() > 0 && !run.dataflow().adHoc()) {
            run.journal()
                    .loaded(fitting.target(), TableColumn.names(ready.mapping().columns()));
        }
    }
}
