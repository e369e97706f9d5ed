package dev.qanat.dialect;

import dev.qanat.failure.Failure;
import dev.qanat.rows.Workspace;
import dev.qanat.rows.type.NestedType;
import dev.qanat.rows.type.Type;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.function.LongConsumer;

/** Formats rows as CSV lines, for the bulk loaders that take text. The workspace formats them on its own threads. */
public final class CsvLines {
    private static final int CHUNK = 1 << 16;

    private CsvLines() {}

    /** Receives a chunk of whole lines. */
    @FunctionalInterface
    public interface Sink {
        void accept(byte[] lines) throws SQLException, IOException;
    }

    /**
     * Returns SQL for a cell. Text goes in double quotes, with inner quotes doubled. Other values, and null, are
     * unchanged.
     */
    public static String cell(Type type, String plain) {
        return isQuoted(type) ? "'\"' || " + escaped(plain) + " || '\"'" : plain;
    }

    /** Like {@link #cell}, as several arguments for {@link #send} to join. That copies a text once, and not three times. */
    public static String cellInPieces(Type type, String plain) {
        String quote = "CASE WHEN " + plain + " IS NOT NULL THEN '\"' END";
        return isQuoted(type) ? quote + ", " + escaped(plain) + ", " + quote : plain;
    }

    private static boolean isQuoted(Type type) {
        return type.sql().equals("VARCHAR") || type instanceof NestedType;
    }

    private static String escaped(String text) {
        return "CASE WHEN contains(%s, '\"') THEN replace(%1$s, '\"', '\"\"') ELSE %1$s END".formatted(text);
    }

    /** Sends a line, in UTF-8, for each row of a query. A cell that is null is left empty. */
    public static void send(Workspace workspace, List<String> cells, String query, Sink sink, LongConsumer progress) {
        String line = "SELECT encode(concat(" + String.join(", ',', ", cells) + ", chr(10))) FROM (" + query + ")";
        java.io.ByteArrayOutputStream chunk = new java.io.ByteArrayOutputStream(2 * CHUNK);
        long[] unsent = {0};
        Runnable flush = () -> {
            try {
                sink.accept(chunk.toByteArray());
            } catch (SQLException e) {
                throw new DatabaseError(e);
            } catch (IOException e) {
                throw Failure.io("send the rows", e);
            }
            progress.accept(unsent[0]);
            unsent[0] = 0;
            chunk.reset();
        };
        workspace.stream(line, row -> {
            chunk.writeBytes(row.getBytes(1));
            unsent[0]++;
            if (chunk.size() >= CHUNK) {
                flush.run();
            }
        });
        flush.run();
    }
}
