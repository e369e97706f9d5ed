package dev.qanat.checkpoint;

import static java.util.stream.Collectors.toSet;

import dev.qanat.definition.SourceSpec;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.rows.Column;
import dev.qanat.rows.ColumnSpellings;
import dev.qanat.rows.Names;
import dev.qanat.rows.Rows;
import dev.qanat.rows.type.NestedType;
import dev.qanat.run.StepTrace;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A JSON or XML source's rows, padded with the fields that earlier runs saw. Both formats leave out a field that has no
 * value, so a few new rows often lack one that steps and tables expect.
 *
 * @param absent the fields that were added, as nulls
 */
record AbsentFields(Rows rows, List<String> absent) {

    static AbsentFields padded(Rows rows, SourceSpec spec, List<StoredCheckpoint> checkpoints) {
        // A stream's steps run even on no rows, which shows whether the steps or a message are at fault.
        if (!spec.omitsNulls() || (rows.columns().isEmpty() && !spec.isStream())) {
            return new AbsentFields(rows, List.of());
        }
        Map<String, String> known = new LinkedHashMap<>();
        checkpoints.forEach(stored -> known.putAll(stored.columns()));
        return padded(rows, known);
    }

    /**
     * Pads the retry rows of a source that is not JSON or XML with the columns that it has gained since. Fails if it
     * has also lost one, as by a rename, since the rows would then load without that value.
     */
    static Rows withNewColumns(Rows retried, Map<String, String> now) {
        AbsentFields padded = padded(retried, now);
        List<String> lost = retried.columns().stream()
                .map(Column::name)
                .filter(name -> !Names.has(name, now.keySet()))
                .toList();
        if (!lost.isEmpty() && !padded.absent().isEmpty()) {
            throw Failure.data("The source had " + Wording.list(lost) + " then, and has "
                    + Wording.list(padded.absent()) + " now. Send these rows again, or run with --full.");
        }
        return padded.rows();
    }

    private static AbsentFields padded(Rows rows, Map<String, String> fields) {
        List<Rows.Projection> projections = new ArrayList<>();
        rows.columns()
                .forEach(column -> projections.add(new Rows.Projection(
                        column.renamed(earlierName(column.name(), fields.keySet())), column.sql())));
        List<String> names =
                projections.stream().map(each -> each.column().name()).toList();
        ColumnSpellings spellings = new ColumnSpellings();
        spellings.keepApart(names);
        spellings.keepApart(fields.keySet());
        Set<String> present = names.stream().map(spellings::key).collect(toSet());
        Map<String, String> absent = new LinkedHashMap<>(fields);
        absent.keySet().removeIf(name -> present.contains(spellings.key(name)) || isNowNested(name, rows, fields));
        absent.forEach((name, type) -> projections.add(StepTrace.nulls(name, type)));
        boolean same =
                projections.stream().map(Rows.Projection::column).toList().equals(rows.columns());
        return new AbsentFields(same ? rows : rows.project(projections), List.copyOf(absent.keySet()));
    }

    /** Whether an XML attribute that stood beside its element's text is now inside a nested value, and so is not absent. */
    private static boolean isNowNested(String name, Rows rows, Map<String, String> known) {
        String json = NestedType.JSON.sql();
        return rows.notation().xml()
                && rows.columns().stream()
                        .anyMatch(column -> column.type().equals(NestedType.JSON)
                                && !known.getOrDefault(column.name(), json).equals(json)
                                && name.startsWith(column.name() + "_"));
    }

    /** A field that was numbered for its letter case, as Id is beside id, keeps that name in rows that lack the other. */
    private static String earlierName(String name, Set<String> known) {
        String numbered = ColumnSpellings.numbered(name, 2);
        boolean twin = !known.contains(name)
                && known.contains(numbered)
                && known.stream().anyMatch(name::equalsIgnoreCase);
        return twin ? numbered : name;
    }

    /** The columns' names and types, as a checkpoint stores them. */
    static Map<String, String> describe(List<Column> columns) {
        Map<String, String> types = new LinkedHashMap<>();
        columns.forEach(column ->
                types.put(column.name(), column.untyped() ? "" : column.type().sql()));
        return types;
    }

    /** Whether there is a column for each of the names. */
    static boolean hasColumns(List<Column> columns, Collection<String> names) {
        return names.stream()
                .allMatch(name -> Names.find(name, columns, Column::name).isPresent());
    }
}
