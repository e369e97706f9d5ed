package dev.qanat.rows;

import static java.util.Objects.requireNonNull;

import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.rows.spelling.ColumnProfile;
import dev.qanat.rows.spelling.Notation;
import dev.qanat.rows.spelling.NumberSpelling;
import dev.qanat.rows.type.BinaryType;
import dev.qanat.rows.type.BooleanType;
import dev.qanat.rows.type.NestedType;
import dev.qanat.rows.type.TextType;
import dev.qanat.rows.type.TimeType;
import dev.qanat.rows.type.Type;
import dev.qanat.rows.type.Types;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Records the {@link CellKind}s of a column's values, and derives the column's type from them. */
final class ColumnKinds {
    /** Starts the name of a {@link Column#written} column whose text is plain regardless of the source's locale. */
    static final String PLAIN_TEXT_HINT = "exact";

    private final Set<CellKind> kinds = EnumSet.noneOf(CellKind.class);
    private @Nullable String firstString;
    private int wholeDigits = 1;
    private int scale;
    private @Nullable String numberLikeThousands;
    private @Nullable String textWithDecimalComma;

    void add(CellKind kind, String text) {
        kinds.add(kind);
        if (kind == CellKind.NUMBER) {
            int point = text.indexOf('.');
            int whole = (point < 0 ? text.length() : point) - (text.charAt(0) == '-' ? 1 : 0);
            int decimals = point < 0 ? 0 : text.length() - point - 1;
            wholeDigits = Math.max(wholeDigits, whole);
            scale = Math.max(scale, decimals);
            if (decimals == 3 && whole <= 3) {
                numberLikeThousands = text;
            }
        } else if (kind == CellKind.STRING || kind == CellKind.WRITTEN) {
            if (firstString == null) {
                firstString = text;
            }
            if (textWithDecimalComma == null && NumberSpelling.needsDecimalComma(text)) {
                textWithDecimalComma = text;
            }
        }
    }

    /** Merges in another column's values, as if each had been added here. */
    void addAll(ColumnKinds other) {
        kinds.addAll(other.kinds);
        wholeDigits = Math.max(wholeDigits, other.wholeDigits);
        scale = Math.max(scale, other.scale);
        firstString = firstString == null ? other.firstString : firstString;
        numberLikeThousands = numberLikeThousands == null ? other.numberLikeThousands : numberLikeThousands;
        textWithDecimalComma = textWithDecimalComma == null ? other.textWithDecimalComma : textWithDecimalComma;
    }

    boolean isEmpty() {
        return kinds.isEmpty();
    }

    boolean hasOnly(CellKind kind) {
        return kinds.size() == 1 && kinds.contains(kind);
    }

    Type numberType() {
        return Types.forDigits(wholeDigits, scale);
    }

    /** Returns a column of the derived type, without a hidden column for the source text of numbers. */
    Column column(String name, Notation notation) {
        if (textWithDecimalComma != null && numberLikeThousands != null && notation.locale() == null) {
            throw Failure.badValue("Cannot read column " + Wording.quoted(name) + ": it has both the number "
                    + numberLikeThousands + " and the text " + Wording.quoted(textWithDecimalComma)
                    + ". Set the source's locale, such as de-DE.");
        }
        CellKind kind = kinds.size() == 1 ? kinds.iterator().next() : CellKind.WRITTEN;
        return switch (kind) {
            case NUMBER -> Column.of(name, numberType());
            case BOOLEAN -> Column.of(name, BooleanType.BOOLEAN);
            case TIME -> Column.of(name, TimeType.ANY);
            case BINARY -> Column.of(name, BinaryType.ANY);
            case NESTED -> Column.of(name, NestedType.JSON);
            case TEXT -> Column.of(name, TextType.ANY);
            case STRING, CODE -> new Column(name, TextType.ANY, mayBeDates(notation), null);
            case WRITTEN -> new Column(name, TextType.ANY, !kinds.contains(CellKind.TEXT), null);
        };
    }

    /** If the first string is a date, type inference can give only dates or text, so it is safe to allow. */
    private boolean mayBeDates(Notation notation) {
        ColumnProfile profile = new ColumnProfile(notation);
        profile.add(requireNonNull(firstString));
        return Types.isDateOrTime(profile.type());
    }
}
