package dev.qanat.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.qanat.failure.Failure;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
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
     * @param starts the places of some rows, from all over the file
     * @param shapes by index, for each column that has only plain numbers or ISO dates: one cell of each length and form
     */
    public record Layout(
            char separator,
            boolean carriageReturns,
            boolean broken,
            long bytes,
            List<Long> starts,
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
        Workspace workspace = all.workspace();
        String query = "SELECT encode(concat('\"', %s, '\"', %s, %s)) FROM %s"
                .formatted(Rows.ROW, Sql.text(separator()), LINE, relation);
        List<String> numbered =
                Stream.concat(Stream.of(Rows.ROW), columns.stream()).toList();
        PlainFile excerpt =
                excerpt(workspace, numbered, out -> workspace.forEach(query, row -> out.add(row.getBytes(1))));
        return all.derive(
                "SELECT c0::BIGINT AS %s, NULL::VARCHAR AS %s, %s FROM %s"
                        .formatted(
                                Rows.ROW,
                                Rows.PROBLEM,
                                Sql.each(columns.size(), ", ", i -> "c" + (i + 1) + " AS " + Sql.name(columns.get(i))),
                                excerpt.cells()),
                all.columns());
    }

    /** This file's rows, as a part of {@code all} the rows of the file that it is a {@link #sample} of. */
    public Rows asRows(Rows all) {
        return all.derive(
                "SELECT %s, NULL::VARCHAR AS %s, %s FROM %s"
                        .formatted(
                                Rows.ROW,
                                Rows.PROBLEM,
                                Sql.each(columns.size(), ", ", i -> "c" + i + " AS " + Sql.name(columns.get(i))),
                                cells()),
                all.columns());
    }

    /** A file of about so many of the rows, from all over this one. */
    public PlainFile sample(Workspace workspace, int size) {
        // Unless a cell has a line end, a row starts after any.
        int places = (int) Math.min(size, layout.broken() ? layout.starts().size() : rows / 2 + 1);
        return excerpt(workspace, columns, out -> {
            for (int i = 0; i < places; i++) {
                try (InputStream in = new BufferedInputStream(Files.newInputStream(path))) {
                    in.skipNBytes(
                            layout.broken()
                                    ? layout.starts().get(i * layout.starts().size() / places)
                                    : i * layout.bytes() / places);
                    // The first may be the header, or a part of a row.
                    row(in, layout.broken());
                    for (int taken = 0; taken < size / places; taken++) {
                        byte[] row = row(in, layout.broken());
                        if (row.length > 0) {
                            out.add(row);
                        }
                    }
                }
            }
        });
    }

    /** The next row, without its end. */
    private static byte[] row(InputStream in, boolean broken) throws IOException {
        ByteArrayOutputStream row = new ByteArrayOutputStream();
        boolean quoted = false;
        for (int next = in.read(); next >= 0 && (quoted || next != '\n'); next = in.read()) {
            quoted ^= broken && next == '"';
            if (quoted || next != '\r') {
                row.write(next);
            }
        }
        return row.toByteArray();
    }

    @FunctionalInterface
    private interface Sink {
        void add(byte[] row) throws IOException;
    }

    @FunctionalInterface
    private interface Filler {
        void fill(Sink out) throws IOException;
    }

    private PlainFile excerpt(Workspace workspace, List<String> names, Filler filler) {
        Path file = workspace.file("excerpt.csv");
        long[] count = {0};
        try {
            try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
                out.write((Sql.each(names.size(), separator(), i -> "\"\"") + "\n").getBytes(UTF_8));
                filler.fill(row -> {
                    out.write(row);
                    out.write('\n');
                    count[0]++;
                });
            }
            Layout same =
                    new Layout(layout.separator(), false, layout.broken(), Files.size(file), List.of(0L), Map.of());
            return new PlainFile(file, same, names, count[0], firstRow);
        } catch (IOException e) {
            throw Failure.io("copy rows of " + path.getFileName(), e);
        }
    }
}
