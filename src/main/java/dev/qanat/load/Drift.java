package dev.qanat.load;

import static java.util.stream.Collectors.joining;

import dev.qanat.connection.Table;
import dev.qanat.connection.TableColumn;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.load.state.Inbox;
import dev.qanat.load.state.Increment;
import dev.qanat.load.state.Share;
import dev.qanat.rows.Column;
import dev.qanat.rows.Names;
import dev.qanat.rows.Rows;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Stops a load whose source or table seems to have changed shape without anyone saying so. */
final class Drift {
    private Drift() {}

    /** {@code last} has the columns that the last run loaded. */
    static void check(Mapping mapping, Offer offer, List<String> last, Share share) {
        Table table = mapping.table();
        List<TableColumn> unfed = mapping.unfed(offer);
        List<String> unplaced = mapping.unplaced().stream().map(Column::name).toList();
        for (TableColumn column : unfed) {
            if (last.contains(column.name())) {
                throw Failure.data(
                        "Cannot load " + table.name() + ": the last run fed its column " + Wording.quoted(column.name())
                                + ", and the source no longer has it. " + remedy(column, unplaced));
            }
        }
        for (String column : last) {
            if (table.find(column).isEmpty()
                    && Names.find(column, unplaced, name -> name).isPresent()) {
                throw Failure.data(
                        "Cannot load " + table.name() + ": the last run fed its column " + Wording.quoted(column)
                                + ", and the table no longer has it. Map the source column to another under fields, or write fields: { "
                                + column + ": null }.");
            }
        }
        if (share.inbox().isPresent()) {
            Inbox inbox = share.inbox().get();
            unplaced = strangers(mapping, offer, inbox);
            // After the first batch, a column that no message has ever fed is no sign of a rename.
            unfed = inbox.isFirst() ? unfed : List.of();
        }
        for (Feed feed : absent(mapping, share).toList()) {
            if (!unplaced.isEmpty() && !offer.named().containsValue(feed.supply())) {
                unfed = Stream.concat(Stream.of(feed.column()), unfed.stream()).toList();
            }
        }
        List<TableColumn> bare = unfed.stream()
                .filter(column -> !column.is(TableColumn.Trait.DEFAULTED))
                .toList();
        if (!unplaced.isEmpty() && !bare.isEmpty()) {
            throw Failure.data("Cannot load " + table.name() + ": the source's " + Wording.list(unplaced)
                    + " has no place in it, and nothing feeds its " + Wording.list(TableColumn.names(bare))
                    + ", so a column may have been renamed. " + remedy(bare.get(0), unplaced));
        }
    }

    /** The new fields of messages that have no place. Those of a message that has not even a key say nothing. */
    private static List<String> strangers(Mapping mapping, Offer offer, Inbox inbox) {
        String plausible = mapping.feeds().stream()
                .limit(mapping.keyed() ? mapping.keySize() : mapping.feeds().size())
                .map(feed -> feed.supply().source().sql() + " IS NOT NULL")
                .collect(joining(mapping.keyed() ? " AND " : " OR "));
        Rows rows = offer.rows();
        return mapping.unplaced().stream()
                .filter(column -> inbox.isFirst() || !inbox.isFamiliar(column.name()))
                .filter(column -> rows.workspace()
                                .number("SELECT count(%s) FROM %s WHERE %s"
                                        .formatted(column.sql(), rows.relation(), plausible))
                        > 0)
                .map(Column::name)
                .toList();
    }

    /** What the summary says of the columns that came or went without stopping the load. The table had the shape {@code before}. */
    static List<String> changes(Table before, Mapping mapping, Offer offer, List<String> last, Share share) {
        List<TableColumn> columns = mapping.table().columns();
        Map<String, Stream<TableColumn>> kinds = new LinkedHashMap<>();
        kinds.put("New in the table", columns.stream().filter(column -> before.find(column.name())
                .isEmpty()));
        kinds.put("Widened", columns.stream().filter(column -> before.find(column.name())
                .filter(old -> !old.declared().equals(column.declared()))
                .isPresent()));
        kinds.put(
                "Loaded from now on",
                mapping.columns().stream()
                        .filter(column -> !last.isEmpty()
                                && !last.contains(column.name())
                                && before.find(column.name()).isPresent()));
        // With no last run on record, nothing tells whether the source used to have these.
        kinds.put(
                "Left as they are, as nothing in the source feeds them",
                mapping.unfed(offer).stream()
                        .filter(column -> last.isEmpty() && !column.is(TableColumn.Trait.DEFAULTED)));
        kinds.put(
                "Null in these rows, as none of them has the field",
                absent(mapping, share).filter(feed -> offer.rows().size() > 0).map(Feed::column));
        List<String> notes = new ArrayList<>();
        kinds.forEach((kind, found) -> {
            List<String> names = TableColumn.names(found.toList());
            if (!names.isEmpty()) {
                notes.add(kind + ": " + Wording.list(names) + ".");
            }
        });
        return notes;
    }

    /** The feeds of JSON fields that earlier runs had, and that are in none of these rows. */
    private static Stream<Feed> absent(Mapping mapping, Share share) {
        List<String> absent = share.increment().map(Increment::absent).orElse(List.of());
        return mapping.feeds().stream().filter(feed -> share.lineage()
                .sourceColumn(feed.supply().label())
                .filter(absent::contains)
                .filter(name ->
                        share.inbox().filter(inbox -> inbox.isOptional(name)).isEmpty())
                .isPresent());
    }

    /** What the summary says of the source columns that are not loaded. */
    static List<String> notes(Mapping mapping) {
        List<String> placeless = new ArrayList<>();
        List<String> taken = new ArrayList<>();
        for (Column column : mapping.unplaced()) {
            (mapping.table().find(column.name()).isPresent() ? taken : placeless).add(column.name());
        }
        List<String> notes = new ArrayList<>();
        if (!placeless.isEmpty()) {
            notes.add(
                    "Not loaded, for want of a column: " + Wording.list(placeless) + ". schema: evolve adds columns.");
        }
        if (!taken.isEmpty()) {
            notes.add("Not loaded, as the column of that name is filled otherwise: " + Wording.list(taken)
                    + ". A rename step gives another name.");
        }
        return notes;
    }

    private static String remedy(TableColumn column, List<String> unplaced) {
        return "Say what is meant: fields: { " + column.name() + ": "
                + (unplaced.size() == 1 ? Wording.printable(unplaced.get(0)) : "SOURCE_COLUMN")
                + " } feeds it, and fields: { " + column.name() + ": null } leaves it alone.";
    }
}
