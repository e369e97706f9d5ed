package dev.qanat.load.diff;

import dev.qanat.failure.Failure;
import dev.qanat.load.map.ColumnMapping;
import dev.qanat.load.map.MappedRows;
import dev.qanat.load.map.TableMapping;
import dev.qanat.rows.Converter;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.rows.Workspace;
import dev.qanat.table.KeyMatch;
import dev.qanat.table.TableColumn;
import dev.qanat.table.Tables;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Compares a few of a load's rows with the table, to tell whether most of them have changed. */
public record DiffSampler(TableMapping mapping, Tables tables) {
    private static final Logger LOG = LoggerFactory.getLogger(DiffSampler.class);
    private static final int SIZE = 100;

    public boolean mostDiffer(Converter converter) {
        // The sample's keys are staged unchecked, so one that breaks a domain's rule would abort the transaction.
        if (mapping.columnMappings().stream()
                .limit(mapping.keySize())
                .anyMatch(key -> key.lookup() != null || key.column().is(TableColumn.Trait.CHECKED))) {
            return false;
        }
        Rows rows = converter.rows();
        Optional<Rows> sample = rows.derivation().flatMap(derivation -> derivation.sample(SIZE));
        if (sample.isPresent()) {
            return differ(converter.forPart(rows.fromPart(sample.get())));
        }
        // The first rows cost nothing to get, but are often the newest. A sample of all rows costs a pass over them.
        String unnumbered = "SELECT * REPLACE (0::BIGINT AS " + Rows.ROW + ") FROM " + rows.relation();
        return Stream.of(" LIMIT " + SIZE, " USING SAMPLE reservoir(" + SIZE + " ROWS) REPEATABLE (1)")
                .allMatch(some -> differ(converter.forPart(rows.derive(unnumbered + some, rows.columns()))));
    }

    /** Values that are not plain, and those of lookups, count as unchanged. */
    private boolean differ(Converter sample) {
        int keySize = mapping.keySize();
        List<ColumnMapping> all = mapping.columnMappings();
        List<ColumnMapping> columns = Stream.concat(
                        all.stream().limit(keySize),
                        all.stream().skip(keySize).filter(column -> column.lookup() == null && !column.insertOnly()))
                .toList();
        Workspace workspace = tables.workspace();
        String converted;
        try {
            String storable = Sql.each(
                    keySize, ", ", i -> tables.withinLimit(columns.get(i).column(), "c" + i) + " AS c" + i);
            converted = workspace.table(
                    "SELECT * REPLACE (%s) FROM (%s)".formatted(storable, ChangeCandidates.values(columns, sample)));
        } catch (Failure e) {
            LOG.debug("The sample cannot be converted, which the load will report.", e);
            return false;
        }
        KeyMatch keys = new MappedRows(workspace, converted, false, Set.of()).keyMatch(tables, mapping);
        String theirs = keys.scanWithin(
                keys, columns.stream().skip(keySize).map(ColumnMapping::column).toList(), mapping.currentRows());
        String differs = Sql.any(IntStream.range(keySize, columns.size())
                .mapToObj(i ->
                        "(m.c" + i + " IS NOT NULL AND " + columns.get(i).type().differ("m.c" + i, "d.c" + i) + ")")
                .toList());
        long differing = workspace.count("(FROM " + keys.rows() + " m JOIN " + theirs + " d ON " + keys.on("m", "d")
                + " WHERE " + differs + ")");
        return 2 * differing > workspace.count(converted);
    }
}
