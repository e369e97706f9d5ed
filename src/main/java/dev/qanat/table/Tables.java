package dev.qanat.table;

import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Workspace;
import dev.qanat.rows.type.Calendar;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The tables of one connection, as one transaction sees them. Relations are the workspace's, with columns c0, c1… */
public interface Tables {
    /** A scan's column that is true where a row has a value that the workspace cannot hold, and so shows as null. */
    String UNREADABLE = Rows.HIDDEN + "unreadable";

    /** A scan's column that describes the row's problem wherever {@link #UNREADABLE} is true. */
    String LOSS = Rows.HIDDEN + "loss";

    /** The column of a scan that has the number of the first probe row with the same key, if there is one. */
    String MATCH = Rows.HIDDEN + "match";

    /** Keys that were staged in the database, each with a row number, so that the database can match them. */
    record Probe(String name, List<TableColumn> key) {}

    /**
     * What to read of a table.
     *
     * @param within only the rows with one of these keys
     * @param numbered the keys whose row numbers {@link #MATCH} reports
     */
    record Scan(
            Table table,
            List<TableColumn> columns,
            Filter filter,
            @Nullable Probe within,
            @Nullable Probe numbered) {
        public static Scan of(Table table, List<TableColumn> columns, Filter filter) {
            return new Scan(table, columns, filter, null, null);
        }
    }

    Workspace workspace();

    /** The full name of the table that a user's {@code name} means, whether or not it exists. */
    TableName resolve(String name);

    Optional<Table> describe(TableName name);

    /** The table that a user's {@code name} means. Fails if there is none. */
    default Table table(String name) {
        return describe(resolve(name))
                .orElseThrow(() ->
                        Failure.data("Cannot find the table " + Wording.quoted(name) + ". Check its name and schema."));
    }

    /** Roughly how many rows there are: 0 if and only if there are none. */
    long estimate(Table table);

    long count(Table table, Filter filter);

    /** A relation of the columns asked for, {@link #UNREADABLE} and {@link #MATCH}. */
    String scan(Scan scan);

    /** Scans these columns of all the rows that meet the filter. */
    default String scan(Table table, List<TableColumn> columns, Filter filter) {
        return scan(Scan.of(table, columns, filter));
    }

    /** The columns as a {@link #scan} gives them, where the system reads some of them as another type. */
    default List<TableColumn> scanned(List<TableColumn> columns) {
        return columns;
    }

    /** Stages the keys of a query, whose columns are the key's values, none null, and then a row number. */
    Probe probe(Table table, List<TableColumn> key, String query);

    /** Finds duplicate keys in a probe: c0 is a row's number, and c1 is the number of the first row with its key. */
    String repeats(Probe probe);

    /** Asks the database how a column would store some texts; see {@link dev.qanat.dialect.Transfer#probeStorage}. */
    String stored(TableColumn column, String texts);

    /** SQL for why a column cannot hold a value of its type; see {@link dev.qanat.dialect.Transfer#limit}. */
    default Optional<String> limit(TableColumn column, String value) {
        return Calendar.rangeError(column.type(), value);
    }

    /** The value, or null if it is past the column's {@link #limit}. */
    default String withinLimit(TableColumn column, String value) {
        return withinLimit(column, value, limit(column, value));
    }

    /** The same, given SQL for the value's {@link #limit}. */
    default String withinLimit(TableColumn column, String value, Optional<String> excess) {
        return excess.map(why -> "CASE WHEN (" + why + ") IS NULL THEN " + value + " END")
                .orElse(value);
    }
}
