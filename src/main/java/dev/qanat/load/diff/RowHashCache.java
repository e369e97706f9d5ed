package dev.qanat.load.diff;

import static java.util.Objects.requireNonNull;

import dev.qanat.load.map.LoadContext;
import dev.qanat.load.map.MappedRows;
import dev.qanat.load.map.TableMapping;
import dev.qanat.load.plan.LoadPlan.Hashes;
import dev.qanat.load.plan.LoadPlan.Transport;
import dev.qanat.rows.Converter;
import dev.qanat.rows.RemoteRows;
import dev.qanat.rows.Sql;
import dev.qanat.rows.Workspace;
import dev.qanat.spi.Capabilities.Versioning;
import dev.qanat.table.Tables;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Saves a large load from working on unchanged rows. A run leaves a {@link Memo} of each row's key and hash, and of the
 * table's version. The next compares only the rows with new hashes, the keys whose hashes are gone, and the keys that
 * others have written since. If those are many, or anything is in doubt, it compares all rows.
 */
public final class RowHashCache {
    private static final Logger LOG = LoggerFactory.getLogger(RowHashCache.class);

    private final TableMapping mapping;
    private final Tables tables;
    private final Workspace workspace;
    private final Versioning versioning;
    private final Hashes allowed;
    private final Converter converter;
    private final Path folder;
    private final boolean dryRun;
    private final Optional<Memo> last;
    private @Nullable Found found;
    private @Nullable CompletableFuture<Optional<Written>> writing;
    private String version = "";

    /** A hit, and what it was found by. */
    private record Found(MemoDiff.Hit hit, Memo.Kind kind, RowHashes hashes) {}

    /** Entries that have been written for the next memo. */
    private record Written(Path entries, Memo.Kind kind) {}

    /** {@code allowed} is the earliest place at which the plan lets the cache stand. */
    public RowHashCache(
            LoadContext load, TableMapping mapping, Versioning versioning, Hashes allowed, Converter converter) {
        this.mapping = mapping;
        this.tables = load.tables();
        this.workspace = load.workspace();
        this.versioning = versioning;
        this.allowed = allowed;
        this.converter = converter;
        this.dryRun = load.dryRun();
        Path own =
                load.run().home().resolve("memos").resolve(load.run().dataflow().name());
        // A parameter may give each run another scope.
        this.folder =
                own.resolve(Memo.digest(List.of(load.query().name(), load.spec().scope())));
        this.last = Memo.read(folder).filter(memo -> memo.kind().hashes().compareTo(allowed) <= 0);
    }

    /** Whether the last run left hashes that were taken at this place. */
    public boolean has(Hashes place) {
        return last.filter(memo -> memo.kind().hashes() == place).isPresent();
    }

    /** The rows that are left to compare, converted, if the last run left {@link Hashes#SOURCE} hashes that serve. */
    public Optional<ChangeCandidates> beforeConverting() {
        return candidates(Hashes.SOURCE, kind -> sourceHashes(converter)
                .filter(hashes -> hashes.basis().equals(kind.basis()) || !kind.profiled())
                .or(() -> sourceHashes(Converter.profiling(converter.rows())))
                .stream()
                .flatMap(hashes -> Stream.concat(SourceVersions.of(hashes).stream(), Stream.of(hashes)))
                .map(RowHashes.class::cast)
                .toList());
    }

    /** Those of the rows that are left to compare, if the last run left {@link Hashes#CONVERTED} hashes that serve. */
    public Optional<ChangeCandidates> afterConverting(MappedRows rows) {
        return candidates(Hashes.CONVERTED, kind -> List.of(new ConvertedHashes(mapping, rows)));
    }

    private Optional<SourceHashes> sourceHashes(Converter reading) {
        return SourceHashes.of(mapping, tables, reading);
    }

    /** {@code hashing} gives the hashes to try, the cheapest first. */
    private Optional<ChangeCandidates> candidates(Hashes place, Function<Memo.Kind, List<RowHashes>> hashing) {
        if (!has(place)) {
            return Optional.empty();
        }
        Memo memo = last.orElseThrow();
        found = Shortcuts.beside(
                        () -> versioning.since(memo.version(), mapping.key(), mapping.currentRows()),
                        drift -> hashing.apply(memo.kind()).stream()
                                .filter(hashes ->
                                        hashes.basis().equals(memo.kind().basis()))
                                .flatMap(hashes -> new MemoDiff(mapping, tables, hashes, memo)
                                        .compare(drift).map(hit -> new Found(hit, memo.kind(), hashes)).stream())
                                .findFirst())
                .orElse(null);
        return Optional.ofNullable(found).map(served -> served.hit().candidates());
    }

    /**
     * Starts writing the next memo's entries, while the database applies the changes. They are the first of these that can be
     * had: new hashes of all the source's rows, if those are clean and no hit serves as well; the last memo's, brought up to
     * date after a hit; or hashes of all the converted rows.
     *
     * @param rows the converted rows: all of them, unless they are streamed or {@link #beforeConverting} has found the few
     * @param clean whether no row was bad or repeated a key
     */
    public void prepare(ChangeSet changes, MappedRows rows, Transport transport, boolean clean, LocalDiff diff) {
        Found served = found;
        boolean bySource = allowed == Hashes.SOURCE && clean && (served == null || isSecondBest(served));
        writing = null;
        if (dryRun || (served != null && served.hit().unchanged() && !bySource && isSameGeneration())) {
            return;
        }
        MemoWriter writer = new MemoWriter(mapping, workspace, changes, unhashedKeys(changes, rows, clean, diff));
        // Each is a query for entries, with what their digests are of.
        Map<String, Memo.Kind> choices = new LinkedHashMap<>();
        Converter settled = converter.settled();
        if (bySource) {
            Shortcuts.attempt(() -> sourceHashes(settled))
                    .<RowHashes>flatMap(
                            hashes -> transport == Transport.NATIVE ? SourceVersions.of(hashes) : Optional.of(hashes))
                    .ifPresent(hashes -> choices.put(
                            hashes.entries(), new Memo.Kind(Hashes.SOURCE, hashes.basis(), !settled.isOptimistic())));
        }
        if (served != null) {
            choices.put(served.hit().entries(), served.kind());
        } else if (transport == Transport.BUFFERED) {
            RowHashes hashes = new ConvertedHashes(mapping, rows);
            choices.put(hashes.entries(), new Memo.Kind(Hashes.CONVERTED, hashes.basis(), false));
        }
        writing = workspace.inBackground(() -> choices.keySet().stream()
                .flatMap(entries ->
                        writer
                                .write(entries)
                                .map(file -> new Written(file, requireNonNull(choices.get(entries))))
                                .stream())
                .findFirst());
    }

    /**
     * Whether all the source's rows should be hashed anew, as that would serve the next run better. The versions of a table
     * that is filled anew for each run would not.
     */
    private boolean isSecondBest(Found served) {
        return served.kind().hashes() != Hashes.SOURCE
                || (served.hashes() instanceof SourceHashes values
                        && values.remote().isPresent()
                        && isSameGeneration());
    }

    private boolean isSameGeneration() {
        return last.map(Memo::generation).equals(Optional.of(generation()));
    }

    private String generation() {
        return converter
                .rows()
                .derivation()
                .flatMap(found -> found.base().remoteRows())
                .map(RemoteRows::generation)
                .orElse("");
    }

    /** Queries for keys that the table has or gets, and for which the source may have no hashed row. */
    private List<String> unhashedKeys(ChangeSet changes, MappedRows rows, boolean clean, LocalDiff diff) {
        String select = "SELECT " + Sql.columns(mapping.keySize());
        List<String> queries = new ArrayList<>();
        if (found != null) {
            queries.add(found.hit().unhashed());
        }
        if (!rows.pending().isEmpty()) {
            queries.add(select + changes.of(ChangeSet.INSERT));
        }
        // Otherwise every key that was compared is now hashed or deleted. An empty table may just have got a row.
        if (!mapping.deletesMissing() || !clean || !rows.pending().isEmpty() || diff.isTableEmpty()) {
            // A hit has accounted for the keys that it did not read, but a comparison in the database has not.
            queries.add(select + " FROM "
                    + diff.scan()
                            .filter(any -> found != null || !diff.isRestricted())
                            .orElseGet(() -> tables.scan(mapping.table(), mapping.key(), mapping.currentRows())));
        }
        return queries;
    }

    /** Notes the table's version, once the changes are written. */
    public void finish() {
        version = writing == null ? "" : versioning.current();
    }

    /** Keeps the next memo, once the changes are committed. Until then the last one holds, and takes them for another's. */
    public void committed() {
        if (writing != null && !version.isEmpty()) {
            writing.exceptionally(failure -> {
                        LOG.debug("No memo is kept.", failure);
                        return Optional.empty();
                    })
                    .join()
                    .ifPresent(next -> new Memo(next.entries(), next.kind(), version, generation()).keepIn(folder));
        }
    }
}
