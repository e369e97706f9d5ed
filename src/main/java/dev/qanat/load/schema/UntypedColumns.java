package dev.qanat.load.schema;

import static java.util.stream.Collectors.joining;

import dev.qanat.definition.DestinationSpec;
import dev.qanat.definition.Lineage;
import dev.qanat.failure.Wording;
import dev.qanat.load.map.AuditColumns;
import dev.qanat.load.map.ColumnMapping;
import dev.qanat.load.map.SourceProjection;
import dev.qanat.load.map.TableMapping;
import dev.qanat.rows.Column;
import dev.qanat.rows.Converter;
import dev.qanat.rows.Json;
import dev.qanat.rows.Rows;
import dev.qanat.rows.type.TextType;
import dev.qanat.run.Journal;
import dev.qanat.spi.Sink;
import dev.qanat.table.Filter;
import dev.qanat.table.Table;
import dev.qanat.table.TableColumn;
import dev.qanat.table.TableColumn.Trait;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Tracks the columns that Qanat created while the source had no value for them, so that their type is a placeholder.
 * Each gets the type of its first values, whatever {@code schema} says. The history keeps their names along with the
 * table's other columns, which distinguish it from another table of the same name.
 */
final class UntypedColumns {
    private static final String EMPTY = "empty:";

    private final Journal journal;
    private final String tablePath;
    private final Sink sink;

    /** The names of the columns that still wait for a value; null until a table has been seen. */
    private @Nullable Set<String> untyped;

    /** {@code tablePath} is the connection and the table's name. */
    UntypedColumns(Journal journal, String tablePath, Sink sink) {
        this.journal = journal;
        this.tablePath = tablePath;
        this.sink = sink;
    }

    /** A column's new type, and the change that gives it; none where the destination cannot make one. */
    record Retyping(TableColumn column, TableColumn typed, Optional<Sink.SchemaChange> schemaChange) {
        String note() {
            String name = Wording.quoted(column.name());
            return schemaChange.isPresent()
                    ? "The column " + name + " has its first values, and is now " + typed.declared() + "."
                    : "The column " + name + " has its first values, but cannot be altered to " + typed.declared()
                            + " here, or while a view or an index uses it. It stays " + column.declared() + ".";
        }
    }

    private static String shape(TableColumn column) {
        return Json.write(List.of(column.name(), column.declared()));
    }

    private Set<String> untyped(Table table) {
        if (untyped == null) {
            List<String> stored = journal.untypedColumns(tablePath);
            List<String> shapes =
                    table.columns().stream().map(UntypedColumns::shape).toList();
            boolean ours = stored.stream().allMatch(item -> item.startsWith(EMPTY) || shapes.contains(item));
            untyped = table.columns().stream()
                    .filter(column -> ours && stored.contains(EMPTY + shape(column)))
                    .filter(column -> !column.is(Trait.NOT_NULL) && !column.is(Trait.DEFAULTED))
                    .map(TableColumn::name)
                    .collect(Collectors.toCollection(HashSet::new));
        }
        return untyped;
    }

    /** Returns a change for each untyped column whose first values call for another type. */
    List<Retyping> retypings(
            Table table, DestinationSpec spec, SourceProjection projection, Supplier<Converter> converter) {
        Set<String> waiting = untyped(table);
        if (waiting.isEmpty()) {
            return List.of();
        }
        Map<TableColumn, SourceProjection.Input> inputs = TableMapping.inputs(
                projection, table, AuditColumns.of(spec, table).all(), sink);
        inputs.entrySet()
                .removeIf(fed -> !waiting.contains(fed.getKey().name())
                        || fed.getValue().field().lookup() != null);
        inputs.keySet().removeAll(withoutValues(inputs, projection.rows()));
        List<Retyping> retypings = new ArrayList<>();
        inputs.forEach((column, input) -> {
            waiting.remove(column.name());
            TableColumn typed = sink.design(column.name(), converter.get().type(input.source()), false);
            Filter filled = Filter.ALL.and(column, "=", null).others();
            if (!typed.type().equals(column.type()) && sink.tables().count(table, filled) == 0) {
                retypings.add(new Retyping(column, typed, sink.retype(table, column, typed)));
            }
        });
        return retypings;
    }

    /** Starts tracking the mapping's new columns that have neither a declared type nor a value. */
    void add(Optional<Table> before, TableMapping mapping, Lineage lineage, Supplier<Converter> converter) {
        Map<TableColumn, SourceProjection.Input> guessed = new LinkedHashMap<>();
        for (ColumnMapping columnMapping : mapping.columnMappings().subList(mapping.keySize(), mapping.size())) {
            Column source = columnMapping.source();
            boolean declared = !source.untyped()
                    && source.written() == null
                    && lineage.sourceColumn(columnMapping.label()).isPresent();
            boolean evident = source.untyped() && !(columnMapping.type() instanceof TextType);
            if (!declared
                    && !evident
                    && columnMapping.lookup() == null
                    && before.flatMap(old -> old.find(columnMapping.column().name()))
                            .isEmpty()) {
                guessed.put(columnMapping.column(), columnMapping.input());
            }
        }
        untyped = before.map(this::untyped).orElseGet(HashSet::new);
        if (!guessed.isEmpty()) {
            untyped.addAll(
                    TableColumn.names(withoutValues(guessed, converter.get().rows())));
        }
    }

    private static List<TableColumn> withoutValues(Map<TableColumn, SourceProjection.Input> inputs, Rows rows) {
        List<TableColumn> columns = List.copyOf(inputs.keySet());
        if (columns.isEmpty()) {
            return columns;
        }
        String counts = inputs.values().stream()
                .map(input -> "count(" + input.source().sql() + ")")
                .collect(joining(", "));
        long[] values = rows.workspace().numbers("SELECT " + counts + " FROM " + rows.relation());
        return IntStream.range(0, values.length)
                .filter(i -> values[i] == 0)
                .mapToObj(columns::get)
                .toList();
    }

    /** Records the columns in the history, once the table's schema change is permanent. */
    void save(Table table) {
        Set<String> waiting = untyped(table);
        List<String> items = waiting.isEmpty()
                ? List.of()
                : table.columns().stream()
                        .map(column -> (waiting.contains(column.name()) ? EMPTY : "") + shape(column))
                        .toList();
        if (!items.equals(journal.untypedColumns(tablePath))) {
            journal.noteUntypedColumns(tablePath, items);
        }
    }
}
