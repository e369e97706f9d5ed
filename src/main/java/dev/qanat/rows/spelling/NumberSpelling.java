package dev.qanat.rows.spelling;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.text.DecimalFormatSymbols;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Parses numbers with a decimal point or comma, thousands separators, an exponent, and a minus written as -1, 1- or
 * (1).
 */
public enum NumberSpelling implements Spelling {
    POINT('.', ','),
    COMMA(',', '.');

    /**
     * A regular expression for values that suggest decimal commas, for a search in SQL. It takes more than
     * {@link #needsDecimalComma}: also a value with a unit, and one whose dots can only separate thousands.
     */
    public static final String COMMA_STYLE =
            "\\D{0,5}(\\d[\\d. ]*,(\\d\\d?|\\d{4,})|0,\\d+|\\d{1,3}\\.\\d{3}(\\.\\d{3}|,\\d+)+|\\d{4,},\\d+)\\D{0,5}";

    /** No database stores a longer number, so longer text is refused without being parsed. */
    private static final int MAX_LENGTH = 1000;

    private static final Pattern CODE =
            Pattern.compile("[+].*|-?0\\d.*|[\\d ]* [\\d ]*|\\d+[eE]\\d+|.*[.,]|\\s.*|.*\\s", Pattern.DOTALL);

    private final Pattern number;

    NumberSpelling(char decimalMark, char groupSeparator) {
        String thousands =
                "[1-9]\\d{0,2}([%s \u00a0\u202f\u2009'\u2019])\\d{3}(?:\\2\\d{3})*".formatted(groupSeparator);
        String lakhs = groupSeparator == ',' ? "|[1-9]\\d?(?:,\\d\\d)+,\\d{3}" : "";
        this.number = Pattern.compile(
                "(\\d*|" + thousands + lakhs + ")(?:[" + decimalMark + "](\\d*))?(?:[eE]([+-]?\\d{1,3}))?");
    }

    public static NumberSpelling of(Locale locale) {
        return DecimalFormatSymbols.getInstance(locale).getDecimalSeparator() == ',' ? COMMA : POINT;
    }

    /** Whether text that could be a number is more likely a code: 01234, +4930123, 555 123 456, 1E2. */
    static boolean looksLikeCode(String written) {
        return CODE.matcher(written).matches();
    }

    @Override
    public @Nullable String toPlainText(String written) {
        String text = written.strip().replace('\u2212', '-');
        if (text.length() > MAX_LENGTH) {
            return null;
        }
        String sign = "-";
        if (text.startsWith("-")) {
            text = text.substring(1);
        } else if (text.endsWith("-")) {
            text = text.substring(0, text.length() - 1);
        } else if (text.startsWith("(") && text.endsWith(")")) {
            text = text.substring(1, text.length() - 1);
        } else {
            sign = "";
            text = text.startsWith("+") ? text.substring(1) : text;
        }
        Matcher parts = number.matcher(text);
        if (!parts.matches()) {
            return null;
        }
        String whole = digits(parts.group(1));
        String fraction = requireNonNullElse(parts.group(3), "");
        if (whole.isEmpty() && fraction.isEmpty()) {
            return null;
        }
        String plain = sign + (whole.isEmpty() ? "0" : whole) + (fraction.isEmpty() ? "" : "." + fraction);
        return parts.group(4) == null ? plain : new BigDecimal(plain + "E" + parts.group(4)).toPlainString();
    }

    private static String digits(String grouped) {
        StringBuilder digits = new StringBuilder(grouped.length());
        for (int i = 0; i < grouped.length(); i++) {
            if (Character.isDigit(grouped.charAt(i))) {
                digits.append(grouped.charAt(i));
            }
        }
        return digits.toString();
    }

    /** Whether a text has a comma, and is a number only if that is its decimal mark. */
    public static boolean needsDecimalComma(String text) {
        return text.length() > 2
                && text.charAt(0) <= '9'
                && text.indexOf(',') > 0
                && POINT.toPlainText(text) == null
                && COMMA.toPlainText(text) != null;
    }
}
