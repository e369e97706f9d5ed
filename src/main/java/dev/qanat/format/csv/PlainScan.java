package dev.qanat.format.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.qanat.concurrent.Background;
import dev.qanat.rows.PlainFile;
import dev.qanat.rows.RowOffsets;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;

/**
 * Checks that a CSV file is plain, which means that DuckDB's lenient reader gives the same rows as a strict CSV
 * library: every row has the right number of cells, all line ends are alike, and there are no blank rows, padding,
 * NULs, stray quotes or repeated headers.
 */
final class PlainScan {
    private static final int PART_BYTES = 1 << 20;
    private static final int MAX_ROW_BYTES = 1 << 18;
    private static final byte[] BOM = "\uFEFF".getBytes(UTF_8);
    private static final int NOT_PLAIN = -1;

    /** One in so many rows is in the {@link RowOffsets}. */
    private static final int INDEX_STEP = 64;

    private final FileChannel file;
    private final byte delimiter;
    private final int width;
    private final boolean carriageReturns;
    private final long size;
    private final byte[] header;
    private final Map<Thread, CellShapes> shapes = new ConcurrentHashMap<>();
    private final ThreadLocal<byte[]> buffers =
            ThreadLocal.withInitial(() -> new byte[PART_BYTES + MAX_ROW_BYTES + 3 + Long.BYTES]);

    /** A plain file's layout, its row count including the header, its last row, and the number of its last line.
     *
     * @param mayHaveSwallowedRows whether some row's cells have enough delimiters for each of its lines to be a row
     */
    record Result(PlainFile.Layout layout, long rows, String lastRow, long lastLine, boolean mayHaveSwallowedRows) {}

    /**
     * The rows that start in one part of the file: their byte offsets, their count, and the line breaks and delimiters inside quotes.
     */
    private static final class Part {
        long start;
        long last;
        long end;
        long rows;
        long breaks;
        long quotedDelimiters;
        boolean mayHaveSwallowedRows;
        final LongStream.Builder marks = LongStream.builder();
    }

    private PlainScan(FileChannel file, byte delimiter, int width) throws IOException {
        this.file = file;
        this.delimiter = delimiter;
        this.width = width;
        int edge = (int) Math.min(file.size(), MAX_ROW_BYTES);
        String head = new String(read(0, new byte[edge], edge), ISO_8859_1);
        this.carriageReturns = head.startsWith("\r", head.indexOf('\n') - 1);
        int start = head.startsWith(new String(BOM, ISO_8859_1)) ? BOM.length : 0;
        this.header =
                head.substring(start, Math.max(start, head.indexOf('\n') + 1)).getBytes(ISO_8859_1);
        String tail = new String(read(file.size() - edge, new byte[edge], edge), ISO_8859_1);
        String ending = carriageReturns ? "\r\n" : "\n";
        int end = edge;
        // DuckDB skips blank lines, unless they could be rows of one column.
        while (tail.startsWith(ending, end - ending.length()) && (width > 1 || end == edge)) {
            end -= ending.length();
        }
        this.size = file.size() - (edge - end);
    }

    static boolean isPadding(int character) {
        return character == ' ' || character == '\t';
    }

    /** Scans a file; empty if it is not plain. */
    static Optional<Result> of(Path path, byte delimiter, int width) throws IOException {
        try (FileChannel file = FileChannel.open(path)) {
            return new PlainScan(file, delimiter, width).scan();
        } catch (UncheckedIOException e) {
            throw requireNonNull(e.getCause());
        }
    }

    /**
     * Checks the parts in parallel, guessing that a row starts after each part's first line end. A part is checked
     * again if that was wrong.
     */
    private Optional<Result> scan() {
        AtomicBoolean failed = new AtomicBoolean();
        List<Optional<Part>> guesses = Background.map(
                LongStream.rangeClosed(0, size / PART_BYTES).boxed().toList(), index -> {
                    Optional<Part> guess = failed.get() ? Optional.empty() : part(index, -1);
                    failed.compareAndSet(false, guess.isEmpty());
                    return guess;
                });
        List<Part> parts = new ArrayList<>();
        boolean guessedRight = true;
        for (int index = 0; index < guesses.size(); index++) {
            long start = parts.isEmpty() ? 0 : parts.get(parts.size() - 1).end;
            long place = index;
            Optional<Part> guessed = guesses.get(index).filter(guess -> guess.start == start);
            guessedRight &= guessed.isPresent();
            Optional<Part> part = guessed.or(() -> part(place, start));
            if (part.isEmpty()) {
                return Optional.empty();
            }
            part.filter(found -> found.rows > 0).ifPresent(parts::add);
        }
        long last = parts.get(parts.size() - 1).last;
        long rows = parts.stream().mapToLong(part -> part.rows).sum();
        long breaks = parts.stream().mapToLong(part -> part.breaks).sum();
        int length = (int) (size - last);

        // After a wrong guess, some of the cells that were seen are only pieces of others.
        Map<Integer, List<String>> cells = guessedRight ? CellShapes.merge(shapes.values(), width) : Map.of();
        return Optional.of(new Result(
                new PlainFile.Layout((char) delimiter, carriageReturns, breaks > 0, size, index(parts), cells),
                rows,
                new String(read(last, new byte[length], length), UTF_8),
                rows + breaks,
                parts.stream().anyMatch(part -> part.mayHaveSwallowedRows)));
    }

    private static RowOffsets index(List<Part> parts) {
        LongStream.Builder rows = LongStream.builder();
        long first = 0;
        for (Part part : parts) {
            for (long row = 0; row < part.rows; row += INDEX_STEP) {
                rows.add(first + row);
            }
            first += part.rows;
        }
        return new RowOffsets(
                rows.build().toArray(),
                parts.stream().flatMapToLong(part -> part.marks.build()).toArray());
    }

    private byte[] read(long position, byte[] bytes, int length) {
        ByteBuffer buffer = ByteBuffer.wrap(bytes, 0, length);
        try {
            while (buffer.hasRemaining()) {
                if (file.read(buffer, position + buffer.position()) < 0) {
                    throw new IOException("it shrank while it was being read");
                }
            }
            return bytes;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Checks a part from {@code start} or, if that is negative, from its first line end. Empty unless its rows are
     * plain.
     */
    private Optional<Part> part(long index, long start) {
        long offset = index * PART_BYTES;
        int length = (int) Math.min(size - offset, PART_BYTES + MAX_ROW_BYTES);
        byte[] bytes = read(offset, buffers.get(), length);
        // These sentinels end the file's last row like the others, and stop every loop below.
        bytes[length] = (byte) (carriageReturns ? '\r' : '\n');
        bytes[length + 1] = '\n';
        bytes[length + 2] = 0;
        int at = (int) Math.max(0, start - offset);
        while (start < 0 && index > 0 && (at == 0 || bytes[at - 1] != '\n')) {
            at++;
        }
        Part part = new Part();
        part.start = offset + at;
        at += index == 0 && Arrays.equals(bytes, 0, BOM.length, BOM, 0, BOM.length) ? BOM.length : 0;
        CellShapes own = shapes.computeIfAbsent(Thread.currentThread(), first -> new CellShapes(width));
        for (; at <= Math.min(PART_BYTES, length); part.rows++) {
            long breaks = part.breaks;
            long delimiters = part.quotedDelimiters;
            int next = skipRow(bytes, at, part, offset + at > BOM.length || part.rows > 0 ? own : new CellShapes(0));
            if (next == NOT_PLAIN || next - at >= MAX_ROW_BYTES || (next > length && offset + length < size)) {
                return Optional.empty();
            }
            if (offset + at > BOM.length && isHeader(bytes, at, next)) {
                return Optional.empty();
            }
            part.mayHaveSwallowedRows |=
                    part.breaks > breaks && part.quotedDelimiters - delimiters >= (part.breaks - breaks) * (width - 1);
            if (part.rows % INDEX_STEP == 0) {
                part.marks.add(offset + at);
            }
            part.last = offset + at;
            at = next;
        }
        part.end = offset + at;
        return Optional.of(part);
    }

    /** Whether a row repeats the header, as where files were concatenated, each perhaps with a BOM. */
    private boolean isHeader(byte[] bytes, int start, int end) {
        int lead = end - start - header.length;
        return (lead == 0 || lead == BOM.length) && Arrays.equals(bytes, start + lead, end, header, 0, header.length);
    }

    /** Where the next row starts, if the one at {@code start} is plain. */
    private int skipRow(byte[] bytes, int start, Part part, CellShapes cells) {
        int at = start;
        boolean blank = true;
        for (int cell = 1; ; cell++) {
            int from = at;
            if (bytes[at] == '"') {
                at = skipQuoted(bytes, at, part);
                if (at == NOT_PLAIN) {
                    return NOT_PLAIN;
                }
                blank &= at - from == 2;
                cells.add(cell - 1, bytes, from + 1, at - 1);
            } else {
                at = ByteSearch.nextSpecial(bytes, at, delimiter);
                if (at > from && (isPadding(bytes[from]) || isPadding(bytes[at - 1]))) {
                    return NOT_PLAIN;
                }
                blank &= at == from;
                cells.add(cell - 1, bytes, from, at);
            }
            byte next = bytes[at];
            if (next != delimiter) {
                boolean ends = carriageReturns ? next == '\r' && bytes[++at] == '\n' : next == '\n';
                return ends && cell == width && !blank ? at + 1 : NOT_PLAIN;
            }
            at++;
        }
    }

    /** The index after the quoted cell that opens at {@code start}. */
    private int skipQuoted(byte[] bytes, int start, Part part) {
        for (int at = start; ; ) {
            at = ByteSearch.nextSpecial(bytes, at + 1, delimiter);
            if (bytes[at] == 0) {
                return NOT_PLAIN;
            }
            if (bytes[at] == delimiter) {
                part.quotedDelimiters++;
            } else if (bytes[at] != '"') {
                part.breaks += bytes[at] == '\r' && bytes[at + 1] == '\n' ? 0 : 1;
            } else if (bytes[++at] != '"') {
                return at;
            }
        }
    }
}
