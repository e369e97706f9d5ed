package dev.qanat.format.parquet;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.qanat.format.Documents;
import dev.qanat.format.document.Document;
import dev.qanat.rows.Sql;
import dev.qanat.testing.FileWorkspace;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.apache.parquet.format.AesGcmV1;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.EncryptionAlgorithm;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.Test;

class ParquetTest extends FileWorkspace {
    private static final String FILE = "file: a.parquet";

    private Document write(String name, String select) {
        Path file = files.sandbox().folder().resolve(name);
        workspace.execute("COPY (SELECT " + select + ") TO " + Sql.text(file.toString()) + " (FORMAT parquet)");
        return new Document(file, name);
    }

    /** These were written by Apache Arrow, since DuckDB cannot. */
    private void copy(String resource) throws IOException {
        try (InputStream in = ParquetTest.class.getResourceAsStream(resource)) {
            files.sandbox().write("a.parquet", in.readAllBytes());
        }
    }

    @Test
    void typesAndValuesAreKept() {
        write("a.parquet", """
                18446744073709551615::UBIGINT AS u, '007' AS file_row_number, 1.50 AS d, TIMESTAMP_NS '2025-01-01 10:00:00.5' AS at,
                {'n': 0.12345678901234567891::DECIMAL(20, 20)} AS s, [1, 2] AS l""");
        assertThat(files.lines(FILE, "unnest: l, select: [u, file_row_number, d, at, s.n, l]"))
                .contains("18446744073709551615,007,1.50,2025-01-01T10:00:00.5,0.12345678901234567891,2");
        assertThat(files.lines(FILE, "select: [s]").get(1)).contains(":0.12345678901234567891}");
    }

    @Test
    void nanosecondsAreNeverCut() throws IOException {
        write("a.parquet", "TIMESTAMP_NS '2025-01-01 10:00:00.123456789' AS ns");
        assertThat(files.lines(FILE, "")).endsWith("2025-01-01 10:00:00.123456789");
        assertThat(files.lines(FILE, "cast: {ns: timestamp}").get(1))
                .contains("a.parquet row 1", "more than 6 decimals");
        copy("int96-far.parquet");
        assertThat(files.lines(FILE, ""))
                .containsExactly("ns,far", "2023-11-14 22:13:20.123456789,9999-12-31T00:00:00", ",0001-01-01T00:00:00");
        copy("int96.parquet");
        assertThat(files.lines(FILE, "")).endsWith("2025-01-01 10:00:00.123456789");
    }

    @Test
    void filesOfDifferentTypesAreUnitedInOrderAndNamesAreNoPatterns() {
        write("a1.parquet", "9 AS id, 9 AS n");
        List<Document> documents = List.of(
                write("a[1].parquet", "1 AS id, 1 AS n"),
                write("b.parquet", "2.5 AS n, 2::BIGINT AS \"ID\""),
                write("c.parquet", "3 AS id, 3 AS n"));
        assertThat(Documents.read(documents, files.spec("file-column: f"), workspace).stream()
                        .map(Object::toString))
                .containsExactly(
                        "{id=1, n=1, f=a[1].parquet}", "{id=2, n=2.5, f=b.parquet}", "{id=3, n=3, f=c.parquet}");
    }

    /** Writes a file of one column, and changes what its footer says. */
    private void refusesFooter(String select, Consumer<FileMetaData> change, String message) throws IOException {
        Path file = write("a.parquet", select).path();
        byte[] whole = Files.readAllBytes(file);
        int start =
                whole.length - 8 - ByteBuffer.wrap(whole).order(LITTLE_ENDIAN).getInt(whole.length - 8);
        FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(whole, start, whole.length));
        change.accept(footer);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(whole, 0, start);
        Util.writeFileMetaData(footer, out);
        out.write(ByteBuffer.allocate(4)
                .order(LITTLE_ENDIAN)
                .putInt(out.size() - start)
                .array());
        out.write(whole, 0, 4);
        Files.write(file, out.toByteArray());
        files.outcome(FILE, "").failedWith(message);
    }

    private static ColumnMetaData chunk(FileMetaData footer) {
        return footer.getRow_groups().get(0).getColumns().get(0).getMeta_data();
    }

    @Test
    void partsOfTheFormatThatCannotBeReadAreNamed() throws IOException {
        files.refuses("a.parquet", "PARE1234\0\0\0\0PARE", "", "a.parquet: it is encrypted");
        refusesFooter(
                "1 AS v",
                footer -> footer.setEncryption_algorithm(EncryptionAlgorithm.AES_GCM_V1(new AesGcmV1())),
                "a.parquet: it is encrypted");
        refusesFooter(
                "uuid() AS v", footer -> chunk(footer).addToEncodings(Encoding.BYTE_STREAM_SPLIT), "BYTE_STREAM_SPLIT");
        refusesFooter("1 AS v", footer -> chunk(footer).setCodec(CompressionCodec.LZO), "compressed with LZO");
        refusesFooter("'a' AS v", footer -> chunk(footer).setTotal_uncompressed_size(1L << 31), "a value of 1 GB");
        refusesFooter(
                "[1] AS v",
                footer -> footer.getSchema().get(1).setConverted_type(ConvertedType.MAP),
                "column \"v\" of a.parquet: it is a map with keys and no values");
        copy("int96-overflow.parquet");
        files.outcome(FILE, "").failedWith("the time in row 2 has overflowed its type, INT96");
        copy("int96-nested.parquet");
        files.outcome(FILE, "").failedWith("nested INT96 times with nanoseconds");
    }

    @Test
    void theSignOfANanMeansNothing() {
        write("a.parquet", "-'nan'::FLOAT AS f, -'nan'::DOUBLE AS d");
        assertThat(files.lines(FILE, "cast: { f: double, d: text }")).endsWith("NaN,nan");
        assertThat(files.of("a.csv", "v\n-nan\n", "types: { v: double }")).endsWith("NaN");
    }

    @Test
    void whatCannotBeReadExactlyIsRefused() throws IOException {
        byte[] whole = Files.readAllBytes(write("a.parquet", "1 AS id").path());
        files.sandbox().write("a.parquet", Arrays.copyOf(whole, whole.length - 9));
        files.outcome(FILE, "").failedWith("a.parquet: it is cut short");
        files.refuses("a.parquet", "id\n1\n", "", "not a Parquet file");
        copy("decimal50.parquet");
        files.outcome(FILE, "").failedWith("column \"big\" of a.parquet", "38 digits");
    }
}
