package dev.qanat.rows;

import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.rows.ColumnTexts.Scope;
import dev.qanat.rows.spelling.ColumnProfile;
import dev.qanat.rows.spelling.FileMarks;
import dev.qanat.rows.spelling.Notation;
import dev.qanat.rows.spelling.NumberEvidence;
import dev.qanat.rows.spelling.NumberSpelling;
import dev.qanat.rows.spelling.Spelling;
import dev.qanat.rows.spelling.TimeSpelling;
import dev.qanat.rows.type.DecimalType;
import dev.qanat.rows.type.NestedType;
import dev.qanat.rows.type.TextType;
import dev.qanat.rows.type.TimeType;
import dev.qanat.rows.type.TimestampType;
import dev.qanat.rows.type.Type;
import dev.qanat.rows.type.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Profiles the text columns of a set of rows to infer their types and formats. Results are cached for each column. */
final class ColumnProfiles {

    private static final String WHOLE = "-?\\d+";
    private static final String PLAIN_NUMBER = "-?\\d+([.,]\\d+)?";
    /** Matches numbers with thousands separators or a unit. It never matches a date or an IP address. */
    private static final String AMOUNT =
            "[^\\d.,]{0,6}(\\d{1,3}(,\\d{3})+(\\.\\d+)?|\\d{1,3}(\\.\\d{3})+,\\d+|\\d+([.,]\\d+)?)\\D{0,5}";

    static final String ISO_DATE_TIME =
            "[12]\\d{3}-\\d\\d-\\d\\d([T ]([01]\\d|2[0-3]):\\d\\d:\\d\\d(\\.\\d{1,6})?(Z|[+-]\\d\\d(:\\d\\d)?)?)?";

    private final Rows rows;
    private final Map<Column, ColumnProfile> profiles = new HashMap<>();
    private final Map<Column, Boolean> provenText = new HashMap<>();
    private final Map<String, Boolean> metConditions = new HashMap<>();
    private final Map<String, Map<Column, Boolean>> matchedPatterns = new HashMap<>();
    private final Map<List<Object>, String> functions = new HashMap<>();
    private final Map<Column, List<String>> samples = new HashMap<>();
    private final ColumnTexts texts;
    private final DecimalMarks marks;
    private @Nullable Boolean decimalCommas;

    ColumnProfiles(Rows rows) {
        this.rows = rows;
        this.texts = new ColumnTexts(rows, column -> !isText(column));
        this.marks = new DecimalMarks(rows);
    }

    ColumnTexts texts() {
        return texts;
    }

    /** Returns the column before steps dropped rows. Whatever holds for all its values holds for the rest. */
    private static Optional<TextValues> source(Column column) {
        return Optional.ofNullable(column.provenance()).map(Provenance::source);
    }

    /** Infers the narrowest type that holds every value of a text column. */
    synchronized Type inferType(Column column) {
        if (column.type() instanceof NestedType) {
            return NestedType.JSON;
        }
        Optional<Type> before = source(column).map(TextValues::inferType).filter(type -> !(type instanceof TextType));
        if (before.isPresent() || isText(column)) {
            return before.orElse(TextType.ANY);
        }
        // The source column may have been text only because of values that a step has since dropped.
        Type type = profile(column).type();
        if (!Types.isNumber(type)) {
            return type;
        }
        return doubtfulNumber(column).isPresent() ? TextType.ANY : numberType(column);
    }

    /** Returns a value that may be a list or an address, in a column that otherwise looks numeric. */
    synchronized Optional<String> doubtfulNumber(Column column) {
        return source(column)
                .flatMap(source -> source.rows().profiles().doubtfulNumber(source.column()))
                .or(() -> profile(column).numbers().doubtfulValue(fileMarks(column)));
    }

    private FileMarks fileMarks(Column column) {
        return marks.forColumn(column, this::hasDecimalCommas);
    }

    /** Infers the narrowest type that holds the column's numeric values, ignoring the others. */
    synchronized Type numberType(Column column) {
        return decidingSource(column, DecimalType.ANY)
                .map(source -> source.rows().profiles().numberType(source.column()))
                .orElseGet(() -> profile(column).numbers().type());
    }

    /** Returns the column's source, if its values show unambiguously which format they have as a {@code type}. */
    private static Optional<TextValues> decidingSource(Column column, Type type) {
        return source(column).filter(source -> !source.isAmbiguous(type));
    }

    /** Whether the column, before steps dropped rows, had codes such as 007 among its numbers. */
    boolean hadCodes(Column column) {
        return source(column)
                .filter(source -> source.inferType() instanceof TextType && Types.isNumber(source.guessAllowingCodes()))
                .isPresent();
    }

    /** Whether rows that steps have dropped may give another meaning to a number that looks plain, such as 1.234. */
    boolean hadCommas(Column column) {
        return source(column)
                .filter(source -> !source.rows().profiles().allMatch(source.column(), "[^,]*"))
                .isPresent();
    }

    synchronized boolean anyRowMatches(String condition) {
        return metConditions.computeIfAbsent(
                condition,
                unseen -> rows.workspace().count("(FROM " + rows.relation() + " WHERE " + condition + " LIMIT 1)") > 0);
    }

    /** Whether every value parses as a number, including codes such as 007 that would lose their leading zeros. */
    synchronized boolean isNumeric(Column column) {
        // A regex finds letters quickly, whereas profiling would pass each distinct word to Java.
        return !anyRowMatches("regexp_matches(" + column.text() + ", '[A-DF-Za-df-z]')")
                && profile(column).isNumeric();
    }

    private boolean isText(Column column) {
        return texts.answer(column, provenText, hasDateFormatLike(column), batch -> {
            List<ColumnProfile> found = batch.stream()
                    .map(each -> new ColumnProfile(rows.notation(each)))
                    .toList();
            rows.workspace().forEach(shapes(batch, Scope.SAMPLE) + " ORDER BY 2", row -> {
                ColumnProfile profile = found.get(row.getInt(1));
                if (!profile.provesText()) {
                    profile.add(row.getString(2));
                }
            });
            return found.stream().map(ColumnProfile::provesText).toList();
        });
    }

    /** Returns the distinct values in the column's first rows. */
    synchronized List<String> sample(Column column) {
        return texts.answer(column, samples, any -> true, batch -> {
            List<List<String>> values =
                    batch.stream().<List<String>>map(any -> new ArrayList<>()).toList();
            String query = "SELECT DISTINCT n, v FROM %s WHERE v IS NOT NULL ORDER BY v"
                    .formatted(texts.relation(batch, Scope.SAMPLE));
            rows.workspace().forEach(query, row -> values.get(row.getInt(1)).add(row.getString(2)));
            return values;
        });
    }

    /** Profiles the whole column. */
    synchronized ColumnProfile profile(Column column) {
        return texts.answer(column, profiles, hasDateFormatLike(column).and(other -> !isText(other)), batch -> {
            List<ColumnProfile> found = batch.stream()
                    .map(each -> new ColumnProfile(each.hasPlainText() ? Notation.PLAIN : rows.notation(each)))
                    .toList();
            rows.workspace().forEach(shapes(batch, hasDateFormat(column) ? Scope.ALL : Scope.SHAPES), row -> found.get(
                            row.getInt(1))
                    .add(row.getString(2)));
            return found;
        });
    }

    /**
     * A query for the values to profile, each after its column's index. Numbers and ISO dates of one shape give equal
     * evidence, so one of each is read.
     */
    private String shapes(List<Column> batch, Scope scope) {
        return """
                SELECT n, min(v) FROM %s WHERE v IS NOT NULL
                GROUP BY n, strlen(v), CASE
                    WHEN %s THEN v
                    WHEN regexp_full_match(v, '%s')
                        THEN (strpos(v, '.') * 1000 + strpos(v, ',')) * 8 + contains(v, ',0')::INT * 4
                            + starts_with(v, '-')::INT * 2 + (starts_with(v, '0') OR starts_with(v, '-0'))::INT || ''
                    WHEN regexp_full_match(v, '%s') AND TRY_CAST(v AS TIMESTAMP) IS NOT NULL
                        THEN CASE WHEN regexp_matches(v, ':.*[Z+-]') THEN 'Z' ELSE 'T' END
                    WHEN regexp_full_match(v, '%s') THEN ' ' || translate(v, '23456789', '11111111')
                    ELSE ' ' || v END""".formatted(
                        texts.relation(batch, scope), hasDateFormat(batch.get(0)), PLAIN_NUMBER, ISO_DATE_TIME, AMOUNT);
    }

    private Predicate<Column> hasDateFormatLike(Column column) {
        return other -> hasDateFormat(other) == hasDateFormat(column);
    }

    private boolean hasDateFormat(Column column) {
        return rows.notation(column).dateFormat() != null;
    }

    /**
     * Returns a function that wraps SQL for the column's text in a conversion to plain text for {@code type}. Fails if
     * the column's format is ambiguous.
     */
    synchronized UnaryOperator<String> toPlainText(Column column, Type type) {
        if (type instanceof TimeType) {
            return spellingFunction(column, type, TimeSpelling.CLOCK);
        }
        requireOneNotation(column, type);
        Optional<TextValues> source = decidingSource(column, type);
        if (source.isPresent()) {
            return source.get().rows().profiles().toPlainText(source.get().column(), type);
        }
        whyUnreadable(column, type).ifPresent(reason -> {
            throw failure(column, reason);
        });
        return fastPath(column, type)
                .or(() -> profile(column).spelling(type).map(spelling -> spellingFunction(column, type, spelling)))
                .orElse(UnaryOperator.identity());
    }

    /** Fails if some value's meaning as a {@code type} depends on which of several sources it came from. */
    void requireOneNotation(Column column, Type type) {
        if (!rows.notation(column).mixed() || column.written() != null) {
            return;
        }
        String text = column.text();
        String safe = Types.isNumber(type)
                ? "[^.,]*"
                : type.equals(TimestampType.ZONED)
                        ? "\\d{4}-.*:.*[Z+-].*"
                        : Types.isDateOrTime(type) ? ISO_DATE_TIME : ".*";
        if ((column.isFreeText() || Types.isDateOrTime(column.type()))
                && anyRowMatches("NOT regexp_full_match(" + text + ", '" + safe + "')")) {
            throw Failure.data("Cannot read the column " + Wording.quoted(column.name()) + " as " + type.label()
                    + ": a step has filled it from sources that differ in locale, date format or zone. Cast each"
                    + " source's values before they come together.");
        }
    }

    /** A value that prevents its whole column from being parsed, and a phrase with the cause and the remedy. */
    private record Reason(String value, String phrase) {}

    /** Whether the column cannot be parsed as {@code type} because its format is ambiguous or inconsistent. */
    synchronized boolean isAmbiguous(Column column, Type type) {
        return decidingSource(column, type).isEmpty()
                && whyUnreadable(column, type).isPresent();
    }

    private Optional<Reason> whyUnreadable(Column column, Type type) {
        boolean simple = fastPath(column, type).isPresent();
        if (!Types.isNumber(type)) {
            return simple
                    ? Optional.empty()
                    : profile(column)
                            .ambiguousDate()
                            .map(
                                    value -> new Reason(
                                            value,
                                            "could have the day or the month first. Set the source's date-format, such as dd/MM/yyyy"));
        }
        if (simple && (column.hasPlainText() || allMatch(column, WHOLE) || allMatch(column, "-?\\d+(,\\d\\d)?"))) {
            return Optional.empty();
        }
        NumberEvidence numbers = profile(column).numbers();
        String locale = ". Set the source's locale, such as en-US or de-DE";
        return numbers.valuesInTwoUnits()
                .map(two -> new Reason(
                        two.get(1),
                        "is in another unit than " + Wording.quoted(two.get(0)) + ". Take the unit apart in a step"))
                .or(() -> numbers.conflictingValue(fileMarks(column))
                        .map(value -> new Reason(value, "is no number in a file that has decimal points" + locale)))
                .or(() -> numbers.ambiguousValue(fileMarks(column))
                        .map(value ->
                                new Reason(value, "could have a decimal mark or a thousands separator" + locale)));
    }

    /** Converts the most common formats in SQL alone, with no profile and no call into Java for each value. */
    private Optional<UnaryOperator<String>> fastPath(Column column, Type type) {
        Notation notation = rows.notation(column);
        Optional<UnaryOperator<String>> unchanged = Optional.of(UnaryOperator.identity());
        if (Types.isDateOrTime(type)) {
            return unchanged.filter(same -> notation.dateFormat() == null && allMatch(column, ISO_DATE_TIME));
        }
        if (column.hasPlainText() || allMatch(column, WHOLE)) {
            return unchanged;
        }
        boolean commas = notation.locale() == null
                ? !allMatch(column, "-?\\d+(,\\d{3})?")
                : NumberSpelling.of(notation.locale()) == NumberSpelling.COMMA;
        return commas && allMatch(column, "-?\\d+(,\\d+)?")
                ? Optional.of(text -> "replace(" + text + ", ',', '.')")
                : Optional.empty();
    }

    /** Whether a pattern that cannot tell the texts of one shape apart matches all of a column's. */
    private synchronized boolean allMatch(Column column, String pattern) {
        Map<Column, Boolean> known = matchedPatterns.computeIfAbsent(pattern, first -> new HashMap<>());
        return texts.answer(column, known, any -> true, batch -> {
            // For one column, the first value that differs ends the search.
            String query = (batch.size() == 1 ? "SELECT n %s LIMIT 1" : "SELECT DISTINCT n %s")
                    .formatted("FROM " + texts.relation(batch, Scope.SHAPES) + " WHERE NOT regexp_full_match(v, '"
                            + pattern + "')");
            Set<Integer> differing = Set.copyOf(rows.workspace().list(query, row -> row.getInt(1)));
            return IntStream.range(0, batch.size())
                    .mapToObj(i -> !differing.contains(i))
                    .toList();
        });
    }

    private boolean hasDecimalCommas() {
        if (decimalCommas == null) {
            decimalCommas = rows.columns().stream()
                    .anyMatch(column -> column.isFreeText()
                            && !isText(column)
                            && profile(column).hasDecimalCommas());
        }
        return decimalCommas;
    }

    /** Converts in Java. A value that is not in the format gets a leading ?, so that it cannot pass for plain text. */
    private UnaryOperator<String> spellingFunction(Column column, Type type, Spelling spelling) {
        // Each column and type gets one function, because GROUP BY must find the same SQL in the select list.
        String function = functions.computeIfAbsent(List.of(column, type), unseen -> rows.workspace()
                .function(spelling + " in " + rows.notation(column), written -> {
                    String plain = spelling.toPlainText(written);
                    return plain != null ? plain : written.matches("(?i)-?(nan|inf(inity)?)") ? written : "?" + written;
                }));
        return text -> function + "(" + text + ")";
    }

    private Failure failure(Column column, Reason reason) {
        long row = rows.workspace()
                .number("SELECT min(" + Rows.ROW + ") FROM " + rows.relation() + " WHERE " + column.text() + " = "
                        + Sql.text(reason.value));
        return Failure.badValue("Cannot read column " + Wording.quoted(column.name()) + " ("
                + rows.origin().place(row) + "): " + Wording.quoted(reason.value) + " " + reason.phrase
                + ", or keep the column as text under types.");
    }
}
