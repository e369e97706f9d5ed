package dev.qanat.rows.spelling;

import dev.qanat.rows.type.BooleanType;
import dev.qanat.rows.type.DateType;
import dev.qanat.rows.type.DecimalType;
import dev.qanat.rows.type.TextType;
import dev.qanat.rows.type.TimestampType;
import dev.qanat.rows.type.Type;
import dev.qanat.rows.type.Types;
import dev.qanat.rows.type.WholeType;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** What a column of text holds, learned from one value of every shape in it. */
public final class Survey {
    private static final int BIGINT_DIGITS = 18;
    private static final Pattern FINE_TIME = Pattern.compile(".*\\.\\d{6}0*[1-9].*");
    private static final Pattern OFFSET = Pattern.compile(".* .*[Z+-].*");

    private final Notation notation;
    private final Evidence numbers;
    private final Evidence moments;
    private final Set<String> numberShapes = new HashSet<>();
    private boolean seen;
    private boolean booleans = true;
    private boolean codes;
    private boolean undatable;
    private boolean timed;
    private boolean zoned;

    public Survey(Notation notation) {
        this.notation = notation;
        this.numbers = new Evidence(
                notation.locale() == null
                        ? List.of(NumberSpelling.values())
                        : List.of(NumberSpelling.of(notation.locale())));
        this.moments = new Evidence(DateSpelling.allowedBy(notation));
    }

    public void add(String written) {
        seen = true;
        booleans &= written.equalsIgnoreCase("true") || written.equalsIgnoreCase("false");
        boolean number = !numbers.add(written).isEmpty();
        if (number) {
            codes |= NumberSpelling.looksLikeCode(written);
            numberShapes.add(shape(written));
        }
        for (String plain : moments.add(written)) {
            timed |= plain.contains(" ");
            zoned |= OFFSET.matcher(plain).matches();
            undatable |= FINE_TIME.matcher(plain).matches() || (number && notation.dateFormat() == null);
        }
    }

    /** The number with every digit but a first zero and the exponent made the same, so that few shapes remain. */
    private static String shape(String number) {
        return number.contains("e") || number.contains("E") ? number : number.replaceAll("[1-9]|(?<=\\d)0", "1");
    }

    /** Whether no further value could make this column anything but text. */
    public boolean provesText() {
        return seen && !booleans && !allNumbers() && !allMoments();
    }

    /** Whether every value can be read as a number, if only by dropping the zeros of a code. */
    public boolean isNumeric() {
        return seen && !numbers.foreign();
    }

    private boolean allNumbers() {
        return !numbers.foreign() && !codes;
    }

    private boolean allMoments() {
        return !moments.foreign() && !undatable;
    }

    public boolean hasDecimalCommas() {
        return allNumbers() && numbers.onlySecond();
    }

    /** The tightest type that holds every value. */
    public Type type() {
        if (!seen || provesText()) {
            return TextType.ANY;
        }
        if (booleans) {
            return BooleanType.BOOLEAN;
        }
        if (allMoments()) {
            return zoned ? TimestampType.ZONED : timed ? TimestampType.LOCAL : DateType.ANY;
        }
        return numberType();
    }

    /** The tightest type that holds every value that is a number. */
    public Type numberType() {
        Spelling spelling = numbers.favoured();
        int wholeDigits = 1;
        int scale = 0;
        for (String shape : numberShapes) {
            String plain = spelling.plain(shape);
            if (plain != null) {
                BigDecimal number = new BigDecimal(plain);
                wholeDigits = Math.max(wholeDigits, number.precision() - number.scale());
                scale = Math.max(scale, number.scale());
            }
        }
        return scale == 0 && wholeDigits <= BIGINT_DIGITS ? WholeType.BIGINT : DecimalType.fitting(wholeDigits, scale);
    }

    /**
     * A value that has two meanings as a {@code type}. "1.234" has one, unless {@code commaLikely} or the notation
     * suggests that points group digits here.
     */
    public Optional<String> ambiguity(Type type, boolean commaLikely) {
        if (Types.isNumber(type)) {
            return numbers.undecided()
                    .filter(value -> commaLikely
                            || notation.commaLikely()
                            || numbers.onlySecond()
                            || value.indexOf(NumberSpelling.COMMA.mark()) >= 0);
        }
        return Types.isMoment(type) ? moments.undecided() : Optional.empty();
    }

    /** How the values become plain text for a {@code type}; empty if they are plain already. */
    public Optional<Spelling> spelling(Type type) {
        Evidence evidence = Types.isNumber(type) ? numbers : moments;
        return evidence.rewritten() ? Optional.of(evidence.favoured()) : Optional.empty();
    }
}
