package dev.qanat.rows;

import dev.qanat.rows.type.DecimalType;
import dev.qanat.rows.type.TextType;
import dev.qanat.rows.type.TimestampType;
import dev.qanat.rows.type.Type;
import dev.qanat.rows.type.WholeType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Gives text columns their types: those that the values show, or those that the user states. */
public final class Typing {
    private Typing() {}

    /** The rows with every column typed by all of its values. */
    public static Rows inferred(Rows rows) {
        return inferred(rows, column -> true);
    }

    /** The rows with the columns typed that the SQL {@code expression} may use. */
    public static Rows inferredFor(Rows rows, String expression) {
        boolean all = Pattern.compile("(?i)columns\\s*\\(").matcher(expression).find();
        return inferred(rows, column -> all || mentions(expression, column.name()));
    }

    /** Whether a name is among the words of some SQL. */
    public static boolean mentions(String expression, String name) {
        return Pattern.compile("(?iu)(?<!\\w)" + Pattern.quote(name.replace("\"", "\"\"")) + "(?!\\w)")
                .matcher(expression)
                .find();
    }

    private static Rows inferred(Rows rows, Predicate<Column> wanted) {
        if (rows.columns().stream().noneMatch(column -> column.untyped() && wanted.test(column))) {
            return rows;
        }
        Converter converter = Converter.surveying(rows);
        List<Rows.Projection> projections = new ArrayList<>();
        List<String> hidden = new ArrayList<>();
        List<String> problems = new ArrayList<>();
        for (Column column : rows.columns()) {
            if (!column.untyped() || !wanted.test(column)) {
                projections.add(Rows.Projection.of(column));
                continue;
            }
            Type type = converter.type(column);
            if (type instanceof TextType) {
                projections.add(Rows.Projection.of(Column.of(column.name(), column.type())));
                continue;
            }
            String written = rows.workspace().name("written");
            Converter.Converted converted = converter.convert(column, type, false);
            hidden.add(column.sql() + " AS " + written);
            projections.add(new Rows.Projection(new Column(column.name(), type, false, written), converted.value()));
            if (type.equals(TimestampType.ZONED)) {
                problems.add(converted.problem());
            }
        }
        return converter.rows().over(converter.relation()).project(projections, hidden, problems);
    }

    /** The rows with the named columns converted. A value that does not convert makes its row bad. */
    public static Rows cast(Rows rows, Map<String, Type> types) {
        if (types.isEmpty()) {
            return rows;
        }
        Map<Column, Type> wanted = new HashMap<>();
        types.forEach((name, type) -> wanted.put(rows.column(name), type));
        Converter converter = wanted.values().stream().allMatch(TextType.class::isInstance)
                ? Converter.hopeful(rows)
                : Converter.surveying(rows);
        List<Rows.Projection> projections = new ArrayList<>();
        List<String> problems = new ArrayList<>();
        for (Column column : rows.columns()) {
            Type type = wanted.get(column);
            if (type == null) {
                projections.add(Rows.Projection.of(column));
                continue;
            }
            if (type.equals(DecimalType.ANY)) {
                Type tight = converter.numberType(column);
                type = tight instanceof WholeType whole ? DecimalType.fitting(whole.digits(), 0) : tight;
            }
            Converter.Converted converted = converter.convert(column, type, false);
            projections.add(new Rows.Projection(Column.of(column.name(), type), converted.value()));
            problems.add(converted.problem());
        }
        return converter.rows().over(converter.relation()).project(projections, List.of(), problems);
    }
}
