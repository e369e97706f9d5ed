package dev.qanat.definition;

import static java.util.Objects.requireNonNullElse;

import dev.qanat.failure.Wording;
import java.text.ParseException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.quartz.CronExpression;

/** Translates cron schedules, in Unix or Quartz syntax, into Quartz expressions. */
public final class Cron {
    private static final List<String> DAYS = List.of("SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT", "SUN");
    private static final Pattern DAY_RANGE = Pattern.compile("(\\*|[0-7]|[A-Z]{3})(?:-([0-7]|[A-Z]{3}))?(?:/([1-7]))?");
    private static final Map<String, String> NICKNAMES = Map.of(
            "@HOURLY", "0 * * * *",
            "@DAILY", "0 0 * * *",
            "@WEEKLY", "0 0 * * 0",
            "@MONTHLY", "0 0 1 * *",
            "@YEARLY", "0 0 1 1 *");

    private Cron() {}

    /** The expressions that together fire when the schedule does. Fails with the reason if the schedule is invalid. */
    public static List<CronExpression> parse(String written) throws ParseException {
        String text = written.strip().toUpperCase(Locale.ROOT);
        List<String> fields = List.of(NICKNAMES.getOrDefault(text, text).split("\\s+"));
        if (fields.size() < 5 || fields.size() > 7) {
            throw new ParseException("it has " + Wording.count(fields.size(), "field"), 0);
        }
        List<CronExpression> expressions = new ArrayList<>();
        for (String expression : fields.size() == 5 ? unix(fields) : List.of(quartz(fields))) {
            expressions.add(new CronExpression(expression));
        }
        return expressions;
    }

    /** The texts of the expressions that {@link #parse} gives; none if the schedule is invalid. */
    public static List<String> expressions(String written) {
        try {
            return parse(written).stream()
                    .map(CronExpression::getCronExpression)
                    .toList();
        } catch (ParseException e) {
            return List.of();
        }
    }

    /** Quartz requires a question mark in either the day of the month or the day of the week. */
    private static String quartz(List<String> written) {
        List<String> fields = new ArrayList<>(written);
        if (!fields.contains("?")) {
            int open = fields.get(5).equals("*") ? 5 : 3;
            fields.set(open, fields.get(open).equals("*") ? "?" : fields.get(open));
        }
        return String.join(" ", fields);
    }

    /** In Unix, a schedule with a day of the month and a day of the week fires on either, and weekdays count from 0. */
    private static List<String> unix(List<String> fields) throws ParseException {

        boolean anyDate = fields.get(2).matches("[*?]");
        boolean anyDay = fields.get(4).matches("[*?]");
        List<String> expressions = new ArrayList<>();
        if (anyDay || !anyDate) {
            expressions.add(String.join(
                    " ", "0", fields.get(0), fields.get(1), anyDate ? "*" : fields.get(2), fields.get(3), "?"));
        }
        if (!anyDay) {
            expressions.add(
                    String.join(" ", "0", fields.get(0), fields.get(1), "?", fields.get(3), weekdays(fields.get(4))));
        }
        return expressions;
    }

    private static String weekdays(String field) throws ParseException {
        // The second Monday, or the last Friday, of the month.
        if (field.matches("([0-7]|[A-Z]{3})(#[1-5]|L)")) {
            int end = Character.isDigit(field.charAt(0)) ? 1 : 3;
            return (day(field.substring(0, end)) % 7 + 1) + field.substring(end);
        }
        Set<String> days = new LinkedHashSet<>();
        for (String part : field.split(",", -1)) {
            Matcher range = DAY_RANGE.matcher(part);
            if (!range.matches()) {
                throw invalidDay(part);
            }
            boolean all = range.group(1).equals("*");
            int first = all ? 0 : day(range.group(1));
            int last = range.group(2) != null ? day(range.group(2)) : all || range.group(3) != null ? 6 : first;
            int step = Integer.parseInt(requireNonNullElse(range.group(3), "1"));
            for (int day = first; day <= (last < first ? last + 7 : last); day += step) {
                days.add(DAYS.get(day % 7));
            }
        }
        return String.join(",", days);
    }

    private static int day(String text) throws ParseException {
        int day = Character.isDigit(text.charAt(0)) ? Integer.parseInt(text) : DAYS.indexOf(text);
        if (day < 0) {
            throw invalidDay(text);
        }
        return day;
    }

    private static ParseException invalidDay(String text) {
        return new ParseException(Wording.quoted(text) + " is no day of the week", 0);
    }
}
