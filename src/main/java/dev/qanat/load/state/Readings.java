package dev.qanat.load.state;

import static java.util.Objects.requireNonNull;

import dev.qanat.connection.TableName;
import dev.qanat.definition.Lineage;
import dev.qanat.definition.Query;
import dev.qanat.definition.SourceSpec;
import dev.qanat.failure.Failure;
import dev.qanat.load.Destination;
import dev.qanat.rows.Column;
import dev.qanat.rows.Json;
import dev.qanat.rows.Rows;
import dev.qanat.run.Run;
import dev.qanat.source.Reading;
import dev.qanat.source.Request;
import dev.qanat.source.Source;
import dev.qanat.source.file.FileParts;
import dev.qanat.source.queue.Delivery;
import dev.qanat.step.Trail;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A run's reads: asks each source for what its tables have not had yet, and knows what each table must then remember. */
public final class Readings {
    private final Run run;
    private final Map<String, Increment> increments = new LinkedHashMap<>();
    private final Map<String, Share.Marks> marks = new HashMap<>();

    /** For each load, how the files that were read stand to its table. */
    private final Map<String, FileParts> parts = new HashMap<>();

    private final List<Share> shares = new ArrayList<>();
    private final Map<String, Refresh> refreshes = new HashMap<>();

    /** For each source whose files were all read again, those that a usual run would have read. */
    private final Map<String, FileParts> newFiles = new HashMap<>();

    private final Instant began = Instant.now();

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
        List<Query> loads = run.options().preview() == null ? run.dataflow().loadsFedBy(query) : List.of();
        for (Query load : loads.stream().filter(run.dataflow()::keepsBookmark).toList()) {
            Share.Marks found = new Bookmarks(run).marks(load, spec);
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
        Map<String, String> files = new HashMap<>(
                bookmarks.isEmpty() || bookmarks.size() < loads.size()
                        ? Map.of()
                        : bookmarks.get(0).all(Bookmark.FILE));
        bookmarks.forEach(bookmark ->
                files.entrySet().retainAll(bookmark.all(Bookmark.FILE).entrySet()));
        Request usual = new Request(
                span == null ? null : span.request(sequels),
                run.options().reach().backfill() ? Map.of() : files,
                entries);
        Span all = span == null ? null : span.fromStart();
        Reading reading = read(
                query,
                source,
                usual,
                () -> new Request(all == null ? null : all.request(Sequels.NONE), Map.of(), entries));
        boolean refreshed = refreshes.getOrDefault(query.name(), Refresh.NONE).happens();
        FileParts unseen = newFiles.get(query.name());
        for (Query load : loads) {
            FileParts own = parts(load, reading, refreshed ? Map.of() : files);
            parts.put(load.name(), (unseen == null ? own : own.besides(unseen)).decided(spec));
        }
        Fields fields = Fields.padded(reading.rows(), spec, bookmarks);
        if (reading.received() != null
                && reading.received().aim() == Delivery.Aim.PROVE
                && fields.rows().columns().isEmpty()) {
            throw new Failure(
                    Failure.Kind.DATA,
                    Failure.Code.STEP_FAILED,
                    "In this dataflow no message has loaded yet, so the steps may be what is wrong.",
                    null);
        }
        return span == null
                ? Increment.whole(reading.with(fields.rows()), fields.absent())
                : refreshed
                        ? Increment.within(reading.with(fields.rows()), requireNonNull(all), fields.absent(), sequels)
                                .actingOn(span)
                        : Increment.within(reading.with(fields.rows()), span, fields.absent(), sequels);
    }

    /** Reads what is new, or the {@code whole} source if a {@link Refresh} is due. Only the new rows may show that it is. */
    private Reading read(Query query, Source source, Request usual, Supplier<Request> whole) {
        SourceSpec spec = query.source();
        Refresh due = refresh(query, List.of());
        boolean files = spec.pick() == SourceSpec.Pick.NEW;
        refreshes.put(query.name(), due);
        if (due.happens() && !files) {
            return source.read(run, whole.get());
        }
        Reading fresh = source.read(run, usual);
        due = refresh(query, fresh.rows().columns());
        if (spec.kind() == SourceSpec.Kind.CAMEL && !files) {
            // A route may have consumed what it gave, so its turn comes with the next run.
            return fresh;
        }
        refreshes.put(query.name(), due);
        if (!due.happens()) {
            return fresh;
        }
        return !files
                ? source.read(run, whole.get())
                : readAgain(query, source, whole.get(), fresh).orElse(fresh);
    }

    /** All the files, unless that would do harm. {@code fresh} has those that are new. */
    private Optional<Reading> readAgain(Query query, Source source, Request whole, Reading fresh) {
        Optional<Reading> all = readAlike(query, source, whole, fresh.rows().columns());
        boolean undoes = all.isPresent()
                && query.source().incremental() == null
                && loads(query)
                        .map(load -> requireNonNull(marks.get(load.name())))
                        .filter(own -> !own.key().isEmpty())
                        .anyMatch(own -> FileParts.lacksLater(
                                all.get().files(), own.usable().all(Bookmark.FILE), query.source()));
        if (all.isEmpty() || undoes) {
            refreshes.computeIfPresent(
                    query.name(), (name, due) -> due.prevented(undoes ? Refresh.FILES_GONE : Refresh.OTHER_LAYOUT));
            return Optional.empty();
        }
        newFiles.put(query.name(), fresh.parts());
        return all;
    }

    /** All the files, unless the older ones have columns that the {@code latest}, or else the last run's, lack. */
    private Optional<Reading> readAlike(Query query, Source source, Request whole, List<Column> latest) {
        Set<String> expected = new HashSet<>(Fields.describe(latest).keySet());
        loads(query)
                .forEach(load -> expected.addAll(
                        Fields.known(requireNonNull(marks.get(load.name())).usable())
                                .keySet()));
        try {
            Reading all = source.read(run, whole);
            if (expected.isEmpty()
                    || expected.containsAll(
                            Fields.describe(all.rows().columns()).keySet())) {
                return Optional.of(all);
            }
        } catch (Failure e) {
            if (e.kind() != Failure.Kind.DATA) {
                throw e;
            }
            LoggerFactory.getLogger(Readings.class).debug("The older files cannot be read with the new ones.", e);
        }
        return Optional.empty();
    }

    /** The refresh that one of a source's loads calls for. A backfill reads its range and no more. */
    private Refresh refresh(Query query, List<Column> read) {
        return loads(query)
                .filter(load ->
                        query.source().partial() && !run.options().reach().backfill())
                .map(load -> Refresh.of(
                        new Recipe(run, Lineage.of(run.dataflow(), load)),
                        requireNonNull(marks.get(load.name())),
                        read))
                .filter(refresh -> refresh.reason() != null)
                .findFirst()
                .orElse(Refresh.NONE);
    }

    private Stream<Query> loads(Query root) {
        return run.dataflow().loadsFedBy(root).stream().filter(load -> marks.containsKey(load.name()));
    }

    /** {@code shared} are the files that every table of the source has had. */
    private FileParts parts(Query load, Reading reading, Map<String, String> shared) {
        Share.Marks own = marks.get(load.name());
        if (own == null) {
            return reading.parts();
        }
        boolean recorded = own.usable().get(Bookmark.SOURCE) != null;
        Map<String, String> had =
                recorded ? own.usable().all(Bookmark.FILE) : Renames.of(run).files(load);
        return !own.unaccounted() || !had.isEmpty()
                ? reading.parts().forTable(reading.files(), shared, had)
                : reading.parts().unrecorded();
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

    /** One table's part in what was read. */
    public Share share(Query load, TableName table, Destination destination) {
        Lineage lineage = Lineage.of(run.dataflow(), load);
        Share share = new Share(
                run,
                lineage,
                increments.get(lineage.root().name()),
                marks.get(load.name()),
                new Bookmarks(run).table(load, table, destination),
                table,
                parts.getOrDefault(load.name(), FileParts.NONE),
                began,
                refreshes.getOrDefault(lineage.root().name(), Refresh.NONE));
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
