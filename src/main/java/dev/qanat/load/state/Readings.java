package dev.qanat.load.state;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.qanat.connection.Connections;
import dev.qanat.connection.Filter;
import dev.qanat.connection.Table;
import dev.qanat.connection.TableName;
import dev.qanat.connection.Tables;
import dev.qanat.definition.ConnectionSpec;
import dev.qanat.definition.Dataflow;
import dev.qanat.definition.DestinationSpec;
import dev.qanat.definition.IncrementalSpec;
import dev.qanat.definition.Lineage;
import dev.qanat.definition.Query;
import dev.qanat.definition.SourceSpec;
import dev.qanat.definition.Specs;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Secrets;
import dev.qanat.load.Destination;
import dev.qanat.rows.Json;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Typing;
import dev.qanat.run.Run;
import dev.qanat.source.Reading;
import dev.qanat.source.Request;
import dev.qanat.source.Source;
import dev.qanat.source.queue.Delivery;
import dev.qanat.step.Trail;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A run's reads: asks each source for what its tables have not had yet, and knows what each table must then remember. */
public final class Readings {
    /** The keys that say which rows a source has. If one changes, the old watermark means nothing. */
    private static final List<String> IDENTITY = List.of(
            "connection",
            "table",
            "query",
            "http",
            "method",
            "params",
            "body",
            "file",
            "camel",
            "records",
            "sheet",
            "m");

    private final Run run;
    private final Map<String, Increment> increments = new LinkedHashMap<>();
    private final Map<String, Share.Marks> marks = new HashMap<>();

    private final List<Share> shares = new ArrayList<>();

    private Readings(Run run) {
        this.run = run;
    }

    public static Readings of(Run run) {
        return run.part(Readings.class, () -> new Readings(run));
    }

    /** Reads a query's source; {@code message} is the body of the route's message. */
    public Rows read(Query query, @Nullable Object message) {
        SourceSpec spec = query.source();
        Source source = Source.of(spec, message);
        if (spec.from() != null) {
            return source.read(run, Request.EVERYTHING).rows();
        }
        Increment increment = run.dataflow().keepsState(query)
                ? readPart(query, source)
                : Increment.whole(source.read(run, Request.EVERYTHING), List.of());
        increments.put(query.name(), increment);
        return increment.reading().rows();
    }

    private Increment readPart(Query query, Source source) {
        SourceSpec spec = query.source();
        List<Bookmark> bookmarks = new ArrayList<>();
        Map<String, Map<String, String>> entries = new LinkedHashMap<>();
        // A preview needs no destination, and so shows what a first run would read.
        for (Query load : run.options().preview() == null ? run.dataflow().loadsFedBy(query) : List.<Query>of()) {
            Share.Marks found = marks(load, spec);
            marks.put(load.name(), found);
            bookmarks.add(found.usable());
            entries.put(load.name(), found.usable().entries());
            recall(found.usable());
        }
        Span span = spec.incremental() == null
                ? null
                : Span.of(
                        spec.incremental(),
                        bookmarks,
                        run.options().reach(),
                        spec.notation().zone());
        Sequels sequels = span == null ? Sequels.NONE : Sequels.of(span, run.dataflow(), query, marks);
        Map<String, String> files =
                new HashMap<>(bookmarks.isEmpty() ? Map.of() : bookmarks.get(0).all(Bookmark.FILE));
        bookmarks.forEach(bookmark ->
                files.entrySet().retainAll(bookmark.all(Bookmark.FILE).entrySet()));
        Reading reading = source.read(
                run,
                new Request(
                        span == null ? null : span.request(sequels),
                        run.options().reach().backfill() ? Map.of() : files,
                        entries));
        Fields fields = Fields.padded(reading.rows(), spec, bookmarks);
        if (reading.received() != null
                && reading.received().aim() == Delivery.Aim.PROVE
                && fields.rows().columns().isEmpty()) {
            throw Failure.data("In this dataflow no message has loaded yet, so the steps may be what is wrong.");
        }
        return span == null
                ? Increment.whole(reading.with(fields.rows()), fields.absent())
                : Increment.within(reading.with(fields.rows()), span, fields.absent(), sequels);
    }

    private void recall(Bookmark bookmark) {
        run.dataflow().queries().forEach(query -> Trail.of(run).types(query).putAll(steps(bookmark, query)));
    }

    /** What a bookmark keeps of {@link Trail#types}. */
    @SuppressWarnings("unchecked")
    static Map<String, Map<String, String>> steps(Bookmark bookmark, Query query) {
        return (Map<String, Map<String, String>>)
                requireNonNull(Json.read(bookmark.entries().getOrDefault(Bookmark.STEPS + query.name(), "{}")));
    }

    /** Looks at a table's bookmark, in a transaction of its own, and decides how much of it still holds. */
    private Share.Marks marks(Query load, SourceSpec source) {
        DestinationSpec spec = requireNonNull(load.destination());
        String identity = identity(source, load);
        AtomicReference<Share.Marks> found = new AtomicReference<>();
        Destination.opener(run, spec.connectionName()).inTransaction(destination -> {
            Tables tables = destination.tables();
            TableName name = tables.resolve(run.target(load));
            StateTable state = stateTable(load, name, destination);
            Bookmark own = state.within(scope(load)).read();
            Optional<Table> existing = tables.describe(name);
            Bookmark stored = own.entries().isEmpty() && !scope(load).isEmpty()
                    ? existing.filter(table -> !isEmpty(table, spec, tables))
                            .map(table -> shared(state))
                            .orElse(own)
                    : own;
            List<String> key = !spec.key().isEmpty() || !"true".equals(stored.get(Bookmark.KEYED))
                    ? spec.key()
                    : existing.map(Table::primaryKey).orElse(List.of());
            boolean gone = source.queue() == null
                    && existing.map(table -> "true".equals(stored.get(Bookmark.KEYED)) && isEmpty(table, spec, tables))
                            .orElse(true);
            Bookmark usable = source.queue() != null
                    ? Inbox.usable(stored, existing.isPresent(), spec, run.options())
                    : gone || run.options().reach().full()
                            ? Bookmark.NONE
                            // A file that was loaded stays loaded, whichever pattern finds it now.
                            : identity.equals(stored.get(Bookmark.SOURCE)) || source.incremental() == null
                                    ? stored
                                    : stored.only(Bookmark.FILE);
            // Where a failed run leaves its rows, they would make a void bookmark look good again.
            boolean forget = (gone || existing.isEmpty())
                    && usable.entries().isEmpty()
                    && run.options().writes()
                    && hasNoRollback(spec);
            if (forget) {
                state.within(scope(load)).write(own, Bookmark.NONE);
            }
            found.set(new Share.Marks(
                    forget ? Bookmark.NONE : own,
                    usable,
                    identity,
                    key,
                    existing.orElse(null),
                    Spellings.of(existing.orElse(null), Lineage.of(run.dataflow(), load), spec)));
            return forget;
        });
        return requireNonNull(found.get());
    }

    /** The bookmark that all shares of a table had before 0.3.0. With a key none went by it, and none needs it now. */
    private static Bookmark shared(StateTable state) {
        Bookmark shared = state.read();
        return "true".equals(shared.get(Bookmark.KEYED)) ? Bookmark.NONE : shared;
    }

    private boolean hasNoRollback(DestinationSpec spec) {
        ConnectionSpec connection = run.environment().project().connections().get(spec.connectionName());
        return connection != null && connection.dataverse() != null;
    }

    private boolean isEmpty(Table table, DestinationSpec spec, Tables tables) {
        boolean scoped = !spec.scope().isEmpty()
                && spec.scope().keySet().stream()
                        .allMatch(column -> table.find(column).isPresent());
        return !scoped
                ? tables.estimate(table) == 0
                : tables.count(table, Filter.of(table, filled(spec.scope()), tables.workspace())) == 0;
    }

    private String identity(SourceSpec spec, Query load) {
        Map<String, Object> tree = Specs.tree(spec);
        tree.keySet().retainAll(IDENTITY);
        String text = Json.write(tree);
        Map<String, String> parameters = run.parameters().texts();
        // A parameter that picks rows in a step has left others behind the watermark.
        String picking = Lineage.of(run.dataflow(), load).steps().stream()
                .flatMap(step -> Stream.of(step.filter(), step.sql()))
                .filter(Objects::nonNull)
                .collect(joining(" "));
        // Any parameter may be one of a Power Query document's.
        parameters
                .keySet()
                .removeIf(name ->
                        spec.m() == null && !Typing.mentions(text, name) && !Typing.mentions(picking, "$" + name));
        Connections connections = run.environment().connections();
        String address = spec.connection() == null || spec.connection().equals(ConnectionSpec.LOCAL)
                ? ""
                : Secrets.hide(connections.fill(
                        connections.spec(spec.connection()).address(), "the url of " + spec.connection()));
        IncrementalSpec cursor = spec.incremental();
        String place = Stream.of(spec.file(), spec.table())
                .filter(Objects::nonNull)
                .map(run::fill)
                .collect(joining());
        return StateTable.digest(Arrays.asList(
                text,
                parameters,
                address,
                place,
                cursor == null
                        ? null
                        : Arrays.asList(cursor.column(), cursor.start(), String.valueOf(cursor.format()))));
    }

    /** The values of a scope that parameters decide. Runs with different ones must not take each other's place in the source. */
    private Map<String, String> scope(Query load) {
        Map<String, String> scope =
                new TreeMap<>(requireNonNull(load.destination()).scope());
        scope.values()
                .removeIf(value -> !value.contains("{{")
                        || Lineage.of(run.dataflow(), load).root().source().queue() != null);
        return filled(scope);
    }

    private Map<String, String> filled(Map<String, String> scope) {
        Map<String, String> filled = new TreeMap<>(scope);
        filled.replaceAll((column, value) -> run.fill(value));
        return filled;
    }

    private StateTable stateTable(Query load, TableName table, Destination destination) {
        Dataflow.LoadName owner = run.dataflow().stateOwner(load);
        return StateTable.beside(table, destination, owner.dataflow(), owner.query());
    }

    /** One table's part in what was read. */
    public Share share(Query load, TableName table, Destination destination) {
        Lineage lineage = Lineage.of(run.dataflow(), load);
        Share share = new Share(
                run,
                lineage,
                increments.get(lineage.root().name()),
                marks.get(load.name()),
                stateTable(load, table, destination).within(scope(load)),
                table);
        shares.add(share);
        return share;
    }

    /** A parent's rows with the tombstones among them, if they are messages; {@code key} names their columns. */
    public Optional<Tombstones.Joined> parents(Query parent, Rows rows, List<String> key) {
        Lineage lineage = Lineage.of(run.dataflow(), parent);
        return Optional.ofNullable(increments.get(lineage.root().name()))
                .map(Increment::reading)
                .filter(reading -> reading.received() != null)
                .map(reading ->
                        Tombstones.of(reading, key, name -> name, lineage).among(rows));
    }

    /** Lets the sources finish, as by moving their files away, once every table is committed. */
    public void committed() {
        increments
                .values()
                .forEach(increment -> increment.reading().afterCommit().run());
        shares.forEach(Share::committed);
    }
}
