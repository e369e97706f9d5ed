package dev.qanat.rows;

import static java.util.stream.Collectors.joining;

import dev.qanat.failure.Failure;
import dev.qanat.rows.spelling.Notation;
import java.sql.SQLException;
import java.util.Base64;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Converts rows to and from maps, which other Camel processors consume and produce. */
public final class Maps {
    private Maps() {}

    /** Dates and times are ISO text, so that any JSON or SQL processor takes them as they are. */
    static Iterator<Map<String, @Nullable Object>> iterator(Rows untyped) {
        Rows rows = Typing.inferredWhereClear(untyped);
        rows.badRows().forEach(1, bad -> {
            throw Failure.data(
                    "Cannot pass the rows to a processor that is not Qanat's: " + bad + ". Correct the row.");
        });
        if (rows.columns().isEmpty()) {
            return Collections.emptyIterator();
        }
        String values = rows.columns().stream().map(Values::text).collect(joining(", "));
        Cursor cursor = rows.workspace().open("SELECT " + values + " FROM " + rows.relation());
        return Stream.generate(() -> next(rows, cursor))
                .takeWhile(Optional::isPresent)
                .map(Optional::orElseThrow)
                .iterator();
    }

    private static Optional<Map<String, @Nullable Object>> next(Rows rows, Cursor cursor) {
        try {
            if (!cursor.rows().next()) {
                cursor.close();
                return Optional.empty();
            }
            Map<String, @Nullable Object> map = new LinkedHashMap<>();
            for (Column column : rows.columns()) {
                map.put(
                        column.name(),
                        Values.object(column.type(), cursor.rows().getString(map.size() + 1)));
            }
            // The map is read-only, because a change to it would be silently lost.
            return Optional.of(Collections.unmodifiableMap(map));
        } catch (SQLException e) {
            throw rows.workspace().failure(e);
        }
    }

    /** Converts a message's body to rows. The body may be {@link Rows}, one map, or any sequence of maps. */
    public static Rows toRows(Workspace workspace, @Nullable Object body, Notation notation) {
        if (body instanceof Rows rows && rows.workspace() == workspace) {
            return rows;
        }
        Iterator<?> maps = body instanceof Map<?, ?> map
                ? List.of(map).iterator()
                : body instanceof Iterable<?> iterable
                        ? iterable.iterator()
                        : body instanceof Iterator<?> iterator
                                ? iterator
                                : Stream.of(body).iterator();
        try (RowBuilder builder = new RowBuilder(workspace)) {
            for (long row = 1; maps.hasNext(); row++) {
                Object next = maps.next();
                if (!(next instanceof Map<?, ?> map)) {
                    throw Failure.data("Cannot take rows from the message: it holds "
                            + (next == null ? "nothing" : "a " + next.getClass().getSimpleName())
                            + " where a list of maps belongs. "
                            + (next == null ? "Check the step that should give them." : "Unmarshal it first."));
                }
                builder.add(row, map);
            }
            return builder.rows(row -> "row " + row, notation);
        }
    }

    /** Whether a body is a list of just the maps that these rows give, as it is after being marshalled and read again. */
    public static boolean areSame(Rows rows, @Nullable Object body) {
        if (!(body instanceof List<?> list) || rows.badRows().count() > 0) {
            return false;
        }
        Iterator<Map<String, @Nullable Object>> own = rows.iterator();
        for (Object given : list) {
            if (!own.hasNext() || !(given instanceof Map<?, ?> map) || !areSame(own.next(), map)) {
                return false;
            }
        }
        return !own.hasNext();
    }

    private static boolean areSame(Map<String, @Nullable Object> own, Map<?, ?> given) {
        return own.size() == given.size()
                && own.entrySet().stream().allMatch(entry -> {
                    Object value = entry.getValue();
                    Object other = given.get(entry.getKey());
                    if (value == null || other == null) {
                        return value == other && given.containsKey(entry.getKey());
                    }
                    // JSON has bytes in base64.
                    String text = value instanceof byte[] bytes && other instanceof String
                            ? Base64.getEncoder().encodeToString(bytes)
                            : Values.plain(value);
                    return (value instanceof Number) == (other instanceof Number) && text.equals(Values.plain(other));
                });
    }

    /** Whether a body is a list of maps with values, such as timestamps, that are not among the few that JSON has. */
    public static boolean haveDriverValues(@Nullable Object body) {
        return body instanceof List<?> list
                && list.stream().allMatch(Map.class::isInstance)
                && list.stream()
                        .flatMap(map -> ((Map<?, ?>) map).values().stream())
                        .anyMatch(value -> !(value == null
                                || value instanceof String
                                || value instanceof Number
                                || value instanceof Boolean
                                || value instanceof Map
                                || value instanceof List));
    }

    /** The rows that a processor gave in place of {@code before}. The bad rows of earlier steps still count. */
    public static Rows replacing(Rows before, @Nullable Object body) {
        Rows rows = toRows(before.workspace(), body, Notation.PLAIN);
        Origin made = rows.origin();
        if (before.origin().earlier().isEmpty() || !made.relation().equals(rows.relation())) {
            return rows;
        }
        return Rows.from(
                rows.workspace(),
                new Origin(
                        made.places(),
                        made.relation(),
                        made.columns(),
                        0,
                        before.origin().earlier()),
                rows.notation(),
                new Rows.Extent(rows.estimate(), -1, true));
    }
}
