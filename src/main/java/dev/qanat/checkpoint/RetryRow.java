package dev.qanat.checkpoint;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.qanat.rows.Column;
import dev.qanat.rows.Json;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A rejected row as a checkpoint stores it for a retry, with the cells that it had at its {@code Origin}.
 *
 * @param key the text of its key in the table, if that could be read
 * @param start how many of the steps it had been through there
 * @param items which of the rows that unnest makes of it are bad, as in "2.1"; null for all
 * @param plainCells the type and plain text of each cell that is not written plainly
 * @param traced whether it stands for a row that a sql or route step made of it, and that was rejected at the table
 */
record RetryRow(
        String place,
        Map<String, String> columns,
        List<@Nullable String> cells,
        @Nullable String key,
        int start,
        @Nullable List<String> items,
        Map<String, List<@Nullable String>> plainCells,
        boolean traced) {
    /** SQL for a row's key, in {@link RetryRows#relation}. */
    static final String KEY = "(kept ->> 3)";

    /** SQL for a row's {@link #start}. */
    static final String START = "(kept ->> 4)::INTEGER";

    /** SQL for whether a row is {@link #traced}. */
    static final String TRACED = "(kept ->> 7) = 'true'";

    /** SQL for a row's cells in these columns, in the form in which they are stored and compared. */
    static String cellsSql(Collection<Column> columns) {
        return columns.stream().map(Column::text).collect(joining(", ", "CAST([", "] AS VARCHAR[])"));
    }

    String json() {
        return Json.write(Arrays.asList(place, columns, cells, key, start, items, plainCells, traced));
    }

    @SuppressWarnings("unchecked")
    static RetryRow of(String json) {
        List<?> parts = (List<?>) requireNonNull(Json.read(json));
        return new RetryRow(
                (String) parts.get(0),
                (Map<String, String>) parts.get(1),
                (List<@Nullable String>) parts.get(2),
                (String) parts.get(3),
                Integer.parseInt(String.valueOf(parts.get(4))),
                (List<String>) parts.get(5),
                (Map<String, List<@Nullable String>>) parts.get(6),
                parts.size() > 7 && Boolean.TRUE.equals(parts.get(7)));
    }

    /** The row with its numbers and dates in plain text, except in columns that load as they were written. */
    RetryRow inPlainText(RetrySpellings spellings) {
        List<String> names = List.copyOf(columns.keySet());
        Map<String, String> types = new LinkedHashMap<>(columns);
        List<@Nullable String> plain = new ArrayList<>(cells);
        plainCells.forEach((name, meaning) -> {
            if (!spellings.isVerbatim(name)) {
                types.put(name, requireNonNull(meaning.get(0)));
                plain.set(names.indexOf(name), meaning.get(1));
            }
        });
        return new RetryRow(place, types, plain, key, start, items, Map.of(), traced);
    }

    List<@Nullable String> cells(List<String> wanted) {
        List<String> names = List.copyOf(columns.keySet());
        List<@Nullable String> found = new ArrayList<>();
        wanted.forEach(name -> found.add(names.contains(name) ? cells.get(names.indexOf(name)) : null));
        return found;
    }
}
