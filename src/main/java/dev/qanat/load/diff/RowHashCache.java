package dev.qanat.load.diff;

import dev.qanat.concurrent.Waits;
import dev.qanat.dialect.TableVersion;
import dev.qanat.failure.Failure;
import dev.qanat.load.map.LoadContext;
import dev.qanat.load.map.TableMapping;
import dev.qanat.rows.Converter;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.rows.Workspace;
import dev.qanat.run.Run;
import dev.qanat.table.KeyMatch;
import dev.qanat.table.Tables;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Saves a large load from converting and comparing unchanged rows. A run stores each row's key and an MD5 hash of its
 * text. If nobody has written to the table since, the next run compares only the rows with new hashes and the keys
 * whose hashes are gone. In any other case it compares all rows.
 */
public final class RowHashCache {
    private static final Logger LOG = LoggerFactory.getLogger(RowHashCache.class);
    private static final String DIGEST = RowHashes.DIGEST;
    private static final String OLD = Rows.HIDDEN + "old";

    private static final long SAMPLE = 1000;

    private final TableMapping mapping;
    private final Tables tables;
    private final Workspace workspace;
    private final TableVersion tableVersion;
    private final RowHashStore hashStore;
    private final Converter converter;
    private final RowHashes rowHashes;
    private final boolean dryRun;
    private Optional<TableVersion.Stamp> stamp = Optional.empty();
    private @Nullable String entries;
    private @Nullable CompletableFuture<Path> nextHashFile;

    public RowHashCache(LoadContext load, TableMapping mapping, TableVersion tableVersion, Converter converter) {
        Run run = load.run();
        this.mapping = mapping;
        this.tables = load.tables();
        this.workspace = run.workspace();
        this.tableVersion = tableVersion;
        this.converter = converter;
        this.rowHashes = RowHashes.of(mapping, converter);
        this.dryRun = run.options().dryRun();
        List<String> mappedColumns = mapping.columnMappings().stream()
                .map(columnMapping -> columnMapping.column().name() + " "
                        + columnMapping.column().declared() + " "
                        + columnMapping.label() + " "
                        + columnMapping.source().type().getClass() + " "
                        + (columnMapping.source().written() == null))
                .toList();
        this.hashStore = new RowHashStore(
                run.home().resolve("memos").resolve(run.dataflow().name()),
                RowHashStore.digest(Arrays.asList(
                        RowHashCache.class.getPackage().getImplementationVersion(),
                        mapping.spec(),
                        mapping.keySize(),
                        mappedColumns,
                        rowHashes.basis())));
    }

    /** Returns the rows left to compare, if the table is unchanged and they are few and plain. */
    public Optional<ChangeCandidates> candidates(boolean empty) {
        Optional<Path> last = hashStore.rows().filter(any -> !empty);
        if (last.isEmpty()) {
            stamp = !dryRun && (empty || hashStore.hasNoOtherWriter(tableVersion.writeCount()))
                    ? tableVersion.stamp()
                    : Optional.empty();
            return Optional.empty();
        }
        CompletableFuture<Optional<TableVersion.Stamp>> stamping =
                CompletableFuture.supplyAsync(tableVersion::stamp, Waits.current()::inBackground);
        Optional<ChangeCandidates> found;
        try {
            // If there seems to have been another writer, wait for the table's version before hashing the rows.
            boolean unchanged = hashStore.hasNoOtherWriter(tableVersion.writeCount())
                    || stamping.join().map(hashStore::rows).equals(last);
            found = unchanged ? candidates("read_parquet(" + Sql.file(last.get()) + ")") : Optional.empty();
        } catch (Failure e) {
            LOG.debug("All rows will be compared.", e);
            found = Optional.empty();
        } finally {
            // The connection is busy until the version has been read.
            stamping.exceptionally(reportedBelow -> Optional.empty()).join();
        }
        stamp = stamping.join();
        if (!stamp.map(hashStore::rows).equals(last)) {
            stamp = stamp.filter(any -> hashStore.hasNoOtherWriter(tableVersion.writeCount()));
            entries = null;
            return Optional.empty();
        }
        return found;
    }

    private Optional<ChangeCandidates> candidates(String last) {
        long read = converter.rows().estimate();
        long most = KeyMatch.mostOfFew(read);
        if (!anyHashMatches(last, SAMPLE) && !anyHashMatches(last, most / 4)) {
            return Optional.empty();
        }
        String keys = Sql.columns(mapping.keySize());
        // Numbering a file's rows takes a single thread, and their order matters only where it gives them their ids.
        boolean ordered = mapping.hasIdentity();
        String unmatched = workspace.tableAsJoined(
                """
                SELECT s.*, o.slot AS %s FROM (SELECT * REPLACE (%s AS %s) FROM %s) s
                FULL JOIN (SELECT digest, file_row_number AS slot FROM %s) o ON s.%s = o.digest
                WHERE s.%6$s IS NULL OR o.slot IS NULL LIMIT %s""".formatted(OLD, ordered ? Rows.ROW : "0", Rows.ROW, rowHashes.relation(), last, DIGEST, most));
        workspace.verifyInputs();
        long[] counts = workspace.numbers("SELECT count(%s), count(%s), (SELECT count(*) FROM %s) FROM %s"
                .formatted(DIGEST, OLD, last, unmatched));
        // Two rows of the same text would both have matched one entry.
        if (counts[0] + counts[1] >= most || read - counts[0] != counts[2] - counts[1]) {
            return Optional.empty();
        }
        String fresh = workspace.table("SELECT * REPLACE (%s AS %s) FROM %s WHERE %s IS NULL"
                .formatted(ordered ? Rows.ROW : "row_number() OVER ()", Rows.ROW, unmatched, OLD));
        String gone = " file_row_number IN (SELECT %s FROM %s WHERE %1$s IS NOT NULL)".formatted(OLD, unmatched);
        String kept = "SELECT " + keys + ", digest FROM " + last + " WHERE NOT" + gone;
        Optional<ChangeCandidates> candidates = ChangeCandidates.of(
                        mapping,
                        tables,
                        rowHashes.rows(fresh),
                        "SELECT " + keys + " FROM " + last + " WHERE" + gone,
                        read)
                .filter(found -> workspace.count("(%s) SEMI JOIN %s USING (%s)"
                                .formatted(kept, found.rows().rows().relation(), keys))
                        == 0);
        candidates.ifPresent(found ->
                entries = "%s UNION ALL SELECT %s, f.%s FROM %s m JOIN (SELECT %s, %3$s FROM %s) f USING (%5$s)"
                        .formatted(kept, keys, DIGEST, found.rows().rows().relation(), Rows.ROW, fresh));
        return candidates;
    }

    /** A quick test of whether the last run stored the hash of any of the first {@code top} rows. */
    private boolean anyHashMatches(String last, long top) {
        String sample = "SELECT " + DIGEST + " AS digest FROM " + rowHashes.relation() + " LIMIT " + top;
        return workspace.exists("FROM " + last + " SEMI JOIN " + workspace.table(sample) + " USING (digest)");
    }

    /**
     * Starts writing the next run's hashes while the database applies the changes. An updated row gets no hash, since
     * another writer may change one of its other columns just before the update.
     *
     * @param clean whether no row was bad or repeated a key
     */
    public void prepare(ChangeSet changes, long read, boolean clean) {
        nextHashFile = null;
        if (dryRun
                || stamp.isEmpty()
                || !clean
                || !converter.isOptimistic()
                || !KeyMatch.areFew(changes.updated(), read)) {
            return;
        }
        String keys = Sql.columns(mapping.keySize());
        String all = entries != null ? entries : rowHashes.entries();
        String query = changes.updated() == 0
                ? all
                : "SELECT %s, CASE WHEN updated IS NULL THEN digest END AS digest FROM (%s) LEFT JOIN (SELECT true AS updated, %1$s%s) USING (%1$s)"
                        .formatted(keys, all, changes.of(ChangeSet.UPDATE));
        Path file = workspace.file("memo.parquet");
        nextHashFile = workspace.inBackground(() -> {
            workspace.execute("COPY (" + query + ") TO " + Sql.file(file)
                    + " (FORMAT parquet, COMPRESSION uncompressed, DICTIONARY_SIZE_LIMIT 0, PRESERVE_ORDER false)");
            workspace.verifyInputs();
            return file;
        });
    }

    /** Waits for the hashes, and gives their file if it was written. */
    private Optional<Path> await() {
        return Optional.ofNullable(nextHashFile).map(writing -> writing.handle((file, failure) -> {
                    LOG.debug("The memo is done.", failure);
                    return file;
                })
                .join());
    }

    /** Stores the hashes once the changes are written. After a rollback, they will match no version of the table. */
    public void finish(ChangeSet changes) {
        long written = changes.inserted() + changes.updated();
        Optional<TableVersion.Stamp> after = stamp.filter(any -> nextHashFile != null)
                .flatMap(first -> written + changes.deleted() == 0
                        ? Optional.of(first)
                        : tableVersion.stampAfterWrites(first, written, changes.inserted() - changes.deleted()));
        hashStore.keep(
                tableVersion.writeCount() + written + changes.deleted(),
                await().flatMap(file -> after.map(last -> Map.of(file, hashStore.rows(last))))
                        .orElse(Map.of()));
    }
}
