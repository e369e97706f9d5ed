package dev.qanat.rows.spelling;

import static java.util.Objects.requireNonNullElse;

import java.time.LocalDate;
import java.time.Month;
import java.time.chrono.IsoChronology;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.FormatStyle;
import java.time.format.TextStyle;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses dates that have a four-digit year and a numeric or named month, with an optional time and offset. */
final class DateSpelling implements Spelling {
    private static final int MAX_LENGTH = 80;
    private static final Pattern DATE_TIME =
            Pattern.compile("(?i)(.+?)(?:(?:T|,? +(?:at )?)(\\d\\d?:\\d\\d[\\d:.,]*(?:\\W?[ap]\\.?m\\.?)?)"
                    + " ?(Z|UTC|GMT)?([+-]\\d\\d(?::?\\d\\d)?)?)?");
    private static final Pattern YEAR_FIRST = Pattern.compile("(\\d{4})([-/.])(\\d\\d?)\\2(\\d\\d?)");
    private static final Pattern COMPACT = Pattern.compile("(\\d{4})()(\\d\\d)(\\d\\d)");
    private static final Pattern YEAR_LAST = Pattern.compile("(\\d\\d?)([-/.]) ?(\\d\\d?)\\2 ?(\\d{4})");
    private static final Pattern WITH_MONTH_NAME = Pattern.compile("(?:\\p{L}{2,},? )??"
            + "(?:(\\d\\d?)(?:st|nd|rd|th|\\.)?[-/ ](\\p{L}+)\\.?|(\\p{L}+)\\.?[-/ ](\\d\\d?)(?:st|nd|rd|th)?)"
            + ",?[-/ ](\\d{4})");

    private final boolean dayFirst;
    private final Locale locale;
    private final Map<String, Integer> months = new ConcurrentHashMap<>();

    private DateSpelling(boolean dayFirst, Locale locale) {
        this.dayFirst = dayFirst;
        this.locale = locale;
    }

    /** Returns the one format that the source's settings imply, or else the day-first and the month-first format. */
    static List<Spelling> candidates(Notation notation) {
        Locale locale = requireNonNullElse(notation.locale(), Locale.ENGLISH);
        if (notation.dateFormat() != null) {
            DatePattern pattern = DatePattern.of(notation.dateFormat(), locale);
            return List.of(pattern.or(new DateSpelling(pattern.dayFirst(), locale)));
        }
        if (notation.locale() != null) {
            String pattern = DateTimeFormatterBuilder.getLocalizedDateTimePattern(
                    FormatStyle.SHORT, null, IsoChronology.INSTANCE, locale);
            // English without a country does not decide the order, nor does a locale that writes the year first.
            if (!locale.equals(Locale.ENGLISH) && !pattern.startsWith("y")) {
                return List.of(new DateSpelling(pattern.indexOf('d') < pattern.indexOf('M'), locale));
            }
        }
        return List.of(new DateSpelling(true, locale), new DateSpelling(false, locale));
    }

    @Override
    public @Nullable String toPlainText(String written) {
        Matcher parts = DATE_TIME.matcher(written.strip());
        if (written.length() > MAX_LENGTH || !parts.matches()) {
            return null;
        }
        LocalDate date = parseDate(parts.group(1));
        if (date == null || parts.group(2) == null) {
            return date == null ? null : date.toString();
        }
        String time = TimeSpelling.CLOCK.toPlainText(parts.group(2));
        String offset = parts.group(4);
        if (offset != null && offset.length() == 5) {
            offset = offset.substring(0, 3) + ":" + offset.substring(3);
        }
        return time == null ? null : date + " " + time + requireNonNullElse(offset, parts.group(3) == null ? "" : "Z");
    }

    private @Nullable LocalDate parseDate(String text) {
        Matcher parts = (text.chars().allMatch(Character::isDigit) ? COMPACT : YEAR_FIRST).matcher(text);
        if (parts.matches()) {
            return dateOrNull(parts.group(1), Integer.parseInt(parts.group(3)), parts.group(4));
        }
        if (parts.usePattern(YEAR_LAST).matches()) {
            // Where dates have dots, the day comes first.
            boolean dayLeads = dayFirst || parts.group(2).equals(".");
            return dateOrNull(
                    parts.group(4), Integer.parseInt(parts.group(dayLeads ? 3 : 1)), parts.group(dayLeads ? 1 : 3));
        }
        if (parts.usePattern(WITH_MONTH_NAME).matches()) {
            boolean dayLeads = parts.group(1) != null;
            int month = months.computeIfAbsent(parts.group(dayLeads ? 2 : 3), this::monthNumber);
            return dateOrNull(parts.group(5), month, parts.group(dayLeads ? 1 : 4));
        }
        return null;
    }

    /** Returns the number of the month with this name, or 0 if there is none. */
    private int monthNumber(String name) {
        for (Month month : Month.values()) {
            for (Locale language : List.of(locale, Locale.ENGLISH, Locale.UK)) {
                for (TextStyle style : List.of(TextStyle.FULL, TextStyle.SHORT, TextStyle.FULL_STANDALONE)) {
                    if (month.getDisplayName(style, language).replace(".", "").equalsIgnoreCase(name)) {
                        return month.getValue();
                    }
                }
            }
        }
        return 0;
    }

    private static @Nullable LocalDate dateOrNull(String yearText, int month, String dayText) {
        int year = Integer.parseInt(yearText);
        int day = Integer.parseInt(dayText);
        boolean exists = year > 0
                && month >= 1
                && month <= 12
                && day >= 1
                && day <= LocalDate.of(year, month, 1).lengthOfMonth();
        return exists ? LocalDate.of(year, month, day) : null;
    }

    @Override
    public String toString() {
        return (dayFirst ? "day first in " : "month first in ") + locale;
    }
}
