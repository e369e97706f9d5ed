package dev.qanat.load.diff;

import dev.qanat.failure.Failure;
import dev.qanat.load.map.MappedRows;
import dev.qanat.load.map.TableMapping;
import dev.qanat.rows.Rows;
import dev.qanat.rows.type.NestedType;
import dev.qanat.rows.type.OpaqueType;
import dev.qanat.spi.Capabilities;
import dev.qanat.spi.Sink;
import dev.qanat.table.Filter;
import dev.qanat.table.TableColumn;
import dev.qanat.table.TableColumn.Trait;
import dev.qanat.table.Write;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Compares in the database, where reading the table's values would cost more than it saves. Every row is staged, and one
 * statement updates those that differ. Only the table's keys are read, to find the new and the missing rows.
 *
 * @param compared the indexes of the mapped columns that an update sets
 */
public record ServerDiff(TableMapping mapping, List<Integer> compared, Capabilities.ComparingUpdate comparing) {
    /** Empty unless the database calls values equal exactly when Qanat does, and the user may update every column. */
    public static Optional<ServerDiff> of(TableMapping mapping, Sink sink) {
        List<Integer> compared =
                mapping.indexes(i -> i >= mapping.keySize() && !mapping.at(i).insertOnly());
        List<TableColumn> columns = mapping.columns(compared);
        if (columns.isEmpty() || !columns.stream().allMatch(ServerDiff::isOrdinary)) {

            return Optional.empty();
        }
        return sink.capabilities()
                .comparingUpdate(mapping.table(), mapping.keySize(), columns)
                .filter(any -> isGranted(mapping, columns, sink))
                .map(comparing -> new ServerDiff(mapping, compared, comparing));
    }

    private static boolean isOrdinary(TableColumn column) {
        return !column.is(Trait.CHECKED)
                && !column.is(Trait.IDENTITY)
                && !(column.type() instanceof OpaqueType)
                && !(column.type() instanceof NestedType);
    }

    /** A user may be allowed to update only the columns that ever change, which is enough for {@link LocalDiff}. */
    private static boolean isGranted(TableMapping mapping, List<TableColumn> values, Sink sink) {
        Write update = new Write(Write.Kind.UPDATE, mapping.table(), mapping.key(), values, Filter.ALL, "", 0, 0);
        try {
            sink.requireWritable(mapping.table(), List.of(update));
            return true;
        } catch (Failure refused) {
            return false;
        }
    }

    /** The write that stages the good rows, which number about {@code count}. {@link #apply} executes it. */
    public Write update(MappedRows rows, long count, Instant now) {
        Map<TableColumn, String> values = mapping.values(compared);
        values.putAll(mapping.auditColumns().onUpdate(now));

        // A table mostly stores its rows in the source's order, and a join loses that order.
        String query = "SELECT %s FROM %s m WHERE %s AND NOT %s%s"
                .formatted(
                        MappedRows.keyAndValues(mapping.keySize(), values.values()),
                        rows.relation(),
                        MappedRows.GOOD,
                        MappedRows.FLAGGED,
                        rows.ordered() ? "" : " ORDER BY " + Rows.ROW);
        return new Write(
                Write.Kind.UPDATE,
                mapping.table(),
                mapping.key(),
                List.copyOf(values.keySet()),
                mapping.currentRows(),
                query,
                count,
                0);
    }

    /** Updates the table rows that differ from the staged rows, and returns their number. */
    public long apply(Write update) {
        return comparing.apply(update);
    }
}
