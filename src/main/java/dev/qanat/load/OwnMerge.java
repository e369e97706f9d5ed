package dev.qanat.load;

import dev.qanat.dialect.UserSql;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.load.diff.ChangeSet;
import dev.qanat.load.map.LoadContext;
import dev.qanat.load.map.MappedRows;
import dev.qanat.load.map.TableMapping;
import dev.qanat.load.write.DeleteGuard;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.rows.SqlTemplate;
import dev.qanat.spi.Progress;
import dev.qanat.table.Filter;
import dev.qanat.table.KeyMatch;
import dev.qanat.table.TableColumn;
import dev.qanat.table.Write;
import java.util.List;
import java.util.function.Consumer;

/**
 * A load whose route has its own SQL in place of {@code qanat:merge}. That gets every good row, since it may add to a
 * value or delete what it is not given. What it did is then measured, so that the counts and the guards still hold.
 */
final class OwnMerge {
    private final LoadContext load;
    private final PreparedLoad prepared;
    private final TableMapping mapping;
    private final String into;
    private long rowsBefore;
    private String before = "";

    /** {@code into} is the name of the temporary table that the SQL reads. */
    OwnMerge(LoadContext load, PreparedLoad prepared, String into) {
        this.load = load;
        this.prepared = prepared;
        this.mapping = prepared.mapping();
        this.into = into;
    }

    /** Fills the temporary table, and gives the number of its rows. With no key, those that are loaded already stay out. */
    long stage(ChangeSet planned) {
        String from = mapping.keyed()
                ? " FROM " + prepared.resolved().rows().relation() + " m WHERE " + MappedRows.GOOD + " AND NOT "
                        + MappedRows.FLAGGED
                : planned.of(ChangeSet.INSERT);
        long rows = load.workspace().number("SELECT count(*)" + from);
        String query =
                "SELECT " + MappedRows.keyAndValues(mapping.size(), List.of()) + from + " ORDER BY m." + Rows.ROW;
        Progress progress = load.run().options().progress();
        progress.begin("Staging " + load.name(), rows);
        load.sink().stageAs(Write.insert(mapping.table(), mapping.columns(), query, rows), into, progress::advance);
        return rows;
    }

    /** Notes how the table is just before the SQL runs. */
    void begin() {
        rowsBefore = load.tables().count(mapping.table(), Filter.ALL);
        before = snapshot();
        load.sink().userSql().ifPresent(UserSql::resetCount);
    }

    /** The key and a hash of the values of each table row that has one of the source's keys. */
    private String snapshot() {
        KeyMatch keys = prepared.resolved().keys();
        if (keys == null) {
            return "";
        }
        List<TableColumn> values = mapping.columns().subList(mapping.keySize(), mapping.size());
        String scan = keys.scanMatching(
                values, mapping.currentRows(), prepared.resolved().read());
        return load.workspace()
                .table(SqlTemplate.of("""
                        SELECT {key}, hash({columns}) AS version,
                          EXISTS (FROM {rows} m WHERE {matches} AND m.{PROBLEM} IS NOT NULL) AS rejected
                        FROM {scan} d SEMI JOIN {rows} m ON {matches}""")
                        .with("key", Sql.each(mapping.keySize(), ", ", i -> "d.c" + i))
                        .with("columns", Sql.each(mapping.size(), ", ", i -> "d.c" + i))
                        .with("rows", keys.rows())
                        .with("matches", keys.on("m", "d"))
                        .with("scan", scan)
                        .sql());
    }

    /** Fails unless the SQL ran and did no harm, and gives the {@code planned} changes with the counts of what it did. */
    ChangeSet measure(ChangeSet planned, Consumer<String> notes) {
        if (load.sink().userSql().map(UserSql::succeeded).orElse(0L) == 0) {
            throw Failure.definition(
                    "Cannot commit " + load.name() + ": no SQL of the route's own ran in its transaction after"
                            + " qanat:stage. Give that step dataSource=#"
                            + load.spec().connectionName() + ", or put qanat:merge back.");
        }
        long grown = load.tables().count(mapping.table(), Filter.ALL) - rowsBefore;
        long staged = planned.inserted() + planned.updated() + planned.unchanged();
        long absent = 0;
        long added = 0;
        long updated = 0;
        long gone = 0;
        if (mapping.keyed()) {
            String after = snapshot();
            String key = Sql.columns(mapping.keySize());
            if (lacking(before + " WHERE rejected", after, key) > 0) {
                throw Failure.data(
                        "Cannot commit " + load.name() + ": the route's own SQL deleted a row that the source has, but"
                                + " that was rejected and so not staged. Correct the bad rows, or leave the deletes to delete-missing.");
            }
            added = lacking(after, before, key);
            gone = lacking(before, after, key);
            absent = Math.max(
                    0,
                    staged
                            - load.workspace()
                                    .count("(SELECT DISTINCT " + key + " FROM " + after + " WHERE NOT rejected)"));
            updated = lacking(after, before, key + ", version") - added;
        }
        long inserted = Math.max(added, grown + gone);
        long deleted = inserted - grown;
        DeleteGuard.of(load).check(load.name(), deleted, () -> rowsBefore, " by the route's own SQL");
        absent = mapping.keyed() ? absent : Math.max(0, planned.inserted() - inserted);
        if (absent > 0) {
            notes.accept("The route's own SQL left " + Wording.count(absent, "staged row") + " out of the table.");
        }
        return new ChangeSet(
                planned.relation(),
                planned.ordered(),
                inserted,
                updated,
                planned.missing() + deleted,
                planned.flagged(),
                planned.skipped(),
                Math.max(0, staged - inserted - updated - absent),
                planned.differing());
    }

    /** How many rows of one relation the other does not have, going by some columns. */
    private long lacking(String one, String other, String columns) {
        return load.workspace()
                .count("(SELECT %s FROM %s EXCEPT ALL SELECT %1$s FROM %s)".formatted(columns, one, other));
    }
}
