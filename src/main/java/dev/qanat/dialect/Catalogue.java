package dev.qanat.dialect;

import dev.qanat.rows.type.Type;
import dev.qanat.table.Table;
import dev.qanat.table.TableColumn;
import dev.qanat.table.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Describes a database's tables, and writes the DDL that creates or alters them. */
public interface Catalogue {
    /**
     * Returns the schema-qualified name of the existing table that {@code name} means, or of the table it would create.
     */
    TableName resolve(TableName name);

    /** Describes the table with a resolved name. Fails if the table is of a kind that cannot be read. */
    Optional<Table> describe(TableName name);

    Constraints constraints(Table table);

    /** Estimates the row count of a table that is not empty, reading few of its rows or none. */
    long estimate(Table table);

    /**
     * Designs a column for values of {@code type}, with room for larger ones. Its name is cut if the database would cut
     * it, and it is never {@link TableColumn.Trait#COLLATED}.
     *
     * @param indexed whether the column will be part of a key
     */
    TableColumn design(String name, Type type, boolean indexed);

    /** The statements that create a table, with its schema if that is missing. */
    Ddl create(Table table);

    /** Whether a table has the {@link Ddl#SIGNATURE}, where {@link #create} leaves one. */
    default boolean wasCreatedByQanat(Table table) {
        return false;
    }

    /** The statements that add a nullable column. */
    List<String> add(Table table, TableColumn column);

    /** The statements that change a column's type to that of {@code wider}, and keep its other properties. */
    List<String> widen(Table table, TableColumn column, TableColumn wider);

    /**
     * The statements that change an all-null column to any other type. Empty if something, such as an index, prevents
     * it.
     */
    default List<String> retype(Table table, TableColumn column, TableColumn typed) {
        return widen(table, column, typed);
    }

    /** Whether creating or altering a table commits the transaction, so that DDL must come before everything else. */
    default boolean ddlCommits() {
        return false;
    }

    /**
     * Fails, naming the cause, if the load cannot be done atomically: because a grant is missing, say.
     *
     * @param privileges the columns for which each of INSERT, UPDATE and DELETE is needed
     */
    default void requireWritable(Table table, Map<String, List<TableColumn>> privileges) {}
}
