package dev.qanat.rows;

import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.rows.spelling.Notation;
import dev.qanat.rows.spelling.NumberSpelling;
import dev.qanat.rows.spelling.Spelling;
import dev.qanat.rows.spelling.Survey;
import dev.qanat.rows.spelling.TimeSpelling;
import dev.qanat.rows.type.NestedType;
import dev.qanat.rows.type.TextType;
import dev.qanat.rows.type.TimeType;
import dev.qanat.rows.type.Type;
import dev.qanat.rows.type.Types;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Looks at every value of a set's text columns, once each, to learn their types and spellings. */
final class Surveys {
    /** A look at this many rows shows most text columns for what they are, and spares them the full pass. */
    private static final int GLANCE = 200;

    private static final int WIDE = 16;
    /** With more rows than this for each column, copying them costs more than the planning that it saves. */
    private static final int ROWS_PER_COLUMN = 1000;

    private static final String PLAIN_NUMBER = "-?\\d+([.,]\\d+)?";
    static final String PLAIN_MOMENT =
            "[12]\\d{3}-\\d\\d-\\d\\d([T ]([01]\\d|2[0-3]):\\d\\d:\\d\\d(\\.\\d{1,6})?(Z|[+-]\\d\\d(:\\d\\d)?)?)?";

    private final Rows rows;
    private final Map<Column, Survey> surveys = new HashMap<>();
    private final Map<String, String> copied = new HashMap<>();
    private @Nullable Boolean decimalCommas;

    Surveys(Rows rows) {
        this.rows = rows;
    }

    /**
     * A relation of a column's texts, as v. Each query on a view plans all of its columns, so those of a wide set with
     * few rows are first copied to a table.
     */
    private String texts(Column column) {
        List<Column> columns = rows.columns();
        if (copied.isEmpty() && columns.size() > WIDE && rows.estimate() < (long) ROWS_PER_COLUMN * columns.size()) {
            String table = rows.workspace()
                    .table("SELECT "
                            + Sql.each(columns.size(), ", ", i -> columns.get(i).text() + " AS c" + i) + " FROM "
                            + rows.relation());
            for (int i = 0; i < columns.size(); i++) {
                copied.put(columns.get(i).text(), "(SELECT c" + i + " AS v FROM " + table + ")");
            }
        }
        return copied.getOrDefault(column.text(), "(SELECT " + column.text() + " AS v FROM " + rows.relation() + ")");
    }

    /** The tightest type that holds every value of a text column. */
    Type type(Column column) {
        if (column.type() instanceof NestedType) {
            return NestedType.JSON;
        }
        return isText(column) ? TextType.ANY : of(column).type();
    }

    private boolean isText(Column column) {
        Survey glance = new Survey(rows.notation());
        String first = "FROM " + texts(column) + " LIMIT " + GLANCE;
        rows.workspace().forEach("SELECT DISTINCT v FROM (" + first + ") WHERE v IS NOT NULL", row -> {
            if (!glance.provesText()) {
                glance.add(row.getString(1));
            }
        });
        return glance.provesText();
    }

    /** Plain numbers and dates of one shape say the same about their column, so one of each shape is enough. */
    Survey of(Column column) {
        return surveys.computeIfAbsent(column, unseen -> {
            Survey survey = new Survey(isPlain(column) ? Notation.PLAIN : rows.notation());
            String query =
                    """
                    SELECT min(v) FROM %s WHERE v IS NOT NULL
                    GROUP BY strlen(v), CASE
                        WHEN %s THEN v
                        WHEN regexp_full_match(v, '%s')
                            THEN (strpos(v, '.') * 1000 + strpos(v, ',')) * 4
                                + starts_with(v, '-')::INT * 2 + (starts_with(v, '0') OR starts_with(v, '-0'))::INT || ''
                        WHEN regexp_full_match(v, '%s') AND TRY_CAST(v AS TIMESTAMP) IS NOT NULL
                            THEN CASE WHEN regexp_matches(v, ':.*[Z+-]') THEN 'Z' ELSE 'T' END
                        ELSE ' ' || v END""".formatted(texts(column), rows.notation().dateFormat() != null, PLAIN_NUMBER, PLAIN_MOMENT);
            rows.workspace().forEach(query, row -> survey.add(row.getString(1)));
            return survey;
        });
    }

    /** SQL for the column's values as plain text for a {@code type}. Fails if they have two meanings. */
    String plain(Column column, Type type) {
        if (isPlain(column) && Types.isNumber(type)) {
            return column.text();
        }
        if (type instanceof TimeType) {
            return respelled(column, TimeSpelling.CLOCK);
        }
        Optional<String> simple = simply(column, type);
        if (simple.isPresent()) {
            return simple.get();
        }
        Survey survey = of(column);
        if (survey.ambiguity(type, true).isPresent()) {
            survey.ambiguity(type, hasDecimalCommas()).ifPresent(value -> {
                throw ambiguous(column, type, value);
            });
        }
        return survey.spelling(type)
                .map(spelling -> respelled(column, spelling))
                .orElse(column.text());
    }

    /** The commonest spellings need neither a survey nor a call into Java for each value. */
    private Optional<String> simply(Column column, Type type) {
        Notation notation = rows.notation();
        String text = column.text();
        if (Types.isMoment(type)) {
            return Optional.of(text).filter(same -> notation.dateFormat() == null && all(column, PLAIN_MOMENT));
        }
        if (all(column, "-?\\d+")) {
            return Optional.of(text);
        }
        boolean commas = notation.locale() == null
                ? !all(column, "-?\\d+(,\\d{3})?")
                : NumberSpelling.of(notation.locale()) == NumberSpelling.COMMA;
        return Optional.of("replace(" + text + ", ',', '.')")
                .filter(pointed -> commas && all(column, "-?\\d+(,\\d+)?"));
    }

    private boolean all(Column column, String pattern) {
        return rows.workspace()
                        .count("(FROM %s WHERE NOT regexp_full_match(v, '%s') LIMIT 1)"
                                .formatted(texts(column), pattern))
                == 0;
    }

    private static boolean isPlain(Column column) {
        return column.written() != null
                && (column.expression() != null || column.written().startsWith(Rows.HIDDEN + Cells.PLAIN));
    }

    private boolean hasDecimalCommas() {
        if (decimalCommas == null) {
            decimalCommas = rows.columns().stream()
                    .anyMatch(column ->
                            column.freeText() && !isText(column) && of(column).hasDecimalCommas());
        }
        return decimalCommas;
    }

    /** A value that is not in the spelling gets a mark in front, so that it cannot pass for plain text. */
    private String respelled(Column column, Spelling spelling) {
        String function = rows.workspace().function(written -> {
            String plain = spelling.plain(written);
            return plain != null ? plain : written.matches("(?i)nan|-?inf(inity)?") ? written : "?" + written;
        });
        return function + "(" + column.text() + ")";
    }

    private Failure ambiguous(Column column, Type type, String value) {
        long row = rows.workspace()
                .number("SELECT min(" + Rows.ROW + ") FROM " + rows.relation() + " WHERE " + column.text() + " = "
                        + Sql.text(value));
        String doubt = Types.isNumber(type)
                ? " could have a decimal mark or a thousands separator. Set the source's locale, such as en-US or de-DE"
                : " could have the day or the month first. Set the source's date-format, such as dd/MM/yyyy";
        return Failure.badValue("Cannot read column " + Wording.quoted(column.name()) + " ("
                + rows.origin().place(row) + "): " + Wording.quoted(value) + doubt
                + ", or keep the column as text under types.");
    }
}
