package dev.qanat.checkpoint;

import static java.util.stream.Collectors.joining;

import dev.qanat.definition.ConnectionSpec;
import dev.qanat.definition.DestinationSpec;
import dev.qanat.definition.FieldSpec;
import dev.qanat.definition.IncrementalSpec;
import dev.qanat.definition.PowerQueryFile;
import dev.qanat.definition.PowerQuerySourceSpec;
import dev.qanat.definition.SourceSpec;
import dev.qanat.definition.bind.Specs;
import dev.qanat.failure.Secrets;
import dev.qanat.rows.Column;
import dev.qanat.rows.Json;
import dev.qanat.rows.Names;
import dev.qanat.rows.Typing;
import dev.qanat.run.Run;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The digests by which a checkpoint tells whether a load's definition has changed. */
record DefinitionFingerprint(LoadDefinition load) {
    /** The keys that select a source's rows; a change voids the watermark. Stored digests depend on their order. */
    private static final List<String> IDENTITY = List.of(
            "file",
            "connection",
            "table",
            "query",
            "http",
            "method",
            "body",
            "params",
            "camel",
            "m",
            "sheet",
            "records",
            "use",
            "with");

    /** The keys that say how values are read. Stored digests depend on their order, here and below. */
    private static final List<String> SOURCE_KEYS = List.of(
            "file-column",
            "sheets",
            "sheet-column",
            "range",
            "fill-merged",
            "columns",
            "lists",
            "format",
            "entry",
            "header-row",
            "skip-footer",
            "delimiter",
            "quote",
            "escape",
            "widths",
            "encoding",
            "locale",
            "date-format",
            "zone",
            "nulls",
            "types");

    private static final List<String> DESTINATION_KEYS = List.of("delete-when", "fields", "name", "schema");

    /**
     * A digest of the parts that decide what a load makes of a source's row. Rows that were loaded under another digest
     * are out of date, which calls for a {@link FullRefresh}.
     */
    String digest() {
        // A new way of reading files is meant for new ones, and might misread the old.
        return StateTable.digest(List.of(
                steps(),
                Specs.tree(load.destination(), DESTINATION_KEYS),
                load.source().picksNew() ? Map.of() : readOptions()));
    }

    /** A digest of how one column is filled from the query's column {@code from}. {@code read} is the source's columns. */
    String digest(String from, FieldSpec field, List<Column> read) {
        Object way = load.lineage()
                .sourceColumn(from)
                .flatMap(name -> Names.find(name, read, Column::name))
                .<Object>map(column -> List.of(
                        column.name(),
                        load.lineage().steps().stream()
                                .map(step -> step.properties().casts())
                                .filter(casts -> !casts.isEmpty())
                                .toList()))
                .orElseGet(this::steps);
        return StateTable.digest(List.of(way, Specs.tree(field), readOptions())).substring(0, 12);
    }

    /** Whether a column's name occurs in the text of the steps or the fields. */
    boolean mentions(String column) {
        return Typing.mentions(Json.write(List.of(steps(), Specs.tree(load.destination(), DESTINATION_KEYS))), column);
    }

    /** Whether the table gets a column for any that the source gains. */
    boolean addsColumns() {
        return evolves()
                && load.lineage().steps().stream()
                        .noneMatch(step -> step.properties().limitsColumns());
    }

    boolean evolves() {
        return load.destination().schema() == DestinationSpec.Schema.EVOLVE;
    }

    /** The load's steps, and those of the queries that its rows are joined with. */
    private List<Map<String, Object>> steps() {
        return load.run().dataflow().queries().stream()
                .filter(other -> load.lineage().queries().stream()
                        .anyMatch(query -> query.equals(other)
                                || query.reads().contains(other.name())
                                || query.joins(other.name())))
                .flatMap(query -> query.steps().values().stream())
                .map(step -> Specs.tree(step.spec()))
                .toList();
    }

    /** How the source's values are read. */
    private Map<String, Object> readOptions() {
        Map<String, Object> keys = Specs.tree(load.source(), SOURCE_KEYS);
        if (load.source() instanceof PowerQuerySourceSpec document) {
            String file = load.run().fill(document.m());
            keys.put(
                    "m",
                    PowerQueryFile.read(load.run().path(file), file)
                            .source()
                            .text()
                            .lines()
                            .toList());
        }
        return keys;
    }

    /** A digest of the settings that decide which rows the source gives. */
    String ofSource() {
        SourceSpec spec = load.source();
        Run run = load.run();
        Map<String, Object> tree = Specs.tree(spec, IDENTITY);
        String text = Json.write(tree);
        Map<String, String> parameters = run.parameters().texts();
        // A parameter in a step's filter has left rows behind the watermark, so it is part of the identity.
        String picking = load.lineage().steps().stream()
                .flatMap(step -> step.properties().rowFilter().stream())
                .collect(joining(" "));
        // Any parameter may be one of a Power Query document's.
        parameters
                .keySet()
                .removeIf(name -> !(spec instanceof PowerQuerySourceSpec)
                        && !Typing.mentions(text, name)
                        && !Typing.mentions(picking, "$" + name));
        String connection = spec.connection();
        String address = connection == null || connection.equals(ConnectionSpec.LOCAL)
                ? ""
                : Secrets.withoutPassword(run.address(connection));
        IncrementalSpec cursor = spec.incremental();
        String place = Specs.tree(spec, List.of("file", "table")).values().stream()
                .map(String::valueOf)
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

    /** A digest of what, besides its source, decides which rows a load gives its table. It outlasts a rename. */
    String ofSelection() {
        return StateTable.digest(Arrays.asList(
                Specs.tree(load.source()).get("queue"),
                load.lineage().steps().stream()
                        .map(step -> new TreeMap<>(Specs.tree(step.spec())))
                        .toList(),
                new TreeMap<>(load.destination().scope())));
    }
}
