package dev.qanat.connector.postgres;

import static java.util.stream.Collectors.joining;

import dev.qanat.dialect.CsvLines;
import dev.qanat.dialect.DatabaseError;
import dev.qanat.dialect.Session;
import dev.qanat.dialect.Transfer;
import dev.qanat.failure.Failure;
import dev.qanat.rows.NativeRows;
import dev.qanat.rows.PlainFile;
import dev.qanat.rows.Sql;
import dev.qanat.rows.TextFile;
import dev.qanat.rows.Workspace;
import dev.qanat.rows.type.BooleanType;
import dev.qanat.rows.type.FloatType;
import dev.qanat.rows.type.TextType;
import dev.qanat.rows.type.Types;
import dev.qanat.rows.type.WholeType;
import dev.qanat.table.FileColumn;
import dev.qanat.table.TableColumn;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.copy.CopyManager;
import org.postgresql.copy.CopyOperation;
import org.postgresql.copy.CopyOut;

/** COPY, in both directions. */
final class PostgresTransfer implements Transfer, Transfer.OfFiles, Transfer.OfNativeRows {
    private static final TableColumn TEXT = TableColumn.of("c0", TextType.ANY, "text");

    /** An array may also be written as in JSON, or as a bare list. */
    private static final String ARRAY = """
            CASE WHEN written ~ '^ *(\\{|\\[-?\\d+:)' THEN written
                 WHEN written ~ '^ *\\[' THEN ARRAY(SELECT json_array_elements_text(written::json))::text
                 ELSE '{' || written || '}' END""";

    /** The server would read 03/04/2025 by its own DateStyle. */
    private static final String YEAR_LAST = "written ~ '(^|[^0-9:/.-])[0-9]{1,2}[/.-][0-9]{1,2}[/.-][0-9]'";

    private static final int CHUNK = 1 << 16;

    private final Session session;

    PostgresTransfer(Session session) {
        this.session = session;
    }

    @Override
    public String read(List<Selected> values, String from, Workspace workspace) {
        String list = values.stream().map(Selected::sql).collect(joining(", "));
        try (TextFile file = new TextFile(workspace, values.size())) {
            boolean always = values.stream()
                    .map(value -> value.column().type())
                    .allMatch(type -> type instanceof WholeType || type instanceof TextType);
            boolean[] ordinary = {true};
            copyOut("(SELECT " + list + " " + from + ") TO STDOUT", line -> {
                file.addLine(line);
                ordinary[0] = always || (ordinary[0] && isOrdinary(line));
            });
            boolean all = ordinary[0];
            return Transfer.restored(
                    file,
                    values,
                    type -> type instanceof BooleanType
                            || (all
                                    && (Types.isDateOrTime(type)
                                            || (Types.isNumber(type) && !(type instanceof FloatType)))),
                    workspace);
        }
    }

    /** Runs a COPY to the client, given all but its first word. The server sends a piece for each row. */
    void copyOut(String rest, Consumer<byte[]> pieces) {
        try {
            CopyOut copy = copies().copyOut("COPY " + rest);
            try {
                for (byte[] piece = copy.readFromCopy(); piece != null; piece = copy.readFromCopy()) {
                    pieces.accept(piece);
                }
            } finally {
                cancel(copy);
            }
        } catch (SQLException e) {
            throw new DatabaseError(e);
        }
    }

    /** PostgreSQL holds infinity and far years. It holds years BC too, but they could not be read back and compared. */
    @Override
    public Optional<String> limit(TableColumn column, String value) {
        return Types.isDateOrTime(column.type())
                ? Optional.of(
                        "CASE WHEN %s < CAST('0001-01-01' AS %s) AND isfinite(%1$s) THEN 'is before the year 1' END"
                                .formatted(value, column.type().sql()))
                : Optional.empty();
    }

    /** Whether a line surely has none of the numbers and dates that the workspace cannot carry. */
    private static boolean isOrdinary(byte[] line) {
        String text = new String(line, StandardCharsets.ISO_8859_1);
        return !text.contains("NaN") && !text.contains(" BC") && !text.contains("Infinity");
    }

    @Override
    public void write(
            String table, List<TableColumn> columns, String query, Workspace workspace, LongConsumer progress) {
        List<String> cells = IntStream.range(0, columns.size())
                .mapToObj(i -> CsvLines.cellInPieces(
                        columns.get(i).type(), columns.get(i).type().format(Sql.column(i))))
                .toList();
        copyIn(
                table,
                columns,
                "csv",
                copy -> CsvLines.send(
                        workspace, cells, query, lines -> copy.writeToCopy(lines, 0, lines.length), progress));
    }

    @Override
    public Optional<Function<PlainFile, String>> misreadLines(List<FileColumn> columns, boolean utc) {
        return CellPattern.misreadLines(columns, utc);
    }

    @Override
    public void writeFile(String table, List<TableColumn> columns, PlainFile file, LongConsumer progress) {
        String options = "csv, HEADER, DELIMITER %s, FORCE_NULL (%s)"
                .formatted(
                        PostgresDialect.text(String.valueOf(file.layout().separator())),
                        session.dialect().quote(TableColumn.names(columns)));
        long taken = copyIn(table, columns, options, copy -> {
            try (InputStream in = Files.newInputStream(file.path())) {
                byte[] chunk = new byte[CHUNK];
                for (long sent = 0, told = 0; sent < file.layout().bytes(); ) {
                    int length = in.readNBytes(
                            chunk, 0, (int) Math.min(CHUNK, file.layout().bytes() - sent));
                    copy.writeToCopy(chunk, 0, length);
                    sent = length == 0 ? file.layout().bytes() : sent + length;
                    long rows =
                            (long) (file.rows() * ((double) sent / file.layout().bytes()));
                    progress.accept(rows - told);
                    told = rows;
                }
            } catch (IOException e) {
                throw Failure.io("read " + file.path().getFileName(), e);
            }
        });
        // A line that holds only \. would have ended the COPY early.
        if (taken != file.rows()) {
            throw Failure.data(
                    "Cannot copy " + file.path().getFileName() + ": the database took only some of its rows.");
        }
    }

    @Override
    public Optional<NativeRows> nativeRows(String from, List<TableColumn> columns, long count, String action) {
        return BinaryRows.of(session, from, columns, count, action);
    }

    @Override
    public boolean takes(NativeRows rows, List<TableColumn> columns) {
        return rows.format().equals(BinaryRows.FORMAT)
                && rows.types()
                        .equals(columns.stream().map(TableColumn::declared).toList());
    }

    /** A COPY that is broken off costs its connection, so the source's goes on to its end if this one fails. */
    @Override
    public void writeNative(String table, List<TableColumn> columns, NativeRows rows, LongConsumer progress) {
        long taken = copyIn(table, columns, "binary", copy -> {
            CopyChunks chunks = new CopyChunks(copy, rows.count(), progress);
            rows.send(chunks::add);
            chunks.finish();
        });
        if (taken != rows.count()) {
            throw Failure.data("Cannot pass the rows on as they are: some have values that must be checked.");
        }
    }

    @FunctionalInterface
    private interface Sender {
        void send(CopyIn copy) throws SQLException;
    }

    private long copyIn(String table, List<TableColumn> columns, String options, Sender sender) {
        try {
            CopyIn copy = copies().copyIn("COPY %s (%s) FROM STDIN (FORMAT %s)"
                    .formatted(table, session.dialect().quote(TableColumn.names(columns)), options));
            try {
                sender.send(copy);
                return copy.endCopy();
            } catch (Failure e) {
                if (copy.isActive()) {
                    copy.cancelCopy();
                }
                throw e;
            } finally {
                cancel(copy);
            }
        } catch (SQLException e) {
            throw new DatabaseError(e);
        }
    }

    /**
     * Before version 16, only a function can catch the error from a bad value. The function is dropped again at once.
     */
    @Override
    public String probeStorage(TableColumn column, String texts, Workspace workspace) {
        String type = column.declared();
        String body = """
                BEGIN
                    DECLARE value %s := %s;
                    BEGIN
                        stored := format('%%s', value);
                        IF NOT (%s) THEN refusal := 'would be rounded in the column'; END IF;
                        IF NOT (%s) THEN refusal := 'would be changed in the column, to ' || stored; END IF;
                        IF %s THEN refusal := 'has a date that is not written year first'; END IF;
                    END;
                EXCEPTION WHEN data_exception OR integrity_constraint_violation OR syntax_error THEN
                    refusal := 'is refused by the database: ' || SQLERRM;
                END""".formatted(
                        type,
                        type.endsWith("[]") ? ARRAY : "written",
                        unrounded(type),
                        uncut(type),
                        type.matches("(date|ts|timestamp).*(range|\\[])") ? YEAR_LAST : "false");
        session.execute("""
                CREATE TEMPORARY TABLE qanat_texts (c0 text);
                CREATE FUNCTION pg_temp.qanat_stored(written text, OUT stored text, OUT refusal text)
                LANGUAGE plpgsql AS %s""".formatted(PostgresDialect.text(body)));
        write("pg_temp.qanat_texts", List.of(TEXT), texts, workspace, rows -> {});
        String stored = read(
                List.of(new Selected("c0", TEXT), new Selected("stored", TEXT), new Selected("refusal", TEXT)),
                "FROM pg_temp.qanat_texts, pg_temp.qanat_stored(c0)",
                workspace);
        session.execute("DROP FUNCTION pg_temp.qanat_stored(text); DROP TABLE pg_temp.qanat_texts");
        return stored;
    }

    /** The condition that a type which rounds as it reads has not rounded. */
    private static String unrounded(String type) {
        String wide = type.replaceFirst("\\([-\\d,]+\\)", "").replaceFirst("^interval[a-z ]*", "interval");
        if (!wide.equals(type) && wide.matches("numeric\\[]|(time|interval).*")) {
            return "value::%s = (%s)::%1$s".formatted(wide, type.endsWith("[]") ? ARRAY : "written");
        }
        if (type.equals("real[]")) {
            return "value::text::float8[] = (" + ARRAY + ")::float8[]";
        }
        return type.matches("money|numeric\\(.*")
                ? "CASE WHEN written ~ '^-?[0-9.]+$' THEN value::numeric = written::numeric ELSE true END"
                : "true";
    }

    /** The condition that a type which drops what it cannot hold has dropped nothing. */
    private static String uncut(String type) {
        return switch (type) {
            case "name", "\"char\"" -> "stored = written";
            case "oid" -> "stored::numeric = written::numeric";
            case "date[]" -> "value::timestamp[] = (" + ARRAY + ")::timestamp[]";
            default -> "true";
        };
    }

    private CopyManager copies() throws SQLException {
        return session.connection().unwrap(PGConnection.class).getCopyAPI();
    }

    /** An unfinished COPY holds the connection, and would make the rollback wait for ever. */
    private void cancel(CopyOperation copy) throws SQLException {
        if (copy.isActive()) {
            session.connection().abort(Runnable::run);
        }
    }
}
