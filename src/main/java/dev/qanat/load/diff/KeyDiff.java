package dev.qanat.load.diff;

import dev.qanat.load.map.TableMapping;
import dev.qanat.load.plan.LoadPlan.Transport;
import dev.qanat.rows.Converter;
import dev.qanat.rows.RemoteRows;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.rows.SqlTemplate;
import dev.qanat.rows.Workspace;
import dev.qanat.table.Tables;
import java.util.Optional;

/** Finds a load's new rows and the table's missing ones by their keys alone, for a database that compares the others. */
public record KeyDiff(TableMapping mapping, Tables tables, Converter converter, Transport transport) {
    /** Empty if a key repeats or does not convert, or if a new row is bad. */
    public Optional<ChangeCandidates> candidates() {
        return Shortcuts.beside(() -> tables.scan(mapping.table(), mapping.key(), mapping.currentRows()), known -> {
            String ours = sourceKeys();
            return compare(ours, known.get());
        });
    }

    private Rows base() {
        return converter.rows().derivation().orElseThrow().base();
    }

    /** Rows that are to be passed on as they are need not be fetched. Their places then stand for their numbers. */
    private Optional<RemoteRows> remote() {
        return base().remoteRows().filter(any -> transport == Transport.NATIVE);
    }

    private String sourceKeys() {
        if (remote().isPresent()) {
            return tables.workspace()
                    .table(ChangeCandidates.remoteKeys(mapping, converter, remote().get(), RemoteRows.PLACE));
        }
        String keys = ChangeCandidates.keys(mapping, converter);
        return converter.rows().derivation().orElseThrow().filters()
                ? tables.workspace().table(keys)
                : converter.rows().store(keys);
    }

    private Optional<ChangeCandidates> compare(String ours, String known) {
        Workspace workspace = tables.workspace();
        String keys = Sql.columns(mapping.keySize());
        long read = workspace.count(ours);
        String unmatched = workspace.table(SqlTemplate.of("""
                        SELECT {keys}, {ROW}, known FROM {ours} FULL JOIN (SELECT {keys}, true AS known FROM {theirs}) USING ({keys})
                        WHERE {ROW} IS NULL OR known IS NULL""")
                .with("keys", keys)
                .with("ours", ours)
                .with("theirs", known)
                .sql());
        workspace.drop(ours);
        long[] counts = workspace.numbers("SELECT count(%s), count(known), count_if(%s) FROM %s"
                .formatted(Rows.ROW, mapping.hasNullKey(), unmatched));
        // The counts differ if two rows with one key matched the same table row. A stage cannot match a null key.
        if (read - counts[0] != workspace.count(known) - counts[1] || counts[2] > 0) {
            return Optional.empty();
        }
        Rows fresh = baseRows("(SELECT %s FROM %s WHERE known IS NULL)".formatted(Rows.ROW, unmatched), counts[0]);
        String gone = "SELECT %s FROM %s WHERE known AND %s".formatted(keys, unmatched, mapping.deletesMissing());
        return ChangeCandidates.converted(
                        mapping, tables, converter.forPart(converter.rows().fromPart(fresh)))
                .map(rows -> ChangeCandidates.of(mapping, tables, rows, gone, read));
    }

    /** The base's rows whose numbers a relation has, which are {@code count}. */
    private Rows baseRows(String numbers, long count) {
        Rows base = base();
        return base.plainFile().map(file -> file.at(base, numbers)).orElseGet(() -> {
            String some = remote().map(
                            rows -> rows.at("(SELECT %s AS %s FROM %s)".formatted(Rows.ROW, RemoteRows.PLACE, numbers)))
                    .orElse(base.relation()
                            + (count == 0 ? " LIMIT 0" : " SEMI JOIN " + numbers + " USING (" + Rows.ROW + ")"));
            return base.derive("FROM " + some, base.columns());
        });
    }
}
