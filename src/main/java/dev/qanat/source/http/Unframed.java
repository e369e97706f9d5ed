package dev.qanat.source.http;

import dev.qanat.connection.http.Call;
import dev.qanat.connection.http.Reply;
import dev.qanat.definition.SourceSpec;
import dev.qanat.definition.SourceSpec.Format;
import dev.qanat.failure.Failure;
import dev.qanat.source.file.Documents.Document;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Lines of text in a reply that has neither a length, chunks nor compression. Such a reply ends when its connection
 * does, so one that is cut looks like one that is complete.
 */
public final class Unframed {
    private static final int MOST_READS = 3;
    private static final int BUFFER = 1 << 16;
    private static final String REMEDY =
            ". Run again, have the server send a Content-Length, or add paging: { unchecked: true } to take it as it comes.";

    private record Shape(long lines, boolean endsInLineEnd) {}

    private Unframed() {}

    /** Whether a cut would leave the document readable. JSON, workbooks, Parquet and gzip mark their own ends. */
    public static boolean isLines(Document document) {
        return (document.format() == Format.CSV || document.format() == Format.JSONL)
                && !Reply.start(document.path(), document.name()).startsWith("\u001f");
    }

    /** Asks again until two replies in a row have as many lines, and no earlier one had more. Gives the last. */
    public static Reply confirmed(Reply first, @Nullable Format format, Function<Call, Reply> send) {
        String name = first.call().name();
        Shape before = shape(first.body(), name);
        long most = before.lines();
        for (int reads = 1; reads < MOST_READS; reads++) {
            Reply again = send.apply(first.call());
            Shape now = shape(again.body(), name);
            if (again.framed()) {
                return again;
            }
            if (now.equals(before) && now.lines() >= most) {
                requireLineEnd(now, format, name);
                return again;
            }
            before = now;
            most = Math.max(most, now.lines());
        }
        throw Failure.outside("Cannot read " + name + ": the reply has no length, and " + MOST_READS
                + " reads of it gave different numbers of lines, so it may be cut off" + REMEDY);
    }

    /** For a reply that cannot be asked for again. */
    public static void requireLineEnd(Document document, SourceSpec spec) {
        requireLineEnd(shape(document.path(), document.name()), document.format(), document.name());
    }

    /** A line of JSON that is cut fails by itself. */
    private static void requireLineEnd(Shape shape, @Nullable Format format, String name) {
        if (format == Format.CSV && !shape.endsInLineEnd()) {
            throw Failure.outside("Cannot read " + name
                    + ": the reply has no length, and ends inside a line, so it may be cut off" + REMEDY);
        }
    }

    private static Shape shape(Path file, String name) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] buffer = new byte[BUFFER];
            long lines = 0;
            boolean ended = true;
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                for (int i = 0; i < count; i++) {
                    // In UTF-16, a zero byte follows the line end.
                    if (buffer[i] != 0) {
                        ended = buffer[i] == '\n' || buffer[i] == '\r';
                        lines += ended ? 1 : 0;
                    }
                }
            }
            return new Shape(lines, ended);
        } catch (IOException e) {
            throw Failure.io("read " + name, e);
        }
    }
}
