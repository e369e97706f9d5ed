package dev.qanat.rows;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.qanat.rows.spelling.Notation;
import dev.qanat.rows.spelling.NumberSpelling;
import dev.qanat.rows.type.BooleanType;
import dev.qanat.rows.type.DecimalType;
import dev.qanat.rows.type.FloatType;
import dev.qanat.rows.type.TextType;
import dev.qanat.rows.type.TimeType;
import dev.qanat.rows.type.TimestampType;
import dev.qanat.rows.type.Type;
import dev.qanat.rows.type.Types;
import dev.qanat.rows.type.Unmistakable;
import dev.qanat.rows.type.WholeType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Converts the columns of a set of rows to other types, exactly. No other class converts values. */
public final class Converter {
    /** From this many columns on, and up to this many rows, a {@link ParsedList} saves more time than it takes. */
    private static final int WIDE_COLUMNS = 32;

    private static final long FEW_ROWS = 10_000;

    private final Rows rows;
    /** The rows whose columns show how values are written. They include all of {@link #rows}. */
    private final Rows whole;

    private final @Nullable ColumnProfiles profiles;
    private final List<String> computedColumns = new ArrayList<>();
    private final Map<ParsedList.Parser, ParsedList> lists = new LinkedHashMap<>();
    private boolean hasAssumedPlain;
    private boolean assumptionFailed;
    private boolean replaced;

    /** SQL for a converted value, and for the row's problem if the value is null because it does not convert. */
    public record Converted(String value, String problem) {}

    private Converter(Rows rows, Rows whole, @Nullable ColumnProfiles profiles) {
        this.rows = rows;
        this.whole = whole;
        this.profiles = profiles;
    }

    /** Creates a converter that first profiles each text column to infer its format. */
    public static Converter profiling(Rows rows) {
        Rows stable = rows.repeatable();
        return new Converter(stable, stable, stable.profiles());
    }

    /**
     * Creates a converter that assumes text is plain, which saves a scan of the rows. Its values are right if it
     * reports no problem. If it reports one and {@link #hasAssumedPlain} is true, convert again with {@link #profiling}.
     */
    public static Converter optimistic(Rows rows) {
        boolean trusted =
                rows.columns().stream().allMatch(column -> rows.notation(column).trustsPlainText());
        return trusted ? new Converter(rows, rows, null) : profiling(rows);
    }

    /** The rows whose columns this converts. */
    public Rows rows() {
        return rows;
    }

    /** Returns a profiling converter to replace this optimistic one, after some text turned out not to be plain. */
    public Converter profilingInstead() {
        assumptionFailed = true;
        replaced = true;
        return profiling(rows);
    }

    /** A new converter that reads values as this one does, or as the one that has replaced it. */
    public Converter settled() {
        return replaced ? profiling(rows) : forPart(rows);
    }

    /** A new converter for some of these rows, which reads each value as it would among all of them. */
    public Converter forPart(Rows part) {
        return new Converter(part, whole, profiles);
    }

    /** This converter for the same rows, once they are {@linkplain Rows#repeatable repeatable}. */
    public Converter repeatable() {
        return profiles == null ? optimistic(rows.repeatable()) : this;
    }

    /** Whether, as far as is known, each value depends only on its own text and not on the rest of its column. */
    public boolean isOptimistic() {
        return profiles == null && !assumptionFailed;
    }

    /** Whether any conversion so far has assumed plain text without checking. */
    public boolean hasAssumedPlain() {
        return hasAssumedPlain;
    }

    /** Returns the relation for every {@link Converted} so far: the rows, plus the computed columns that they use. */
    public String relation() {
        String texts =
                extended(rows.relation(), "plain", lists.values().stream().map(ParsedList::textsItem));
        String values = extended(texts, "value", lists.values().stream().map(ParsedList::parsedItems));
        return extended(values, "derived", Stream.empty());
    }

    /** Adds SQL over converted values to {@link #relation}, so that it is worked out once, and gives its name. */
    public String derived(String sql) {
        return addComputedColumn("derived", sql);
    }

    private String extended(String relation, String hint, Stream<String> others) {
        String items = Stream.concat(
                        computedColumns.stream().filter(item -> item.startsWith(Rows.HIDDEN + hint)), others)
                .collect(joining(", "));
        return items.isEmpty() ? relation : "(SELECT *, " + items + " FROM " + relation + ")";
    }

    public Converted convert(Column column, Type target, boolean round) {
        return convert(column.name(), column, target, round);
    }

    /** Converts a column, which is called {@code label} in the problems of bad rows. */
    public Converted convert(String label, Column column, Type target, boolean round) {
        return convert(label, column, target, round, false);
    }

    /**
     * Like {@link #convert}, for one of many columns whose problems all count in the same rows. Where plain text is
     * assumed, its problem may stand for that of another column, which saves a test for each.
     */
    public Converted convertWithOthers(String label, Column column, Type target, boolean round) {
        return convert(label, column, target, round, true);
    }

    private Converted convert(String label, Column column, Type target, boolean round, boolean withOthers) {
        if (column.written() == null && target.holds(column.type())) {
            return new Converted("CAST(" + column.sql() + " AS " + target.sql() + ")", "NULL::VARCHAR");
        }
        String plain = plain(column, target);
        Notation notation = rows.notation(column);
        ParsedList.Parser parser =
                new ParsedList.Parser(target, new Type.ParseOptions(notation.zone(), round), notation.xml());
        boolean wide = rows.columns().size() >= WIDE_COLUMNS && rows.estimate() <= FEW_ROWS;
        if (wide && column.type() instanceof TextType && (withOthers || !hasAssumedPlain)) {
            ParsedList list = lists.computeIfAbsent(parser, first -> new ParsedList(rows.workspace(), parser));
            int place = list.add(plain);
            String refusal = list.refusal(place);
            return new Converted(
                    list.value(place),
                    problem(hasAssumedPlain ? list.anyRefused() : refusal + " IS NOT NULL", label, column, refusal));
        }
        String text = plain.equals(Sql.name(column.name())) ? plain : addComputedColumn("plain", plain);
        String parsed =
                text.equals(plain) && castsExactly(column, target) ? target.castTrusted(text) : parser.value(text);
        String refusal = parser.refusal(text);
        Optional<String> inexact = FloatDigits.inexactCondition(column, target, round);
        if (inexact.isPresent()) {
            refusal = "CASE WHEN %s IS NULL THEN %s ELSE %s END".formatted(parsed, refusal, FloatDigits.REFUSAL);
            parsed = "CASE WHEN NOT " + inexact.get() + " THEN " + parsed + " END";
        }
        String value = addComputedColumn("value", parsed);
        return new Converted(value, problem(value + " IS NULL AND " + text + " IS NOT NULL", label, column, refusal));
    }

    /** Whether the shapes of a column's texts show that a cast gives each one's value or null, which is far quicker. */
    private boolean castsExactly(Column column, Type target) {
        return Unmistakable.castPattern(target)
                .flatMap(pattern -> whole.derivation()
                        .flatMap(derivation -> derivation.shapes(column))
                        .filter(shapes -> shapes.stream().allMatch(shape -> shape.matches(pattern))))
                .isPresent();
    }

    /** After an assumption, a problem is only the sign to convert again, and its wording would be most of the SQL. */
    private String problem(String condition, String label, Column column, String refusal) {
        return hasAssumedPlain
                ? Problem.unexplained(condition)
                : Problem.when(condition, label, column.text(), refusal);
    }

    private String addComputedColumn(String hint, String sql) {
        String name = rows.workspace().name(hint);
        computedColumns.add(name + ": " + sql);
        return name;
    }

    /** Returns SQL for a column's values as plain text that {@code target} can parse. */
    public String plain(Column column, Type target) {
        boolean flag = target instanceof WholeType whole && whole.flag();
        boolean hasSpelling =
                (Types.isNumber(target) && !flag) || Types.isDateOrTime(target) || target instanceof TimeType;
        whole.profiles().requireOneNotation(column, target);
        if (hasSpelling && isAlreadyParsed(column, target)) {
            return column.type().format(column.sql());
        }
        if (column.isFreeText()) {
            boolean needsProfile = hasSpelling
                    && (profiles != null
                            || (Types.isNumber(target) && whole.profiles().hadCommas(column)));
            hasAssumedPlain |= hasSpelling && !needsProfile;
            assumptionFailed |= needsProfile;
            return needsProfile ? whole.profiles().toPlainText(column, target).apply(column.text()) : column.text();
        }
        if (column.type() instanceof BooleanType && Types.isNumber(target)) {
            return "CAST(CAST(" + column.sql() + " AS INTEGER) AS VARCHAR)";
        }
        if (column.type() instanceof FloatType && Types.isNumber(target) && !(target instanceof FloatType)) {
            String expanded = rows.workspace().function("expanded exponent", NumberSpelling.POINT::toPlainText);
            return "CASE WHEN contains(%s, 'e') THEN %s(%1$s) ELSE %1$s END".formatted(column.text(), expanded);
        }
        return column.text();
    }

    /**
     * Whether a step has already parsed the column's text into the target's family of types. The values may come from
     * sources with different formats, so the text alone no longer gives them. A target without a time zone still gets a
     * zoned time from its source text.
     */
    private static boolean isAlreadyParsed(Column column, Type target) {
        if (!column.isInferred() || column.type() instanceof FloatType) {
            return false;
        }
        return Types.isNumber(target)
                ? Types.isNumber(column.type())
                : Types.isDateOrTime(target)
                        && Types.isDateOrTime(column.type())
                        && (!column.type().equals(TimestampType.ZONED)
                                || (target instanceof TimestampType timestamp && timestamp.zoned()));
    }

    /** Returns the column's type. For an untyped column, infers the narrowest type that holds every value. */
    public Type type(Column column) {
        if (!column.untyped()) {
            return column.type();
        }
        Type type = requireNonNull(profiles).inferType(column);
        return Types.isNumber(type) && profiles.hadCodes(column) ? TextType.ANY : type;
    }

    /** Like {@link #type}, and adds a note to the run's summary if a few stray values made the column text. */
    public Type shownType(Column column) {
        Type type = type(column);
        if (column.untyped() && type instanceof TextType) {
            StrayValues.addNote(new TextValues(rows, column));
        }
        return type;
    }

    /**
     * Returns the type for a key column. Codes such as 345.1 and 345.10 look like decimals, and type inference must not
     * merge two keys into one.
     */
    public Type keyType(Column column) {
        Type type = type(column);
        boolean merges = column.isInferred()
                && ((type instanceof DecimalType decimal && decimal.scale() > 0)
                        || TextValues.findSynonyms(List.of(new TextValues(rows, column)))
                                .isPresent());
        return merges ? TextType.ANY : type;
    }

    /** Returns the narrowest type that holds the column's numeric values, ignoring the others. */
    public Type numberType(Column column) {
        return (column.isFreeText() && !isAlreadyParsed(column, DecimalType.ANY)) || column.type() instanceof FloatType
                ? requireNonNull(profiles).numberType(column)
                : column.type();
    }
}
