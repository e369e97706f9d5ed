package dev.qanat.connector.postgres;

import java.io.ByteArrayOutputStream;
import java.sql.SQLException;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyIn;

/** Gathers rows into chunks for a COPY, and keeps its first error for the end. */
final class CopyChunks {
    private static final int CHUNK = 1 << 16;

    private final CopyIn copy;
    private final LongConsumer progress;
    private final ByteArrayOutputStream chunk = new ByteArrayOutputStream(2 * CHUNK);
    private long untold;
    private long unsent;
    private @Nullable SQLException error;

    CopyChunks(CopyIn copy, long rows, LongConsumer progress) {
        this.copy = copy;
        this.untold = rows;
        this.progress = progress;
    }

    void add(byte[] row) {
        chunk.writeBytes(row);
        unsent++;
        if (chunk.size() >= CHUNK) {
            flush();
        }
    }

    private void flush() {
        try {
            if (error == null) {
                copy.writeToCopy(chunk.toByteArray(), 0, chunk.size());
            }
        } catch (SQLException e) {
            error = e;
        }
        // The format's trailer is a piece too, but no row.
        long rows = Math.min(unsent, untold);
        progress.accept(rows);
        untold -= rows;
        unsent = 0;
        chunk.reset();
    }

    void finish() throws SQLException {
        flush();
        if (error != null) {
            throw error;
        }
    }
}
