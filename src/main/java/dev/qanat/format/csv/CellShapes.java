package dev.qanat.format.csv;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.toMap;

import java.time.Month;
import java.time.Year;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one cell of each shape in a file's columns of plain numbers and ISO dates. Cells of one shape give the same
 * evidence of a column's type and format, so it can then be profiled without parsing the file again. A column is given up
 * at its first cell of any other kind.
 */
final class CellShapes {
    private static final int NONE = -1;
    private static final int MAX_LENGTH = 63;
    private static final int DATE_LENGTH = "2025-01-31".length();
    private static final int TIME_LENGTH = "2025-01-31 09:30:00".length();
    private static final int LENGTH_BITS = 6;
    private static final int MAX_DECIMALS = 6;

    /** For each column, the shapes that it has had; null once it is given up. */
    private final @Nullable BitSet[] seen;

    private final List<List<String>> cells;

    CellShapes(int width) {
        seen = Stream.generate(BitSet::new).limit(width).toArray(BitSet[]::new);
        cells = Stream.<List<String>>generate(ArrayList::new).limit(width).toList();
    }

    /** The cells that several threads have kept, by the index of each column that none of them gave up. */
    static Map<Integer, List<String>> merge(Collection<CellShapes> all, int width) {
        return IntStream.range(0, width)
                .filter(column -> all.stream().allMatch(shapes -> shapes.seen[column] != null))
                .boxed()
                .collect(toMap(column -> column, column -> all.stream()
                        .flatMap(shapes -> shapes.cells.get(column).stream())
                        .toList()));
    }

    /** Takes a cell, without its quotes. */
    void add(int column, byte[] bytes, int from, int to) {
        BitSet known = column < seen.length ? seen[column] : null;
        if (known == null || from == to) {
            return;
        }
        int length = to - from;
        int form = length > MAX_LENGTH
                ? NONE
                : length >= DATE_LENGTH && bytes[from + 4] == '-'
                        ? dateForm(bytes, from, length)
                        : numberForm(bytes, from, to);
        if (form == NONE) {
            seen[column] = null;
        } else if (!known.get(form << LENGTH_BITS | length)) {
            known.set(form << LENGTH_BITS | length);
            cells.get(column).add(new String(bytes, from, length, US_ASCII));
        }
    }

    /** An even number that says where a number's mark is, which it is, and whether a sign or a zero starts either side. */
    private static int numberForm(byte[] bytes, int from, int to) {
        int first = bytes[from] == '-' ? from + 1 : from;
        int mark = skipDigits(bytes, first, to);
        int form = (first - from) << 1 | (bytes[first] == '0' ? 1 << 2 : 0);
        if (mark == first || mark == to) {
            return mark == first ? NONE : form;
        }
        boolean comma = bytes[mark] == ',';
        return (comma || bytes[mark] == '.') && mark + 1 < to && skipDigits(bytes, mark + 1, to) == to
                ? form | (comma ? 1 << 3 : 0) | (comma && bytes[mark + 1] == '0' ? 1 << 4 : 0) | (mark - from) << 5
                : NONE;
    }

    private static int skipDigits(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to && bytes[at] >= '0' && bytes[at] <= '9') {
            at++;
        }
        return at;
    }

    /** An odd number that says whether a valid date has a T, and whether it has an offset. */
    private static int dateForm(byte[] bytes, int from, int length) {
        int century = twoDigits(bytes, from);
        int year = twoDigits(bytes, from + 2);
        int month = twoDigits(bytes, from + 5);
        int day = twoDigits(bytes, from + 8);
        if (century < 10
                || century > 29
                || year > 99
                || bytes[from + 7] != '-'
                || month < 1
                || month > 12
                || day < 1
                || (day > 28 && day > Month.of(month).length(Year.isLeap(century * 100L + year)))) {
            return NONE;
        }
        return length == DATE_LENGTH ? 1 : length < TIME_LENGTH ? NONE : timeForm(bytes, from, length);
    }

    private static int timeForm(byte[] bytes, int from, int length) {
        byte gap = bytes[from + DATE_LENGTH];
        if ((gap != ' ' && gap != 'T')
                || twoDigits(bytes, from + 11) > 23
                || bytes[from + 13] != ':'
                || twoDigits(bytes, from + 14) > 59
                || bytes[from + 16] != ':'
                || twoDigits(bytes, from + 17) > 59) {
            return NONE;
        }
        int form = gap == 'T' ? 3 : 1;
        if (length == TIME_LENGTH) {
            return form;
        }
        int to = from + length;
        int seconds = from + TIME_LENGTH;
        int offset = bytes[seconds] == '.' ? skipDigits(bytes, seconds + 1, to) : seconds;
        if (offset == seconds + 1 || offset > seconds + 1 + MAX_DECIMALS) {
            return NONE;
        }
        return offset == to ? form : isOffset(bytes, offset, to - offset) ? form | 1 << 2 : NONE;
    }

    private static boolean isOffset(byte[] bytes, int from, int length) {
        if (length == 1) {
            return bytes[from] == 'Z';
        }
        return (bytes[from] == '+' || bytes[from] == '-')
                && (length == 3 || (length == 6 && bytes[from + 3] == ':' && twoDigits(bytes, from + 4) <= 59))
                && twoDigits(bytes, from + 1) <= 14;
    }

    /** More than 99 if they are not digits. */
    private static int twoDigits(byte[] bytes, int at) {
        int tens = bytes[at] - '0';
        int ones = bytes[at + 1] - '0';
        return (tens | ones | (9 - tens) | (9 - ones)) < 0 ? Integer.MAX_VALUE : tens * 10 + ones;
    }
}
