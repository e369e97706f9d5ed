package dev.qanat.connection.jdbc;

import dev.qanat.dialect.JdbcTypes;
import dev.qanat.dialect.Transfer;
import dev.qanat.rows.Column;
import dev.qanat.rows.Problem;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.rows.Workspace;
import dev.qanat.rows.type.DecimalType;
import dev.qanat.rows.type.NestedType;
import dev.qanat.rows.type.OpaqueType;
import dev.qanat.rows.type.TimestampType;
import dev.qanat.rows.type.Type;
import dev.qanat.rows.type.Types;
import dev.qanat.table.TableColumn;
import dev.qanat.table.Tables;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Values that were read from a database.
 *
 * @param relation has the values by position, and {@link Tables#LOSS}
 * @param hasLostTexts whether the relation also has a {@link Transfer#lostText} for each value
 */
public record FetchedRows(Workspace workspace, String relation, List<TableColumn> columns, boolean hasLostTexts) {
    private static final String NO_DIGIT_COUNTS = "0, 0";
    private static final String FINITE = "'-?\\d+(\\.\\d+)?'";

    public FetchedRows(Workspace workspace, String relation, List<TableColumn> columns) {
        this(workspace, relation, columns, false);
    }

    /**
     * The values as columns that steps can compute with.
     *
     * @param values SQL expressions over the relation
     * @param loss SQL for the problem of a row with an unreadable value whose text was not kept
     */
    public record Typed(List<Rows.Projection> values, List<Misfit> misfits, String loss, LongSupplier count) {
        /** SQL for what makes a row bad. */
        public String problem() {
            return Sql.first(Stream.concat(
                            Stream.of(loss),
                            misfits.stream()
                                    .map(misfit -> Problem.when(
                                            misfit.text() + " IS NOT NULL",
                                            values.get(misfit.index()).column().name(),
                                            misfit.text(),
                                            Sql.text(misfit.reason()))))
                    .toList());
        }
    }

    /**
     * The values of a column that are not of its type, such as a zero date, and so show as null.
     *
     * @param text SQL for such a value as the database gave it; null in other rows
     */
    public record Misfit(int index, String text, String reason) {}

    /** Whether a column has dates and times with more decimals of a second than the workspace has. */
    public static boolean isFine(TableColumn column) {
        return column.type() instanceof OpaqueType type
                && type.label().matches("(?i)(timestamp(tz)?|datetime(2|offset))\\([789]\\)|timestamp_ns");
    }

    /** Numbers and times whose declared type is too wide for the workspace get the type that their values need. */
    public Typed typed() {
        List<String> counts =
                IntStream.range(0, columns.size()).mapToObj(this::digitCounts).toList();
        boolean needless = counts.stream().allMatch(NO_DIGIT_COUNTS::equals);
        long[] found = needless
                ? new long[2 * columns.size() + 1]
                : workspace.numbers("SELECT count(*), " + String.join(", ", counts) + " FROM " + relation);
        List<Rows.Projection> values = new ArrayList<>();
        List<Misfit> misfits = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            TableColumn column = columns.get(i);
            String text = Sql.column(i);
            Type type = narrowed(column, (int) found[2 * i + 1], (int) found[2 * i + 2]);
            String value = type.equals(column.type()) ? text : type.castTrusted(text);
            if (Types.isCarriedAsText(type)) {
                value = "CASE WHEN regexp_full_match(" + text + ", " + FINITE + ") THEN " + text + " END";
            }
            String unreadable = "cannot be read as " + type.label();
            if (!value.equals(text)) {
                String unfit = "CASE WHEN " + value + " IS NULL THEN " + text + " END";
                misfits.add(new Misfit(
                        i,
                        hasLostTexts ? Sql.first(List.of(Transfer.lostText(i), unfit)) : unfit,
                        type instanceof DecimalType ? "is not a finite number" : unreadable));
            } else if (hasLostTexts) {
                misfits.add(new Misfit(i, Transfer.lostText(i), unreadable));
            }
            values.add(new Rows.Projection(
                    type.equals(JdbcTypes.UNTYPED) ? Column.untyped(column.name()) : Column.of(column.name(), type),
                    value));
        }
        return new Typed(
                values,
                misfits,
                hasLostTexts ? "NULL::VARCHAR" : Tables.LOSS,
                () -> needless ? workspace.count(relation) : found[0]);
    }

    /** SQL for the most digits that a column's values have before the point, and after it. */
    private String digitCounts(int index) {
        String text = Sql.column(index);
        if (columns.get(index).type() instanceof DecimalType decimal && decimal.carriedAsText()) {
            String after = "split_part(" + text + ", '.', 2)";
            // A wide column pads every number with zeros, which would leave no room to compute.
            return "max(strlen(split_part(ltrim(%s, '-0'), '.', 1))), max(strlen(%s))"
                    .formatted(text, decimal.precision() == 0 ? after : "rtrim(" + after + ", '0')");
        }
        return isFine(columns.get(index))
                ? "0, max(strlen(rtrim(regexp_extract(" + text + ", '\\.(\\d+)', 1), '0')))"
                : NO_DIGIT_COUNTS;
    }

    private static Type narrowed(TableColumn column, int whole, int decimals) {
        Type type = column.type();
        if (type instanceof DecimalType decimal && decimal.carriedAsText()) {
            return DecimalType.fitting(Math.max(1, whole), decimals);
        }
        if (isFine(column) && decimals <= TimestampType.LOCAL.digits()) {
            return type.label().matches(".*(tz|offset).*") ? TimestampType.ZONED : TimestampType.LOCAL;
        }
        return type instanceof OpaqueType && type.label().matches("(?i)jsonb?") ? NestedType.JSON : type;
    }
}
