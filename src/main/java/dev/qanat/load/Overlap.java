package dev.qanat.load;

import static java.util.Objects.requireNonNull;

import dev.qanat.connection.Filter;
import dev.qanat.connection.TableColumn;
import dev.qanat.connection.Tables;
import dev.qanat.definition.DestinationSpec;
import dev.qanat.definition.IncrementalSpec;
import dev.qanat.definition.StepSpec;
import dev.qanat.failure.Failure;
import dev.qanat.load.state.Increment;
import dev.qanat.load.state.Share;
import dev.qanat.rows.Column;
import dev.qanat.rows.Names;
import dev.qanat.rows.Origin;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.rows.type.Type;
import dev.qanat.source.Reading;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** How the rows of a partial read stand to those that the table has from earlier runs. */
record Overlap(Mapping mapping, Share share, Origin origin, Tables tables) {

    /** A query of nothing but its input, whose rows DuckDB gives in the order in which they came. */
    private static final Pattern IN_ORDER =
            Pattern.compile("(?is)(?!.*\\b(join|union|order|group|distinct|over|pivot|unpivot)\\b)(?!.*select.*select)"
                    + ".*\\bfrom\\s+input(\\s+(as\\s+)?\\w+)?\\s*(\\bwhere\\b.*|;?\\s*)");

    /** SQL for a row's rank among those with its key, highest last; {@code m} is joined to it by {@code joins}. */
    record Ranking(List<String> ranks, String joins) {}

    /** A new row beats one that was kept for retrying; then the cursor decides, and then the later file or message. */
    Ranking ranking() {
        if (!share.partial()) {
            return new Ranking(List.of(), "");
        }
        List<String> ranks = new ArrayList<>(List.of("least(m." + Rows.ROW + ", 0)"));
        Optional<Increment> traced = share.increment()
                .filter(read -> read.reading().rows().origin().places().equals(origin.places()));
        String source = "(m." + Rows.ROW + " >> " + origin.shift() + ")";
        if (share.inbox().isPresent()) {
            // A bad message must not cost the good one before it, which a batch of its own would have loaded.
            ranks.add("(m." + Mapped.GOOD + ")");
            ranks.add(
                    traced.isPresent() || share.lineage().steps().stream().allMatch(Overlap::keepsOrder)
                            ? source
                            : "m." + Mapped.FLAGGED);
            return new Ranking(ranks, "");
        }
        Optional<String> positions = traced.map(Increment::positions);
        if (positions.isPresent()) {
            ranks.add("p.position");
        } else {
            cursor().ifPresent(feed ->
                    ranks.add(mapping.feeds().get(feed).type().sql().equals("VARCHAR") ? "NULL" : "m.c" + feed));
        }
        traced.map(read -> read.reading().partBits())
                .filter(bits -> bits > 0)
                .ifPresent(bits -> ranks.add(source + " >> " + bits));
        return new Ranking(
                ranks,
                positions
                        .map(table -> " LEFT JOIN " + table + " p ON p." + Rows.ROW + " = " + source)
                        .orElse(""));
    }

    private static boolean keepsOrder(StepSpec step) {
        return step.sql() == null || IN_ORDER.matcher(step.sql()).matches();
    }

    /** The feed that carries the cursor into the table. */
    Optional<Integer> cursor() {
        IncrementalSpec spec = share.lineage().root().source().incremental();
        return IntStream.range(0, spec == null ? 0 : mapping.feeds().size())
                .filter(i -> {
                    Feed feed = mapping.feeds().get(i);
                    String column = share.lineage()
                            .namesake(feed.supply().label())
                            .orElse(feed.supply().label());
                    return feed.lookup() == null
                            && Names.loose(column)
                                    .equals(Names.loose(requireNonNull(spec).column()));
                })
                .boxed()
                .findFirst();
    }

    private int requireCursor(String purpose, String remedy) {
        return cursor().orElseThrow(() ->
                Failure.definition("Cannot " + purpose + " " + mapping.table().name()
                        + ": the cursor is not loaded into it, so nothing tells which of its rows were read again. Load that column too, or "
                        + remedy + "."));
    }

    /** With no key: the rows that are left once each of the table's has cancelled one that is the same. */
    Mapped unmatched(Mapped rows) {
        if (!share.rereads() || mapping.mode() != DestinationSpec.Mode.APPEND) {
            return rows;
        }
        Optional<TableColumn> cursor = Optional.ofNullable(
                        share.lineage().root().source().incremental())
                .map(spec -> mapping.columns().get(requireCursor("append to", "give a key")));
        if (tables.estimate(mapping.table()) == 0) {
            return rows;
        }
        List<Integer> stable = IntStream.range(0, mapping.feeds().size())
                .filter(i -> {
                    Feed feed = mapping.feeds().get(i);
                    return !feed.insertOnly()
                            && !feed.column().is(TableColumn.Trait.PLANNED)
                            && !share.lineage().isVolatile(feed.supply().label());
                })
                .boxed()
                .toList();
        List<TableColumn> columns = stable.stream().map(mapping.columns()::get).toList();
        Filter near = share.window()
                .map(span -> span.narrow(mapping.scope(), cursor.orElseThrow()))
                .orElse(mapping.scope());
        String present = "FROM " + tables.scan(Tables.Scan.of(mapping.table(), columns, near));
        if (!near.equals(mapping.scope())) {
            present += " UNION ALL FROM "
                    + tables.scan(Tables.Scan.of(
                            mapping.table(), columns, mapping.scope().and(cursor.orElseThrow(), "=", null)));
        }
        List<Integer> compared = filledBefore(rows, present, stable);
        String matched = matched(rows, present, stable, compared, "");
        List<Integer> carried = compared.stream()
                .filter(i -> sourceName(mapping.feeds().get(i)).isPresent())
                .toList();
        if (carried.size() < compared.size() && identifies(carried)) {
            // What a lookup or a parameter adds may have changed since, and the row is still the same one.
            matched = matched(rows, present, stable, carried, Rows.ROW + " NOT IN (FROM " + matched + "), ");
        }
        return rows.where("m." + Rows.ROW + " NOT IN (FROM " + matched + ")");
    }

    /**
     * The feeds, less those of columns that {@code schema: evolve} added after some of these rows were loaded: the
     * table's rows with the same cursors have more nulls there than the source's.
     */
    private List<Integer> filledBefore(Mapped rows, String present, List<Integer> feeds) {
        if (mapping.spec().schema() != DestinationSpec.Schema.EVOLVE) {
            return feeds;
        }
        Optional<Integer> cursor = cursor().filter(feeds::contains);
        String again = cursor.map(feed -> {
                    Type type = mapping.feeds().get(feed).type();
                    return " d SEMI JOIN " + rows.relation() + " m ON " + type.comparable("m.c" + feed)
                            + " IS NOT DISTINCT FROM " + type.comparable("d.c" + feeds.indexOf(feed));
                })
                .orElse("");
        IntFunction<String> nulls = column -> "count(*) - count(c" + column + ")";
        long[] theirs = tables.workspace()
                .numbers("SELECT " + Sql.each(feeds.size(), ", ", nulls) + " FROM (" + present + ")" + again);
        long[] ours = tables.workspace()
                .numbers("SELECT " + Sql.each(feeds.size(), ", ", i -> nulls.apply(feeds.get(i))) + " FROM "
                        + rows.relation());
        List<Integer> filled = IntStream.range(0, feeds.size())
                .filter(i -> theirs[i] <= ours[i] || cursor.equals(Optional.of(feeds.get(i))))
                .mapToObj(feeds::get)
                .toList();
        return filled.isEmpty() ? feeds : filled;
    }

    /** The rows that the table's cancel, by the {@code compared} feeds. {@code present} has the {@code scanned} ones. */
    private String matched(Mapped rows, String present, List<Integer> scanned, List<Integer> compared, String first) {
        IntFunction<Type> type = i -> mapping.columns().get(compared.get(i)).type();
        IntFunction<String> ours = i -> type.apply(i).comparable("m.c" + compared.get(i));
        IntFunction<String> theirs = i -> type.apply(i).comparable("c" + scanned.indexOf(compared.get(i)));
        return tables.workspace().table("""
                SELECT m.%s FROM (SELECT *, row_number() OVER (PARTITION BY %s ORDER BY %s%1$s) AS nth FROM %s m WHERE %s) m
                JOIN (SELECT %s, count(*) AS copies FROM (%s) GROUP BY ALL) d ON %s WHERE nth <= copies""".formatted(
                        Rows.ROW,
                        Sql.each(compared.size(), ", ", ours),
                        first,
                        rows.relation(),
                        Mapped.GOOD,
                        Sql.each(compared.size(), ", ", i -> theirs.apply(i) + " AS v" + i),
                        present,
                        Sql.each(compared.size(), " AND ", i -> ours.apply(i) + " IS NOT DISTINCT FROM d.v" + i)));
    }

    /** The source's columns that say what a row is, which the name of its file does not. */
    private List<String> sourceNames() {
        return share.increment().stream()
                .flatMap(read -> read.reading().rows().columns().stream())
                .map(Column::name)
                .filter(name -> !name.equals(share.lineage().root().source().fileColumn()))
                .toList();
    }

    /** The source's column that a feed carries into the table as it is. */
    private Optional<String> sourceName(Feed feed) {
        return share.lineage()
                .sourceColumn(feed.supply().label())
                .filter(name -> feed.lookup() == null)
                .flatMap(name -> Names.find(name, sourceNames(), each -> each));
    }

    /** Whether these feeds tell the source's rows apart as well as the source itself does. */
    private boolean identifies(List<Integer> feeds) {
        List<String> loaded = feeds.stream()
                .flatMap(i -> sourceName(mapping.feeds().get(i)).stream())
                .toList();
        List<String> key = share.increment().map(read -> read.reading().key()).orElse(List.of());
        return !loaded.isEmpty()
                && (loaded.containsAll(sourceNames())
                        || (!key.isEmpty()
                                && loaded.containsAll(key)
                                && cursor().filter(feeds::contains).isPresent()));
    }

    /**
     * Where to look for missing rows.
     *
     * @param inside SQL for whether the table's row {@code d} is one that the source was asked for
     */
    record Window(Filter near, String inside) {}

    /** Empty unless rows go missing from a part of the table only. {@code read} is how many rows the source gave. */
    Optional<Window> window(long read) {
        return share.window().filter(span -> mapping.spec().deletesMissing()).flatMap(span -> {
            int cursor = requireCursor("delete missing rows from", "remove delete-missing");
            TableColumn column = mapping.columns().get(cursor);
            // Unless the source can be asked, an empty answer proves nothing, and a row may have moved past the range's
            // end.
            return canRecheck() || (read > 0 && span.until() == null && !hasRecheck())
                    ? Optional.of(new Window(
                            span.narrow(mapping.current(), column), span.containsStored("d.c" + cursor, column.type())))
                    : Optional.empty();
        });
    }

    private boolean hasRecheck() {
        return share.increment().map(read -> read.reading().recheck()).isPresent();
    }

    boolean canRecheck() {
        return hasRecheck() && sourceKey().size() == mapping.keySize();
    }

    /** Whether the source is a table with just one row for each of the load's keys. */
    boolean hasOneVersion() {
        List<String> own = share.increment().map(read -> read.reading().key()).orElse(List.of());
        return !own.isEmpty() && canRecheck() && Set.copyOf(own).equals(Set.copyOf(sourceKey()));
    }

    /** The source's columns for those of the key that come from it unchanged. */
    private List<String> sourceKey() {
        List<Column> columns =
                share.increment().map(read -> read.reading().rows().columns()).orElse(List.of());
        return mapping.feeds().stream()
                .limit(mapping.keySize())
                .filter(feed -> feed.lookup() == null
                        && feed.supply().field().choices().isEmpty()
                        && share.lineage().keepsKey())
                .flatMap(feed -> share
                        .lineage()
                        .sourceColumn(feed.supply().label())
                        .flatMap(name -> Names.find(name, columns, Column::name))
                        .stream())
                .map(Column::name)
                .toList();
    }

    /** Takes out of a table of changes the missing rows that the source still has, outside the window. */
    void spare(String changes) {
        if (!canRecheck()) {
            return;
        }
        Reading reading = share.increment().orElseThrow().reading();
        List<String> key = sourceKey();
        IntFunction<String> text = i -> mapping.feeds().get(i).type().format("m.c" + i);
        String missing = Changes.KIND + " = " + Changes.MISSING;
        // A row that was read, and that a step then dropped, is as good as gone.
        String asked = "SELECT %s FROM %s m WHERE %s EXCEPT SELECT %s FROM %s"
                .formatted(
                        Sql.each(key.size(), ", ", i -> text.apply(i) + " AS c" + i),
                        changes,
                        missing,
                        Sql.each(key.size(), ", ", i -> reading.rows()
                                .column(key.get(i))
                                .text()),
                        reading.rows().relation());
        if (tables.workspace().count("(" + asked + ")") > 0) {
            String present = requireNonNull(reading.recheck()).present(key, asked);
            tables.workspace()
                    .execute("DELETE FROM %s m WHERE %s AND EXISTS (FROM %s p WHERE %s)"
                            .formatted(
                                    changes,
                                    missing,
                                    present,
                                    Sql.each(key.size(), " AND ", i -> "p.c" + i + " = " + text.apply(i))));
        }
    }
}
