package dev.qanat.spi;

import dev.qanat.definition.DestinationSpec;
import dev.qanat.dialect.UserSql;
import dev.qanat.failure.Failure;
import dev.qanat.rows.Rows;
import dev.qanat.rows.type.Type;
import dev.qanat.table.Table;
import dev.qanat.table.TableColumn;
import dev.qanat.table.TableName;
import dev.qanat.table.Tables;
import dev.qanat.table.Write;
import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Writes to one connection's tables within one transaction. Others see nothing until the transaction commits. */
public interface Sink {
    /** A schema change: the DDL that a dry run shows, and the actions to run before and after the rows are written. */
    record SchemaChange(List<String> statements, Runnable first, Runnable last) {
        public static final SchemaChange NONE = new SchemaChange(List.of(), () -> {}, () -> {});
    }

    /** Runs a load in a transaction that commits if, and only if, the load returns true. */
    @FunctionalInterface
    interface Opener {
        void inTransaction(Predicate<Sink> load);
    }

    Tables tables();

    default Capabilities capabilities() {
        return Capabilities.NONE;
    }

    /** The table in which the loads of a table keep their checkpoints, which commit with its rows. */
    default TableName stateTable(TableName table) {
        return new TableName(table.schema(), "qanat_state");
    }

    /** The guard for a user's SQL; empty if the sink runs no SQL. */
    default Optional<UserSql> userSql() {
        return Optional.empty();
    }

    /** Waits until no other load has the table. Readers and other writers are not held up. */
    void lock(TableName table);

    /**
     * Announces a load before its table is described, because a file's columns have no types until then.
     *
     * @param wanted the columns that a new table for the rows would have
     */
    default void expect(TableName table, DestinationSpec spec, Rows rows, Supplier<List<TableColumn>> wanted) {}

    /** A load's definition and rows, translated into the sink's terms, with notes for the run's summary. */
    record Terms(DestinationSpec spec, Rows rows, List<String> notes) {}

    /** Fills in what a definition may leave to the sink's metadata, such as names, choices and lookups. */
    default Terms interpret(TableName table, DestinationSpec spec, Rows rows) {
        return new Terms(spec, rows, List.of());
    }

    /**
     * For a table with {@link Table.Trait#REFUSES_ROWS}: returns the rows that it has refused since the last call, if
     * any, as a relation with {@link Rows#ROW} and {@link Rows#PROBLEM}.
     */
    default Optional<String> refused(TableName table) {
        return Optional.empty();
    }

    /** How many inserts a table with {@link Table.Trait#SKIPS_INSERTS} has silently skipped. */
    default long skippedInserts(TableName table) {
        return 0;
    }

    /** Chooses the destination's column for a name and a type. {@code indexed} says that it will be part of a key. */
    TableColumn design(String name, Type type, boolean indexed);

    SchemaChange create(Table table);

    /** Whether the table's own metadata, such as its comment, says that Qanat created it. */
    default boolean wasCreatedByQanat(Table table) {
        return false;
    }

    /** Adds the {@code added} columns, and changes each {@code widened} column to its new type. */
    SchemaChange evolve(Table table, List<TableColumn> added, List<TableColumn> widened);

    /** Changes an all-null column to the type of {@code typed}, of any family. Empty if the sink cannot do that. */
    default Optional<SchemaChange> retype(Table table, TableColumn column, TableColumn typed) {
        return Optional.empty();
    }

    /** Whether all schema changes must come before any other write, as where DDL commits the transaction. */
    default boolean ddlCommits() {
        return false;
    }

    /** Fails, before anything is written, if the writes are not permitted or cannot be made atomically. */
    void requireWritable(Table table, List<Write> writes);

    /**
     * Sends a write's rows to the destination, ready for {@link #apply}.
     *
     * @param next whether no other write must come first, so that the rows may go straight into the table
     */
    default void stage(Write write, boolean next, LongConsumer progress) {
        progress.accept(write.rows());
    }

    /** Puts the rows of an insert into a temporary table of this name, under their columns' names, for a user's SQL. */
    default void stageAs(Write rows, String name, LongConsumer progress) {
        throw Failure.definition(
                "Cannot stage rows for the route's own MERGE: the destination runs no SQL. Use qanat:merge.");
    }

    /** The statements that {@code writes} would send by staging and applying, none of which is run. Empty if it sends no SQL. */
    default List<String> rehearse(Runnable writes) {
        return List.of();
    }

    /** Whether {@link #attempt} can roll work back. */
    default boolean hasSavepoints() {
        return false;
    }

    /** Runs work under a savepoint. On a data error it rolls back and returns false, and the transaction goes on. */
    default boolean attempt(Runnable work) {
        work.run();
        return true;
    }

    /** Executes a staged write. Fails if it affects fewer rows than expected. */
    void apply(Write write);

    /** Runs a user's {@code before} or {@code after} SQL. {@code place} is which of the two it is. */
    default void hook(String sql, String place, Parameters parameters) {
        throw Failure.definition("Cannot run the SQL in " + place + ": the destination runs no SQL. Remove it.");
    }

    /** See {@link dev.qanat.dialect.SourceDialect#databaseId}. */
    default Optional<String> databaseId() {
        return Optional.empty();
    }
}
