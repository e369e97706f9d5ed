package dev.qanat.dialect;

import dev.qanat.table.Filter;
import dev.qanat.table.Table;
import dev.qanat.table.TableColumn;
import dev.qanat.table.TableName;
import dev.qanat.table.Write;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The SQL statements of a load. Rows are first bulk-loaded into a temporary staging table. {@link #insert},
 * {@link #update} and {@link #delete} then apply them to the target table: these three are where the load's MERGE
 * (upsert) is written. Each returns the number of the target's rows that it inserted or matched.
 *
 * <p>The target is aliased {@code t}, and the staging table {@code s}. A staging table's columns are c0, c1 and so on:
 * the key, then the values.
 */
public interface Statements {
    /** The condition that every row meets. */
    String ALL_ROWS = "1 = 1";

    /** Sets the transaction up. Nothing set here may outlast it. */
    void begin();

    /** Locks the table, which may not exist yet, against other loads. Readers and other writers are not blocked. */
    void lock(TableName table);

    /**
     * Creates an empty staging table, without committing, and gives its quoted name. Its columns have the types and
     * collations of these columns of the table, and all accept null. {@link Session#ROW_NUMBER} is a bigint.
     *
     * @param keyed how many of the first columns it will be joined on
     */
    String stage(Table table, List<TableColumn> columns, int keyed);

    /** Shows a full staging table under another name, with the names of these columns, until the transaction ends. */
    void expose(String stage, String name, List<TableColumn> columns);

    /** Prepares a full staging table for its joins, as by updating the planner's statistics. */
    default void afterStaging(String stage, int keyed, long rows) {}

    /**
     * Returns a table expression that is quick to join on the key. {@code query} has the key, then a bigint, first_row.
     */
    default String joinable(String query, List<TableColumn> key) {
        return "(" + query + ")";
    }

    /** Inserts the staged rows. */
    long insert(Table table, List<TableColumn> values, String stage);

    /** Updates the rows that match a staged key and also meet {@code only}, a condition on {@code t} and {@code s}. */
    long update(Write write, String stage, String only);

    /** Runs a statement that joins a stage with its table, under any settings that help the database to plan it. */
    default <T> T withJoinSettings(@Nullable String stage, Supplier<T> statement) {
        return statement.get();
    }

    /**
     * Deletes the rows in the filter that match a staged key. With no staging table, deletes every row in the filter.
     */
    long delete(Table table, List<TableColumn> key, Filter filter, @Nullable String stage);

    /** Makes sure that the identity column's next value is above {@code highest}, and never moves it back. */
    default void advanceIdentity(Table table, TableColumn column, BigInteger highest) {}

    /** Whether standard savepoints undo a bulk load that failed, and unique keys stop one at once. */
    default boolean hasSavepoints() {
        return false;
    }

    /** Runs a user's {@code before} or {@code after} SQL. */
    void runUserSql(String sql);

    /** Runs a statement of a route's own, with the settings that any user's SQL needs. */
    default <T> T asUserSql(Supplier<T> statement) {
        return statement.get();
    }

    /** Returns a cheap way to tell whether the table has changed, if there is one. */
    default Optional<TableVersion> tableVersion(Table table) {
        return Optional.empty();
    }

    /**
     * Whether {@link #comparison} has been measured to be faster than reading the table's rows, when most of them
     * differ.
     */
    default boolean comparesFaster() {
        return false;
    }

    /**
     * Returns the means to compare rows inside the database. Empty unless an update's row count is the number of rows
     * that it changes, and any column may be set.
     */
    default Optional<NullSafeComparison> comparison(Table table) {
        return Optional.empty();
    }
}
