package dev.qanat.dialect;

import dev.qanat.rows.Sql;
import dev.qanat.rows.type.Type;
import dev.qanat.table.Table;
import dev.qanat.table.TableColumn;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.function.UnaryOperator;

/**
 * Describes how to read a database as a source. A parameter called {@code sql} is the column's expression in a query.
 */
public interface SourceDialect {
    /** Ways in which databases differ. */
    enum Trait {
        /**
         * The database has no {@link Catalogue} or {@link Transfer}, so JDBC's metadata is used. It may lack VALUES
         * tables.
         */
        PLAIN_JDBC,
        /** Any query can be a subquery and keeps its order there. */
        WRAPS_ANY_QUERY,
        /** The {@link Transfer} can read a subquery as well as a table. */
        TRANSFERS_QUERIES,
        /** Only the {@link Transfer} reads a single-precision float with all its digits. */
        ROUNDS_FLOATS,
        /** A column holds values of any type, and an expression has a type only once there is a row. */
        DYNAMIC_TYPES,
        /** A date may be all zeros, and then equals 0. */
        ZERO_DATES,
        /**
         * The database is DuckDB, like the workspace: all its values fit there, and its functions can reach local
         * files.
         */
        SAME_ENGINE
    }

    Set<Trait> traits();

    default boolean is(Trait trait) {
        return traits().contains(trait);
    }

    /** Starts a read-only snapshot transaction, as far as the database can do so without locks. */
    void begin(Session session) throws SQLException;

    /** A query for each base table's schema and name, and whether the name alone finds it. Empty to ask JDBC's metadata. */
    Optional<String> tablesQuery();

    /** The most keys that one statement looks up. */
    int keysPerStatement();

    /** The type of a result's column {@code i}, whose type's name in lower case is {@code word}. */
    default Type type(ResultSetMetaData result, int i, String word) throws SQLException {
        return JdbcTypes.standard(result, i, word);
    }

    /** Whether a result's text column has a collation that may call different texts equal. */
    default boolean isCollated(ResultSetMetaData result, int i, String word) throws SQLException {
        return true;
    }

    default JdbcRows.Getter getter(TableColumn column) {
        return JdbcTypes.getter(column);
    }

    /** Returns the expression that selects a column in a form that its type can parse. */
    default Transfer.Selected selected(TableColumn column, String sql) {
        return new Transfer.Selected(sql, column);
    }

    /**
     * Like {@link #selected}, for a source's rows. It selects text where the column's type would lose part of a value.
     */
    default Transfer.Selected selectedLossless(TableColumn column, String sql) {
        return selected(column, sql);
    }

    /** Rewrites a query so that it keeps its order as a subquery. Empty if it needs no rewriting. */
    default Optional<String> keepingOrder(String query) {
        return Optional.empty();
    }

    /**
     * Whether a filter on the column can be pushed down: comparing it with a literal of its type keeps at least the
     * equal rows.
     */
    default boolean isComparable(TableColumn column) {
        return true;
    }

    /** Whether keys are compared as text, because a constant that is no value of the column would fail the statement. */
    default boolean isComparedAsText(TableColumn column) {
        return false;
    }

    /**
     * Returns a function from plain text to the literals that a key column in the relation {@code from} is compared
     * with.
     */
    default UnaryOperator<String> keyLiterals(Session session, TableColumn column, String sql, String from) {
        return plain -> session.dialect().literal(column, plain);
    }

    /**
     * Returns rows of literals as a table called {@code k}, with the columns c0, c1 and so on.
     *
     * @param first a row that matches nothing, and lends the columns their types and collations where constants lack
     *     them
     * @param rows each row's constants, with commas between them
     */
    default String constantTable(List<String> first, List<String> rows) {
        return "(VALUES (" + String.join(", ", first) + "), (" + String.join("), (", rows) + ")) k ("
                + Sql.columns(first.size()) + ")";
    }

    /** Returns SQL that tests whether a cursor's value cannot be compared with a bound, as when it is null. */
    default String isUnordered(String sql, boolean time) {
        return sql + " IS NULL";
    }

    /** Returns an expression that sorts a text as a time. Empty unless the database stores times as text. */
    default Optional<String> asTime(String sql) {
        return Optional.empty();
    }

    /** Empty unless the table has an estimate that {@code isLarge}, and its rows have versions that tell which have been written since a run. The snapshot must then be able to stay open while a load runs. */
    default Optional<RowVersions> rowVersions(Session session, Table table, LongPredicate isLarge) {
        return Optional.empty();
    }

    /** A text that two sessions share if they are on the same database. Needed only where there are {@link #rowVersions}. */
    default Optional<String> databaseId(Session session) {
        return Optional.empty();
    }
}
