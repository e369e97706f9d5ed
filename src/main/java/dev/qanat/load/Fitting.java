package dev.qanat.load;

import dev.qanat.connection.Table;
import dev.qanat.connection.TableColumn;
import dev.qanat.connection.TableName;
import dev.qanat.connection.Tables;
import dev.qanat.definition.DestinationSpec;
import dev.qanat.definition.Query;
import dev.qanat.definition.Specs;
import dev.qanat.load.state.Share;
import dev.qanat.rows.Column;
import dev.qanat.rows.Converter;
import dev.qanat.rows.Rows;
import dev.qanat.run.Run;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Fits a query's rows and their table to each other: creates or evolves the table, and says what feeds each column. */
final class Fitting {
    private final Run run;
    private final Query query;
    private final DestinationSpec written;
    private final TableName name;
    private final Share share;
    private final Destination destination;
    private final Tables tables;
    private final List<String> statements = new ArrayList<>();
    private final List<Runnable> afterRows = new ArrayList<>();
    private final Set<String> notes = new LinkedHashSet<>();
    private final Guesses guesses;
    private final Placeholders placeholders;
    private @Nullable Table fitted;

    /** The rows and the table, once both have their shape. */
    record Fit(Offer offer, Mapping mapping, Converter converter, List<String> notes) {}

    Fitting(Run run, Query query, DestinationSpec spec, TableName name, Share share, Destination destination) {
        this.run = run;
        this.query = query;
        this.written = spec;
        this.name = name;
        this.share = share;
        this.destination = destination;
        this.tables = destination.tables();
        this.guesses = new Guesses(run.journal(), spec.connectionName() + "/" + name);
        this.placeholders = new Placeholders(run.journal(), spec.connectionName() + "/" + name, destination);
    }

    /** The destination with the run's parameters in its scope and expressions. */
    static DestinationSpec bound(DestinationSpec spec, Run run) {
        Map<String, String> scope = new LinkedHashMap<>(spec.scope());
        scope.replaceAll((column, value) -> run.fill(value));
        DestinationSpec bound = scope.equals(spec.scope()) ? spec : Specs.with(spec, "scope", scope);
        bound = spec.deleteWhen() == null
                ? bound
                : Specs.with(bound, "delete-when", run.parameters().bind(spec.deleteWhen()));
        return spec.name() == null
                ? bound
                : Specs.with(
                        bound,
                        "name",
                        new DestinationSpec.Name(
                                spec.name().field(),
                                run.parameters().bind(spec.name().from())));
    }

    /** Empty if there are no rows, and nothing to do about that. May be called again, as after a user's SQL. */
    Optional<Fit> fit(Rows read) {
        Destination.Terms terms = destination.interpret(name, written, share.withRetries(read));
        DestinationSpec spec = terms.spec();
        Rows given = terms.rows();
        destination.expect(name, spec, given, () -> Shape.columns(spec, name, given, destination));
        Optional<Table> found = tables.describe(name);
        boolean shapeless = given.estimate() == 0 && given.columns().stream().allMatch(Column::hasShownNoType);
        boolean quiet = given.columns().isEmpty()
                && !spec.deletesMissing()
                && spec.mode() != DestinationSpec.Mode.REPLACE
                && spec.parent() == null;
        if (shapeless
                && given.origin().earlier().isEmpty()
                && (found.isEmpty() ? !Boolean.FALSE.equals(spec.create()) : quiet)) {
            return Optional.empty();
        }
        Offer offer = given.columns().isEmpty()
                ? Offer.nothing(found.orElseGet(() -> tables.table(run.target(query))), run.workspace())
                : Offer.of(given, spec, found);
        DestinationSpec keyed = SourceKey.adopt(spec, share, offer, found, destination);
        AtomicReference<Converter> surveying = new AtomicReference<>();
        Supplier<Converter> converter =
                () -> surveying.updateAndGet(made -> made != null ? made : Converter.surveying(offer.rows()));
        Optional<Table> existing =
                found.map(table -> retyped(table, placeholders.settle(table, keyed, offer, converter)));
        List<String> last = run.journal().lastColumns(target());
        found.filter(table -> last.isEmpty()).ifPresent(table -> guesses.adopt(table, destination));
        Shape shape = Shape.of(keyed, name, existing, offer, converter, destination, planned());
        Mapping.Reach reach = share.window().isPresent()
                ? Mapping.Reach.WINDOW
                : share.partial() || run.dataflow().corrects() != null ? Mapping.Reach.NEW_ROWS : Mapping.Reach.WHOLE;
        Mapping mapping = Mapping.of(keyed, offer, shape.table(), destination, reach);
        if (existing.isPresent() && !shapeless) {
            Drift.check(mapping, offer, last, share);
            // Where a table is altered before the load, only the first look finds it as it was.
            notes.addAll(Drift.changes(existing.get(), mapping, offer, last, share));
        }

        if (!shape.reshaping().statements().isEmpty()) {
            shape.reshaping().statements().stream()
                    .filter(statement -> !statements.contains(statement))
                    .forEach(statements::add);
            if (run.options().plan()) {
                planned().put(name, shape.table());
            } else {
                shape.reshaping().first().run();
                afterRows.add(shape.reshaping().last());
                Table made = tables.describe(name).orElseThrow();
                afterRows.add(() -> guesses.note(existing, made));
                mapping = Mapping.of(
                        keyed, offer, existing.isPresent() ? made : made.withKeysOf(shape.table()), destination, reach);
                placeholders.add(existing, mapping, share.lineage(), converter);
            }
        }
        fitted = mapping.table();
        if (destination.reshapesFirst()) {
            // There the table keeps its shape though the load fails.
            savePlaceholders();
        }
        if (!shapeless) {
            for (Feed feed : mapping.feeds()) {
                share.older()
                        .feeding(
                                mapping.table(),
                                feed.column().name(),
                                feed.supply().label(),
                                feed.supply().field());
            }
        }
        return Optional.of(new Fit(
                offer,
                existing.isEmpty() ? mapping : mapping.doubting(column -> spec.file() != null || guesses.has(column)),
                Objects.requireNonNullElseGet(surveying.get(), () -> Converter.hopeful(offer.rows())),
                Stream.of(
                                SourceTables.notes(run, query),
                                terms.notes(),
                                notes,
                                share.older().notes())
                        .flatMap(Collection::stream)
                        .toList()));
    }

    /** The table, once those of its {@link Placeholders} that have their first values have their types. */
    private Table retyped(Table table, List<Placeholders.Retyping> retypings) {
        Map<TableColumn, TableColumn> typed = new HashMap<>();
        for (Placeholders.Retyping retyping : retypings) {
            notes.add(retyping.note());
            retyping.reshaping().ifPresent(reshaping -> {
                statements.addAll(reshaping.statements());
                typed.put(retyping.column(), retyping.typed().with(TableColumn.Trait.PLANNED, true));
                if (!run.options().plan()) {
                    reshaping.first().run();
                }
            });
        }
        if (typed.isEmpty() || run.options().plan()) {
            return table.withColumns(table.columns().stream()
                    .map(column -> typed.getOrDefault(column, column))
                    .toList());
        }
        Table altered = tables.describe(name).orElseThrow();
        Table others = table.withColumns(table.columns().stream()
                .filter(column -> !typed.containsKey(column))
                .toList());
        afterRows.add(() -> guesses.note(Optional.of(others), altered));
        return altered;
    }

    /** Tells the history which columns still wait for a type, and which tables were copied. Called once they are committed. */
    void remember() {
        SourceTables.remember(run, query);
        savePlaceholders();
    }

    private void savePlaceholders() {
        if (fitted != null && written.file() == null) {
            placeholders.save(fitted);
        }
    }

    /** The connection's tables that a plan has so far created or altered, as they would then be. */
    private Map<TableName, Table> planned() {
        return run.part(Planned.class, () -> new Planned(new HashMap<>()))
                .connections()
                .computeIfAbsent(written.connectionName(), first -> new HashMap<>());
    }

    private record Planned(Map<String, Map<TableName, Table>> connections) {}

    /** What the history calls this load's table. */
    String target() {
        return written.connectionName() + "/" + name + (query.id().isEmpty() ? "" : "/" + query.name());
    }

    /** The DDL that was run, or that a plan would run. */
    List<String> statements() {
        return statements;
    }

    /** Does what waited for the rows, such as building a new table's key. */
    void finish() {
        afterRows.forEach(Runnable::run);
    }
}
