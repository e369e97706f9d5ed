package dev.qanat.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.qanat.format.document.Document;
import dev.qanat.rows.Rows;
import dev.qanat.testing.FileWorkspace;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

class DocumentsTest extends FileWorkspace {
    private final List<Document> documents = new ArrayList<>();

    private void add(String name, String text) {
        add(name, text.getBytes(UTF_8));
    }

    private void add(String name, byte[] bytes) {
        documents.add(new Document(files.sandbox().write(name, bytes), name));
    }

    private Rows read(String keys) {
        return Documents.read(documents, files.spec(keys), workspace);
    }

    private List<String> places(Rows rows) {
        return workspace.list(
                "SELECT " + Rows.ROW + " FROM " + rows.materialized().relation(),
                row -> (row.getLong(1) >> Documents.partBits()) + " "
                        + rows.origin().place(row.getLong(1)));
    }

    private static byte[] gzipped(byte[] bytes, int times) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
            for (int i = 0; i < times; i++) {
                out.write(bytes);
            }
        }
        return packed.toByteArray();
    }

    @Test
    void columnsAreUnitedByNameAndTypedTogether() throws IOException {
        add("a.csv", "Order ID,n\n1,2\n");
        add("it's.csv.gz", gzipped("n;order_id;note\n\n2,5;2;x\n".getBytes(UTF_8), 1));
        Rows rows = read("file-column: file");
        assertThat(rows.stream().map(Object::toString))
                .containsExactly(
                        "{Order ID=1, n=2, note=null, file=a.csv}", "{Order ID=2, n=2.5, note=x, file=it's.csv.gz}");
        assertThat(places(rows)).containsExactly("0 a.csv line 2", "1 it's.csv.gz line 3");
    }

    @Test
    void aLargeFileKeepsItsPlaceAmongSmallOnes() {
        add("a.csv", "id,text\n1,a\n");
        add("b.csv", "ID,text\n" + ("2," + "b".repeat(5000) + "\n").repeat(1000));
        add("c.jsonl", "{\"id\": 3.5}");
        Rows rows = read("");
        assertThat(places(rows))
                .hasSize(1002)
                .startsWith("0 a.csv line 2", "1 b.csv line 2")
                .endsWith("1 b.csv line 1001", "2 c.jsonl line 1");
        assertThat(rows.stream().map(row -> String.valueOf(row.get("id"))).distinct())
                .containsExactly("1", "2", "3.5");
    }

    @Test
    void aRenamedColumnOrAWrongFileStopsTheRead() {
        add("a.csv", "id,name,city,zip\n1,a,b,c\n");
        add("b.csv", "id,name,town,zip\n2,a,b,c\n");
        assertThatThrownBy(() -> read(""))
                .hasMessageContaining("b.csv together with a.csv: it lacks city and has town");
        add("b.csv", "id\n2\n");
        assertThatThrownBy(() -> read("")).hasMessageContaining("it lacks name, city, zip");
    }

    @Test
    void thousandsOfPagesMayDifferInTheirFields() {
        for (int i = 0; i < 2000; i++) {
            add(i + ".json", "{\"items\": [{\"id\": " + i + ", \"f" + i % 50 + "\": true}]}");
        }
        Rows rows = read("records: items");
        assertThat(rows.columns()).hasSize(51);
        assertThat(places(rows)).hasSize(2000).endsWith("1999 1999.json line 1");
    }

    @Test
    void recordsAreCountedWithoutBeingRead() {
        add("a.json", "{\"items\": [{\"a\": [1, 2]}, {}], \"none\": null}");
        assertThat(Documents.countRecords(documents.get(0), files.spec("records: items")))
                .hasValue(2);
        assertThat(Documents.countRecords(documents.get(0), files.spec("records: none")))
                .hasValue(0);
        assertThat(Documents.countRecords(documents.get(0), files.spec("records: other")))
                .isEmpty();
    }

    @Test
    void nothingGivesNoRowsAndNoColumns() {
        assertThat(read("").columns()).isEmpty();
        add("a.json", "[]");
        assertThat(read("file-column: file").columns()).isEmpty();
        assertThat(read("").iterator()).isExhausted();
        assertThat(files.outcome("file: a.json", "").succeeded().err()).contains("0 rows in all");
    }

    @Test
    void cutAndSwollenArchivesAreRefused() throws IOException {
        byte[] whole = gzipped("id\n1\n".getBytes(UTF_8), 1);
        add("a.csv.gz", Arrays.copyOf(whole, whole.length - 4));
        assertThatThrownBy(() -> read("")).hasMessageContaining("a.csv.gz: it is cut short");
        add("a.csv.gz", gzipped(new byte[1 << 20], 101));
        assertThatThrownBy(() -> read("")).hasMessageContaining("unpacks to more than 100 MB");
    }
}
