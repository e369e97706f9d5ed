package dev.qanat.format.table;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The kind of value that each column holds in a sample of data rows, used to judge how well another row fits them. */
public final class Profile {
    /** How many rows are looked at. */
    static final int SAMPLE_ROWS = 20;

    /** A column has a kind if at least this share of its values does. */
    private static final double MAJORITY = 0.75;

    /** The kinds of this many texts are remembered, since each row near a table's ends is judged several times. */
    private static final int REMEMBERED_CELLS = 50_000;

    private static final Pattern DIGITS = Pattern.compile("\\d+");

    private final List<Line> rows;
    private final List<String> nulls;
    private final Map<Integer, ValueKind> kinds = new HashMap<>();
    private final Map<String, ValueKind> cellKinds = new HashMap<>();
    private final Map<Integer, List<String>> values = new HashMap<>();

    /** Profiles the first of these rows. {@code nulls} are the texts that mean no value. */
    public Profile(List<Line> rows, List<String> nulls) {
        this.rows = List.copyOf(rows.subList(0, Math.min(SAMPLE_ROWS, rows.size())));
        this.nulls = nulls;
    }

    int size() {
        return rows.size();
    }

    /** How many columns have values. */
    int width() {
        return (int) IntStream.range(0, maxCells()).filter(this::isUsed).count();
    }

    /** The number of cells in the longest row. */
    int maxCells() {
        return rows.stream().mapToInt(row -> row.cells().size()).max().orElse(0);
    }

    boolean isUsed(int column) {
        return rows.stream().anyMatch(row -> row.cell(column) != null);
    }

    boolean isAlwaysFilled(int column) {
        return !rows.isEmpty() && rows.stream().allMatch(row -> row.cell(column) != null);
    }

    ValueKind kindOf(@Nullable String cell) {
        if (cell == null || nulls.contains(cell)) {
            return ValueKind.NOTHING;
        }
        if (cellKinds.size() == REMEMBERED_CELLS) {
            cellKinds.clear();
        }
        return cellKinds.computeIfAbsent(cell, ValueKind::of);
    }

    /** The kind of most of a column's values. Years count as numbers unless there are no others. */
    ValueKind kind(int column) {
        return kinds.computeIfAbsent(column, unseen -> {
            Map<ValueKind, Long> counts = values(column).stream()
                    .map(this::kindOf)
                    .filter(kind -> kind != ValueKind.NOTHING)
                    .collect(groupingBy(kind -> kind, TreeMap::new, counting()));
            long all = counts.values().stream().mapToLong(count -> count).sum();
            if (counts.containsKey(ValueKind.NUMBER) && counts.containsKey(ValueKind.YEAR)) {
                counts.merge(ValueKind.NUMBER, Objects.requireNonNull(counts.remove(ValueKind.YEAR)), Long::sum);
            }
            return counts.entrySet().stream()
                    .filter(count -> count.getValue() >= MAJORITY * all)
                    .map(Map.Entry::getKey)
                    .findFirst()
                    .orElse(all == 0 ? ValueKind.NOTHING : ValueKind.TEXT);
        });
    }

    public boolean hasNumbers(int column) {
        return kind(column).isNumber();
    }

    List<String> values(int column) {
        return values.computeIfAbsent(column, unseen -> rows.stream()
                .map(row -> row.cell(column))
                .filter(Objects::nonNull)
                .toList());
    }

    /** How many of a row's cells differ in kind from their columns, as a column name differs from numbers. */
    public int mismatches(Line row) {
        boolean years = row.filled().stream()
                        .filter(cell -> kindOf(cell) == ValueKind.YEAR)
                        .count()
                > 1;
        return (int) IntStream.range(0, row.cells().size())
                .filter(i -> switch (kindOf(row.cell(i))) {
                    case NOTHING, NUMBER -> false;
                    case YEAR ->
                        years
                                && kind(i).isValue()
                                && values(i).stream().noneMatch(value -> kindOf(value) == ValueKind.YEAR);
                    default -> kind(i).isValue() && kind(i) != kindOf(row.cell(i));
                })
                .count();
    }

    /** How many of a row's cells resemble their columns' values, which a column name seldom does. */
    public int matches(Line row) {
        int sure = 0;
        int recurring = 0;
        for (int i = 0; i < row.cells().size(); i++) {
            String cell = row.cell(i);
            ValueKind kind = kindOf(cell);
            if (cell == null || kind == ValueKind.NOTHING) {
                continue;
            }
            if (kind.isValue()) {
                sure += kind == kind(i) || (kind == ValueKind.NUMBER && kind(i) == ValueKind.YEAR) ? 1 : 0;
            } else if (isCodeOf(cell, i)) {
                sure++;
            } else {
                recurring += Math.min(2, timesBelow(row, i));
            }
        }
        // A table about columns may well have "name" in its column of names, so once is not enough.
        return sure + recurring / 2;
    }

    /** How often a cell's text is in its column, other than in copies of its whole row. */
    private int timesBelow(Line row, int column) {
        return (int) rows.stream()
                .filter(other -> Objects.equals(other.cell(column), row.cell(column)) && !other.isCopyOf(row))
                .count();
    }

    /** Whether a cell is like A-17, and all of its column differs from that only in digits. */
    private boolean isCodeOf(String cell, int column) {
        if (cell.chars().noneMatch(Character::isDigit)) {
            return false;
        }
        String shape = shape(cell);
        List<String> values = values(column);
        return values.size() > 1
                && values.stream().allMatch(value -> shape(value).equals(shape));
    }

    private static String shape(String text) {
        return DIGITS.matcher(text).replaceAll("0");
    }

    /** Whether a row is more likely data than a header. */
    boolean isData(Line row) {
        if (rows.isEmpty()) {
            return row.filled().stream().map(this::kindOf).anyMatch(kind -> kind.isValue() && kind != ValueKind.YEAR);
        }
        int matches = matches(row);
        int mismatches = matches == 0 ? 0 : mismatches(row);
        return matches > mismatches && (mismatches == 0 || !isAscending(row));
    }

    /**
     * Whether a row looks like a header. One word among numbers is an odd value, but different words over several
     * columns of values are names.
     */
    boolean looksLikeHeader(Line row) {
        return mismatches(row) > 1
                && matches(row) == 0
                && row.filledIndexes()
                                .filter(i -> kind(i).isValue())
                                .mapToObj(row::cell)
                                .distinct()
                                .count()
                        > 1;
    }

    /** Whether a row has nothing but units, above columns of numbers. */
    boolean isUnits(Line row) {
        return size() > 1
                && row.filled().size() < width()
                && mismatches(row) > 0
                && row.filledIndexes()
                        .allMatch(i -> kind(i).isNumber()
                                && String.valueOf(row.cell(i)).matches("[(\\[]?(-|[%$€£°]|[\\p{L}°/²³]{1,5})[)\\]]?"));
    }

    /** Whether a row's numbers ascend, as they do in a header of sizes or weeks. */
    private boolean isAscending(Line row) {
        List<Long> numbers = row.filled().stream()
                .filter(cell -> cell.matches("\\d{1,9}"))
                .map(Long::valueOf)
                .toList();
        return numbers.size() > 1
                && numbers.equals(numbers.stream().sorted().distinct().toList());
    }
}
