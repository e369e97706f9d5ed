package dev.qanat.spi;

import dev.qanat.connection.Connections;
import dev.qanat.definition.Dataflow;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Secrets;
import dev.qanat.failure.Wording;
import dev.qanat.rows.Sql;
import dev.qanat.rows.Values;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A run's parameters. A value is only ever a value: it is not searched for placeholders, nor run as SQL. */
public final class Parameters {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{\\{((?:[^{}]|\\{\\{[^{}]*}})*+)}}");
    /** Matches a {@code $name}, and also the quoted text, quoted names and comments in which a dollar is no parameter. */
    private static final Pattern IN_SQL = Pattern.compile(
            "(?s)'[^']*+'|\"[^\"]*+\"|`[^`]*+`|--[^\n]*+|/\\*.*?\\*/|(\\$\\w*+\\$).*?\\1|(?<![\\w$])\\$([A-Za-z_]\\w*+)");

    private final Map<String, Object> values;
    private final Connections connections;

    public Parameters(Dataflow dataflow, Map<String, String> given, Connections connections) {
        this.values = new LinkedHashMap<>(dataflow.spec().parameters());
        this.connections = connections;
        given.forEach((name, text) -> {
            Secrets.rememberSetting(name, text);
            if (values.containsKey(name)) {
                values.put(name, convertLike(values.get(name), name, text));
            }
        });
    }

    /** Converts a given value to the type of the parameter's default. */
    private static Object convertLike(@Nullable Object fallback, String name, String text) {
        if (fallback instanceof BigDecimal || fallback instanceof Boolean) {
            boolean number = fallback instanceof BigDecimal;
            if (!text.matches(number ? "-?\\d+(\\.\\d+)?" : "true|false")) {
                throw Failure.definition("Cannot set the parameter " + name + " to " + Wording.quoted(text) + ": it is "
                        + (number ? "a number" : "true or false")
                        + ", like its default. Put the default in quotes to make it text.");
            }
            return number ? new BigDecimal(text) : Boolean.valueOf(text);
        }
        return text;
    }

    /** The values by name, as text. */
    public Map<String, String> texts() {
        Map<String, String> texts = new TreeMap<>();
        values.keySet().forEach(name -> texts.put(name, Values.plain(value(name))));
        return texts;
    }

    /** The values of those that have one. */
    public Map<String, Object> given() {
        Map<String, Object> given = new TreeMap<>(values);
        given.values().removeIf(Objects::isNull);
        return given;
    }

    private Object value(String name) {
        Object value = values.get(name);
        if (value == null) {
            throw Failure.definition("Cannot run without the parameter " + name + ", which has no default. Add --param "
                    + name + "=VALUE.");
        }
        return value;
    }

    /**
     * Fills in a text's placeholders: {@code extra} values such as since, parameters, and Camel's properties.
     *
     * @param encode makes a parameter or an extra value safe for the place where it goes
     */
    public String fill(String text, Map<String, String> extra, UnaryOperator<String> encode) {
        return PLACEHOLDER.matcher(text).replaceAll(match -> {
            String name = match.group(1).strip();
            String value = extra.containsKey(name)
                    ? encode.apply(extra.get(name))
                    : values.containsKey(name)
                            ? encode.apply(Values.plain(value(name)))
                            : connections.fill(match.group(), "a placeholder");
            return Matcher.quoteReplacement(value);
        });
    }

    /** Replaces each {@code $name} in workspace SQL with a literal. */
    public String bind(String sql) {
        return bind(sql, Sql::text);
    }

    /** Replaces each {@code $name} in a database's SQL with a literal. {@code text} quotes a string in its dialect. */
    public String bind(String sql, UnaryOperator<String> text) {
        return values.isEmpty()
                ? sql
                : IN_SQL.matcher(sql).replaceAll(match -> {
                    String name = match.group(2);
                    if (name == null || !values.containsKey(name)) {
                        return Matcher.quoteReplacement(match.group());
                    }
                    Object value = value(name);
                    return Matcher.quoteReplacement(
                            value instanceof String string ? text.apply(string) : "(" + Values.plain(value) + ")");
                });
    }
}
