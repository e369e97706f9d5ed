package dev.qanat.load;

import dev.qanat.connection.KeyMatch;
import dev.qanat.connection.SqlTables;
import dev.qanat.connection.TableColumn.Trait;
import dev.qanat.connection.Tables;
import dev.qanat.connection.Witness;
import dev.qanat.definition.Query;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Waits;
import dev.qanat.rows.Converter;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.rows.Workspace;
import dev.qanat.run.Run;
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
 * Spares a large sync from converting and comparing the rows that are as they were. A run leaves each row's key and an
 * MD5 digest of its text. If no one has written to the table since, the next run need only look at the rows with other
 * digests and at the keys of those that are gone. At the first sign of anything else, it looks at all rows as usual.
 */
final class Recall {
    private static final Logger LOG = LoggerFactory.getLogger(Recall.class);
    private static final String DIGEST = Fingerprints.DIGEST;
    private static final String OLD = Rows.HIDDEN + "old";

    private static final long SAMPLE = 1000;

    private final Mapping mapping;
    private final Tables tables;
    private final Workspace workspace;
    private final Witness witness;
    private final Memo memo;
    private final Converter converter;
    private final Fingerprints fingerprints;
    private final boolean plan;
    private Optional<Witness.Seal> seal = Optional.empty();
    private @Nullable String entries;
    private @Nullable CompletableFuture<Path> next;

    private Recall(Run run, Mapping mapping, Tables tables, Witness witness, Converter converter) {
        this.mapping = mapping;
        this.tables = tables;
        this.workspace = run.workspace();
        this.witness = witness;
        this.converter = converter;
        this.fingerprints = Fingerprints.of(mapping, converter);
        this.plan = run.options().plan();
        List<String> feeds = mapping.feeds().stream()
                .map(feed -> feed.column().name() + " " + feed.column().declared() + " "
                        + feed.supply().label() + " "
                        + feed.supply().source().type().getClass() + " "
                        + (feed.supply().source().written() == null))
                .toList();
        this.memo = new Memo(
                run.environment()
                        .settings()
                        .home()
                        .resolve("memos")
                        .resolve(run.dataflow().name()),
                Memo.digest(Arrays.asList(
                        Recall.class.getPackage().getImplementationVersion(),
                        mapping.spec(),
                        mapping.keySize(),
                        feeds,
                        fingerprints.basis())));
    }

    /** Empty unless each row's values follow from its own text alone, and the table can tell that it is untouched. */
    static Optional<Recall> of(Run run, Query query, Fitting.Fit fit, Tables tables, Comparison comparison) {
        Mapping mapping = fit.mapping();

        Rows rows = fit.converter().rows();
        // The rows are read twice, and must be the same both times.
        boolean steady = rows.isUnread() && query.steps().isEmpty();
        boolean suits = Rest.suits(mapping, fit.converter())
                && (comparison.isTableEmpty() ? steady : comparison.readsWholeTable(rows.estimate()));
        return suits && tables instanceof SqlTables database
                ? database.witness(mapping.table())
                        .map(witness -> new Recall(
                                run,
                                mapping,
                                tables,
                                witness,
                                steady ? fit.converter() : Converter.hopeful(rows.stored())))
                : Optional.empty();
    }

    /** What converts the load's rows, if they are all to be looked at. */
    Converter converter() {
        return converter;
    }

    /** Looks at the table, and gives the rows that are left to compare if they are few and plain. */
    Optional<Rest> narrow(boolean empty) {
        Optional<Path> last = memo.rows().filter(any -> !empty);
        if (last.isEmpty()) {
            seal = !plan && (empty || memo.isQuiet(witness.activity())) ? witness.seal() : Optional.empty();
            return Optional.empty();
        }
        CompletableFuture<Optional<Witness.Seal>> looking =
                CompletableFuture.supplyAsync(witness::seal, Waits.current()::aside);
        Optional<Rest> found;
        try {
            // Where someone seems to have written, the table's answer is worth waiting for.
            boolean hopeful = memo.isQuiet(witness.activity())
                    || looking.join().map(memo::rows).equals(last);
            found = hopeful ? rest("read_parquet(" + Sql.file(last.get()) + ")") : Optional.empty();
        } catch (Failure e) {
            LOG.debug("All rows will be compared.", e);
            found = Optional.empty();
        } finally {
            // The connection is busy until then.
            looking.exceptionally(reportedBelow -> Optional.empty()).join();
        }
        seal = looking.join();
        if (!seal.map(memo::rows).equals(last)) {
            seal = seal.filter(any -> memo.isQuiet(witness.activity()));
            entries = null;
            return Optional.empty();
        }
        return found;
    }

    private Optional<Rest> rest(String last) {
        long read = converter.rows().estimate();
        long most = KeyMatch.mostOfFew(read);
        if (!knowsAny(last, SAMPLE) && !knowsAny(last, most / 4)) {
            return Optional.empty();
        }
        String keys = Sql.columns(mapping.keySize());
        // Numbering a file's rows takes a single thread, and their order matters only where it gives them their ids.
        boolean ordered = mapping.table().columns().stream().anyMatch(column -> column.is(Trait.IDENTITY));
        String odd = workspace.tableAsJoined(
                """
                SELECT s.*, o.slot AS %s FROM (SELECT * REPLACE (%s AS %s) FROM %s) s
                FULL JOIN (SELECT digest, file_row_number AS slot FROM %s) o ON s.%s = o.digest
                WHERE s.%6$s IS NULL OR o.slot IS NULL LIMIT %s""".formatted(OLD, ordered ? Rows.ROW : "0", Rows.ROW, fingerprints.relation(), last, DIGEST, most));
        workspace.verifyInputs();
        long[] counts = workspace.numbers(
                "SELECT count(%s), count(%s), (SELECT count(*) FROM %s) FROM %s".formatted(DIGEST, OLD, last, odd));
        // Two rows of the same text would both have matched one entry.
        if (counts[0] + counts[1] >= most || read - counts[0] != counts[2] - counts[1]) {
            return Optional.empty();
        }
        String fresh = workspace.table("SELECT * REPLACE (%s AS %s) FROM %s WHERE %s IS NULL"
                .formatted(ordered ? Rows.ROW : "row_number() OVER ()", Rows.ROW, odd, OLD));
        String gone = " file_row_number IN (SELECT %s FROM %s WHERE %1$s IS NOT NULL)".formatted(OLD, odd);
        String kept = "SELECT " + keys + ", digest FROM " + last + " WHERE NOT" + gone;
        Optional<Rest> rest = Rest.of(
                        mapping,
                        tables,
                        fingerprints.rows(fresh),
                        "SELECT " + keys + " FROM " + last + " WHERE" + gone,
                        read)
                .filter(found -> workspace.count("(%s) SEMI JOIN %s USING (%s)"
                                .formatted(kept, found.rows().rows().relation(), keys))
                        == 0);
        rest.ifPresent(found ->
                entries = "%s UNION ALL SELECT %s, f.%s FROM %s m JOIN (SELECT %s, %3$s FROM %s) f USING (%5$s)"
                        .formatted(kept, keys, DIGEST, found.rows().rows().relation(), Rows.ROW, fresh));
        return rest;
    }

    /** Whether the last run had any of so many rows at the top, which is quick to tell. */
    private boolean knowsAny(String last, long top) {
        String sample = "SELECT " + DIGEST + " AS digest FROM " + fingerprints.relation() + " LIMIT " + top;
        return workspace.count("(FROM " + last + " SEMI JOIN " + workspace.table(sample) + " USING (digest) LIMIT 1)")
                > 0;
    }

    /**
     * Starts to write the next run's memo, while the database has the changes to work on. It does not vouch for a row
     * that is updated, since another writer may change one of its other columns just before.
     *
     * @param clean whether no row was bad or repeated a key
     */
    void prepare(Changes changes, long read, boolean clean) {
        next = null;
        if (plan || seal.isEmpty() || !clean || !converter.isHopeful() || !KeyMatch.areFew(changes.updated(), read)) {
            return;
        }
        String keys = Sql.columns(mapping.keySize());
        String all = entries != null ? entries : fingerprints.entries();
        String query = changes.updated() == 0
                ? all
                : "SELECT %s, CASE WHEN updated IS NULL THEN digest END AS digest FROM (%s) LEFT JOIN (SELECT true AS updated, %1$s%s) USING (%1$s)"
                        .formatted(keys, all, changes.of(Changes.UPDATE));
        Path file = workspace.file("memo.parquet");
        next = workspace.aside(() -> {
            workspace.execute("COPY (" + query + ") TO " + Sql.file(file)
                    + " (FORMAT parquet, COMPRESSION uncompressed, DICTIONARY_SIZE_LIMIT 0, PRESERVE_ORDER false)");
            workspace.verifyInputs();
            return file;
        });
    }

    /** Waits for the memo, and gives its file if it was written. */
    private Optional<Path> await() {
        return Optional.ofNullable(next).map(writing -> writing.handle((file, failure) -> {
                    LOG.debug("The memo is done.", failure);
                    return file;
                })
                .join());
    }

    /** Keeps the memo, once the changes are written. If they are not committed, it describes no state that will be. */
    void finish(Changes changes) {
        long written = changes.inserted() + changes.updated();
        Optional<Witness.Seal> after = seal.filter(any -> next != null)
                .flatMap(first -> written + changes.deleted() == 0
                        ? Optional.of(first)
                        : witness.reseal(first, written, changes.inserted() - changes.deleted()));
        memo.keep(
                witness.activity() + written + changes.deleted(),
                await().flatMap(file -> after.map(last -> Map.of(file, memo.rows(last))))
                        .orElse(Map.of()));
    }
}
