package dev.qanat.rows;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.qanat.failure.Failure;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.FastByteArrayOutputStream;

/**
 * A scratch file of rows on their way into the workspace, in the text format of PostgreSQL's COPY: tabs between
 * values, backslash escapes, and \N for null. With no quoting, DuckDB can split it between threads at any line end.
 */
public final class TextFile implements AutoCloseable {
    private static final int BUFFER = 1 << 18;
    private static final int USUAL_LINE_LIMIT = 1 << 20;

    /** In more lines than this, DuckDB finds the escapes in less time than is saved by not planning for them. */
    private static final int SEARCHED_LINES = 2000;
    /** The letters that stand for the characters from backspace to carriage return. */
    private static final String CONTROLS = "btnvfr";

    private static final String UNESCAPE = Rows.HIDDEN + "unescape";

    private final int width;
    private @Nullable Location location;
    private OutputStream out = new FastByteArrayOutputStream();
    private StringBuilder line = new StringBuilder();
    private int filled;
    private int longestLine;
    private boolean mayHaveEscapes;
    private long count;

    private record Location(Workspace workspace, Path path) {}

    /**
     * Creates a file whose rows have {@code width} values. With no workspace, the rows stay in memory until
     * {@link #moveTo}.
     */
    public TextFile(@Nullable Workspace workspace, int width) {
        this.width = width;
        if (workspace != null) {
            moveTo(workspace);
        }
    }

    TextFile moveTo(Workspace workspace) {
        if (out instanceof FastByteArrayOutputStream held) {
            location = new Location(workspace, workspace.file("rows.tsv"));
            try {
                out = new BufferedOutputStream(Files.newOutputStream(location.path()), BUFFER);
                held.writeTo(out);
            } catch (IOException e) {
                throw failure(e);
            }
        }
        return this;
    }

    private Failure failure(IOException cause) {
        return Failure.io("write " + requireNonNull(location).path(), cause);
    }

    /** Adds the next value of the current row. The row ends after its last one. */
    public void add(@Nullable String value) {
        if (value == null) {
            line.append("\\N");
        } else {
            escape(value);
        }
        line.append(++filled == width ? '\n' : '\t');
        if (filled == width) {
            addLine(line.toString().getBytes(UTF_8));
            // A builder that has once held a character beyond Latin-1 stays twice as wide, and slower.
            line = new StringBuilder(line.length() + line.length() / 2);
            filled = 0;
        }
    }

    private void escape(String value) {
        int done = 0;
        for (int i = 0; i < value.length(); i++) {
            char c = value.charAt(i);
            if (c == '\\' || c == '\t' || c == '\n' || c == '\r') {
                line.append(value, done, i).append('\\').append("\\tnr".charAt("\\\t\n\r".indexOf(c)));
                done = i + 1;
            }
        }
        line.append(done == 0 ? value : value.substring(done));
    }

    /** Adds a whole row that is already in this format, with its line end. */
    public void addLine(byte[] bytes) {
        try {
            // A first value that is never empty keeps DuckDB from skipping a blank line, or a BOM.
            out.write('.');
            out.write('\t');
            out.write(bytes);
        } catch (IOException e) {
            throw failure(e);
        }
        longestLine = Math.max(longestLine, bytes.length);
        mayHaveEscapes = mayHaveEscapes || count >= SEARCHED_LINES || hasEscape(bytes);
        count++;
    }

    /** Whether a line has a backslash that is not that of a null. */
    private static boolean hasEscape(byte[] line) {
        for (int i = 0; i < line.length - 1; i++) {
            if (line[i] == '\\' && line[i + 1] != 'N') {
                return true;
            }
        }
        return false;
    }

    public long count() {
        return count;
    }

    /** Closes the file, and returns a relation over it whose columns are text and are named c0, c1 and so on. */
    public String relation() {
        return relation(i -> "VARCHAR");
    }

    /** Like {@link #relation()}, with a DuckDB type for each column. A value of the wrong type fails the query. */
    public String relation(IntFunction<String> types) {
        close();
        Workspace workspace = requireNonNull(location).workspace();
        String view = workspace.deferredView(
                count == 0
                        ? "SELECT " + Sql.each(width, ", ", i -> "NULL::" + types.apply(i) + " AS c" + i) + " LIMIT 0"
                        : query(location, types));
        workspace.noteCount(view, count);
        return view;
    }

    private String query(Location file, IntFunction<String> types) {
        if (mayHaveEscapes) {
            file.workspace()
                    .define(UNESCAPE, () -> file.workspace().function(UNESCAPE, 1, texts -> unescape(texts[0])));
        }
        List<String> unescaped = IntStream.range(0, width)
                .filter(i -> mayHaveEscapes && types.apply(i).equals("VARCHAR"))
                .mapToObj(i ->
                        "CASE WHEN contains(c%s, '\\') THEN %s(c%1$s) ELSE c%1$s END AS c%1$s".formatted(i, UNESCAPE))
                .toList();
        long limit = Math.max(USUAL_LINE_LIMIT, longestLine + 16L);
        return """
                SELECT %s FROM read_csv(%s, columns = {lead: 'VARCHAR', %s}, auto_detect = false, header = false,
                    delim = '\t', quote = '', escape = '', new_line = '\\n', nullstr = '\\N', compression = 'none',
                    hive_partitioning = false, max_line_size = %s, buffer_size = %s)""".formatted(
                        Sql.star(List.of("lead"), unescaped),
                        Sql.file(file.path()),
                        Sql.each(width, ", ", i -> Sql.column(i) + ": '" + types.apply(i) + "'"),
                        limit,
                        limit * (limit == USUAL_LINE_LIMIT ? 8 : 2));
    }

    private static String unescape(String escaped) {
        StringBuilder text = new StringBuilder(escaped.length());
        int done = 0;
        for (int at = escaped.indexOf('\\'); at >= 0; at = escaped.indexOf('\\', done)) {
            int control = CONTROLS.indexOf(escaped.charAt(at + 1));
            text.append(escaped, done, at).append(control < 0 ? escaped.charAt(at + 1) : (char) ('\b' + control));
            done = at + 2;
        }
        return text.append(escaped, done, escaped.length()).toString();
    }

    @Override
    public void close() {
        try {
            out.close();
        } catch (IOException e) {
            throw failure(e);
        }
    }
}
