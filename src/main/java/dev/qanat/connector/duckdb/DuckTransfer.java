package dev.qanat.connector.duckdb;

import dev.qanat.dialect.Session;
import dev.qanat.dialect.Transfer;
import dev.qanat.rows.Sql;
import dev.qanat.rows.Workspace;
import dev.qanat.rows.type.NestedType;
import dev.qanat.rows.type.TextType;
import dev.qanat.rows.type.Type;
import dev.qanat.table.TableColumn;
import dev.qanat.table.Tables;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;

/** Rows pass between the workspace and a DuckDB database as Parquet files in the scratch folder. */
final class DuckTransfer implements Transfer {
    private final Session session;

    DuckTransfer(Session session) {
        this.session = session;
    }

    /** Parquet would turn a 128-bit integer into a double, and has no place for some other types. */
    private static String packed(String value, Type type) {
        return type.sql().equals("HUGEINT") || type.sql().equals("VARCHAR") || type instanceof NestedType
                ? "CAST(" + type.format(value) + " AS VARCHAR)"
                : value;
    }

    private static String copy(String query, Path file) {
        return "COPY (" + query + ") TO " + Sql.text(file.toString()) + " (FORMAT parquet, COMPRESSION uncompressed)";
    }

    private static String unpacked(List<Type> types, Path file) {
        String list = Sql.each(types.size(), ", ", i -> {
            Type type = types.get(i);
            String value = type instanceof NestedType
                    ? type.castTrusted(Sql.column(i))
                    : "CAST(c" + i + " AS " + type.sql() + ")";
            return value + " AS c" + i;
        });
        return "SELECT " + list + " FROM read_parquet(" + Sql.file(file) + ", hive_partitioning = false)";
    }

    @Override
    public String read(List<Selected> values, String from, Workspace workspace) {
        Path file = workspace.file("table.parquet");
        List<Type> types = values.stream().map(value -> value.column().type()).toList();
        String list = Sql.each(types.size(), ", ", i -> packed(values.get(i).sql(), types.get(i)) + " AS c" + i);
        session.execute(copy("SELECT " + list + " " + from, file));
        return workspace.view("SELECT *, false AS " + Tables.UNREADABLE + ", NULL::VARCHAR AS " + Tables.LOSS
                + " FROM (" + unpacked(types, file) + ")");
    }

    @Override
    public void write(
            String table, List<TableColumn> columns, String query, Workspace workspace, LongConsumer progress) {
        List<Type> types = columns.stream().map(TableColumn::type).toList();
        String insert = "INSERT INTO %s (%s) %s"
                .formatted(
                        table, session.dialect().quote(TableColumn.names(columns)), exported(types, query, workspace));
        // The database needs memory of its own now. A load that is on disk in part loses little by moving there whole.
        if (workspace.hasSpilled()) {
            workspace.spill();
        }
        progress.accept(HiddenRows.requireVisible(session, table, () -> session.execute(insert)));
    }

    @Override
    public Optional<String> limit(TableColumn column, String value) {
        return Optional.empty();
    }

    /** Exports a workspace query to Parquet, and returns the query with which the database reads the file. */
    private static String exported(List<Type> types, String query, Workspace workspace) {
        Path file = workspace.file("rows.parquet");
        String list = Sql.each(types.size(), ", ", i -> packed(Sql.column(i), types.get(i)) + " AS c" + i);
        workspace.execute(copy("SELECT " + list + " FROM (" + query + ")", file));
        return unpacked(types, file);
    }

    @Override
    public String probeStorage(TableColumn column, String texts, Workspace workspace) {
        TableColumn text = TableColumn.of("text", TextType.ANY, "VARCHAR");
        String refusal = "CASE WHEN value IS NULL THEN " + Sql.text("is not a value of " + column.declared()) + " END";
        return read(
                List.of(new Selected("texts.c0", text), new Selected("value", text), new Selected(refusal, text)),
                "FROM (SELECT c0, TRY_CAST(c0 AS %s) AS value FROM (%s)) texts"
                        .formatted(column.declared(), exported(List.of(TextType.ANY), texts, workspace)),
                workspace);
    }
}
