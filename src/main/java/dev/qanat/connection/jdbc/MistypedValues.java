package dev.qanat.connection.jdbc;

import static java.util.stream.Collectors.joining;

import dev.qanat.connection.jdbc.FetchedRows.Misfit;
import dev.qanat.definition.TableSourceSpec;
import dev.qanat.rows.Column;
import dev.qanat.rows.Names;
import dev.qanat.rows.Problem;
import dev.qanat.rows.Provenance;
import dev.qanat.rows.Rows.Projection;
import dev.qanat.rows.Sql;
import dev.qanat.rows.type.TextType;
import dev.qanat.rows.type.Type;
import dev.qanat.rows.type.Types;
import java.util.ArrayList;
import java.util.List;

/**
 * Applies a source's {@code nulls} and {@code types} settings to the values that are not of their column's declared
 * type: a zero date, a time of 25 hours, or whatever SQLite was given. Values that neither setting covers make their
 * rows bad.
 */
public record MistypedValues(FetchedRows fetched, TableSourceSpec spec) {
    private static final String REMEDY = " (the source's types can make the column text, or nulls the value null)";

    /** A zero date with a time of zero counts as the same value as the bare zero date. */
    private static final String ZERO_TIME = "^(0000-00-00)[ T]00:00:00(\\.0+)?$";

    public FetchedRows.Typed typed() {
        // With neither setting, no lost text is needed: a row's loss says all, in far less SQL.
        boolean byLoss = fetched.hasLostTexts()
                && spec.values().nulls().isEmpty()
                && spec.values().types().isEmpty();
        FetchedRows.Typed typed = (byLoss
                        ? new FetchedRows(fetched.workspace(), fetched.relation(), fetched.columns())
                        : fetched)
                .typed();
        List<Projection> values = new ArrayList<>(
                typed.values().stream().map(this::withInfinityNulled).toList());
        List<Misfit> left = new ArrayList<>();
        for (Misfit misfit : typed.misfits()) {
            Projection value = values.get(misfit.index());
            String text = unlessNull(misfit.text(), misfit.text());
            if (isRetyped(value.column()) && occursInAnyRow(text)) {
                values.set(misfit.index(), asText(value, text));
            } else {
                left.add(new Misfit(misfit.index(), text, misfit.reason() + REMEDY));
            }
        }
        return new FetchedRows.Typed(
                values, left, byLoss ? Problem.withRemark(typed.loss(), REMEDY) : typed.loss(), typed.count());
    }

    /** The workspace holds a date of infinity, but most tables do not. */
    private Projection withInfinityNulled(Projection value) {
        String text = "CASE WHEN isinf(%s) THEN CAST(%1$s AS VARCHAR) END".formatted(value.sql());
        return Types.isDateOrTime(value.column().type())
                ? new Projection(value.column(), unlessNull(text, value.sql()))
                : value;
    }

    /** SQL for {@code value}, or for null where {@code text} is among the source's nulls. */
    private String unlessNull(String text, String value) {
        if (spec.values().nulls().isEmpty()) {
            return value;
        }
        String nulls = spec.values().nulls().stream()
                .map(each -> Sql.text(each.replaceFirst(ZERO_TIME, "$1")))
                .collect(joining(", "));
        return "CASE WHEN regexp_replace(%s, %s, '\\1') IN (%s) THEN NULL ELSE %s END"
                .formatted(text, Sql.text(ZERO_TIME), nulls, value);
    }

    private boolean isRetyped(Column column) {
        return spec.values().types().keySet().stream().map(Names::loose).anyMatch(Names.loose(column.name())::equals);
    }

    private boolean occursInAnyRow(String text) {
        return fetched.workspace().number("SELECT count(" + text + ") FROM " + fetched.relation()) > 0;
    }

    /** The numbers that could be read are plain, whatever the source's locale. */
    private Projection asText(Projection value, String misfit) {
        Type type = value.column().type();
        Column column = Column.of(value.column().name(), TextType.ANY);
        return new Projection(
                Types.isNumber(type)
                        ? column.withProvenance(Provenance.of(spec.notation().plain()))
                        : column,
                Sql.first(List.of(misfit, type.format(value.sql()))));
    }
}
