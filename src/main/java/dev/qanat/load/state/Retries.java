package dev.qanat.load.state;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.qanat.definition.Lineage;
import dev.qanat.definition.Query;
import dev.qanat.definition.SourceSpec;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.rows.BadRows;
import dev.qanat.rows.Column;
import dev.qanat.rows.Json;
import dev.qanat.rows.Origin;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.rows.TextFile;
import dev.qanat.rows.Workspace;
import dev.qanat.run.Run;
import dev.qanat.source.Source;
import dev.qanat.step.Steps;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Rejected rows that the source will not send again. They are kept with the table, and go through the steps again in
 * each run until they load or a newer version arrives. Their numbers are below zero, so every new row is later.
 */
public final class Retries {
    /** Each batch of them has a range of row numbers to itself. */
    private static final int BATCH_BITS = 44;

    private final List<Batch> batches = new ArrayList<>();
    private final List<Kept> waiting = new ArrayList<>();

    /** A row as it was at its origin. {@code key} is the text of its key in the table, if that could be read. */
    record Kept(
            String place,
            Map<String, String> columns,
            List<@Nullable String> cells,
            @Nullable String key) {
        String json() {
            return Json.write(Arrays.asList(place, columns, cells, key));
        }

        @SuppressWarnings("unchecked")
        static Kept of(String json) {
            List<?> parts = (List<?>) requireNonNull(Json.read(json));
            return new Kept(
                    (String) parts.get(0),
                    (Map<String, String>) parts.get(1),
                    (List<@Nullable String>) parts.get(2),
                    (String) parts.get(3));
        }
    }

    private record Batch(Rows rows, long first) {}

    static List<Kept> kept(Bookmark bookmark) {
        return bookmark.all(Bookmark.RETRY).values().stream().map(Kept::of).toList();
    }

    /** Takes the kept rows through the steps, and gives them together with the new ones. */
    Rows join(Rows fresh, List<Kept> kept, Run run, Lineage lineage) {
        List<Kept> due = lineage.root().source().incremental() == null
                ? kept
                : notSentAgain(kept, fresh.origin(), run.workspace());
        due.stream()
                .collect(Collectors.groupingBy(Kept::columns, LinkedHashMap::new, Collectors.toList()))
                .values()
                .forEach(alike -> {
                    try {
                        batches.add(new Batch(shaped(alike, run, lineage).stored(), 0));
                    } catch (Failure e) {
                        // Rows that the steps cannot even work on must not stop the new ones for ever.
                        LoggerFactory.getLogger(Retries.class)
                                .warn(
                                        "{} that were rejected earlier must wait. {}",
                                        Wording.count(alike.size(), "row"),
                                        e.message());
                        waiting.addAll(alike);
                    }
                });
        for (int i = 0; i < batches.size(); i++) {
            batches.set(i, new Batch(batches.get(i).rows(), (long) (i - batches.size()) << BATCH_BITS));
        }
        return batches.isEmpty() ? fresh : union(fresh);
    }

    private static List<Kept> notSentAgain(List<Kept> kept, Origin origin, Workspace workspace) {
        if (kept.isEmpty() || origin.columns().isEmpty()) {
            return kept;
        }
        try (TextFile file = new TextFile(workspace, 2)) {
            for (int i = 0; i < kept.size(); i++) {
                Kept row = kept.get(i);
                List<String> names = List.copyOf(row.columns().keySet());
                file.add(Integer.toString(i));
                file.add(Json.write(origin.columns().stream()
                        .map(column ->
                                names.contains(column.name()) ? row.cells().get(names.indexOf(column.name())) : null)
                        .toList()));
            }
            String cells = origin.columns().stream().map(Column::text).collect(joining(", "));
            return workspace.list(
                    "SELECT c0::INTEGER FROM %s k ANTI JOIN (SELECT CAST([%s] AS VARCHAR[]) AS cells FROM %s) o ON o.cells = CAST(k.c1::JSON AS VARCHAR[]) ORDER BY 1"
                            .formatted(file.relation(), cells, origin.relation()),
                    row -> kept.get(row.getInt(1)));
        }
    }

    private static Rows shaped(List<Kept> alike, Run run, Lineage lineage) {
        Workspace workspace = run.workspace();
        List<Column> columns = new ArrayList<>();
        alike.get(0).columns().forEach((name, type) -> columns.add(Fields.column(name, type)));
        String relation;
        try (TextFile file = new TextFile(workspace, columns.size() + 1)) {
            for (int i = 0; i < alike.size(); i++) {
                alike.get(i).cells().forEach(file::add);
                file.add(Integer.toString(i));
            }
            relation = workspace.view("SELECT %s, k.c%s::BIGINT AS %s, NULL::VARCHAR AS %s FROM %s k"
                    .formatted(
                            Sql.each(
                                    columns.size(),
                                    ", ",
                                    i -> columns.get(i).type().restore("k.c" + i) + " AS "
                                            + columns.get(i).sql()),
                            columns.size(),
                            Rows.ROW,
                            Rows.PROBLEM,
                            file.relation()));
        }
        SourceSpec source = lineage.root().source();
        Rows rows = Rows.from(
                workspace,
                Origin.of(row -> alike.get((int) row).place(), relation, columns),
                source.notation(),
                Rows.Extent.about(alike.size()));
        rows = lineage.restart() == 0 ? Source.typed(rows, source) : rows;
        int step = 0;
        for (Query query : lineage.queries()) {
            for (String id : query.steps().keySet()) {
                rows = step++ < lineage.restart() ? rows : Steps.apply(run, query, id, rows);
            }
        }
        return rows;
    }

    /** A column whose type differs between the parts goes on as text, which the table's own type then reads. */
    private Rows union(Rows fresh) {
        List<Batch> parts = new ArrayList<>(batches);
        if (!fresh.columns().isEmpty()) {
            parts.add(new Batch(fresh, 0));
        }
        List<Column> columns = parts.get(parts.size() - 1).rows().columns().stream()
                .map(column -> parts.stream().allMatch(part -> part.rows()
                                .find(column.name())
                                .filter(own -> own.written() == null
                                        && own.renamed(column.name()).equals(column))
                                .isPresent())
                        ? column
                        : Column.untyped(column.name()))
                .toList();
        String query = parts.stream()
                .map(part -> "SELECT %s + %s AS %1$s, %s, %s FROM %s"
                        .formatted(
                                Rows.ROW,
                                part.first(),
                                Rows.PROBLEM,
                                columns.stream()
                                        .map(column -> part.rows()
                                                        .find(column.name())
                                                        .map(own -> column.untyped() ? own.text() : own.sql())
                                                        .orElse("NULL::VARCHAR")
                                                + " AS " + column.sql())
                                        .collect(joining(", ")),
                                part.rows().relation()))
                .collect(joining(" UNION ALL "));
        return fresh.derive(query, columns).stored();
    }

    /** The retried rows that are bad again, in a relation of mapped rows. */
    public List<BadRows> stillBad(String mapped, Workspace workspace) {
        return batches.stream()
                .map(batch -> new BadRows(
                        workspace,
                        workspace.view("SELECT * REPLACE (%s - %s AS %1$s) FROM %s WHERE %1$s >= %2$s AND %1$s < %s"
                                .formatted(
                                        Rows.ROW,
                                        "(" + batch.first() + ")",
                                        mapped,
                                        batch.first() + (1L << BATCH_BITS))),
                        batch.rows().origin()))
                .toList();
    }

    /**
     * What to keep for the next run.
     *
     * @param key SQL for a row's key as text, in the relations of {@code bad}
     */
    List<Kept> next(List<BadRows> bad, String key) {
        List<Kept> next = new ArrayList<>(waiting);
        for (BadRows rows : bad) {
            Origin origin = rows.origin();
            Map<String, String> columns = Fields.describe(origin.columns());
            // Rows made from one source row go back together, and a row whose cells fit no columns can never load.
            String query = """
                    SELECT n, bad.key, cells FROM (
                        SELECT %s >> %s AS n, any_value(%s) AS key FROM %s WHERE %s IS NOT NULL AND (%5$s -> 3) IS NULL GROUP BY 1) bad
                    JOIN (SELECT %1$s AS n, to_json(CAST([%s] AS VARCHAR[])) AS cells FROM %s) USING (n) ORDER BY n""".formatted(
                            Rows.ROW,
                            origin.shift(),
                            key,
                            rows.relation(),
                            Rows.PROBLEM,
                            origin.columns().stream().map(Column::text).collect(joining(", ")),
                            origin.relation());
            if (rows.count() > 0) {
                rows.workspace()
                        .forEach(
                                query,
                                row -> next.add(Kept.of("["
                                        + Json.write(origin.places().apply(row.getLong(1))) + "," + Json.write(columns)
                                        + "," + row.getString(3) + "," + Json.write(row.getString(2)) + "]")));
            }
        }
        return next;
    }
}
