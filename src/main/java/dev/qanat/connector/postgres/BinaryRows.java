package dev.qanat.connector.postgres;

import dev.qanat.dialect.Session;
import dev.qanat.rows.NativeRows;
import dev.qanat.rows.Sql;
import dev.qanat.table.TableColumn;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Rows in the binary format of COPY. */
record BinaryRows(Session session, String query, List<String> types, long count, String action) implements NativeRows {
    static final String FORMAT = "PostgreSQL's binary COPY";

    /** The types whose every value Qanat passes on as it is, but for those that {@link #isOrdinary} leaves out. */
    private static final Pattern CARRIED = Pattern.compile(
            "smallint|integer|bigint|boolean|text|uuid|bytea|date|real|double precision|character varying(\\(\\d+\\))?"
                    + "|numeric\\(([12]?\\d|3[0-8]),\\d+\\)|timestamp(\\(\\d\\))? with(out)? time zone");

    /** See {@link Transfer.OfNativeRows#nativeRows}. */
    static Optional<NativeRows> of(Session session, String from, List<TableColumn> columns, long count, String action) {
        List<String> types = columns.stream().map(TableColumn::declared).toList();
        if (!types.stream().allMatch(CARRIED.asMatchPredicate())) {
            return Optional.empty();
        }
        List<String> values = columns.stream()
                .map(column -> "t." + session.dialect().quote(column.name()))
                .toList();
        String query = "SELECT %s FROM %s WHERE (%s) IS NOT false"
                .formatted(
                        String.join(", ", values),
                        from,
                        Sql.each(values.size(), " AND ", i -> isOrdinary(types.get(i), values.get(i))));
        return Optional.of(new BinaryRows(session, query, types, count, action));
    }

    private static String isOrdinary(String type, String value) {
        return type.matches("date|timestamp.*")
                ? "(%s BETWEEN '0001-01-01' AND '9999-12-31 23:59:59.999999' OR NOT isfinite(%1$s))".formatted(value)
                : type.startsWith("numeric") ? value + " <> 'NaN'" : "true";
    }

    @Override
    public String format() {
        return FORMAT;
    }

    @Override
    public void send(Consumer<byte[]> pieces) {
        session.run(action, () -> new PostgresTransfer(session)
                .copyOut("(" + query + ") TO STDOUT (FORMAT binary)", pieces));
    }
}
