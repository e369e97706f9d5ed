package dev.qanat.checkpoint;

import static dev.qanat.checkpoint.RetryRow.cellsSql;

import dev.qanat.definition.Lineage;
import dev.qanat.definition.QueryStep;
import dev.qanat.rows.BadRows;
import dev.qanat.rows.Column;
import dev.qanat.rows.Names;
import dev.qanat.rows.Origin;
import dev.qanat.rows.Rows;
import dev.qanat.rows.SqlTemplate;
import dev.qanat.rows.Workspace;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Traces bad rows that a sql or route step made back to their source rows, so that a retry runs that step again and a
 * join can find what it once lacked. Such a step does not report which row gave which, so rows are matched by the
 * columns that it passes on unchanged.
 *
 * @param repeatable whether a row that has loaded may be retried along with a bad one: there is a key, and a newer
 *     version of the row would end the retry
 */
record RejectTracer(Lineage lineage, boolean repeatable) {
    /** The column of {@link Split#traced} that has the key of the bad row. */
    static final String KEY = Rows.HIDDEN + "key";

    /** The source rows that bad rows were traced to, and the bad rows that could not be traced. */
    record Split(BadRows traced, BadRows rest) {}

    /**
     * @param start how many steps the bad rows had been through at their origin
     * @param key SQL for a bad row's key
     * @param source the rows that went into the first step
     */
    Optional<Split> split(BadRows bad, int start, String key, Rows source) {
        List<QueryStep> steps = lineage.steps();
        if (steps.stream().anyMatch(step -> step.partial() || (step.multipliesRows() && !repeatable))) {
            return Optional.empty();
        }
        Workspace workspace = bad.workspace();
        Origin made = bad.origin();
        Origin read = source.origin();
        String given = workspace.view(
                "FROM %s WHERE %s IN (SELECT %2$s FROM %s)".formatted(read.relation(), Rows.ROW, source.relation()));
        Map<Column, Column> carried = new LinkedHashMap<>();
        for (Column column : made.columns()) {
            lineage.assumedSourceColumn(column.name(), start)
                    .flatMap(name -> Names.find(name, read.columns(), Column::name))
                    .filter(own -> allComeFrom(made.relation(), given, Map.of(column, own), workspace))
                    .ifPresent(own -> carried.put(column, own));
        }
        if (carried.isEmpty() || !allComeFrom(made.relation(), given, carried, workspace)) {
            return Optional.empty();
        }
        String number = Rows.ROW + " >> " + made.shift();
        // Source rows that agree in those columns cannot be told apart, so none of them may have loaded.
        String found = workspace.table(SqlTemplate.of("""
                SELECT n, cells, problem, key FROM (SELECT {ROW} AS n, {cells} AS cells FROM {made})
                LEFT JOIN (SELECT {number} AS n, {PROBLEM} AS problem, {key} AS key FROM {bad} WHERE {PROBLEM} IS NOT NULL) USING (n)
                QUALIFY bool_and(problem IS NOT NULL OR {repeatable}) OVER (PARTITION BY cells) AND problem IS NOT NULL""")
                .with("cells", cellsSql(carried.keySet()))
                .with("made", made.relation())
                .with("number", number)
                .with("key", key)
                .with("bad", bad.relation())
                .with("repeatable", repeatable)
                .sql());
        String traced =
                workspace.table("""
                SELECT s.%s, problem AS %s, key AS %s FROM (SELECT %1$s, %s AS cells FROM %s) s JOIN (
                    SELECT cells, any_value(problem) AS problem, CASE WHEN count(*) = 1 THEN any_value(key) END AS key
                    FROM %s GROUP BY cells) USING (cells)""".formatted(Rows.ROW, Rows.PROBLEM, KEY, cellsSql(carried.values()), given, found));
        String rest =
                workspace.view("FROM %s WHERE %s NOT IN (SELECT n FROM %s)".formatted(bad.relation(), number, found));
        return Optional.of(new Split(new BadRows(workspace, traced, read), new BadRows(workspace, rest, made)));
    }

    /** Whether every row in {@code made} equals some row in {@code given} in the {@code carried} columns. */
    private static boolean allComeFrom(String made, String given, Map<Column, Column> carried, Workspace workspace) {
        return !workspace.exists(
                "FROM (SELECT %s AS cells FROM %s) ANTI JOIN (SELECT %s AS cells FROM %s) USING (cells)"
                        .formatted(cellsSql(carried.keySet()), made, cellsSql(carried.values()), given));
    }
}
