package dev.qanat.run;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The changes that a run made to one table, or that a dry run would make.
 *
 * @param read the rows that reached the table's load, bad ones too
 * @param cascades rows of other tables that go with the deleted ones, by table
 * @param notes whatever else the user should know
 * @param statements the DDL
 * @param samples a few of the changes, in a dry run
 * @param plan how the changes were found; null if there were no rows to load
 */
public record TableResult(
        String table,
        long read,
        long inserted,
        long updated,
        long deleted,
        long unchanged,
        long rejected,
        Map<String, Long> cascades,
        List<String> notes,
        List<String> statements,
        List<String> samples,
        @Nullable Plan plan) {

    /** How the changes were found, a clause that says why, and the statements that would write them if they were asked for. */
    public record Plan(String strategy, String reason, List<String> sql) {
        public String sentence() {
            return "Strategy: " + strategy + ", since " + reason + ".";
        }
    }

    /** The result as users see it in JSON. Empty lists and maps are left out. */
    public Map<String, Object> json() {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("table", table);
        json.put("read", read);
        json.put("inserted", inserted);
        json.put("updated", updated);
        json.put("deleted", deleted);
        json.put("unchanged", unchanged);
        json.put("rejected", rejected);
        json.put("cascades", cascades);
        json.put("notes", notes);
        json.put("ddl", statements);
        json.put("samples", samples);
        if (plan != null) {
            json.put("strategy", plan.strategy());
            json.put("reason", plan.reason());
            json.put("sql", plan.sql());
        }
        json.values().removeAll(List.of(List.of(), Map.of()));
        return json;
    }
}
