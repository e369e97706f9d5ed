package dev.qanat.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.qanat.concurrent.Background;
import dev.qanat.format.table.Line;
import dev.qanat.rows.PlainFile;
import dev.qanat.rows.RowOffsets;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;

/**
 * Converts fixed-width rows to a plain CSV file, several blocks in parallel, so that they load as fast as CSV. It gives
 * up at the first line that needs a closer look: one that is blank, is misaligned, or repeats the header.
 */
final class FixedCopy {
    private static final int BLOCK_BYTES = 1 << 19;
    private static final int BLOCKS_AT_ONCE = 8;

    private final FixedColumns columns;
    private final Charset charset;
    private final List<Line> header;

    /** The first name of each header row. A line without one is no repeated header, so it need not be split twice. */
    private final List<String> firstNames;

    record Result(PlainFile.Layout layout, long rows, Line last) {}

    /** Some lines as CSV. */
    @SuppressWarnings("ArrayRecordComponent") // Parts are never compared.
    private record Part(byte[] bytes, int rows, Line last) {}

    FixedCopy(FixedColumns columns, Charset charset, List<Line> header) {
        this.columns = columns;
        this.charset = charset;
        this.header = header;
        this.firstNames = header.stream().map(row -> row.filled().get(0)).toList();
    }

    /** Leaves out the first {@code skipped} lines and the last {@code footer} ones. Empty if it gave up. */
    Optional<Result> copy(Path file, long skipped, int footer, Path copy) throws IOException {
        byte[] names = ("c" + ",c".repeat(columns.count() - 1) + "\n").getBytes(UTF_8);
        LongStream.Builder firstRows = LongStream.builder().add(0);
        LongStream.Builder starts = LongStream.builder().add(0);
        long size = names.length;
        long rows = 0;
        Line last = null;
        try (Blocks blocks = new Blocks(file, skipped, footer);
                OutputStream out = Files.newOutputStream(copy)) {
            out.write(names);
            for (List<byte[]> some = blocks.next(); !some.isEmpty(); some = blocks.next()) {
                for (Optional<Part> part : Background.map(some, this::part)) {
                    if (part.isEmpty()) {
                        return Optional.empty();
                    }
                    out.write(part.get().bytes);
                    firstRows.add(rows + 1);
                    starts.add(size);
                    size += part.get().bytes.length;
                    rows += part.get().rows;
                    last = part.get().last;
                }
            }
            return last == null || blocks.irregular
                    ? Optional.empty()
                    : Optional.of(new Result(
                            new PlainFile.Layout(
                                    ',',
                                    false,
                                    false,
                                    size - 1,
                                    new RowOffsets(
                                            firstRows.build().toArray(),
                                            starts.build().toArray()),
                                    Map.of()),
                            rows,
                            new Line(skipped + rows, last.cells())));
        }
    }

    private Optional<Part> part(byte[] block) {
        StringBuilder text = new StringBuilder(block.length);
        FixedColumns.Cells bare =
                (line, start, end) -> text.append(line, start, end).append(',');
        FixedColumns.Cells quoted = (line, start, end) ->
                text.append(quoted(line.substring(start, end))).append(',');
        String line = null;
        int rows = 0;
        for (int start = 0; start < block.length; rows++) {
            int end = ByteSearch.nextControl(block, start);
            int lineFeed = end + 1 < block.length && block[end] == '\r' ? end + 1 : end;
            line = new String(block, start, end - start, charset);
            boolean marks = line.indexOf(',') >= 0 || line.indexOf('"') >= 0;
            // Control characters need the closer look too.
            if ((end < block.length && block[lineFeed] != '\n')
                    || !isPlain(line)
                    || !columns.forEachCell(line, marks ? quoted : bare)) {
                return Optional.empty();
            }
            text.setCharAt(text.length() - 1, '\n');
            start = lineFeed + 1;
        }
        return line == null
                ? Optional.empty()
                : Optional.of(new Part(text.toString().getBytes(UTF_8), rows, columns.row(0, line)));
    }

    private boolean isPlain(String line) {
        for (int i = 0; i < header.size(); i++) {
            if (line.contains(firstNames.get(i)) && columns.row(0, line).isCopyOf(header.get(i))) {
                return false;
            }
        }
        return line.indexOf('\uFFFD') < 0 && !line.startsWith("\uFEFF");
    }

    private static String quoted(String cell) {
        return cell.indexOf(',') >= 0 || cell.indexOf('"') >= 0 ? '"' + cell.replace("\"", "\"\"") + '"' : cell;
    }

    /** A file's bytes, in blocks of whole lines. */
    private static final class Blocks implements AutoCloseable {
        private final InputStream in;
        private final int footer;
        private long skipped;
        private long left;
        private byte[] rest = {};

        /** Whether a line or the footer did not fit in a block, so that part of the file was not returned. */
        private boolean irregular;

        Blocks(Path file, long skipped, int footer) throws IOException {
            this.left = Files.size(file);
            this.in = Files.newInputStream(file);
            this.skipped = skipped;
            this.footer = footer;
        }

        List<byte[]> next() throws IOException {
            List<byte[]> blocks = new ArrayList<>();
            while (blocks.size() < BLOCKS_AT_ONCE && left > 0 && !irregular) {
                // The last block is a full one or more, so that it has all of the footer.
                int length = (int) (left < 2L * BLOCK_BYTES ? left : BLOCK_BYTES);
                byte[] bytes = Arrays.copyOf(rest, rest.length + length);
                irregular = in.readNBytes(bytes, rest.length, length) < length;
                left -= length;
                int end = left > 0 ? lineStart(bytes, bytes.length) : withoutFooter(bytes);
                int start = 0;
                for (; skipped > 0 && start < end; start++) {
                    skipped -= bytes[start] == '\n' ? 1 : 0;
                }
                irregular |= start == end;
                rest = Arrays.copyOfRange(bytes, end, bytes.length);
                blocks.add(Arrays.copyOfRange(bytes, start, end));
            }
            return blocks;
        }

        private int withoutFooter(byte[] bytes) {
            int end = withoutLineEnds(bytes, bytes.length);
            for (int i = 0; i < footer; i++) {
                int start = lineStart(bytes, end);
                irregular |= new String(bytes, start, end - start, UTF_8).matches("[\\s\\x1a]*");
                end = withoutLineEnds(bytes, start);
            }
            return end;
        }

        private static int withoutLineEnds(byte[] bytes, int end) {
            int at = end;
            while (at > 0 && (bytes[at - 1] == '\n' || bytes[at - 1] == '\r')) {
                at--;
            }
            return at;
        }

        private static int lineStart(byte[] bytes, int end) {
            int at = end;
            while (at > 0 && bytes[at - 1] != '\n') {
                at--;
            }
            return at;
        }

        @Override
        public void close() throws IOException {
            in.close();
        }
    }
}
