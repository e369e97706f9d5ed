package dev.qanat.connection.camel;

import dev.qanat.connection.Database;
import dev.qanat.dialect.SourceDialect;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.DelegatingDataSource;

/** Refuses the rows of one result if they would lose a column or some digits on their way into maps. */
final class ResultCheck {
    private final @Nullable DataSource source;
    private @Nullable List<Repeat> repeats;

    /** Two columns with one name, of which a map keeps only one. */
    private record Repeat(String name, int first, int second) {}

    ResultCheck(@Nullable DataSource source) {
        this.source = source instanceof DelegatingDataSource outer ? outer.getTargetDataSource() : source;
    }

    /** Checks the current row. Columns of one name are harmless while they agree, as the keys of a join do. */
    void requireExact(ResultSet row) throws SQLException {
        if (repeats == null) {
            requireWholeFloats(row.getMetaData());
            repeats = repeats(row.getMetaData());
        }
        for (Repeat repeat : repeats) {
            if (!Objects.equals(row.getString(repeat.first()), row.getString(repeat.second()))) {
                throw refusal("it has two columns named " + Wording.quoted(repeat.name()) + ". Rename one with AS.");
            }
        }
    }

    private void requireWholeFloats(ResultSetMetaData columns) throws SQLException {
        if (source instanceof Database database && database.dialect().source().is(SourceDialect.Trait.ROUNDS_FLOATS)) {
            for (int i = 1; i <= columns.getColumnCount(); i++) {
                if (columns.getColumnType(i) == Types.REAL) {
                    throw refusal("the database would round the floats in " + Wording.quoted(columns.getColumnLabel(i))
                            + ". Cast it to DOUBLE.");
                }
            }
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
