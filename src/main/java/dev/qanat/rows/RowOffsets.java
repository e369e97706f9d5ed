package dev.qanat.rows;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.Arrays;

/** Where some rows of a plain CSV file start, so that any row can be read without those before it. The header is row 0. */
public final class RowOffsets {
    private final long[] rows;
    private final long[] offsets;

    /** Takes a row, without its line end. */
    @FunctionalInterface
    interface Visitor {
        void accept(long row, byte[] bytes, int from, int to) throws IOException;
    }

    /** Both arrays ascend, and start with the header. */
    public RowOffsets(long[] rows, long[] offsets) {
        this.rows = rows;
        this.offsets = offsets;
    }

    /** Reads the {@code wanted} rows, which ascend, from a file whose rows take so many bytes. */
    void read(Path file, long size, long[] wanted, Visitor visitor) throws IOException {
        try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
            for (int next = 0; next < wanted.length; ) {
                int found = Arrays.binarySearch(rows, wanted[next]);
                int mark = found >= 0 ? found : -found - 2;
                boolean last = mark == rows.length - 1;
                byte[] bytes = new byte[Math.toIntExact((last ? size : offsets[mark + 1]) - offsets[mark])];
                in.seek(offsets[mark]);
                in.readFully(bytes);
                int from = 0;
                for (long row = rows[mark]; next < wanted.length && (last || wanted[next] < rows[mark + 1]); row++) {
                    int end = endOfRow(bytes, from);
                    if (row == wanted[next]) {
                        visitor.accept(row, bytes, from, end > from && bytes[end - 1] == '\r' ? end - 1 : end);
                        next++;
                    }
                    from = Math.min(end + 1, bytes.length);
                }
            }
        }
    }

    private static int endOfRow(byte[] bytes, int from) {
        boolean quoted = false;
        int at = from;
        for (; at < bytes.length && (quoted || bytes[at] != '\n'); at++) {
            quoted ^= bytes[at] == '"';
        }
        return at;
    }
}
