package dev.qanat.load.map;

import dev.qanat.definition.LookupSpec;
import dev.qanat.rows.Column;
import dev.qanat.rows.Problem;
import dev.qanat.rows.Sql;
import dev.qanat.rows.type.TextType;
import dev.qanat.rows.type.Type;
import dev.qanat.rows.type.Types;
import dev.qanat.table.TableColumn;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A destination column and what feeds it.
 *
 * @param inferredNumber whether text feeds a column whose number type Qanat inferred
 */
public record ColumnMapping(
        TableColumn column, SourceProjection.Input input, boolean round, boolean insertOnly, boolean inferredNumber) {
    /** Digits that a number would not give back: a postal code, an account, a telephone number. */
    private static final String CODE = "\\s*(0\\d+|\\+\\d{7,})\\s*";

    /** This mapping, with {@link #inferredNumber} set if it applies. */
    ColumnMapping withInferredType(Predicate<TableColumn> guesses) {
        boolean reads = Types.isNumber(type()) && input.source().type() instanceof TextType;
        return new ColumnMapping(column, input, round, insertOnly, reads && guesses.test(column));
    }

    /** SQL for the problem of a row whose text is a code that a column inferred as a number would garble. */
    String inferredTypeProblem() {
        if (!inferredNumber) {
            return "NULL::VARCHAR";
        }
        String text = input.source().text();
        // The cheap comparison saves nearly all values from the regular expression.
        return Problem.when(
                "CASE WHEN %s < '1' THEN regexp_full_match(%1$s, '%s') END".formatted(text, CODE),
                input.label(),
                text,
                Sql.text("looks like a code, but its column was made for numbers and would drop its start (change the"
                        + " column to text, or declare a number under the source's types)"));
    }

    public Type type() {
        return column.type();
    }

    /** The column of the projected rows that feeds this one. */
    public Column source() {
        return input.source();
    }

    /** The query's name for the source, which is also what a bad row's message calls it. */
    public String label() {
        return input.label();
    }

    public @Nullable LookupSpec lookup() {
        return input.field().lookup();
    }

    /** SQL for the problem of a row in which {@code value} is null, if the column does not allow that. */
    String nullProblem(String value, boolean key) {
        return key || column.is(TableColumn.Trait.NOT_NULL)
                ? Problem.when(
                        value + " IS NULL",
                        input.label(),
                        "NULL",
                        Sql.text(
                                key
                                        ? "is empty, but a key needs a value"
                                        : "is empty, but " + column.name() + " does not allow null"))
                : "NULL::VARCHAR";
    }
}
