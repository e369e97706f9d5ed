package dev.qanat.load.diff;

import dev.qanat.load.map.MappedRows;
import dev.qanat.load.map.TableMapping;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.rows.SqlTemplate;
import dev.qanat.rows.Workspace;
import dev.qanat.spi.Capabilities.Versioning.Drift;
import dev.qanat.table.KeyMatch;
import dev.qanat.table.Tables;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** Compares a load's row hashes and its table with a {@link Memo}, to find the few rows that may have to be written. */
final class MemoDiff {
    private static final String DIGEST = RowHashes.DIGEST;
    private static final String SLOT = Rows.HIDDEN + "slot";
    private static final long SAMPLE = 1000;

    /** So many rows are always few enough. */
    private static final long FEW = 100;

    private final TableMapping mapping;
    private final Tables tables;
    private final Workspace workspace;
    private final RowHashes hashes;
    private final String memo;
    private final String keys;
    private final long most;

    /**
     * @param entries a query for the next memo's entries that have a digest
     * @param unhashed a query for the keys that had no digest, and are not among the candidates
     * @param unchanged whether the memo is still right as it is
     */
    record Hit(ChangeCandidates candidates, String entries, String unhashed, boolean unchanged) {}

    /** How many entries the memo has, and how many of them have a key or a digest. Each has one or both. */
    private record Listed(long all, long keys, long digests) {
        long loaded() {
            return keys + digests - all;
        }
    }

    MemoDiff(TableMapping mapping, Tables tables, RowHashes hashes, Memo memo) {
        this.mapping = mapping;
        this.tables = tables;
        this.workspace = tables.workspace();
        this.hashes = hashes;
        this.memo = "read_parquet(" + Sql.file(memo.entries()) + ")";
        this.keys = Sql.columns(mapping.keySize());
        this.most = Math.max(FEW, KeyMatch.mostOfFew(hashes.count()));
    }

    /** A quick test of whether the memo has the hash of any of the first rows. */
    private boolean mayHit() {
        return LongStream.of(SAMPLE, most / 4).anyMatch(top -> {
            String sample = workspace.table(hashes.first(top));
            return workspace.exists(
                    "FROM %s SEMI JOIN %s ON %s = %s".formatted(memo, sample, hashes.matched(), DIGEST));
        });
    }

    /** Empty if many rows differ, or if it takes all the rows to judge them. {@code drift} is waited for as late as may be. */
    Optional<Hit> compare(Supplier<Optional<Drift>> drift) {
        if (!mayHit()) {
            return Optional.empty();
        }
        String relation = hashes.relation();
        return drift.get().flatMap(found -> compare(relation, found));
    }

    private Optional<Hit> compare(String relation, Drift drift) {
        long[] entries = workspace.numbers("SELECT count(*), count(c0), count(digest) FROM " + memo);
        Listed listed = new Listed(entries[0], entries[1], entries[2]);
        String suspects = suspects(drift, listed.keys()).orElse(null);
        if (suspects == null) {
            return Optional.empty();
        }
        String unmatched = unmatched(relation, suspects);
        long[] counts = workspace.numbers("SELECT count(*), count(%s) FROM %s".formatted(SLOT, unmatched));
        long fresh = counts[0] - counts[1];
        // Two rows of the same text would both have matched one entry.
        if (counts[0] >= most || hashes.count() - fresh != listed.digests() - counts[1]) {
            return Optional.empty();
        }
        String part = workspace.table("SELECT * EXCLUDE (%s) REPLACE (%s AS %s) FROM %s WHERE %1$s IS NULL"
                .formatted(SLOT, hashes.needsNumbers() ? Rows.ROW : "row_number() OVER ()", Rows.ROW, unmatched));
        String isGone = "file_row_number IN (SELECT %s FROM %s WHERE %1$s IS NOT NULL)".formatted(SLOT, unmatched);
        String kept = "(SELECT " + keys + ", digest, version FROM " + memo + " WHERE digest IS NOT NULL AND NOT "
                + isGone + ")";
        return hashes.converted(part)
                .filter(found -> !repeatsDigest(found.hashes()) && !repeatsKey(kept, found.rows()))
                .map(found -> {
                    // A row with no digest stayed for a bad row of the source, say, which may be gone by now.
                    String gone = workspace.table(
                            "SELECT %s, digest FROM %s WHERE c0 IS NOT NULL AND (%s OR (digest IS NULL AND %s))"
                                    .formatted(keys, memo, isGone, mapping.deletesMissing()));
                    long unchangedRows = listed.loaded() - workspace.number("SELECT count(digest) FROM " + gone);
                    boolean same = counts[0] + workspace.count(gone) + workspace.count(suspects) == 0;
                    return hit(
                            found,
                            kept,
                            "SELECT %s FROM %s UNION FROM %s".formatted(keys, gone, suspects),
                            unchangedRows,
                            same);
                });
    }

    /**
     * @param kept a relation of the entries that still hold
     * @param others a query for the keys to compare beside those of the fresh rows
     */
    private Hit hit(RowHashes.Part fresh, String kept, String others, long unchangedRows, boolean unchanged) {
        String rows = fresh.rows().relation();
        ChangeCandidates candidates = ChangeCandidates.of(
                mapping,
                tables,
                fresh.rows(),
                "SELECT " + keys + " FROM " + rows + " UNION " + others,
                unchangedRows + workspace.count(rows));
        String entries =
                "FROM %s UNION ALL SELECT %s, digest, version FROM %s LEFT JOIN %s USING (%s) WHERE digest IS NOT NULL"
                        .formatted(kept, keys, fresh.hashes(), rows, Rows.ROW);
        String unhashed = "SELECT %s FROM (FROM %s WHERE digest IS NULL) ANTI JOIN %s USING (%1$s)"
                .formatted(keys, memo, candidates.keys().rows());
        return new Hit(candidates, entries, unhashed, unchanged);
    }

    /**
     * A table of the keys whose rows others have inserted, updated or deleted. Empty if they are many, or if one has a
     * null, by which no row can be fetched.
     *
     * @param listed how many keys the memo has
     */
    private Optional<String> suspects(Drift drift, long listed) {
        if (drift.written() >= most) {
            return Optional.empty();
        }
        String select = "SELECT " + keys + " FROM ";
        String written = workspace.table(select
                + (drift.written() == 0 ? memo + " LIMIT 0" : drift.keys().get()));
        // The memo lists every row that nobody has written, so the counts show whether any has gone.
        long found = drift.rows()
                - drift.written()
                + (drift.written() == 0
                        ? 0
                        : workspace.count(memo + " SEMI JOIN " + written + " USING (" + keys + ")"));
        String all = found == listed && workspace.count(written) == drift.written() ? written : withUnlisted(written);
        String hasNull = "FROM " + all + " WHERE " + mapping.hasNullKey();
        return Optional.of(all)
                .filter(any ->
                        workspace.count(all) == 0 || (workspace.count(all) < most && !workspace.exists(hasNull)));
    }

    /** Reads all the table's keys, and adds to some those that only the table or only the memo has. */
    private String withUnlisted(String some) {
        String present = tables.scan(mapping.table(), mapping.key(), mapping.currentRows());
        return workspace.table(SqlTemplate.of("""
                        FROM {some} UNION SELECT {keys} FROM (SELECT {keys}, true AS listed FROM {memo} WHERE c0 IS NOT NULL)
                        FULL JOIN (SELECT {keys}, true AS present FROM {present}) USING ({keys}) WHERE listed IS NULL OR present IS NULL""")
                .with("some", some)
                .with("keys", keys)
                .with("memo", memo)
                .with("present", present)
                .sql());
    }

    /** A table of the rows whose hashes are new, and the slots of the entries that no row has or that are suspect. */
    private String unmatched(String relation, String suspects) {
        String trusted = workspace.count(suspects) == 0
                ? "SELECT %s AS matched, file_row_number AS slot FROM %s WHERE digest IS NOT NULL"
                        .formatted(hashes.matched(), memo)
                : """
                SELECT CASE WHEN suspect IS NULL THEN %s END AS matched, slot FROM (SELECT *, file_row_number AS slot FROM %s)
                LEFT JOIN (SELECT *, true AS suspect FROM %s) USING (%s) WHERE digest IS NOT NULL""".formatted(hashes.matched(), memo, suspects, keys);
        String unmatched = workspace.tableAsJoined(SqlTemplate.of("""
                        SELECT s.*, o.slot AS {slot} FROM (SELECT * REPLACE ({number} AS {ROW}) FROM {hashes}) s
                        FULL JOIN ({trusted}) o ON s.{digest} = o.matched WHERE s.{digest} IS NULL OR o.slot IS NULL LIMIT {most}""")
                .with("slot", SLOT)
                .with("number", hashes.needsNumbers() ? Rows.ROW : "0")
                .with("hashes", relation)
                .with("trusted", trusted)
                .with("digest", DIGEST)
                .with("most", most)
                .sql());
        workspace.verifyInputs();
        return unmatched;
    }

    /** Rows that a filter leaves out have no key that could show them to be the same. */
    private boolean repeatsDigest(String digests) {
        return workspace.number("SELECT count(digest) - count(DISTINCT digest) FROM " + digests) > 0;
    }

    /** Whether a good row has the key of one that has not changed. */
    private boolean repeatsKey(String kept, MappedRows rows) {
        return workspace.count("%s SEMI JOIN (FROM %s WHERE %s) USING (%s)"
                        .formatted(kept, rows.relation(), MappedRows.GOOD, keys))
                > 0;
    }
}
