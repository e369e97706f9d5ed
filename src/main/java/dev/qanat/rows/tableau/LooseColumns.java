package dev.qanat.rows.tableau;

import dev.qanat.failure.Wording;
import dev.qanat.rows.Column;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.rows.spelling.NumberSpelling;
import dev.qanat.rows.type.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Converts a file's text as Tableau does on reading it: a value that is not of its column's type becomes null. */
public final class LooseColumns {
    private static final Logger LOG = LoggerFactory.getLogger(LooseColumns.class);

    private final Rows rows;
    private final Locale locale;

    private LooseColumns(Rows rows) {
        this.rows = rows;
        this.locale = Objects.requireNonNullElse(rows.notation().locale(), Locale.US);
    }

    /**
     * Returns the rows with only the columns in {@code types}. A column that the rows lack is all null.
     *
     * @param types the type of each column by its name: text, bigint, double, boolean, date or timestamp
     */
    public static Rows of(Rows rows, Map<String, String> types, String file) {
        TableauFunctions.install(rows.workspace());
        LooseColumns columns = new LooseColumns(rows.materialized());
        List<Rows.Projection> projections = new ArrayList<>();
        List<String> converted = new ArrayList<>();
        types.forEach((name, type) -> {
            projections.add(new Rows.Projection(
                    Column.of(name, Types.ofWorkspace(type).orElseThrow()), columns.conversionSql(name, type)));
            if (!type.equals("text")) {
                converted.add(name);
            }
        });
        if (converted.isEmpty()) {
            return columns.rows.project(projections);
        }
        Rows view = columns.rows.project(projections);
        // The conversion is expensive, so its result is materialized.
        Rows typed = view.derive("FROM " + view.relation(), view.columns()).materialized();
        columns.warnOfLostValues(typed, converted, types, file);
        return typed;
    }

    private String text(String name) {
        return rows.columns().stream()
                .filter(column -> column.name().equalsIgnoreCase(name))
                .findFirst()
                .map(Column::text)
                .orElse("NULL::VARCHAR");
    }

    /** Plain values take DuckDB's own cast, which is many times as fast. */
    private String conversionSql(String name, String type) {
        String text = text(name);
        char point = NumberSpelling.of(locale) == NumberSpelling.COMMA ? ',' : '.';
        return switch (type) {
            case "bigint" ->
                "CASE WHEN TRY_CAST(%s AS BIGINT)::VARCHAR = %1$s THEN %1$s::BIGINT ELSE _qanat_whole(%1$s, '%s')::BIGINT END"
                        .formatted(text, point);
            case "double" -> """
                CASE WHEN %s AND %2$s < ':' AND NOT contains(%2$s, '_') AND isfinite(TRY_CAST(%2$s AS DOUBLE))
                THEN %2$s::DOUBLE ELSE _qanat_number(%2$s, '%3$s')::DOUBLE END""".formatted(point == '.', text, point);
            case "boolean" -> "tableau_bool(" + text + ")";
            case "date", "timestamp" -> timestampSql(text) + "::" + type;
            default -> text;
        };
    }

    /** Values that can only be day-first, or only month-first, decide by majority. The locale breaks a tie. */
    private String timestampSql(String text) {
        long[] found = rows.workspace().numbers("""
                SELECT count(*) FILTER (regexp_matches(%s, '^\\W*(1[3-9]|[23]\\d)\\D\\d\\d?\\D\\d')),
                    count(*) FILTER (regexp_matches(%1$s, '^\\W*\\d\\d?\\D(1[3-9]|[23]\\d)\\D\\d'))
                FROM %s WHERE %1$s NOT LIKE '____-%%'""".formatted(text, rows.relation()));
        boolean dayFirst = found[0] == found[1] ? LooseMoment.isDayFirst(locale) : found[0] > found[1];
        return """
                coalesce(CASE WHEN %s LIKE '____-__-__' OR %1$s LIKE '____-__-__ __:__:__' THEN TRY_CAST(%1$s AS TIMESTAMP) END,
                    _qanat_moment(%1$s, '%s')::TIMESTAMP)""".formatted(text, dayFirst ? "DMY" : "MDY");
    }

    private void warnOfLostValues(Rows typed, List<String> names, Map<String, String> types, String file) {
        String counts = "SELECT %s FROM %s";
        long[] given = rows.workspace()
                .numbers(counts.formatted(
                        Sql.each(names.size(), ", ", i -> "count(" + text(names.get(i)) + ")"), rows.relation()));
        long[] kept = rows.workspace()
                .numbers(counts.formatted(
                        Sql.each(names.size(), ", ", i -> "count(" + Sql.name(names.get(i)) + ")"), typed.relation()));
        for (int i = 0; i < names.size(); i++) {
            if (kept[i] < given[i]) {
                LOG.warn(
                        "In {}, the column {} has {} that cannot be read as {}, and became null.",
                        file,
                        Wording.quoted(names.get(i)),
                        Wording.count(given[i] - kept[i], "value"),
                        types.get(names.get(i)));
            }
        }
    }
}
