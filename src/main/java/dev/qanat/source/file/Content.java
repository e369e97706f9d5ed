package dev.qanat.source.file;

import dev.qanat.connection.store.FileStore;
import dev.qanat.connection.store.FileStore.Entry;
import dev.qanat.failure.Wording;
import dev.qanat.rows.Digests;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * What a file held when it was read.
 *
 * @param stamp see {@link Entry#stamp}
 */
record Content(String digest, String stamp) {
    /** From its {@link #toString}. */
    static Content parse(String text) {
        String[] parts = text.split(" ", 2);
        return new Content(parts[0], parts.length > 1 ? parts[1] : "");
    }

    /** Reads a file into {@code copy}, and fails unless that gets all of it. */
    static Content read(FileStore store, Entry file, OutputStream copy) throws IOException {
        MessageDigest digest = Digests.sha256();
        try (InputStream in = new DigestInputStream(store.read(file.path()), digest)) {
            long size = in.transferTo(copy);
            if (size != file.size()) {
                throw new IOException("it gave " + Wording.count(size, "byte") + " where " + Wording.number(file.size())
                        + " were expected, so the transfer was cut short or it is still being written. Run again");
            }
        }
        return new Content(HexFormat.of().formatHex(digest.digest()), file.stamp());
    }

    /** Whether the file is known to have this content without being read. */
    boolean isStampedOn(Entry file) {
        return !stamp.isEmpty() && stamp.equals(file.stamp());
    }

    /** Whether another's {@link #toString} stands for the same bytes. */
    boolean isAs(@Nullable String other) {
        return other != null && parse(other).digest.equals(digest);
    }

    boolean isIn(FileStore store, Entry file) throws IOException {
        return isStampedOn(file)
                || read(store, file, OutputStream.nullOutputStream()).digest.equals(digest);
    }

    @Override
    public String toString() {
        return (digest + " " + stamp).strip();
    }
}
