package dev.qanat.source.http;

import static java.util.Objects.requireNonNullElse;

import dev.qanat.connection.http.Outline;
import dev.qanat.connection.http.Reply;
import dev.qanat.connection.http.WebApi;
import dev.qanat.rows.Json;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One reply of a source.
 *
 * @param fields what it holds, if it is JSON
 * @param records the list of its rows, if it is JSON and has one
 * @param around the values outside that list, by path
 */
record Page(Reply reply, Outline fields, Outline.@Nullable Abridged records, Map<String, @Nullable Object> around) {
    /** Where APIs say how their paging stands. Such a field anywhere else may be about another list. */
    private static final String PLACES =
            "((meta|metadata|_meta|pagination|paging|page_?info|response_metadata|_?links)\\.)*";

    static Page of(Reply reply, Outline fields, @Nullable String records) {
        Map<String, @Nullable Object> leaves = fields.leaves();
        Object rows = fields.value(requireNonNullElse(records, ""));
        // An object that is itself the row has no fields around it.
        if (rows instanceof Map && rows.equals(fields.root())) {
            return new Page(reply, fields, null, Map.of());
        }
        Outline.Abridged list = rows instanceof Outline.Abridged abridged ? abridged : null;
        String beside =
                records == null ? "" : records.replaceFirst("^\\$\\.", "").replaceFirst("[^.]*$", "");
        Map<String, @Nullable Object> around = new LinkedHashMap<>();
        leaves.forEach((path, value) -> {
            if (path.matches("(?i)(" + Pattern.quote(beside) + ")?" + PLACES + "(@?odata\\.)?[^.]*")) {
                around.put(path, value);
            }
        });
        return new Page(reply, fields, list, around);
    }

    String name() {
        return reply.call().name();
    }

    /** The paths of those of the values {@link #around} whose names, less underscores and dashes, match a pattern. */
    Stream<String> named(String pattern) {
        return around.keySet().stream().filter(path -> path.replaceFirst("(?s).*\\.", "")
                .replaceAll("[_@-]", "")
                .matches("(?i)" + pattern));
    }

    /** Whether the reply says that more pages follow; empty if it does not say. */
    Optional<Boolean> more() {
        return Stream.concat(
                        flags("hasmore|hasnext(page)?|more(results|records|items)?"),
                        flags("(is)?last(page)?").map(last -> !last))
                .reduce(Boolean::logicalOr);
    }

    Optional<Long> number(String pattern) {
        return named(pattern)
                .map(around::get)
                .filter(BigDecimal.class::isInstance)
                .map(BigDecimal.class::cast)
                .map(BigDecimal::longValue)
                .findFirst();
    }

    Stream<Boolean> flags(String pattern) {
        return named(pattern).map(around::get).filter(Boolean.class::isInstance).map(Boolean.class::cast);
    }

    /** The fields that tell of an error, by path. */
    Map<String, @Nullable Object> errors() {
        Map<String, @Nullable Object> errors = fields.leaves();
        errors.entrySet()
                .removeIf(field -> !field.getKey().matches("(?i)(.*\\.)?errors?([._].*)?")
                        || String.valueOf(field.getValue()).matches("null|false|0|\\[]|"));
        return errors;
    }

    /** What went wrong, in the reply's own words. */
    String complaint(WebApi api) {
        return api.excerpt(reply, errors().isEmpty() ? reply.start() : Json.write(errors()));
    }

    /** The path of a field that seems to lead to a next page. */
    Optional<String> lead() {
        return named("next(page)?(link|cursor|token|url|uri)?|nextrecordsurl")
                .filter(path -> around.get(path) instanceof String text && !text.isBlank())
                .findFirst();
    }
}
