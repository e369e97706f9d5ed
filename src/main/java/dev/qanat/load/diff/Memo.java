package dev.qanat.load.diff;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.qanat.load.plan.LoadPlan.Hashes;
import dev.qanat.rows.RemoteRows;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.UUID;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.util.FileSystemUtils;

/**
 * What a {@link RowHashCache} keeps between runs. Deleting it only makes the next run slower, so a failure to use it is
 * only logged.
 *
 * @param entries a Parquet file of keys, digests and any versions of the source's rows. It has every key of the table, with a null digest if no source row
 *     is known to equal the table's row, and a null key for each source row that a filter left out.
 * @param version the table's, when it was as the entries say
 * @param generation see {@link RemoteRows#generation}; empty for another source
 */
record Memo(Path entries, Kind kind, String version, String generation) {
    private static final Logger LOG = LoggerFactory.getLogger(Memo.class);
    private static final Duration LIFETIME = Duration.ofDays(40);
    private static final String HEADER = "memo.properties";
    private static final String ENTRIES = "entries.parquet";

    /**
     * What the digests are of.
     *
     * @param basis see {@link RowHashes#basis}
     * @param profiled whether the formats of the source's columns had to be inferred
     */
    record Kind(Hashes hashes, String basis, boolean profiled) {}

    static String digest(Object text) {
        return UUID.nameUUIDFromBytes(text.toString().getBytes(UTF_8)).toString();
    }

    static Optional<Memo> read(Path folder) {
        Properties header = new Properties();
        try (Reader in = Files.newBufferedReader(folder.resolve(HEADER))) {
            header.load(in);
            Memo memo = new Memo(
                    folder.resolve(ENTRIES),
                    new Kind(
                            Hashes.valueOf(header.getProperty("hashes", "")),
                            header.getProperty("basis", ""),
                            Boolean.parseBoolean(header.getProperty("profiled"))),
                    header.getProperty("version", ""),
                    header.getProperty("generation", ""));
            return memo.checksum().equals(header.getProperty("checksum")) ? Optional.of(memo) : Optional.empty();
        } catch (IOException | IllegalArgumentException e) {
            LOG.debug("There is no memo.", e);
            return Optional.empty();
        }
    }

    /** A file that a crash has cut short, or that has rotted, must not pass for a memo. */
    private String checksum() throws IOException {
        try (CheckedInputStream in = new CheckedInputStream(Files.newInputStream(entries), new CRC32C())) {
            in.transferTo(OutputStream.nullOutputStream());
            return digest(List.of(kind, version, generation, in.getChecksum().getValue()));
        }
    }

    /** Moves the entries into the folder, in place of what it has. */
    void keepIn(Path folder) {
        try {
            Properties header = new Properties();
            header.putAll(Map.of(
                    "hashes",
                    kind.hashes().name(),
                    "basis",
                    kind.basis(),
                    "profiled",
                    Boolean.toString(kind.profiled()),
                    "version",
                    version,
                    "generation",
                    generation,
                    "checksum",
                    checksum()));
            FileSystemUtils.deleteRecursively(folder);
            Files.move(entries, Files.createDirectories(folder).resolve(ENTRIES));
            try (Writer out = Files.newBufferedWriter(folder.resolve(HEADER))) {
                header.store(out, null);
            }
            deleteUnused(requireNonNull(folder.getParent()));
        } catch (IOException e) {
            LOG.debug("The next run will read the whole table.", e);
        }
    }

    /** A dataflow has a memo for each query and scope, and some may never be loaded again. */
    private static void deleteUnused(Path memos) throws IOException {
        Instant oldest = Instant.now().minus(LIFETIME);
        try (Stream<Path> all = Files.list(memos)) {
            for (Path other : all.toList()) {
                if (!Files.isDirectory(other)
                        || Files.getLastModifiedTime(other).toInstant().isBefore(oldest)) {
                    FileSystemUtils.deleteRecursively(other);
                }
            }
        }
    }
}
