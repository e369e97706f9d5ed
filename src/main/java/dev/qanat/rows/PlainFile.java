package dev.qanat.rows;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.qanat.failure.Failure;
import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * A CSV file that any reader takes the same way: UTF-8, a header, and then one whole row to a line.
 *
 * @param bytes how many of its bytes that is; only line ends follow
 * @param firstRow the {@link Rows#ROW} of the line after the header
 */
public record PlainFile(
        Path path,
        char separator,
        boolean carriageReturns,
        List<String> columns,
        long rows,
        long bytes,
        long firstRow) {
    public static final String LINE = Rows.HIDDEN + "line";

    /** A relation of {@link Rows#ROW} and the cells, as c0, c1 and so on. */
    public String cells() {
        return read(Sql.each(columns.size(), ", ", i -> "c" + i + ": 'VARCHAR'"), String.valueOf(separator), "\"");
    }

    /** A relation of {@link Rows#ROW} and {@link #LINE}, which is several times quicker to read than the cells. */
    public String lines() {
        return read(LINE + ": 'VARCHAR'", "", "");
    }

    private String read(String types, String delimiter, String quote) {
        return """
                (SELECT ordinality + %s AS %s, * EXCLUDE (ordinality) FROM read_csv(%s, columns = {%s}, header = true,
                    auto_detect = false, delim = %s, quote = '%s', escape = '%6$s', new_line = '%s', compression = 'none',
                    hive_partitioning = false) WITH ORDINALITY)""".formatted(
                        firstRow - 1,
                        Rows.ROW,
                        Sql.file(path),
                        types,
                        Sql.text(delimiter),
                        quote,
                        carriageReturns ? "\\r\\n" : "\\n");
    }

    /** Those of {@code all} the file's rows for which a relation has a {@link #LINE}, with the numbers that it gives. */
    public Rows some(Rows all, String relation) {
        Workspace workspace = all.workspace();
        String query = "SELECT concat('\"', %s, '\"', %s, %s) FROM %s"
                .formatted(Rows.ROW, Sql.text(String.valueOf(separator)), LINE, relation);
        List<String> numbered =
                Stream.concat(Stream.of(Rows.ROW), columns.stream()).toList();
        PlainFile excerpt = excerpt(
                workspace,
                numbered,
                out -> workspace.forEach(query, row -> out.add(row.getString(1).getBytes(UTF_8))));
        return all.derive(
                "SELECT c0::BIGINT AS %s, NULL::VARCHAR AS %s, %s FROM %s"
                        .formatted(
                                Rows.ROW,
                                Rows.PROBLEM,
                                Sql.each(columns.size(), ", ", i -> "c" + (i + 1) + " AS " + Sql.name(columns.get(i))),
                                excerpt.cells()),
                all.columns());
    }

    /** A file of up to so many of the lines, from all over this one. */
    public PlainFile sample(Workspace workspace, int size) {
        return excerpt(workspace, columns, out -> {
            try (FileChannel file = FileChannel.open(path)) {
                for (int i = 0; i < size; i++) {
                    // In this charset, a byte is a character, and a jump cannot land inside one.
                    BufferedReader text =
                            new BufferedReader(Channels.newReader(file.position(bytes * i / size), ISO_8859_1));
                    String line = text.readLine() == null ? null : text.readLine();
                    if (line != null && !line.isEmpty()) {
                        out.add(line.getBytes(ISO_8859_1));
                    }
                }
            }
        });
    }

    @FunctionalInterface
    private interface Sink {
        void add(byte[] line) throws IOException;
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
                out.write((Sql.each(names.size(), String.valueOf(separator), i -> "\"\"") + "\n").getBytes(UTF_8));
                filler.fill(line -> {
                    out.write(line);
                    out.write('\n');
                    count[0]++;
                });
            }
            return new PlainFile(file, separator, false, names, count[0], Files.size(file), firstRow);
        } catch (IOException e) {
            throw Failure.io("copy lines of " + path.getFileName(), e);
        }
    }
}
