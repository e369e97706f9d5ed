package dev.qanat.load.schema;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.qanat.definition.DestinationSpec;
import dev.qanat.definition.LookupSpec;
import dev.qanat.failure.Failure;
import dev.qanat.load.map.AuditColumns;
import dev.qanat.load.map.SourceProjection;
import dev.qanat.load.map.TableMapping;
import dev.qanat.rows.Column;
import dev.qanat.rows.Converter;
import dev.qanat.rows.Names;
import dev.qanat.rows.Rows;
import dev.qanat.rows.type.DecimalType;
import dev.qanat.rows.type.OpaqueType;
import dev.qanat.rows.type.TextType;
import dev.qanat.rows.type.Type;
import dev.qanat.rows.type.Types;
import dev.qanat.rows.type.UuidType;
import dev.qanat.spi.Sink;
import dev.qanat.table.Table;
import dev.qanat.table.TableColumn;
import dev.qanat.table.TableColumn.Trait;
import dev.qanat.table.TableName;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Designs a table that takes a query's columns.
 *
 * @param converter is asked for only if the types of the source's columns are needed
 * @param planned the tables that a dry run has so far created or altered
 */
record TableDesigner(
        DestinationSpec spec,
        SourceProjection projection,
        Supplier<Converter> converter,
        Sink sink,
        TableName name,
        Map<TableName, Table> planned) {
    /** A table as it will be once it is created or evolved, and the DDL that makes it so. */
    record Design(Table table, Sink.SchemaChange schemaChange) {}

    Design design(Optional<Table> existing) {
        if (existing.isEmpty()) {
            if (Boolean.FALSE.equals(spec.create())) {
                throw Failure.data("Cannot find the table " + name
                        + ", and create: false forbids making it. Check its name and schema.");
            }
            Table table = newTable();
            return new Design(table, sink.create(table));
        }
        Table table = existing.get();
        if (spec.schema() != DestinationSpec.Schema.EVOLVE) {
            return new Design(table, Sink.SchemaChange.NONE);
        }
        List<TableColumn> added = missingColumns(table);
        Table grown = table.withColumns(
                Stream.concat(table.columns().stream(), added.stream()).toList());
        Map<TableColumn, TableColumn> widened = widened(grown);
        return new Design(
                grown.withColumns(grown.columns().stream()
                        .map(column -> widened.getOrDefault(column, column))
                        .toList()),
                sink.evolve(table, added, List.copyOf(widened.values())));
    }

    /** The columns of a new table for some rows. */
    static List<TableColumn> columns(DestinationSpec spec, TableName name, Rows rows, Sink sink) {
        SourceProjection projection = SourceProjection.of(rows, spec, Optional.empty());
        Converter converter = Converter.profiling(projection.rows());
        return new TableDesigner(spec, projection, () -> converter, sink, name, Map.of())
                .newTable()
                .columns();
    }

    private Table newTable() {
        Table bare = new Table(name, List.of(), List.of(), List.of(), List.of(), Set.of(Table.Trait.PLANNED));
        Table table = bare.withColumns(missingColumns(bare));
        for (String column : spec.key()) {
            Names.require(column, table.columns(), TableColumn::name, "the rows, for the key");
        }
        List<List<String>> keys = Stream.of(Stream.ofNullable(spec.id()).toList(), uniqueKey())
                .filter(key -> !key.isEmpty())
                .map(key -> TableColumn.names(table.columns(key)).stream()
                        .distinct()
                        .toList())
                .distinct()
                .toList();
        List<TableColumn> columns = table.columns().stream()
                .map(column -> column.with(Trait.NOT_NULL, keys.stream().anyMatch(key -> key.contains(column.name()))))
                .toList();
        return new Table(
                name,
                columns,
                keys.stream().findFirst().orElse(List.of()),
                keys.stream().skip(1).toList(),
                List.of(),
                bare.traits());
    }

    /** The same key may recur in another scope, and in each version of a history. */
    private List<String> uniqueKey() {
        List<String> key = new ArrayList<>(spec.key());
        if (!key.isEmpty()) {
            key.addAll(spec.scope().keySet());
        }
        if (spec.mode() == DestinationSpec.Mode.HISTORY) {
            key.add(AuditColumns.VALID_FROM);
        }
        return key;
    }

    /** Designs a column for each input that the table has no column for, in the source's order. */
    private List<TableColumn> missingColumns(Table table) {
        Map<String, Type> auditTypes = AuditColumns.newColumnTypes(spec);
        Set<String> mentioned = new HashSet<>(projection.named().keySet());
        mentioned.addAll(auditTypes.keySet());
        mentioned.addAll(projection.ignored());
        Map<String, Supplier<Type>> wanted = new LinkedHashMap<>();
        BiConsumer<String, SourceProjection.Input> want =
                (column, input) -> wanted.put(column, () -> type(column, input));
        projection.named().forEach((column, input) -> {
            if (column.equals(spec.id())) {
                want.accept(column, input);
            }
        });
        for (Column source : projection.own()) {
            projection.named().forEach((column, input) -> {
                if (input.label().equals(source.name())) {
                    want.accept(column, input);
                }
            });
            if (!projection.used().contains(source) && !Names.has(source.name(), mentioned)) {
                want.accept(source.name(), SourceProjection.Input.of(source));
            }
        }
        projection.named().forEach(want);
        auditTypes.forEach((column, type) -> wanted.put(column, () -> type));
        // A source's _id must not match the table's id if the source has an id too.
        Set<String> offered = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        offered.addAll(wanted.keySet());
        wanted.keySet().removeIf(column -> TableMapping.findColumn(column, table, sink)
                .filter(place -> place.name().equalsIgnoreCase(column) || !offered.contains(place.name()))
                .isPresent());
        return designed(wanted);
    }

    private List<TableColumn> designed(Map<String, Supplier<Type>> wanted) {
        Set<String> indexed = Stream.concat(uniqueKey().stream(), Stream.ofNullable(spec.id()))
                .map(Names::loose)
                .collect(Collectors.toSet());
        Map<String, String> taken = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        List<TableColumn> columns = new ArrayList<>();
        wanted.forEach((column, type) -> {
            TableColumn designed = sink.design(column, type.get(), indexed.contains(Names.loose(column)));
            String other = taken.put(designed.name(), column);
            if (other != null) {
                throw TableMapping.nameClash(designed.name(), List.of(other, column));
            }
            columns.add(designed.with(Trait.PLANNED, true));
        });
        return columns;
    }

    private Type type(String column, SourceProjection.Input input) {
        LookupSpec lookup = input.field().lookup();
        if (lookup == null) {
            boolean identifies = Names.has(column, spec.key())
                    || Names.has(column, spec.scope().keySet());
            return identifies
                    ? converter.get().keyType(input.source())
                    : converter.get().shownType(input.source());
        }
        LookupSpec last = lookup.tables().values().stream().findFirst().orElse(lookup);
        while (last.then() != null) {
            last = last.then();
        }
        String take = requireNonNull(last.take());
        TableName other = sink.tables().resolve(requireNonNull(last.table()));
        return Optional.ofNullable(planned.get(other))
                .or(() -> sink.tables().describe(other))
                .map(table -> table.column(take).type())
                .map(type -> type instanceof OpaqueType ? TextType.ANY : type)
                .orElseGet(() -> take.equals(spec.id())
                        ? UuidType.UUID
                        : projection
                                .rows()
                                .find(take)
                                .map(converter.get()::type)
                                .orElse(TextType.ANY));
    }

    /** A wider column for each one that refuses a value which the wider one would hold. */
    private Map<TableColumn, TableColumn> widened(Table table) {
        Map<TableColumn, TableColumn> candidates = new LinkedHashMap<>();
        List<String> needs = new ArrayList<>();
        TableMapping.inputs(projection, table, AuditColumns.of(spec, table).all(), sink)
                .forEach((column, input) -> {
                    if (column.is(Trait.PLANNED)
                            || (column.is(Trait.CHECKED) && !column.is(Trait.WIDENS))
                            || input.field().lookup() != null) {
                        return;
                    }
                    wider(column, input.source(), table).ifPresent(wider -> {
                        boolean round = requireNonNullElse(input.field().round(), spec.round());
                        candidates.put(column, wider);
                        Function<Type, String> as = type -> converter
                                .get()
                                .convert(input.source(), type, round)
                                .value();
                        needs.add("count(*) FILTER (%s IS NULL AND %s IS NOT NULL)"
                                .formatted(as.apply(column.type()), as.apply(wider.type())));
                    });
                });
        if (!needs.isEmpty()) {
            String query = "SELECT " + String.join(", ", needs) + " FROM "
                    + converter.get().relation();
            long[] counts = projection.rows().workspace().numbers(query);
            Iterator<Long> count = Arrays.stream(counts).iterator();
            candidates.keySet().removeIf(column -> count.next() == 0);
        }
        return candidates;
    }

    private Optional<TableColumn> wider(TableColumn column, Column source, Table table) {
        Type narrow = column.type();
        if (narrow.equals(DecimalType.ANY) || (narrow instanceof TextType text && text.length() == 0)) {
            return Optional.empty();
        }
        boolean indexed = table.keys().stream().anyMatch(key -> key.contains(column.name()));
        return Types.widened(narrow, Types.isNumber(narrow) ? converter.get().numberType(source) : narrow)
                .filter(type -> !narrow.holds(type))
                .map(type -> sink.design(column.name(), type, indexed))
                .filter(wider -> Types.isNumber(wider.type()) == Types.isNumber(narrow))
                .map(wider -> new TableColumn(column.name(), wider.type(), wider.declared(), column.traits()));
    }
}
