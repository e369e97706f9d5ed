package dev.qanat.connector.sqlite;

import dev.qanat.dialect.JdbcRows;
import dev.qanat.dialect.Session;
import dev.qanat.dialect.Transfer;
import dev.qanat.rows.Sql;
import dev.qanat.rows.TextFile;
import dev.qanat.rows.Workspace;
import dev.qanat.rows.type.Calendar;
import dev.qanat.rows.type.DecimalType;
import dev.qanat.rows.type.FloatType;
import dev.qanat.rows.type.TextType;
import dev.qanat.rows.type.Type;
import dev.qanat.table.TableColumn;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongConsumer;

/** Prepared statements, which are SQLite's bulk path. */
final class SqliteTransfer implements Transfer {
    private static final String NUMBER_LIKE = "[\\s\\v]*[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?[\\s\\v]*";

    private final Session session;

    SqliteTransfer(Session session) {
        this.session = session;
    }

    /** SQLite does not hold values to their declared type, so they are read as strictly as a file's. */
    @Override
    public String read(List<Selected> values, String from, Workspace workspace) {
        List<String> selected = new ArrayList<>();
        List<JdbcRows.Getter> getters = new ArrayList<>();
        List<String> items = new ArrayList<>();
        Map<Integer, String> texts = new HashMap<>();
        for (int i = 0; i < values.size(); i++) {
            Type type = values.get(i).column().type();
            selected.add(values.get(i).sql());
            getters.add((row, column) -> {
                Object stored = row.getObject(column);
                // Any text is valid in a text column, so a first character marks the value as text (+) or a blob (-).
                return type instanceof TextType && stored != null
                        ? (stored instanceof byte[] ? "-" : "+") + StorageClasses.plain(type, stored)
                        : StorageClasses.plain(type, stored);
            });
            items.add(value(type, Sql.column(i)));
            texts.put(i, StorageClasses.shown(type instanceof TextType ? "c" + i + "[2:]" : Sql.column(i)));
        }
        try (TextFile file = new TextFile(workspace, values.size())) {
            session.execute(
                    "SELECT " + String.join(", ", selected) + " " + from, rows -> JdbcRows.copy(rows, getters, file));
            return Transfer.result(values, items, texts, file.relation(), workspace);
        }
    }

    private static String value(Type type, String text) {
        if (type instanceof TextType) {
            return "CASE WHEN starts_with(" + text + ", '+') THEN " + text + "[2:] END";
        }
        return type instanceof FloatType ? type.castTrusted(text) : type.parse(text, Type.ParseOptions.NONE);
    }

    @Override
    public void write(
            String table, List<TableColumn> columns, String query, Workspace workspace, LongConsumer progress) {
        JdbcRows.write(
                session,
                "INSERT INTO %s (%s) VALUES (%s)"
                        .formatted(
                                table,
                                session.dialect().quote(TableColumn.names(columns)),
                                Sql.each(columns.size(), ", ", i -> "?")),
                columns.stream().map(SqliteTransfer::setter).toList(),
                JdbcRows.plain(columns, query),
                workspace,
                progress);
    }

    private static JdbcRows.Setter setter(TableColumn column) {
        Function<String, Object> writer = StorageClasses.writer(column);
        boolean rounds = column.type() instanceof DecimalType && Affinity.of(column) == Affinity.NUMERIC;
        return (statement, parameter, plain) -> {
            Object value = plain == null ? null : writer.apply(plain);
            // A value that a lookup found has not been checked against the column's limit.
            if ((rounds && value instanceof String) || (value instanceof Double real && real.isNaN())) {
                throw new SQLException(
                        "a column of the type " + column.declared() + " cannot hold " + plain + " exactly");
            }
            statement.setObject(parameter, value);
        };
    }

    @Override
    public Optional<String> limit(TableColumn column, String value) {
        Type type = column.type();
        if (type instanceof FloatType) {
            return Optional.of("CASE WHEN isnan(" + value + ") THEN 'is not a number, which SQLite cannot store' END");
        }
        Optional<String> calendar = Calendar.rangeError(type, value);
        if (calendar.isPresent() || Affinity.of(column) != Affinity.NUMERIC) {
            return calendar;
        }
        String text = type.format(value);
        String survives =
                "(%s = %s OR (regexp_full_match(%s, '-?\\d+(\\.0*)?') AND TRY_CAST(%3$s AS BIGINT) IS NOT NULL))"
                        .formatted(digits(text), digits("CAST(TRY_CAST(" + text + " AS DOUBLE) AS VARCHAR)"), text);
        if (type instanceof TextType) {
            return Optional.of("""
                    CASE WHEN regexp_full_match(%s, '%s') AND NOT (regexp_full_match(%1$s, '%s') AND %s)
                    THEN 'would be turned into a number, as the column is not declared TEXT' END""".formatted(text, NUMBER_LIKE, StorageClasses.NUMERAL, survives));
        }
        if (type instanceof DecimalType decimal
                && (decimal.precision() == 0 || decimal.precision() > StorageClasses.SAFE_DIGITS)) {
            return Optional.of("CASE WHEN NOT " + survives
                    + " THEN 'has more digits than SQLite keeps in a numeric column, which holds a double' END");
        }
        return Optional.empty();
    }

    private static String digits(String number) {
        return "trim(regexp_replace(" + number + ", 'e.*|[-.]', '', 'g'), '0')";
    }

    /** SQLite stores any text as it is. */
    @Override
    public String probeStorage(TableColumn column, String texts, Workspace workspace) {
        return workspace.view("SELECT c0, c0 AS c1, NULL::VARCHAR AS c2 FROM (" + texts + ")");
    }
}
