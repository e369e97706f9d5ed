package dev.qanat.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.qanat.failure.Failure;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * A CSV file that any reader takes the same way: UTF-8, a header, and then whole rows.
 *
 * @param firstRow the {@link Rows#ROW} of the row after the header
 */
public record PlainFile(Path path, Layout layout, List<String> columns, long rows, long firstRow) {
    public static final String LINE = Rows.HIDDEN + "line";

    /**
     * How the file is written.
     *
     * @param broken whether some quoted cell has a line end
     * @param bytes how many bytes the header and the rows take; only line ends follow
     *
     * @param shapes by index, for each column that has only plain numbers or ISO dates: one cell of each length and form
     */
    public record Layout(
            char separator,
            boolean carriageReturns,
            boolean broken,
            long bytes,
            RowOffsets index,
            Map<Integer, List<String>> shapes) {}

    private String separator() {
        return String.valueOf(layout.separator());
    }

    /** A relation of {@link Rows#ROW} and the cells, as c0, c1 and so on. */
    public String cells() {
        return read(Sql.each(columns.size(), ", ", i -> "c" + i + ": 'VARCHAR'"), separator(), "\"");
    }

    /** A relation of {@link Rows#ROW} and {@link #LINE}, several times quicker to read than the cells. Not if it is broken. */
    public String lines() {
        return read(LINE + ": 'VARCHAR'", "", "");
    }

    /** DuckDB's threads guess where rows start, which line ends in cells can mislead. */
    private String read(String types, String delimiter, String quote) {
        return """
                (SELECT ordinality + %s AS %s, * EXCLUDE (ordinality) FROM read_csv(%s, columns = {%s}, header = true,
                    auto_detect = false, delim = %s, quote = '%s', escape = '%6$s', new_line = '%s', compression = 'none',
                    hive_partitioning = false, parallel = %s) WITH ORDINALITY)""".formatted(
                        firstRow - 1,
                        Rows.ROW,
                        Sql.file(path),
                        types,
                        Sql.text(delimiter),
                        quote,
                        layout.carriageReturns() ? "\\r\\n" : "\\n",
                        !layout.broken());
    }

    /** Those of {@code all} the file's rows for which a relation has a {@link #LINE}, with the numbers that it gives. */
    public Rows some(Rows all, String relation) {
        String query = "SELECT %s, encode(%s) FROM %s".formatted(Rows.ROW, LINE, relation);
        return numbered(all, out -> all.workspace().forEach(query, row -> {
            byte[] line = row.getBytes(2);
            out.accept(row.getLong(1), line, 0, line.length);
        }));
    }

    /** Those of {@code all} the file's rows whose numbers a relation has. */
    public Rows at(Rows all, String relation) {
        LongStream.Builder wanted = LongStream.builder();
        all.workspace()
                .forEach(
                        "SELECT %s FROM %s WHERE %1$s IS NOT NULL ORDER BY 1".formatted(Rows.ROW, relation),
                        row -> wanted.add(row.getLong(1) - firstRow + 1));
        return numbered(all, out -> read(wanted.build(), out));
    }

    /** About so many of {@code all} the file's rows, from all over it. */
    public Rows sample(Rows all, int size) {
        return numbered(all, out -> read(spread(size), out));
    }

    /** The same, as a file of their own. */
    public PlainFile sample(Workspace workspace, int size) {
        return excerpt(workspace, false, out -> read(spread(size), out));
    }

    private LongStream spread(int size) {
        return LongStream.range(0, size).map(i -> 1 + i * rows / size).distinct();
    }

    private void read(LongStream indexes, RowOffsets.Visitor out) throws IOException {
        layout.index()
                .read(
                        path,
                        layout.bytes(),
                        indexes.toArray(),
                        (index, bytes, from, to) -> out.accept(index + firstRow - 1, bytes, from, to));
    }

    private Rows numbered(Rows all, Filler filler) {
        return all.derive(
                "SELECT c0::BIGINT AS %s, NULL::VARCHAR AS %s, %s FROM %s"
                        .formatted(
                                Rows.ROW,
                                Rows.PROBLEM,
                                Sql.each(columns.size(), ", ", i -> "c" + (i + 1) + " AS " + Sql.name(columns.get(i))),
                                excerpt(all.workspace(), true, filler).cells()),
                all.columns());
    }

    @FunctionalInterface
    private interface Filler {
        void fill(RowOffsets.Visitor out) throws IOException;
    }

    /** Writes some of the rows to a file, each after its number if that is asked for. */
    private PlainFile excerpt(Workspace workspace, boolean numbered, Filler filler) {
        List<String> names = Stream.concat(Stream.of(Rows.ROW).filter(any -> numbered), columns.stream())
                .toList();
        Path file = workspace.file("excerpt.csv");
        long[] count = {0};
        try {
            try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
                out.write((Sql.each(names.size(), separator(), i -> "\"\"") + "\n").getBytes(UTF_8));
                filler.fill((number, bytes, from, to) -> {
                    if (numbered) {
                        out.write(("\"" + number + "\"" + separator()).getBytes(UTF_8));
                    }
                    out.write(bytes, from, to - from);
                    out.write('\n');
                    count[0]++;
                });
            }
            RowOffsets header = new RowOffsets(new long[] {0}, new long[] {0});
            Layout same = new Layout(layout.separator(), false, layout.broken(), Files.size(file), header, Map.of());
            return new PlainFile(file, same, names, count[0], firstRow);
        } catch (IOException e) {
            throw Failure.io("copy rows of " + path.getFileName(), e);
        }
    }
}
