package dev.qanat.load.map;

import static java.util.Objects.requireNonNull;

import dev.qanat.definition.LookupSpec;
import dev.qanat.failure.Wording;
import dev.qanat.rows.Column;
import dev.qanat.rows.Converter;
import dev.qanat.rows.Problem;
import dev.qanat.rows.Sql;
import dev.qanat.rows.type.TimestampType;
import dev.qanat.rows.type.Type;
import dev.qanat.table.Filter;
import dev.qanat.table.Lookup;
import dev.qanat.table.Table;
import dev.qanat.table.TableColumn;
import dev.qanat.table.TableName;
import dev.qanat.table.Tables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Resolves the lookups in {@code fields}: plain ones, those with a table for each kind of row, and chains of them.
 *
 * @param pendingTables gives the future rows of a table that this run has not finished writing
 */
public record FieldLookups(
        Tables tables, Function<TableName, Optional<PendingTable>> pendingTables, Map<String, Table> described) {

    /** The lookups of a mapping. Their tables are described now, so that {@link #inputs} needs no connection. */
    public static FieldLookups of(
            TableMapping mapping, Tables tables, Function<TableName, Optional<PendingTable>> pendingTables) {
        Map<String, Table> described = new HashMap<>();
        for (String name : mapping.spec().lookupTables()) {
            TableName resolved = tables.resolve(name);
            Optional<Table> known = resolved.equals(mapping.table().name())
                    ? Optional.of(mapping.table())
                    : pendingTables.apply(resolved).map(PendingTable::table);
            described.put(name, known.orElseGet(() -> tables.table(name)));
        }
        return new FieldLookups(tables, pendingTables, described);
    }

    /** These lookups, resolved against the rows that the tables have now. */
    public FieldLookups withoutPendingTables() {
        return new FieldLookups(tables, name -> Optional.empty(), described);
    }

    /** These lookups, with one more {@link PendingTable}. */
    FieldLookups with(PendingTable own) {
        return new FieldLookups(
                tables,
                name -> name.equals(own.table().name()) ? Optional.of(own) : pendingTables.apply(name),
                described);
    }

    /** Whether a value may be unknown until rows of this run are written, in the mapping's table or another. */
    public boolean mayBePending(TableMapping mapping) {
        return described.values().stream()
                .map(Table::name)
                .anyMatch(name -> name.equals(mapping.table().name())
                        || pendingTables.apply(name).isPresent());
    }

    /** The tables that a mapped column looks into. */
    Stream<TableName> tablesOf(ColumnMapping columnMapping) {
        return Stream.ofNullable(columnMapping.lookup())
                .flatMap(LookupSpec::tableNames)
                .map(name -> requireNonNull(described.get(name)).name());
    }

    /** A table whose rows are not all written or deleted yet. */
    public interface PendingTable {
        Table table();

        /** A relation of the table's future rows that meet the filter, with these columns and {@code pending}. */
        String rows(List<TableColumn> columns, Filter filter);
    }

    private static List<LookupSpec> branches(ColumnMapping columnMapping) {
        LookupSpec lookup = requireNonNull(columnMapping.lookup());
        return lookup.tables().isEmpty()
                ? List.of(lookup)
                : List.copyOf(lookup.tables().values());
    }

    private Table table(LookupSpec lookup) {
        return requireNonNull(described.get(lookup.table()));
    }

    /** The select items for a mapped column's input. Adds to {@code problems}. */
    List<String> inputs(ColumnMapping columnMapping, int index, Converter converter, List<String> problems) {
        Column source = columnMapping.source();
        Column by = columnMapping.input().by();
        if (searchesAllTables(columnMapping)) {
            return List.of(source.text() + " AS c" + index, "0 AS b" + index);
        }
        List<String> kinds =
                List.copyOf(requireNonNull(columnMapping.lookup()).tables().keySet());
        String branch = by == null ? "0" : branch(by, kinds);
        if (by != null) {
            problems.add(Problem.when(
                    source.text() + " IS NOT NULL AND " + branch + " IS NULL",
                    by.name(),
                    by.text(),
                    Sql.text("is not one of " + Wording.list(kinds))));
        }
        List<String> texts = new ArrayList<>();
        for (LookupSpec lookup : branches(columnMapping)) {
            String mine = "CASE WHEN " + branch + " = " + texts.size() + " THEN ";
            List<String> parts = new ArrayList<>();
            BiConsumer<Column, TableColumn> part = (input, matched) -> {
                parts.add(text(input, matched.type(), converter));
                if (converter.hasAssumedPlain()) {
                    // An input that is not plain may still match, once its spelling is known.
                    problems.add(mine
                            + converter.convert(input, matched.type(), false).problem() + " END");
                }
            };
            part.accept(source, table(lookup).column(requireNonNull(lookup.match())));
            for (LookupSpec level = lookup; level != null; level = level.then()) {
                Table table = table(level);
                level.and()
                        .forEach((column, input) -> part.accept(converter.rows().column(input), table.column(column)));
            }
            texts.add(mine + packed(parts, Sql.first(parts)) + " END");
        }
        return List.of(Sql.first(texts) + " AS c" + index, branch + " AS b" + index);
    }

    /** SQL for the index of the kind that the column {@code by} names. */
    private static String branch(Column by, List<String> kinds) {
        IntFunction<String> when =
                k -> "WHEN lower(" + by.text() + ") = lower(" + Sql.text(kinds.get(k)) + ") THEN " + k;
        return "CASE " + Sql.each(kinds.size(), " ", when) + " END";
    }

    /** SQL for an input as plain text, to be matched with a column of this type. */
    private static String text(Column input, Type type, Converter converter) {
        String plain = converter.plain(input, type);
        // The text alone would not say which zone its source is in.
        return type instanceof TimestampType time && time.zoned()
                ? Sql.first(List.of(
                        time.format(converter.convert(input, time, false).value()), plain))
                : plain;
    }

    /** Whether the mapped column's input is looked for in each of several tables, since no column says which. */
    private static boolean searchesAllTables(ColumnMapping columnMapping) {
        return columnMapping.input().by() == null && branches(columnMapping).size() > 1;
    }

    /** SQL that packs texts into one input, as a JSON array if there are several. It is null if {@code nullIf} is. */
    private static String packed(List<String> texts, String nullIf) {
        return texts.size() == 1
                ? texts.get(0)
                : "CASE WHEN " + nullIf + " IS NOT NULL THEN CAST(to_json([" + String.join(", ", texts)
                        + "]) AS VARCHAR) END";
    }

    /** Adds to a revision the value that the mapped column's input leads to, or the reason why it leads nowhere. */
    void resolve(ColumnMapping columnMapping, int index, boolean key, MappedRows rows, MappedRows.Revision revision) {
        List<LookupSpec> branches = branches(columnMapping);
        LookupSpec spec = requireNonNull(columnMapping.lookup());
        boolean optional = spec.optional();
        String input = "m.c" + index;
        String answers = Sql.each(branches.size(), " UNION ALL ", k -> {
            String inputs = "(SELECT DISTINCT %s AS v0 FROM %s m WHERE m.b%s = %s AND %1$s IS NOT NULL)"
                    .formatted(input, rows.relation(), index, searchesAllTables(columnMapping) ? 0 : k);
            return "SELECT " + k + " AS branch, * FROM "
                    + follow(branches.get(k), inputs, optional || searchesAllTables(columnMapping));
        });
        if (searchesAllTables(columnMapping)) {
            String all = Wording.list(spec.tables().keySet());
            String refusal = Lookup.refusal("count(*) FILTER (text IS NOT NULL OR pending)", all, optional);
            answers = """
                    SELECT 0 AS branch, input, any_value(text) AS text, coalesce(any_value(refusal), %s) AS refusal, bool_or(pending) AS pending
                    FROM (%s) GROUP BY input""".formatted(refusal, answers);
        }
        String typed =
                "(SELECT *, " + columnMapping.type().parse("text", new Type.ParseOptions("UTC", columnMapping.round()))
                        + " AS value FROM (" + answers + "))";
        String answer =
                revision.join(typed, alias -> alias + ".branch = m.b" + index + " AND " + alias + ".input = " + input);
        String label = columnMapping.label();
        revision.replace(Sql.column(index), answer + ".value");
        revision.flag(Problem.when(answer + ".refusal IS NOT NULL", label, input, answer + ".refusal"), key);
        revision.flag(
                Problem.when(
                        answer + ".value IS NULL AND " + answer + ".text IS NOT NULL",
                        label,
                        input,
                        "'leads to \"' || " + answer + ".text || '\", which ' || "
                                + columnMapping.type().parseError(answer + ".text")),
                key);
        if (tablesOf(columnMapping).anyMatch(name -> pendingTables.apply(name).isPresent())) {
            revision.defer(index, answer + ".pending");
        }
        revision.flag(
                "CASE WHEN " + answer + ".pending IS NOT true THEN " + columnMapping.nullProblem(answer + ".value", key)
                        + " END",
                key);
    }

    /** A relation with the columns input, text (plain, for the value that it leads to), refusal and pending. */
    private String follow(LookupSpec spec, String inputs, boolean optional) {
        Table table = table(spec);
        List<TableColumn> match =
                table.columns(Stream.concat(Stream.of(requireNonNull(spec.match())), spec.and().keySet().stream())
                        .toList());
        TableColumn take = table.column(requireNonNull(spec.take()));
        Filter filter = Filter.of(table, spec.where(), tables.workspace());
        Lookup lookup = new Lookup(tables, table, match, List.of(take));
        int size = 1 + spec.furtherInputs().size();
        IntFunction<String> part = i -> size == 1 ? "i.v0" : "(i.v0 ->> " + i + ")";
        String asked = size == 1
                ? inputs
                : "(SELECT DISTINCT " + Sql.each(match.size(), ", ", i -> part.apply(i) + " AS v" + i) + " FROM "
                        + inputs + " i)";
        List<TableColumn> wanted =
                Stream.concat(match.stream(), Stream.of(take)).toList();
        String answer = pendingTables
                .apply(table.name())
                .map(pending -> lookup.among(asked, pending.rows(wanted, filter)))
                .orElseGet(() -> lookup.inTable(asked, filter));
        String taken = "CASE WHEN matches = 1 THEN " + take.type().format("c0") + " END";
        // The inputs that this table has not matched go on to the next.
        List<String> onward = Stream.concat(
                        Stream.of(taken), IntStream.range(match.size(), size).mapToObj(part))
                .toList();
        String place = spec.table() + "." + String.join(" and ", TableColumn.names(match));
        String refusal = Lookup.refusal("matches", place, optional || spec.optional());
        String same = Sql.each(match.size(), " AND ", i -> "f.v" + i + " IS NOT DISTINCT FROM " + part.apply(i));
        String from = size == 1 ? answer + " i" : inputs + " i JOIN " + answer + " f ON " + same;
        String found = "(SELECT i.v0 AS input, %s AS text, %s AS refusal, pending FROM %s)"
                .formatted(packed(onward, taken), refusal, from);
        if (spec.then() == null) {
            return found;
        }
        String next = follow(
                spec.then(),
                "(SELECT DISTINCT text AS v0 FROM " + found + " WHERE text IS NOT NULL)",
                optional || spec.optional());
        return """
                (SELECT a.input, b.text, coalesce(a.refusal, 'leads to "' || a.text || '", which ' || b.refusal) AS refusal,
                        a.pending OR coalesce(b.pending, false) AS pending
                 FROM %s a LEFT JOIN %s b ON b.input = a.text)""".formatted(found, next);
    }
}
