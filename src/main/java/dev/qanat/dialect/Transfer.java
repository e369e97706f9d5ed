package dev.qanat.dialect;

import dev.qanat.rows.NativeRows;
import dev.qanat.rows.PlainFile;
import dev.qanat.rows.Problem;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.rows.TextFile;
import dev.qanat.rows.Workspace;
import dev.qanat.rows.type.Calendar;
import dev.qanat.rows.type.TimestampType;
import dev.qanat.rows.type.Type;
import dev.qanat.table.FileColumn;
import dev.qanat.table.TableColumn;
import dev.qanat.table.Tables;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.Predicate;

/** Bulk-copies rows between a database and the workspace. Relations on both sides have columns c0, c1 and so on. */
public interface Transfer {

    /** The start of a refusal from {@link #probeStorage} that {@code round: true} overrides. */
    String ROUNDED = "would be rounded";

    /** The column of a result that lists each {@link #lostText}. */
    String LOST_TEXTS = Rows.HIDDEN + "lost";

    /**
     * A value to read: its SQL in the database, and the column whose type it has.
     *
     * @param keepsText whether the result is to have a {@link #lostText} for it
     */
    record Selected(String sql, TableColumn column, boolean keepsText) {
        public Selected(String sql, TableColumn column) {
            this(sql, column, false);
        }

        public Selected keepingText() {
            return new Selected(sql, column, true);
        }
    }

    /** SQL for the database's text for an unreadable value, which is null for other values. */
    static String lostText(int index) {
        return LOST_TEXTS + "[" + (index + 1) + "]";
    }

    /**
     * Runs {@code SELECT values from}, where {@code from} is the rest of the query. Gives a workspace relation with a
     * column of each value's type, and {@link Tables#UNREADABLE}. May be called from another thread than the session's.
     */
    String read(List<Selected> values, String from, Workspace workspace);

    /**
     * Loads the rows of a workspace query into {@code columns} of a table, or of a staging table. A value is stored
     * exactly or the call fails.
     *
     * @param table its name, quoted
     * @param progress is told periodically how many more rows were sent; the counts add up to all the rows
     */
    void write(String table, List<TableColumn> columns, String query, Workspace workspace, LongConsumer progress);

    /** A bulk loader that parses CSV files exactly as Qanat does. */
    interface OfFiles {
        /**
         * Gives, for a file with these columns, a workspace query with a row for each line that the database might read
         * differently from Qanat. Empty if that cannot be told.
         */
        Optional<Function<PlainFile, String>> misreadLines(List<FileColumn> columns, boolean utc);
        /** Like {@link #write}, from a file that has exactly {@code columns}. An empty cell is null, quoted or not. */
        void writeFile(String table, List<TableColumn> columns, PlainFile file, LongConsumer progress);
    }

    /** A bulk format in which rows go from one database of a kind to another. */
    interface OfNativeRows {
        /**
         * Some columns of the table {@code t} in {@code from}. Empty unless all are of types that the format carries.
         *
         * @param action what a message calls the reading
         */
        Optional<NativeRows> nativeRows(String from, List<TableColumn> columns, long count, String action);

        /** Whether such rows can go into these columns as they are. */
        boolean takes(NativeRows rows, List<TableColumn> columns);

        /** Like {@link #write}. Fails unless all the rows arrive. */
        void writeNative(String table, List<TableColumn> columns, NativeRows rows, LongConsumer progress);
    }

    /**
     * Finds out how the database would store texts in a {@link TableColumn.Trait#CHECKED} column. From a query of
     * distinct texts, gives a relation of c0, the text; c1, the text that reading it back would give; and c2, a phrase
     * such as "is not valid JSON" if it would be refused or changed, else null.
     */
    String probeStorage(TableColumn column, String texts, Workspace workspace);

    /**
     * Workspace SQL for why a column cannot hold {@code value} although it is of the column's type: a phrase such as
     * "is negative", or null if it can. Empty if the type says it all.
     */
    default Optional<String> limit(TableColumn column, String value) {
        return Calendar.rangeError(column.type(), value);
    }

    /** Builds the result of {@link #read} from a file of the values' plain text. */
    static String restored(TextFile file, List<Selected> values, Workspace workspace) {
        return restored(file, values, type -> false, workspace);
    }

    /** Builds that result faster, by not checking the types whose values are all {@code knownReadable}. */
    static String restored(TextFile file, List<Selected> values, Predicate<Type> knownReadable, Workspace workspace) {
        List<String> items = new ArrayList<>();
        Map<Integer, String> texts = new TreeMap<>();
        for (int i = 0; i < values.size(); i++) {
            Type type = values.get(i).column().type();
            // DuckDB would take PostgreSQL's BC for the name of a zone, and pass over it.
            String text = type instanceof TimestampType && !knownReadable.test(type)
                    ? "CASE WHEN NOT ends_with(c%s, ' BC') THEN c%1$s END".formatted(i)
                    : Sql.column(i);
            items.add(knownReadable.test(type) ? text : type.castTrusted(text));
            if (!type.sql().equals("VARCHAR") && !knownReadable.test(type)) {
                texts.put(i, Sql.column(i));
            }
        }
        String cells = file.relation(i -> Optional.of(values.get(i).column().type())
                .filter(knownReadable)
                .map(Type::sql)
                .orElse("VARCHAR"));
        return result(values, items, texts, cells, workspace);
    }

    /**
     * Builds a result of {@link #read}.
     *
     * @param items the expressions that make the values from the relation of {@code cells}
     * @param texts SQL for the database's own text, by the index of each value that may be unreadable
     */
    static String result(
            List<Selected> values, List<String> items, Map<Integer, String> texts, String cells, Workspace workspace) {
        List<String> replaced = new ArrayList<>();
        List<String> checked = new ArrayList<>();
        List<String> lostTexts = new ArrayList<>();
        List<String> lost = new ArrayList<>();
        List<String> problems = new ArrayList<>();
        for (int i = 0; i < values.size(); i++) {
            TableColumn column = values.get(i).column();
            String gone = "(v" + i + " IS NULL AND c" + i + " IS NOT NULL)";
            String text = texts.get(i);
            String value = text == null ? items.get(i) : "v" + i;
            if (!value.equals(Sql.column(i))) {
                replaced.add(value + " AS c" + i);
            }
            lostTexts.add(text == null ? "NULL" : "CASE WHEN " + gone + " THEN " + text + " END");
            if (text != null) {
                checked.add(items.get(i) + " AS v" + i);
                lost.add(gone);
                problems.add(Problem.when(
                        gone,
                        column.name(),
                        text,
                        Sql.text("cannot be read as " + column.type().label())));
            }
        }
        List<String> columns = new ArrayList<>(List.of(
                Sql.star(texts.keySet().stream().map(i -> "v" + i).toList(), replaced),
                Sql.any(lost) + " AS " + Tables.UNREADABLE,
                Sql.first(problems) + " AS " + Tables.LOSS));
        if (values.stream().anyMatch(Selected::keepsText)) {
            String list = lost.isEmpty()
                    ? "NULL::VARCHAR[]"
                    : "CASE WHEN " + Tables.UNREADABLE + " THEN [" + String.join(", ", lostTexts) + "] END";
            columns.add(list + " AS " + LOST_TEXTS);
        }
        String from = checked.isEmpty() ? cells : "(SELECT *, " + String.join(", ", checked) + " FROM " + cells + ")";
        return workspace.projection(cells, "SELECT " + String.join(", ", columns) + " FROM " + from);
    }
}
