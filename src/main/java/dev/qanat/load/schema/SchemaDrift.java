package dev.qanat.load.schema;

import static java.util.stream.Collectors.joining;

import dev.qanat.checkpoint.LoadCheckpoint;
import dev.qanat.checkpoint.StreamState;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.load.map.ColumnMapping;
import dev.qanat.load.map.SourceProjection;
import dev.qanat.load.map.TableMapping;
import dev.qanat.rows.Column;
import dev.qanat.rows.Names;
import dev.qanat.rows.Rows;
import dev.qanat.table.Table;
import dev.qanat.table.TableColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Stops a load whose source or table seems to have lost or renamed a column, and reports harmless changes.
 *
 * @param last the columns that the last run loaded
 */
record SchemaDrift(TableMapping mapping, SourceProjection projection, List<String> last, LoadCheckpoint checkpoint) {
    void check() {
        Table table = mapping.table();
        List<TableColumn> unfed = mapping.unmappedTarget(projection);
        List<String> unmapped =
                mapping.unmappedSource().stream().map(Column::name).toList();
        for (TableColumn column : unfed) {
            if (last.contains(column.name())) {
                throw Failure.data(
                        "Cannot load " + table.name() + ": the last run fed its column " + Wording.quoted(column.name())
                                + ", and the source no longer has it. " + remedy(column, unmapped));
            }
        }
        for (String column : last) {
            if (table.find(column).isEmpty() && Names.has(column, unmapped)) {
                throw Failure.data(
                        "Cannot load " + table.name() + ": the last run fed its column " + Wording.quoted(column)
                                + ", and the table no longer has it. Map the source column to another under fields, or write fields: { "
                                + column + ": null }.");
            }
        }
        if (checkpoint.stream().isPresent()) {
            StreamState stream = checkpoint.stream().get();
            unmapped = unknownFields(stream);
            // After the first batch, a column that no message has ever fed is no sign of a rename.
            unfed = stream.isFirst() ? unfed : List.of();
        }
        for (ColumnMapping columnMapping : absent().toList()) {
            if (!unmapped.isEmpty() && !projection.named().containsValue(columnMapping.input())) {
                unfed = Stream.concat(Stream.of(columnMapping.column()), unfed.stream())
                        .toList();
            }
        }
        List<TableColumn> bare = unfed.stream()
                .filter(column -> !column.is(TableColumn.Trait.DEFAULTED))
                .toList();
        if (!unmapped.isEmpty() && !bare.isEmpty()) {
            throw Failure.data("Cannot load " + table.name() + ": the source's " + Wording.list(unmapped)
                    + " has no place in it, and nothing feeds its " + Wording.list(TableColumn.names(bare))
                    + ", so a column may have been renamed. " + remedy(bare.get(0), unmapped));
        }
    }

    /** The new message fields that have no column. Fields count only in messages that have a key, or any loaded value. */
    private List<String> unknownFields(StreamState stream) {
        String isRealRow = mapping.columnMappings().stream()
                .limit(mapping.keyed() ? mapping.keySize() : mapping.size())
                .map(columnMapping -> columnMapping.source().sql() + " IS NOT NULL")
                .collect(joining(mapping.keyed() ? " AND " : " OR "));
        Rows rows = projection.rows();
        return mapping.unmappedSource().stream()
                .filter(column -> stream.isFirst() || !stream.isKnownColumn(column.name()))
                .filter(column -> rows.workspace()
                                .number("SELECT count(%s) FROM %s WHERE %s"
                                        .formatted(column.sql(), rows.relation(), isRealRow))
                        > 0)
                .map(Column::name)
                .toList();
    }

    /** Summary notes on the columns that were added, widened or left unfilled. {@code before} is the table as it was. */
    List<String> changes(Table before) {
        List<TableColumn> columns = mapping.table().columns();
        List<String> notes = new ArrayList<>();
        BiConsumer<String, Stream<TableColumn>> note = (kind, found) -> {
            List<String> names = TableColumn.names(found.toList());
            if (!names.isEmpty()) {
                notes.add(kind + ": " + Wording.list(names) + ".");
            }
        };
        Predicate<TableColumn> isNew = column -> before.find(column.name()).isEmpty();
        Predicate<TableColumn> isWider = column -> before.find(column.name())
                .filter(old -> !old.declared().equals(column.declared()))
                .isPresent();
        note.accept("New in the table", columns.stream().filter(isNew));
        note.accept("Widened", columns.stream().filter(isWider));
        note.accept(
                "Loaded from now on",
                mapping.columns().stream()
                        .filter(column -> !last.isEmpty() && !last.contains(column.name()) && !isNew.test(column)));
        // With no last run on record, nothing tells whether the source used to have these.
        note.accept(
                "Left as they are, as nothing in the source feeds them",
                mapping.unmappedTarget(projection).stream()
                        .filter(column -> last.isEmpty() && !column.is(TableColumn.Trait.DEFAULTED)));
        note.accept(
                "Null in these rows, as none of them has the field",
                absent().filter(any -> projection.rows().size() > 0).map(ColumnMapping::column));
        return notes;
    }

    /** The mapped columns of JSON fields that earlier runs had, and that are in none of these rows. */
    private Stream<ColumnMapping> absent() {
        List<String> absent = new ArrayList<>(checkpoint.absentFields());
        checkpoint.stream().ifPresent(stream -> absent.removeIf(stream::isOptional));
        return mapping.columnMappings().stream().filter(mapped -> checkpoint
                .lineage()
                .sourceColumn(mapped.label())
                .filter(absent::contains)
                .isPresent());
    }

    /** Summary notes on the source columns that are not loaded. */
    static List<String> notLoaded(TableMapping mapping) {
        List<String> withoutColumn = new ArrayList<>();
        List<String> taken = new ArrayList<>();
        for (Column column : mapping.unmappedSource()) {
            (mapping.table().find(column.name()).isPresent() ? taken : withoutColumn).add(column.name());
        }
        List<String> notes = new ArrayList<>();
        if (!withoutColumn.isEmpty()) {
            notes.add("Not loaded, for want of a column: " + Wording.list(withoutColumn)
                    + ". schema: evolve adds columns.");
        }
        if (!taken.isEmpty()) {
            notes.add("Not loaded, as the column of that name is filled otherwise: " + Wording.list(taken)
                    + ". A rename step gives another name.");
        }
        return notes;
    }

    private static String remedy(TableColumn column, List<String> unmapped) {
        return "Say what is meant: fields: { " + column.name() + ": "
                + (unmapped.size() == 1 ? Wording.printable(unmapped.get(0)) : "SOURCE_COLUMN")
                + " } feeds it, and fields: { " + column.name() + ": null } leaves it alone.";
    }
}
