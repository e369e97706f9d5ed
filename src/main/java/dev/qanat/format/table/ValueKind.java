package dev.qanat.format.table;

import dev.qanat.rows.spelling.Amount;
import dev.qanat.rows.spelling.NumberSpelling;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a cell looks like. This only tells names from values; types come from the whole column, later. */
enum ValueKind {
    /** Empty, or a common way to say so. */
    NOTHING,
    TEXT,
    NUMBER,
    /** A number that may well name a column. */
    YEAR,
    /** Digits and punctuation that are no number: a date, a time, a telephone number. */
    FIGURES,
    BOOLEAN,
    /** An email address, a link or a UUID. */
    ADDRESS;

    private static final int MAX_LENGTH = 200;
    private static final Pattern NO_VALUE =
            Pattern.compile("(?i)#?n/?a|null|none|nan|nil|unknown|tb[acd]|\\\\N|[-\u2013\u2014?.]{1,3}");
    private static final Pattern RECENT_YEAR = Pattern.compile("(19|20)\\d\\d");
    private static final Pattern IDENTIFIER = Pattern.compile(
            "[^@\\s]+@[^@\\s]+\\.\\w+|https?://\\S+|\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    private static final Pattern DIGITS = Pattern.compile("[-+(]?\\d[-+\\d.,:/() TZ]*(\\d|Z|\\s?[AaPp][Mm]| UTC)"
            + "|(\\d\\d?[-./ ]+\\p{L}{3,9}|\\p{L}{3,9}\\.? \\d\\d?)[-.,/ ]+\\d\\d(\\d\\d)?([, ]+\\d\\d?:.*)?");

    static ValueKind of(@Nullable String cell) {
        if (cell == null || cell.isBlank()) {
            return NOTHING;
        }
        String text = cell.strip();
        if (text.length() > MAX_LENGTH) {
            return TEXT;
        }
        if (isPlainNumber(text)) {
            return text.length() == 4 && RECENT_YEAR.matcher(text).matches() ? YEAR : NUMBER;
        }
        if (NO_VALUE.matcher(text).matches()) {
            return NOTHING;
        }
        if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
            return BOOLEAN;
        }
        if (IDENTIFIER.matcher(text).matches()) {
            return ADDRESS;
        }
        if (text.chars().noneMatch(Character::isDigit)) {
            return TEXT;
        }
        Amount amount = Amount.of(text);
        if (NumberSpelling.POINT.or(NumberSpelling.COMMA).toPlainText(amount == null ? text : amount.number())
                != null) {
            return NUMBER;
        }
        return DIGITS.matcher(text).matches() ? FIGURES : TEXT;
    }

    /** Whether a text is digits with at most one point between them. Most cells are, and so need no pattern. */
    private static boolean isPlainNumber(String text) {
        int point = text.indexOf('.', 1);
        for (int i = 0; i < text.length(); i++) {
            if ((text.charAt(i) < '0' || text.charAt(i) > '9') && (i != point || i == text.length() - 1)) {
                return false;
            }
        }
        return true;
    }

    /** Whether such a cell is unlikely to be a column name or a label. */
    boolean isValue() {
        return this != NOTHING && this != TEXT;
    }

    boolean isNumber() {
        return this == NUMBER || this == YEAR;
    }
}
