package dev.qanat.load.diff;

import dev.qanat.rows.RemoteRows;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.rows.Workspace;
import java.util.List;
import java.util.Optional;

/** Stands in for the hashes of a table's rows with their versions, so that only the rows which have been written are fetched. */
record SourceVersions(SourceHashes hashes, RemoteRows remote) implements RowHashes {
    /** Empty unless the rows are still in their database. */
    static Optional<SourceVersions> of(SourceHashes hashes) {
        return hashes.remote().filter(remote -> !remote.isFetched()).map(remote -> new SourceVersions(hashes, remote));
    }

    @Override
    public String matched() {
        return "version";
    }

    @Override
    public String basis() {
        return hashes.basis();
    }

    @Override
    public long count() {
        return hashes.count();
    }

    @Override
    public String first(long rows) {
        return "SELECT %s AS %s FROM %s".formatted(RemoteRows.VERSION, DIGEST, remote.only(List.of(), rows));
    }

    @Override
    public String relation() {
        return "(SELECT 0 AS %s, %s, %s AS %s FROM %s)"
                .formatted(Rows.ROW, RemoteRows.PLACE, RemoteRows.VERSION, DIGEST, remote.only(List.of(), count()));
    }

    @Override
    public boolean needsNumbers() {
        return false;
    }

    @Override
    public Optional<Part> converted(String part) {
        Workspace workspace = hashes.tables().workspace();
        String fetched = workspace.table("FROM " + hashes.withDigests(remote.at(part)));
        return hashes.converted(fetched).filter(any -> workspace.count(fetched) == workspace.count(part));
    }

    /** For a load with no filter. Nothing has seen the rows' values, so their versions stand in for their digests too. */
    @Override
    public String entries() {
        return "SELECT %s, %s AS digest, %2$s AS version FROM (%s)"
                .formatted(
                        Sql.columns(hashes.mapping().keySize()),
                        Rows.ROW,
                        ChangeCandidates.remoteKeys(hashes.mapping(), hashes.converter(), remote, RemoteRows.VERSION));
    }
}
