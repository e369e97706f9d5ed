package dev.qanat.load.map;

import dev.qanat.dialect.Transfer;
import dev.qanat.rows.Converter;
import dev.qanat.rows.Problem;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.rows.Workspace;
import dev.qanat.table.Filter;
import dev.qanat.table.TableColumn.Trait;
import dev.qanat.table.Tables;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Converts rows to the types of a table's columns, and finds the bad ones. */
public record RowMapper(TableMapping mapping, FieldLookups lookups) {
    public Tables tables() {
        return lookups.tables();
    }

    /**
     * Converts the rows in one pass. A column with a lookup is left as its input in plain text, and b0, b1 and so on
     * hold the index of the lookup's table to search.
     *
     * @param flagged SQL for whether a row asks to be deleted
     */
    public MappedRows convert(Converter converter, String flagged) {
        Workspace workspace = tables().workspace();
        String relation = converter.rows().store(query(converter, flagged));
        if (converter.hasAssumedPlain()
                && workspace.number("SELECT count(" + Rows.PROBLEM + ") FROM " + relation) > 0) {
            workspace.drop(relation);
            return convert(converter.profilingInstead(), flagged);
        }
        return new MappedRows(workspace, relation, true, Set.of());
    }

    /** Like {@link #convert}, but lazy. Reading the result fails at the first bad row. */
    public MappedRows stream(Converter converter) {
        String view = tables().workspace()
                .deferredView(
                        "SELECT * REPLACE (CASE WHEN %s IS NOT NULL THEN error(%1$s) END::VARCHAR AS %1$s) FROM (%s)"
                                .formatted(Rows.PROBLEM, query(converter, "false")));
        return new MappedRows(tables().workspace(), view, true, Set.of());
    }

    private String query(Converter converter, String flagged) {
        List<String> items = new ArrayList<>(List.of(Rows.ROW, flagged + " AS " + MappedRows.FLAGGED));
        List<String> keyProblems = new ArrayList<>(List.of(Rows.PROBLEM));
        List<String> otherProblems = new ArrayList<>();
        for (int i = 0; i < mapping.size(); i++) {
            ColumnMapping columnMapping = mapping.at(i);
            boolean identifies =
                    i < mapping.keySize() || !scopeOf(columnMapping).isEmpty();
            List<String> problems = identifies ? keyProblems : otherProblems;
            if (columnMapping.lookup() != null) {
                items.addAll(lookups.inputs(columnMapping, i, converter, problems));
                continue;
            }
            String label = columnMapping.label();
            Converter.Converted converted = identifies
                    ? converter.convert(label, columnMapping.source(), columnMapping.type(), columnMapping.round())
                    : converter.convertWithOthers(
                            label, columnMapping.source(), columnMapping.type(), columnMapping.round());
            Optional<String> excess =
                    tables().limit(columnMapping.column(), converted.value()).map(converter::derived);
            String kept = tables().withinLimit(columnMapping.column(), converted.value(), excess);
            items.add(kept + " AS c" + i);
            problems.add(converted.problem());
            problems.add(columnMapping.inferredTypeProblem());
            excess.ifPresent(why -> problems.add(Problem.when(
                    why + " IS NOT NULL",
                    columnMapping.label(),
                    columnMapping.type().format(converted.value()),
                    why)));
            problems.add(columnMapping.nullProblem(kept, i < mapping.keySize()));
            problems.add(outOfScope(columnMapping, converted.value()));
        }
        keyProblems.add("CASE WHEN NOT " + flagged + " THEN " + Sql.first(otherProblems) + " END");
        items.add(Sql.first(keyProblems) + " AS " + Rows.PROBLEM);
        return "SELECT " + String.join(", ", items) + " FROM " + converter.relation();
    }

    /** The conditions of the load's scope that are on this column. */
    private List<Filter.Condition> scopeOf(ColumnMapping columnMapping) {
        return mapping.scope().conditions().stream()
                .filter(condition ->
                        condition.column().name().equals(columnMapping.column().name()))
                .toList();
    }

    private String outOfScope(ColumnMapping columnMapping, String value) {
        return Sql.first(scopeOf(columnMapping).stream()
                .map(condition -> Problem.when(
                        "NOT " + condition.holdsFor(value),
                        columnMapping.label(),
                        columnMapping.type().format(value),
                        Sql.text("is outside the load's scope, " + condition.value())))
                .toList());
    }

    /** Looks up the values of the chosen mapped columns, and then has the database check them. */
    MappedRows resolve(MappedRows rows, Predicate<Integer> chosen) {
        return check(lookUp(rows, chosen), chosen);
    }

    /** The rows with the lookups of the chosen mapped columns resolved. */
    public MappedRows lookUp(MappedRows rows, Predicate<Integer> chosen) {
        MappedRows.Revision revision = rows.revise();
        for (int i = 0; i < mapping.size(); i++) {
            ColumnMapping columnMapping = mapping.at(i);
            if (columnMapping.lookup() != null && chosen.test(i)) {
                lookups.resolve(columnMapping, i, i < mapping.keySize(), rows, revision);
            }
        }
        return revision.apply();
    }

    /** Has the database validate and normalize the values of the chosen {@link Trait#CHECKED} columns. */
    private MappedRows check(MappedRows rows, Predicate<Integer> chosen) {
        MappedRows.Revision revision = rows.revise();
        for (int i = 0; i < mapping.size(); i++) {
            ColumnMapping columnMapping = mapping.at(i);
            if (columnMapping.column().is(Trait.CHECKED) && chosen.test(i)) {
                String text = columnMapping.type().format("m.c" + i);
                String stored = tables().stored(
                                columnMapping.column(),
                                "SELECT DISTINCT " + text + " AS c0 FROM " + rows.relation() + " m WHERE m.c" + i
                                        + " IS NOT NULL");
                String answer = revision.join(stored, alias -> alias + ".c0 = " + text);
                String refused = answer + ".c2 IS NOT NULL"
                        + (columnMapping.round()
                                ? " AND NOT starts_with(" + answer + ".c2, '" + Transfer.ROUNDED + "')"
                                : "");
                revision.replace(
                        Sql.column(i),
                        "CASE WHEN NOT (" + refused + ") THEN "
                                + columnMapping.type().castTrusted(answer + ".c1") + " END");
                revision.flag(
                        Problem.when(refused, columnMapping.label(), text, answer + ".c2"), i < mapping.keySize());
            }
        }
        return revision.apply();
    }
}
