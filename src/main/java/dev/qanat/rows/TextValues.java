package dev.qanat.rows;

import static java.util.stream.Collectors.joining;

import dev.qanat.rows.spelling.Notation;
import dev.qanat.rows.type.DecimalType;
import dev.qanat.rows.type.TextType;
import dev.qanat.rows.type.TimeType;
import dev.qanat.rows.type.TimestampType;
import dev.qanat.rows.type.Type;
import dev.qanat.rows.type.Types;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * The text values of one column, and their inferred type and format. Each result is computed on first use and cached.
 */
public record TextValues(Rows rows, Column column) {
    private static final String TIME_OF_DAY = "([01]?\\d|2[0-3]):[0-5]\\d(:[0-5]\\d(\\.\\d{1,6})?)?( ?[AaPp][Mm])?";

    /** Two texts that differ, yet mean the same value, such as 1.1 and 1.10. */
    public record Synonyms(String one, String other) {}

    /** Combines the texts of several columns into one. {@code plain} says that every column's text is plain. */
    public static TextValues union(List<TextValues> parts, boolean plain) {
        TextValues first = parts.get(0);
        Notation notation = plain
                ? first.notation().plain()
                : Notation.merge(parts.stream().map(TextValues::notation).toList());
        // One source's values are no evidence for another's format, so differing notations rule out type inference.
        boolean untyped = parts.stream()
                .allMatch(part ->
                        !part.isDeclaredText() && (plain || part.notation().equals(notation)));
        String all = parts.stream().map(TextValues::query).collect(joining(" UNION ALL "));
        return first.derived(new Column(first.column.name(), TextType.ANY, untyped, null), all, notation);
    }

    /** Returns the texts of a one-column query, with the name and the notation of this column. */
    public TextValues withTexts(String query) {
        return derived(Column.untyped(column.name()), "SELECT *, 0 FROM (" + query + ")", notation());
    }

    /** Returns the texts of the rows that meet a condition over {@link #rows}. */
    public TextValues where(String condition) {
        return derived(Column.untyped(column.name()), query() + " WHERE " + condition, notation());
    }

    /** Returns the values that {@code sql} extracts from this column's JSON, as plain text of the given type. */
    public TextValues jsonPart(String name, String sql, Type type) {
        Column part = type instanceof TextType
                ? new Column(name, type, notation().xml(), null)
                : new Column(name, type, false, PlainText.name(rows.workspace()));
        return derived(part, "SELECT " + sql + ", " + Rows.ROW + " FROM " + rows.relation(), notation());
    }

    /** {@code query} selects each text and its row number. It is not run until a result is needed. */
    private TextValues derived(Column other, String query, Notation notation) {
        String values = other.written() == null
                ? "t AS " + other.sql()
                : "t AS " + other.written() + ", " + other.type().castTrusted("t") + " AS " + other.sql();
        String relation = "(SELECT %s, %s, NULL::VARCHAR AS %s FROM (%s) texts(t, %2$s))"
                .formatted(values, Rows.ROW, Rows.PROBLEM, query);
        Origin origin = Origin.of(rows.origin()::place, relation, List.of(other));
        return new TextValues(Rows.from(rows.workspace(), origin, notation, new Rows.Extent(0, -1, true)), other);
    }

    private String query() {
        return "SELECT " + column.text() + ", " + Rows.ROW + " FROM " + rows.relation();
    }

    public Notation notation() {
        return column.hasPlainText() ? rows.notation(column).plain() : rows.notation(column);
    }

    /** Whether the column's values follow from their text: it is text, has plain source text, or is carried as text. */
    public boolean isText() {
        return column.type() instanceof TextType || column.hasPlainText() || Types.isCarriedAsText(column.type());
    }

    /** Whether the source's format, or its {@code types} setting, declares the column as text. */
    public boolean isDeclaredText() {
        return column.type() instanceof TextType && !column.untyped();
    }

    public boolean isEmpty() {
        return (!rows.isUnread() || rows.profiles().sample(column).isEmpty())
                && !anyRowMatches(column.text() + " IS NOT NULL");
    }

    /** Whether some row meets a condition over {@link #rows}. */
    public boolean anyRowMatches(String condition) {
        return rows.profiles().anyRowMatches(condition);
    }

    /** Infers the narrowest type that holds every value. Mixed types, or values that look like codes, give text. */
    public Type inferType() {
        return isTyped() ? column.type() : rows.profiles().inferType(column);
    }

    /** Like {@link #inferType}, for a use that needs a number, so that a code such as 007 counts as one. */
    public Type guessAllowingCodes() {
        Type guess = inferType();
        return guess instanceof TextType && rows.profiles().isNumeric(column)
                ? rows.profiles().numberType(column)
                : guess;
    }

    /** Returns the sort type for columns that load as text but hold times of day, or numbers with codes among them. */
    public Optional<Type> sortType() {
        if (isCodes()) {
            return Optional.of(guessAllowingCodes());
        }
        boolean clocks =
                !anyRowMatches("NOT regexp_full_match(" + column.text() + ", '" + TIME_OF_DAY + "')") && !isEmpty();
        return clocks ? Optional.of(TimeType.ANY) : Optional.empty();
    }

    /** Whether the column would be numeric if it did not have codes such as 007. */
    public boolean isCodes() {
        if (isDeclaredText() || !(inferType() instanceof TextType)) {
            return false;
        }
        Type type = guessAllowingCodes();
        return Types.isNumber(type) && !Types.isCarriedAsText(type) && !isAmbiguous(type);
    }

    /** Whether the column already has typed values, so that it needs no profiling. */
    private boolean isTyped() {
        return !(column.type() instanceof TextType) && (column.written() != null || !isText());
    }

    /** Whether the column's format is ambiguous for {@code type}, so that {@link #parser} would fail. */
    public boolean isAmbiguous(Type type) {
        return !isTyped() && hasSpelling(type) && rows.profiles().isAmbiguous(column, type);
    }

    /** Whether the column has an inferred type other than text, and an unambiguous format. */
    public boolean isReadable() {
        Type guess = inferType();
        return !(guess instanceof TextType) && !isAmbiguous(guess);
    }

    /** Whether the texts are already plain text for {@code type}, apart from extra zeros and letter case. */
    public boolean isPlain(Type type) {
        return isTyped()
                ? column.hasPlainText()
                : !isAmbiguous(type) && toPlainText(type).apply("v").equals("v");
    }

    private static boolean hasSpelling(Type type) {
        return Types.isNumber(type) || Types.isDateOrTime(type);
    }

    private UnaryOperator<String> toPlainText(Type type) {
        return (hasSpelling(type) || type instanceof TimeType) && !isTyped()
                ? rows.profiles().toPlainText(column, type)
                : UnaryOperator.identity();
    }

    /** Returns a function that turns SQL for one of these texts into SQL for its value in the inferred {@code type}. */
    public UnaryOperator<String> parser(Type type) {
        UnaryOperator<String> plain = toPlainText(type);
        // The inferred type holds every value, so the cast never rounds.
        return text -> type.equals(TimestampType.ZONED)
                ? type.parse(plain.apply(text), new Type.ParseOptions(notation().zone(), false))
                : type.castTrusted(plain.apply(text));
    }

    /** Returns SQL over {@link #rows} for the values, in the {@linkplain #inferType inferred} type. */
    public String value() {
        return isTyped() ? column.sql() : parser(inferType()).apply(column.text());
    }

    /**
     * Returns SQL for the problem of a row whose text does not parse, if that is possible. The only case is a local
     * time in a daylight saving gap.
     */
    public Optional<String> problem() {
        Type type = inferType();
        String text = column.text();
        return Optional.of(type)
                .filter(zoned ->
                        zoned.equals(TimestampType.ZONED) && !notation().zone().equals("UTC") && isText())
                .map(zoned -> Problem.when(
                        text + " IS NOT NULL AND " + parser(type).apply(text) + " IS NULL",
                        column.name(),
                        text,
                        type.parseError(toPlainText(type).apply(text))));
    }

    /** Whether the columns may hold codes that only look like numbers. Columns with different number formats do not. */
    public static boolean mayBeCodes(List<TextValues> columns) {
        return columns.stream()
                .allMatch(values -> values.column.untyped()
                        && Types.isNumber(values.guessAllowingCodes())
                        && (columns.stream().anyMatch(TextValues::isCodes)
                                || values.isPlain(values.inferType())
                                        == columns.get(0).isPlain(columns.get(0).inferType())));
    }

    /** Looks for synonyms among all the columns' texts. Codes count as numbers only if some column is numeric. */
    public static Optional<Synonyms> findSynonyms(List<TextValues> columns) {
        boolean numbers = columns.stream().anyMatch(values -> Types.isNumber(values.inferType()));
        List<TextValues> readable = columns.stream()
                .filter(values -> values.isReadable() || (numbers && values.isCodes()))
                .toList();
        if (readable.stream()
                .allMatch(values -> values.isCanonical(readable.get(0).inferType()))) {
            return Optional.empty();
        }
        String all = readable.stream().map(TextValues::textAndValueQuery).collect(joining(" UNION ALL "));
        return readable
                .get(0)
                .rows()
                .workspace()
                .list(
                        "SELECT min(t), max(t) FROM (%s) WHERE v IS NOT NULL GROUP BY v HAVING min(t) <> max(t) ORDER BY 1 LIMIT 1"
                                .formatted(all),
                        row -> new Synonyms(row.getString(1), row.getString(2)))
                .stream()
                .findFirst();
    }

    /** Whether every text is exactly how {@code type} formats its value, as in most keys. That rules out synonyms. */
    private boolean isCanonical(Type type) {
        return !type.sql().equals("VARCHAR")
                && !anyRowMatches(type.format(type.castTrusted(column.text())) + " IS DISTINCT FROM " + column.text());
    }

    /** Returns a query for each text, as t, and its normalized value, as v. */
    private String textAndValueQuery() {
        Type type = guessAllowingCodes();
        String value = isTyped() ? column.sql() : parser(type).apply(column.text());
        String form = Types.isDateOrTime(type)
                ? "CAST(epoch_us(" + value + ") AS VARCHAR)"
                : Types.isNumber(type) ? DecimalType.ANY.comparable(type.format(value)) : type.format(value);
        return "SELECT " + column.text() + " AS t, " + form + " AS v FROM " + rows.relation();
    }
}
