package dev.qanat.load.state;

import static java.util.stream.Collectors.joining;

import dev.qanat.definition.DestinationSpec;
import dev.qanat.definition.FieldSpec;
import dev.qanat.definition.Lineage;
import dev.qanat.definition.StepSpec;
import dev.qanat.rows.Column;
import dev.qanat.rows.Json;
import dev.qanat.rows.Names;
import dev.qanat.rows.Origin;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.rows.TextFile;
import dev.qanat.rows.Workspace;
import dev.qanat.source.Reading;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the rows that a source gave say about those kept for retrying. It goes by the source's own cells, since a step may
 * drop a newer version, or make other rows of it, before any key is compared.
 *
 * @param rows those in the window, before any step
 * @param identities sets of the source's columns, each of which tells that two rows are versions of one
 * @param recheck set if rows that have left the source are to leave the table
 */
record Arrivals(Rows rows, List<List<String>> identities, List<String> sourceKey, Reading.@Nullable Recheck recheck) {

    /** {@code key} is the table's key, which is empty if rows are only appended. */
    static Arrivals of(Reading reading, Lineage lineage, DestinationSpec spec, List<String> key) {
        List<List<String>> identities = Stream.concat(Stream.of(reading.key()), identities(lineage, spec, key).stream())
                .filter(columns ->
                        !columns.isEmpty() && has(reading.rows().origin().columns(), columns))
                .toList();
        return new Arrivals(
                reading.rows(), identities, reading.key(), spec.deletesMissing() ? reading.recheck() : null);
    }

    /** The source's names for the key, and for the parent's, as far as the steps only carry them along. */
    static List<List<String>> identities(Lineage lineage, DestinationSpec spec, List<String> key) {
        boolean unnests = lineage.steps().stream().anyMatch(StepSpec::unnests);
        List<List<String>> identities = new ArrayList<>();
        for (List<String> columns : List.of(
                unnests ? List.<String>of() : key,
                spec.parent() == null ? List.<String>of() : spec.parent().key())) {
            List<String> traced = columns.stream()
                    .map(column -> field(spec, column).map(FieldSpec::from).orElse(column))
                    .flatMap(column -> lineage.namesake(column).stream())
                    .toList();
            if (!columns.isEmpty() && traced.size() == columns.size()) {
                identities.add(traced);
            }
        }
        return identities;
    }

    static Optional<FieldSpec> field(DestinationSpec spec, String column) {
        return Names.find(column, spec.fields().keySet(), name -> name).map(spec.fields()::get);
    }

    static boolean has(List<Column> columns, List<String> names) {
        return names.stream()
                .allMatch(name -> Names.find(name, columns, Column::name).isPresent());
    }

    /** Of kept rows that are as the source gave them, those that it has not replaced, sent again or deleted. */
    List<Kept> unanswered(List<Kept> kept, boolean resends) {
        Origin origin = rows.origin();
        // The origin also has the rows outside the window, which no step sees.
        String arrived = "%s WHERE %s IN (SELECT %2$s FROM %s)".formatted(origin.relation(), Rows.ROW, rows.relation());
        List<Kept> open = resends ? notIn(kept, origin.columns(), arrived, rows.workspace()) : kept;
        for (List<String> identity : identities) {
            List<Column> columns = identity.stream()
                    .map(name -> Names.require(name, origin.columns(), Column::name, "the rows"))
                    .toList();
            String known =
                    Sql.each(columns.size(), "", i -> " AND " + columns.get(i).text() + " IS NOT NULL");
            open = notIn(open, columns, arrived + known, rows.workspace());
        }
        return recheck == null || sourceKey.isEmpty() || open.isEmpty() ? open : stillThere(open, recheck);
    }

    private List<Kept> stillThere(List<Kept> kept, Reading.Recheck source) {
        Set<List<@Nullable String>> gone = new HashSet<>();
        try (TextFile file = new TextFile(rows.workspace(), sourceKey.size())) {
            for (Kept row : kept) {
                List<@Nullable String> key = row.cells(sourceKey);
                if (!key.contains(null) && gone.add(key)) {
                    key.forEach(file::add);
                }
            }
            String present = source.present(sourceKey, "FROM " + file.relation());
            String cells = Sql.each(sourceKey.size(), ", ", Sql::column);
            rows.workspace()
                    .forEach(
                            "SELECT to_json([" + cells + "]) FROM " + present,
                            row -> gone.remove((List<?>) Json.read(row.getString(1))));
        }
        return kept.stream().filter(row -> !gone.contains(row.cells(sourceKey))).toList();
    }

    /** The kept rows whose cells in these columns are those of no row of a relation. */
    static List<Kept> notIn(List<Kept> kept, List<Column> columns, String from, Workspace workspace) {
        if (kept.isEmpty() || columns.isEmpty()) {
            return kept;
        }
        List<String> names = columns.stream().map(Column::name).toList();
        try (TextFile file = new TextFile(workspace, 2)) {
            for (int i = 0; i < kept.size(); i++) {
                file.add(Integer.toString(i));
                file.add(Json.write(kept.get(i).cells(names)));
            }
            return workspace.list(
                    "SELECT c0::INTEGER FROM %s k ANTI JOIN (SELECT CAST([%s] AS VARCHAR[]) AS cells FROM %s) o ON o.cells = CAST(k.c1::JSON AS VARCHAR[]) ORDER BY 1"
                            .formatted(
                                    file.relation(),
                                    columns.stream().map(Column::text).collect(joining(", ")),
                                    from),
                    row -> kept.get(row.getInt(1)));
        }
    }
}
