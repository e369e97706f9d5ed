package dev.qanat.rows;

import java.util.List;
import java.util.Optional;

/**
 * The rows of a large table that are fetched from their database only once a statement needs them all. Until then, a load
 * can ask which of them have been written since its last run, and fetch just those. All answers come from one snapshot.
 */
public interface RemoteRows {
    /** A UUID that stays the same only while a row is not written, and that no other row has. */
    String VERSION = Rows.HIDDEN + "version";

    /** Where a row lies, in the database's own terms. */
    String PLACE = Rows.HIDDEN + "place";

    /** A relation of all the rows, with their {@link #VERSION}. Using it fetches them. */
    String all();

    /** Stays the same from one run to the next unless the table is filled anew, as far as its first row shows. */
    String generation();

    /** Whether the rows have been fetched. The methods below work only until then. */
    boolean isFetched();

    /** Like {@link #all} for the first rows, with their {@link #PLACE}, and with nulls in all but some columns. */
    String only(List<Column> columns, long limit);

    /** Like {@link #all}, for the rows at the {@link #PLACE}s in a relation. They are numbered anew. */
    String at(String places);

    /** Like {@link #at}, for about so many rows from all over the table. */
    String sample(int size);

    /** Some columns of all the rows in the database's own format, if it has one for them. */
    Optional<NativeRows> asNative(List<Column> columns);
}
