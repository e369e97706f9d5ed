package dev.qanat.checkpoint;

import static java.util.stream.Collectors.joining;

import dev.qanat.definition.Lineage;
import dev.qanat.definition.QueryStep;
import dev.qanat.rows.BadRows;
import dev.qanat.rows.Json;
import dev.qanat.rows.Origin;
import dev.qanat.rows.Rows;
import dev.qanat.rows.SqlTemplate;
import dev.qanat.rows.Workspace;
import dev.qanat.rows.spelling.Notation;
import dev.qanat.run.Run;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides, for each of a load's bad rows, from which step it can be retried, and collects the rows for the checkpoint. */
final class RetryCollector {
    private final Run run;
    private final Lineage lineage;
    private final RetryReplay replay;
    private final @Nullable String key;
    private final boolean versioned;

    private final List<Part> parts = new ArrayList<>();
    private boolean someNeedRereading;

    /** Bad rows that had been through {@code start} steps at their origin, and SQL for their key. */
    private record Part(BadRows rows, int start, String key, boolean traced) {}

    /**
     * @param key SQL for a row's key as text, among the rows that reached the table; null if there is none
     * @param versioned whether the source's own cells tell when a newer version of a row arrives
     */
    RetryCollector(LoadDefinition load, RetryReplay replay, @Nullable String key, boolean versioned) {
        this.run = load.run();
        this.lineage = load.lineage();
        this.replay = replay;
        this.key = key;
        this.versioned = versioned;
    }

    /** Adds bad rows that reached the table. */
    void add(BadRows rows) {
        add(rows, replay.start(rows.origin()).orElseGet(lineage::stepsUpToLastNewRows), true);
    }

    /** Adds bad rows that did not get past a sql or route step, unless they are another query's. */
    void addStopped(BadRows rows) {
        replay.start(rows.origin()).ifPresent(start -> add(rows, start, false));
    }

    private void add(BadRows rows, int start, boolean arrived) {
        String known = arrived && key != null ? key : "NULL::VARCHAR";
        Optional<RejectTracer.Split> split = replay.source(rows.origin())
                .filter(source -> start > 0 && rows.count() > 0)
                .flatMap(source ->
                        new RejectTracer(lineage, key != null && versioned).split(rows, start, known, source));
        split.ifPresent(found -> add(new Part(found.traced(), 0, RejectTracer.KEY, arrived), arrived));
        add(new Part(split.map(RejectTracer.Split::rest).orElse(rows), start, known, false), arrived);
    }

    /** A row whose cells fit no columns can never load. */
    private void add(Part part, boolean arrived) {
        String loadable = "FROM %s WHERE %s IS NOT NULL AND (%2$s -> 3) IS NULL";
        if (!run.workspace().exists(loadable.formatted(part.rows().relation(), Rows.PROBLEM))) {
            return;
        }
        // Retried alone, a row would be its own aggregate. A row with an unknown key might overwrite its newer version.
        boolean retriableAlone = lineage.steps().stream().skip(part.start()).noneMatch(QueryStep::partial)
                && (arrived || key == null || (part.start() == 0 && versioned));
        if (retriableAlone) {
            parts.add(part);
        }
        someNeedRereading |=
                !retriableAlone || lineage.steps().stream().limit(part.start()).anyMatch(this::dependsOnOtherData);
    }

    /** Whether a step may give the same row other values in a later run. */
    private boolean dependsOnOtherData(QueryStep step) {
        return step.properties().readsOutside()
                || run.dataflow().queries().stream()
                        .anyMatch(other -> !lineage.queries().contains(other)
                                && step.properties().mentions(other.name()));
    }

    /** Whether some bad rows can load only by being reread with the rows around them. That needs a key. */
    boolean needsRereading() {
        return someNeedRereading && key != null;
    }

    /** A source row that stands for several bad ones is kept once. */
    RetryRows rows(Notation notation) {
        RetryRows retryRows = RetryRows.NONE;
        List<Part> done = new ArrayList<>();
        for (Part part : parts.stream()
                .sorted(Comparator.comparing(each -> !each.key().equals(RejectTracer.KEY)))
                .toList()) {
            Origin origin = part.rows().origin();
            String others = done.stream()
                    .map(Part::rows)
                    .filter(rows ->
                            rows.origin().hasSameSource(origin) && rows.origin().shift() == 0)
                    .map(rows -> " AND %s >> %s NOT IN (SELECT %1$s FROM %s WHERE %s IS NOT NULL)"
                            .formatted(Rows.ROW, origin.shift(), rows.relation(), Rows.PROBLEM))
                    .collect(joining());
            retryRows = retryRows.plus(rows(part, others, notation));
            done.add(part);
        }
        return retryRows;
    }

    /** Stores the rows made from one source row together. Skips a row that the source found bad, as its fault is lost. */
    private RetryRows rows(Part part, String condition, Notation notation) {
        Workspace workspace = run.workspace();
        Origin origin = part.rows().origin();
        String query = SqlTemplate.of("""
                SELECT n, cells, to_json(bad.key), CASE WHEN NOT whole THEN to_json(items) END, meant FROM (
                    SELECT {ROW} >> {shift} AS n, CASE WHEN count(*) = 1 THEN any_value({key}) END AS key,
                           list({item} ORDER BY {ROW}) AS items, bool_or(regexp_matches({item}, '(^|\\.)0')) AS whole
                    FROM {rows} WHERE {PROBLEM} IS NOT NULL AND ({PROBLEM} -> 3) IS NULL{condition} GROUP BY 1) bad
                JOIN (SELECT {ROW} AS n, to_json({cells}) AS cells FROM {origin}) USING (n)
                JOIN ({meanings}) USING (n) ORDER BY n""")
                .with("shift", origin.shift())
                .with("key", part.key())
                .with("item", replay.itemPath(origin))
                .with("rows", part.rows().relation())
                .with("condition", condition)
                .with("cells", RetryRow.cellsSql(origin.columns()))
                .with("origin", origin.relation() + (part.start() == 0 ? " WHERE " + Rows.PROBLEM + " IS NULL" : ""))
                .with("meanings", RetrySpellings.plainCellsQuery(origin, notation, workspace))
                .sql();
        String columns = Json.write(AbsentFields.describe(origin.columns()));
        return RetryRows.collect(
                workspace,
                keep -> workspace.forEach(query, row -> {
                    String place = Json.write(origin.places().apply(row.getLong(1)));
                    String json = "[%s,%s,%s,%s,%s,%s,%s,%s]"
                            .formatted(
                                    place,
                                    columns,
                                    row.getString(2),
                                    row.getString(3),
                                    part.start(),
                                    row.getString(4),
                                    row.getString(5),
                                    part.traced());
                    keep.accept(RetryRow.of(json));
                }));
    }
}
