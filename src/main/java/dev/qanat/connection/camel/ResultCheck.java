package dev.qanat.connection.camel;

import dev.qanat.connection.Database;
import dev.qanat.dialect.SourceDialect;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.rows.type.WholeType;
import dev.qanat.table.TableColumn;
import java.math.BigInteger;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.DelegatingDataSource;

/** Reads the values of one result, and refuses its rows if they would lose a column or some digits on their way into maps. */
final class ResultCheck {
    private final @Nullable DataSource source;
    private @Nullable List<Repeat> repeats;

    /** The numbers of the columns that hold whole numbers. */
    private final BitSet wholeNumbers = new BitSet();

    /** Reads one value from the driver. */
    interface DriverValue {
        @Nullable
        Object get() throws SQLException;
    }

    /** Two columns with one name, of which a map keeps only one. */
    private record Repeat(String name, int first, int second) {}

    ResultCheck(@Nullable DataSource source) {
        this.source = source instanceof DelegatingDataSource outer ? outer.getTargetDataSource() : source;
    }

    /** Checks the current row. Columns of one name are harmless while they agree, as the keys of a join do. */
    void requireExact(ResultSet row) throws SQLException {
        if (repeats == null) {
            if (source instanceof Database database) {
                checkTypes(row.getMetaData(), database.dialect().source());
            }
            repeats = repeats(row.getMetaData());
        }
        for (Repeat repeat : repeats) {
            if (!Objects.equals(row.getString(repeat.first()), row.getString(repeat.second()))) {
                throw refusal("it has two columns named " + Wording.quoted(repeat.name()) + ". Rename one with AS.");
            }
        }
    }

    private void checkTypes(ResultSetMetaData columns, SourceDialect dialect) throws SQLException {
        for (int i = 1; i <= columns.getColumnCount(); i++) {
            String name = columns.getColumnLabel(i);
            if (dialect.is(SourceDialect.Trait.ROUNDS_FLOATS) && columns.getColumnType(i) == Types.REAL) {
                throw refusal(
                        "the database would round the floats in " + Wording.quoted(name) + ". Cast it to DOUBLE.");
            }
            String word = String.valueOf(columns.getColumnTypeName(i)).toLowerCase(Locale.ROOT);
            TableColumn column = TableColumn.of(name, dialect.type(columns, i, word), word);
            // Qanat's own source casts such a column in its query, but a route's query is sent as it is written.
            TableColumn exact = dialect.selected(column, name).column();
            if (!exact.equals(column)) {
                throw refusal("the driver cannot read the " + word + " in " + Wording.quoted(name)
                        + " exactly. Cast it to " + exact.declared().toUpperCase(Locale.ROOT) + ".");
            }
            wholeNumbers.set(i, column.type() instanceof WholeType);
        }
    }

    /** A value of the current row. A field of bits, which drivers give as bytes, is the number that it is in a source. */
    @Nullable
    Object value(ResultSet row, int index, DriverValue driver) throws SQLException {
        try {
            Object value = driver.get();
            return value instanceof byte[] bits && wholeNumbers.get(index) ? new BigInteger(1, bits) : value;
        } catch (DateTimeException e) {
            throw refusal("the driver cannot read a date or time in "
                    + Wording.quoted(row.getMetaData().getColumnLabel(index))
                    + " that Java has no value for, such as 24:00. Cast it to VARCHAR.");
        }
    }

    private static List<Repeat> repeats(ResultSetMetaData columns) throws SQLException {
        List<Repeat> found = new ArrayList<>();
        Map<String, Integer> positions = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (int i = 1; i <= columns.getColumnCount(); i++) {
            Integer first = positions.putIfAbsent(columns.getColumnLabel(i), i);
            if (first != null) {
                found.add(new Repeat(columns.getColumnLabel(i), first, i));
            }
        }
        return found;
    }

    private static Failure refusal(String reason) {
        return Failure.definition("Cannot take rows from the route's query: " + reason);
    }
}
