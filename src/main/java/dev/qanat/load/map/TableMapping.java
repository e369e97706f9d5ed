package dev.qanat.load.map;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.qanat.definition.DestinationSpec;
import dev.qanat.definition.DestinationSpec.Mode;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.rows.Column;
import dev.qanat.rows.Names;
import dev.qanat.rows.Sql;
import dev.qanat.rows.Typing;
import dev.qanat.rows.type.TextType;
import dev.qanat.rows.type.Type;
import dev.qanat.spi.Sink;
import dev.qanat.table.Filter;
import dev.qanat.table.KeyMatch;
import dev.qanat.table.Table;
import dev.qanat.table.TableColumn;
import dev.qanat.table.TableColumn.Trait;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How a query's rows fit a table: what feeds each column, which columns are the key, and the mode that follows.
 *
 * @param columnMappings the loaded columns, with the key's columns first
 * @param scope selects the table rows that belong to this load
 * @param unmappedSource source columns that feed nothing
 */
public record TableMapping(
        DestinationSpec spec,
        Table table,
        List<ColumnMapping> columnMappings,
        int keySize,
        Mode mode,
        AuditColumns auditColumns,
        Filter scope,
        List<Column> unmappedSource,
        ReadExtent readExtent) {

    /** How much of its source a load has read. */
    public enum ReadExtent {
        WHOLE,
        /** Only the rows that earlier runs did not read, which in a first run is all of them. */
        NEW_ROWS,
        /** A range of the cursor. */
        WINDOW
    }

    public static TableMapping of(
            DestinationSpec spec, SourceProjection projection, Table table, Sink sink, ReadExtent readExtent) {
        AuditColumns auditColumns = AuditColumns.of(spec, table);
        Map<TableColumn, SourceProjection.Input> inputs = inputs(projection, table, auditColumns.all(), sink);
        List<TableColumn> key = key(spec, table, inputs);
        List<ColumnMapping> columnMappings = Stream.concat(
                        key.stream(), table.columns().stream().filter(inputs::containsKey))
                .distinct()
                .map(column -> {
                    SourceProjection.Input input = requireNonNull(inputs.get(column));
                    return new ColumnMapping(
                            column,
                            input,
                            requireNonNullElse(input.field().round(), spec.round()),
                            input.field().insertOnly() || spec.mode() == Mode.INSERT,
                            false);
                })
                .toList();
        if (columnMappings.isEmpty()) {
            throw Failure.data("Cannot load " + table.name() + ": no source column matches one of its columns ("
                    + Wording.list(TableColumn.names(table.columns())) + "). Map them under fields.");
        }
        Filter scope = Filter.of(table, spec.scope(), projection.rows().workspace());
        List<Column> unmappedSource = unmappedSource(projection, table, inputs.values(), spec, sink);
        return new TableMapping(
                spec,
                table,
                columnMappings,
                key.size(),
                mode(spec, table, !key.isEmpty(), readExtent),
                auditColumns,
                scope,
                unmappedSource,
                readExtent);
    }

    /** Finds each column's input: the one that the definition names, or else the source column with the same name. */
    public static Map<TableColumn, SourceProjection.Input> inputs(
            SourceProjection projection, Table table, List<TableColumn> auditColumns, Sink sink) {
        Map<TableColumn, SourceProjection.Input> inputs = new LinkedHashMap<>();
        projection.named().forEach((name, input) -> {
            TableColumn column = findColumn(name, table, sink).orElseGet(() -> table.column(name));
            if (column.is(Trait.GENERATED) || auditColumns.contains(column) || inputs.put(column, input) != null) {
                throw Failure.data(
                        "Cannot feed the column " + Wording.quoted(column.name()) + " of " + table.name()
                                + ": the database, or another part of the definition, fills it already. Remove it from fields.");
            }
        });
        Set<TableColumn> closed = new HashSet<>(inputs.keySet());
        closed.addAll(auditColumns);
        projection.ignored().forEach(name -> table.find(name).ifPresent(closed::add));
        Map<TableColumn, List<Column>> claims = new LinkedHashMap<>();
        for (Column source : projection.own()) {
            findColumn(source.name(), table, sink)
                    .filter(column -> !closed.contains(column) && !column.is(Trait.GENERATED))
                    .ifPresent(column -> claims.computeIfAbsent(column, first -> new ArrayList<>())
                            .add(source));
        }
        claims.forEach((column, sources) -> {
            Column source = sources.size() == 1
                    ? sources.get(0)
                    : Names.find(column.name(), sources, Column::name)
                            .orElseThrow(() -> nameClash(
                                    column.name(),
                                    sources.stream().map(Column::name).toList()));
            inputs.put(column, SourceProjection.Input.of(source));
        });
        return inputs;
    }

    public static Failure nameClash(String column, List<String> names) {
        return Failure.badValue("Cannot tell the columns " + Wording.list(names) + " apart: the database knows both as "
                + Wording.quoted(column) + ". Rename one of them.");
    }

    /** The table's column for a name, which the database may have cut short. */
    public static Optional<TableColumn> findColumn(String name, Table table, Sink sink) {
        return table.find(name)
                .or(() -> table.find(sink.design(name, TextType.ANY, false).name()));
    }

    private static List<Column> unmappedSource(
            SourceProjection projection,
            Table table,
            Collection<SourceProjection.Input> inputs,
            DestinationSpec spec,
            Sink sink) {
        String expressions = requireNonNullElse(spec.deleteWhen(), "") + " "
                + (spec.name() == null ? "" : spec.name().from());
        Set<Column> fed = inputs.stream().map(SourceProjection.Input::source).collect(Collectors.toSet());
        return projection.own().stream()
                .filter(column -> !fed.contains(column) && !projection.used().contains(column))
                .filter(column -> !Typing.mentions(expressions, column.name()))
                .filter(column -> !Names.has(column.name(), projection.ignored()))
                .filter(column -> findColumn(column.name(), table, sink)
                        .filter(own -> own.is(Trait.GENERATED))
                        .isEmpty())
                .toList();
    }

    private static List<TableColumn> key(
            DestinationSpec spec, Table table, Map<TableColumn, SourceProjection.Input> inputs) {
        if (spec.key().isEmpty()) {
            return spec.mode() != Mode.APPEND && mapsPrimaryKey(table, inputs)
                    ? table.columns(table.primaryKey())
                    : List.of();
        }
        List<TableColumn> key = table.columns(spec.key());
        key.stream().filter(column -> !isFed(column, inputs)).findFirst().ifPresent(column -> {
            throw Failure.data("Cannot load " + table.name() + ": no source column feeds its key column "
                    + Wording.quoted(column.name()) + ". Map one under fields.");
        });
        return key;
    }

    private static boolean isFed(TableColumn column, Map<TableColumn, SourceProjection.Input> inputs) {
        return inputs.containsKey(column) && !inputs.get(column).generated();
    }

    public static boolean mapsPrimaryKey(Table table, Map<TableColumn, SourceProjection.Input> inputs) {
        return table.columns(table.primaryKey()).stream().allMatch(column -> isFed(column, inputs));
    }

    private static Mode mode(DestinationSpec spec, Table table, boolean keyed, ReadExtent readExtent) {
        if (keyed) {
            return requireNonNullElse(spec.mode(), Mode.UPSERT);
        }
        Mode mode = spec.mode() != null ? spec.mode() : spec.parent() != null || spec.isFile() ? Mode.REPLACE : null;
        if (mode == null && readExtent != ReadExtent.WHOLE) {
            // With delete-missing, only an incremental source is read in part, and without a window it is all read.
            mode = spec.deletesMissing() && readExtent == ReadExtent.NEW_ROWS ? Mode.REPLACE : Mode.APPEND;
        }
        if (mode == null && !spec.deletesMissing() && spec.deleteWhen() == null) {
            throw Failure.definition(
                    "Cannot tell how to load " + table.name() + ": there is no key, and the source is read"
                            + " in full. Give a key to upsert, or a mode: append adds all the rows each time, and replace swaps them.");
        }
        if ((mode != Mode.APPEND && mode != Mode.REPLACE)
                || spec.deleteWhen() != null
                || spec.mark().isPresent()) {
            throw Failure.definition("Cannot load " + table.name() + " without a key: the rows feed no primary key, and"
                    + " this way of loading has to find each row. Give a key.");
        }
        return requireNonNull(mode);
    }

    public boolean keyed() {
        return keySize > 0;
    }

    public List<TableColumn> columns() {
        return columnMappings.stream().map(ColumnMapping::column).toList();
    }

    /** The table's columns for some of the mapped columns. */
    public List<TableColumn> columns(List<Integer> indexes) {
        return indexes.stream().map(this::column).toList();
    }

    /** How many columns are mapped. In the workspace they are c0, c1 and so on, by their index. */
    public int size() {
        return columnMappings.size();
    }

    public ColumnMapping at(int index) {
        return columnMappings.get(index);
    }

    public TableColumn column(int index) {
        return at(index).column();
    }

    public Type type(int index) {
        return at(index).type();
    }

    /** The indexes of the mapped columns that pass a test. */
    public List<Integer> indexes(IntPredicate test) {
        return IntStream.range(0, size()).filter(test).boxed().toList();
    }

    /** SQL for some mapped columns' values in the row {@code m}, in a map that the caller may add to. */
    public Map<TableColumn, String> values(List<Integer> indexes) {
        Map<TableColumn, String> values = new LinkedHashMap<>();
        indexes.forEach(i -> values.put(column(i), "m.c" + i));
        return values;
    }

    /** Whether only the database can tell which keys are equal. */
    public boolean hasLooseKey() {
        return KeyMatch.isLoose(table, key());
    }

    /** Whether the table gives new rows their ids, so that their order matters. */
    public boolean hasIdentity() {
        return table.columns().stream().anyMatch(column -> column.is(Trait.IDENTITY));
    }

    public List<TableColumn> key() {
        return columns().subList(0, keySize);
    }

    /** The index of a column among the mapped columns, or -1. */
    public int indexOf(TableColumn column) {
        return columns().indexOf(column);
    }

    /** Selects the table rows to compare with: the load's scope and, in history mode, only current versions. */
    public Filter currentRows() {
        return auditColumns.validTo() == null ? scope : scope.and(auditColumns.validTo(), "=", null);
    }

    /** Whether rows that the source lacks are deleted from the whole scope. */
    public boolean deletesMissing() {
        return spec.parent() == null
                && readExtent != ReadExtent.WINDOW
                && (mode == Mode.REPLACE || spec.deletesMissing());
    }

    /** Whether missing rows are deleted only from the range of the cursor that was read. */
    public boolean deletesInWindow() {
        return spec.parent() == null && readExtent == ReadExtent.WINDOW && spec.deletesMissing();
    }

    public boolean inserts() {
        return mode != Mode.UPDATE;
    }

    /** Even in insert mode, a soft-deleted row that returns is updated to clear its mark. */
    public boolean updates() {
        return mode != Mode.INSERT || auditColumns.mark() != null;
    }

    /** The table's columns that nothing fills and that the definition does not mention. */
    public List<TableColumn> unmappedTarget(SourceProjection projection) {
        Set<TableColumn> filled = new HashSet<>(columns());
        filled.addAll(auditColumns.all());
        projection.ignored().forEach(name -> table.find(name).ifPresent(filled::add));
        return table.columns().stream()
                .filter(column -> !filled.contains(column) && !column.is(Trait.GENERATED))
                .toList();
    }

    /** See {@link ColumnMapping#withInferredType}. */
    public TableMapping withInferredTypes(Predicate<TableColumn> guesses) {
        List<ColumnMapping> marked = columnMappings.stream()
                .map(columnMapping -> columnMapping.withInferredType(guesses))
                .toList();
        return new TableMapping(spec, table, marked, keySize, mode, auditColumns, scope, unmappedSource, readExtent);
    }

    /** The mapping whose inserts and updates give each row's number after its values. */
    public TableMapping withRowNumbers() {
        Table refusing = table.with(Table.Trait.REFUSES_ROWS);
        return new TableMapping(
                spec, refusing, columnMappings, keySize, mode, auditColumns, scope, unmappedSource, readExtent);
    }

    /** A mapping of just these mapped columns, as its key. */
    TableMapping ofKey(List<ColumnMapping> key) {
        return new TableMapping(spec, table, key, key.size(), mode, auditColumns, Filter.ALL, List.of(), readExtent);
    }

    /** Whether the table cannot have two of the load's rows with one key. */
    public boolean isUnique() {
        Set<String> fixed = new HashSet<>(TableColumn.names(key()));
        scope.conditions().forEach(condition -> fixed.add(condition.column().name()));
        return !table.is(Table.Trait.UNENFORCED_KEYS) && table.keys().stream().anyMatch(fixed::containsAll);
    }

    /** Fails if there are new rows, and a column that needs a value in them would get none. */
    public void requireInsertable(long newRows) {
        for (TableColumn column : table.columns()) {
            boolean required = column.is(Trait.NOT_NULL) && !column.is(Trait.DEFAULTED) && !column.is(Trait.GENERATED);
            if (newRows > 0
                    && required
                    && indexOf(column) < 0
                    && !auditColumns.all().contains(column)) {
                throw Failure.data(
                        "Cannot insert rows into " + table.name() + ": its column " + Wording.quoted(column.name())
                                + " needs a value and has no default, and nothing feeds it. Map a source column under fields, or add one in a step.");
            }
        }
    }

    /** SQL for a row's key as text, such as "id = 7". */
    public String keyLabel(String prefix) {
        IntFunction<String> part = i ->
                Sql.text(column(i).name() + " = ") + " || coalesce(" + type(i).format(prefix + "c" + i) + ", 'null')";
        return keyed() ? "concat_ws(', ', " + Sql.each(keySize, ", ", part) + ")" : "''";
    }

    /** SQL for whether a part of a row's key is null. */
    public String hasNullKey() {
        return Sql.each(keySize, " OR ", i -> "c" + i + " IS NULL");
    }

    /** SQL for a row's key as a text that equal keys share; null if a part of it is. */
    public String exactKey() {
        return Sql.each(keySize, " || ", i -> {
            Type type = type(i);
            return "CAST(to_json(" + type.format(type.comparable("c" + i)) + ") AS VARCHAR) || CASE WHEN c" + i
                    + " IS NOT NULL THEN ',' END";
        });
    }
}
