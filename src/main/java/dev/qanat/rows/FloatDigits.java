package dev.qanat.rows;

import dev.qanat.rows.Provenance.Accuracy;
import dev.qanat.rows.type.DecimalType;
import dev.qanat.rows.type.FloatType;
import dev.qanat.rows.type.TextType;
import dev.qanat.rows.type.Type;
import dev.qanat.rows.type.Types;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Optional;

/** Keeps the result of a calculation in floats from being stored as if all its digits were right. */
public final class FloatDigits {
    /** How many digits survive the way through a double. */
    public static final int SURE = 15;

    /** One in ten quotients with no end prints with 15 digits, so a number below {@link #LARGE} may have only these. */
    private static final int SURE_IF_SMALL = 12;

    private static final int LARGE = 100_000_000;
    private static final MathContext DIGITS = new MathContext(SURE);
    private static final MathContext SMALL_DIGITS = new MathContext(SURE_IF_SMALL);

    /** Rounding is accepted where the float is right to the column's scale, or to this many decimals. */
    private static final int ENOUGH_DECIMALS = 4;

    private static final int CENTS = 2;

    /** SQL for the phrase that says what is wrong with such a value. */
    public static final String REFUSAL = Sql.text("was calculated as a float, which is not sure of so many digits"
            + " (round() it, or CAST the calculation to a DECIMAL)");

    private FloatDigits() {}

    /** SQL for whether a column's value has digits that the {@code target} would take for exact, if any value may. */
    static Optional<String> doubt(Column column, Type target, boolean round) {
        Accuracy accuracy = column.provenance() == null
                ? Accuracy.AS_READ
                : column.provenance().accuracy();
        if (!(column.type() instanceof FloatType) || accuracy == Accuracy.AS_READ) {
            return Optional.empty();
        }
        if (target instanceof TextType) {
            return Optional.of(tooLarge(column.sql(), target)).filter(any -> accuracy == Accuracy.FAITHFUL);
        }
        String doubt = round ? tooLarge(column.sql(), target) : unsure(column.sql());
        if (accuracy == Accuracy.APPROXIMATE) {
            // Digits that were lost on the way leave no trace in a round result.
            doubt = "(%s OR (isfinite(%s) AND abs(%2$s) >= 1e%s))"
                    .formatted(doubt, column.sql(), SURE - Math.min(decimals(target), CENTS));
        }
        return Optional.of(doubt).filter(any -> Types.isNumber(target) && !(target instanceof FloatType));
    }

    /** Whether a float has more digits than it is sure of. */
    private static String unsure(String value) {
        return "(isfinite(%s) AND (abs(%1$s) >= 1e%s OR strlen(%s) > CASE WHEN abs(%1$s) < %s THEN %s ELSE %2$s END))"
                .formatted(value, SURE, FloatType.significant(FloatType.DOUBLE.format(value)), LARGE, SURE_IF_SMALL);
    }

    /** The float nearest to a result, as text. If that would pass for exact and is not, it is the next float instead. */
    public static String nearest(BigDecimal result) {
        BigDecimal sure = result.round(result.abs().compareTo(BigDecimal.valueOf(LARGE)) < 0 ? SMALL_DIGITS : DIGITS);
        BigDecimal missed = result.subtract(sure);
        boolean near =
                missed.signum() != 0 && missed.abs().compareTo(result.abs().movePointLeft(SURE)) < 0;
        if (!near || sure.doubleValue() != result.doubleValue()) {
            return result.toString();
        }
        return Double.toString(Math.nextAfter(sure.doubleValue(), missed.signum() * Double.POSITIVE_INFINITY));
    }

    /** Whether a float is so large that its unsure digits are among those that rounding to the target keeps. */
    public static String tooLarge(String value, Type target) {
        return "(abs(%s) >= 1e%s AND %s)".formatted(value, SURE - decimals(target), unsure(value));
    }

    private static int decimals(Type target) {
        return target instanceof DecimalType decimal && decimal.precision() > 0
                ? Math.min(decimal.scale(), ENOUGH_DECIMALS)
                : target instanceof DecimalType || target instanceof TextType ? ENOUGH_DECIMALS : 0;
    }
}
