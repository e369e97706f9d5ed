package dev.qanat.source.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;

/**
 * Checks that a file is so plain that DuckDB's reader, which forgives too much, reads it as a CSV library would: every
 * line is one row with the right number of cells, lines end alike, and there are no blank rows, padding, NULs or
 * stray quotes. Parts of the file are checked side by side.
 */
final class PlainScan {
    private static final int PART = 1 << 20;
    private static final int LONGEST_LINE = 1 << 18;
    private static final byte[] BOM = "\uFEFF".getBytes(UTF_8);
    private static final int NOT_PLAIN = -1;
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101_0101_0101_0101L;

    private final FileChannel file;
    private final byte separator;
    private final int width;
    private final boolean carriageReturns;
    private final long size;
    private final long separators;
    private final AtomicBoolean failed = new AtomicBoolean();
    private final ThreadLocal<byte[]> buffers =
            ThreadLocal.withInitial(() -> new byte[PART + LONGEST_LINE + 2 + Long.BYTES]);

    /** A plain file's number of lines and their bytes, the last of them, and whether they end in CR LF. */
    record Result(long lines, long bytes, String lastLine, boolean carriageReturns) {}

    private PlainScan(FileChannel file, byte separator, int width, boolean carriageReturns, long size) {
        this.file = file;
        this.separator = separator;
        this.width = width;
        this.carriageReturns = carriageReturns;
        this.size = size;
        this.separators = ONES * separator;
    }

    static boolean isPadding(int character) {
        return character == ' ' || character == '\t';
    }

    /** Empty if the file is not plain. */
    static Optional<Result> of(Path path, byte separator, int width) throws IOException {
        try (FileChannel file = FileChannel.open(path)) {
            byte[] tail = new byte[(int) Math.min(file.size(), LONGEST_LINE)];
            read(file, file.size() - tail.length, tail, tail.length);
            String text = new String(tail, UTF_8);
            boolean carriageReturns = text.contains("\r\n");
            String ending = carriageReturns ? "\r\n" : "\n";
            int end = text.length();
            // DuckDB skips blank lines, unless they could be rows of one column.
            while (text.startsWith(ending, end - ending.length()) && (width > 1 || end == text.length())) {
                end -= ending.length();
            }
            PlainScan scan =
                    new PlainScan(file, separator, width, carriageReturns, file.size() - (text.length() - end));
            long lines = LongStream.rangeClosed(0, scan.size / PART)
                    .parallel()
                    .map(scan::lines)
                    .sum();
            String last = text.substring(text.lastIndexOf('\n', end - 1) + 1, end);
            return scan.failed.get()
                    ? Optional.empty()
                    : Optional.of(new Result(lines, scan.size, last, carriageReturns));
        } catch (UncheckedIOException e) {
            throw requireNonNull(e.getCause());
        }
    }

    private static void read(FileChannel file, long position, byte[] bytes, int length) throws IOException {
        ByteBuffer buffer = ByteBuffer.wrap(bytes, 0, length);
        while (buffer.hasRemaining()) {
            if (file.read(buffer, position + buffer.position()) < 0) {
                throw new IOException("it shrank while it was being read");
            }
        }
    }

    /** Counts the lines that follow a line end in one part, and the file's first. */
    private long lines(long part) {
        if (failed.get()) {
            return 0;
        }
        byte[] bytes = buffers.get();
        int length = (int) Math.min(size - part * PART, PART + LONGEST_LINE);
        try {
            read(file, part * PART, bytes, length);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        // These end the file's last line like the others, and stop every loop below.
        bytes[length] = (byte) (carriageReturns ? '\r' : '\n');
        bytes[length + 1] = '\n';
        boolean lastBuffer = part * PART + length == size;
        int at = 0;
        if (part > 0) {
            while (bytes[at] != '\n') {
                at++;
            }
            at++;
        } else if (Arrays.equals(bytes, 0, BOM.length, BOM, 0, BOM.length)) {
            at = BOM.length;
        }
        long lines = 0;
        for (; at <= Math.min(PART, length); lines++) {
            int next = line(bytes, at);
            if (next == NOT_PLAIN || next - at >= LONGEST_LINE || (next > length && !lastBuffer)) {
                failed.set(true);
                return 0;
            }
            at = next;
        }
        return lines;
    }

    /** Where the next line starts, if the one at {@code start} is plain. */
    private int line(byte[] bytes, int start) {
        int at = start;
        boolean blank = true;
        for (int cell = 1; ; cell++) {
            int from = at;
            byte next = bytes[at];
            if (next == '"') {
                do {
                    at = stop(bytes, at + 1, 0);
                    if (bytes[at] != '"') {
                        return NOT_PLAIN;
                    }
                    next = bytes[++at];
                } while (next == '"');
                blank &= at - from == 2;
            } else {
                at = stop(bytes, at, separators);
                next = bytes[at];
                if (at > from && (isPadding(bytes[from]) || isPadding(bytes[at - 1]))) {
                    return NOT_PLAIN;
                }
                blank &= at == from;
            }
            if (next != separator) {
                boolean ends = carriageReturns ? next == '\r' && bytes[++at] == '\n' : next == '\n';
                return ends && cell == width && !blank ? at + 1 : NOT_PLAIN;
            }
            at++;
        }
    }

    /** The place of the next quote, line end, NUL or byte that {@code others} repeats. It looks at eight bytes at a time. */
    private static int stop(byte[] bytes, int from, long others) {
        for (int at = from; ; ) {
            long word = (long) WORDS.get(bytes, at);
            long found = below(word, '\r' + 1) | below(word ^ (ONES * '"'), 1) | below(word ^ others, 1);
            if (found == 0) {
                at += Long.BYTES;
                continue;
            }
            at += Long.numberOfTrailingZeros(found) / Byte.SIZE;
            byte next = bytes[at];
            if (next == (byte) others || next == '"' || next == '\n' || next == '\r' || next == 0) {
                return at;
            }
            at++;
        }
    }

    /** The lowest bit of the result is in the first of a word's bytes that is below the limit. */
    private static long below(long word, int limit) {
        return (word - ONES * limit) & ~word & (ONES << 7);
    }
}
