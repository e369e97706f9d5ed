package dev.qanat.rows;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.qanat.testing.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParquetChecksumsTest {
    private static final MessageType SCHEMA =
            MessageTypeParser.parseMessageType("message m { optional int64 id; optional binary v (STRING); }");
    private static final String DAMAGED = "a page of the column \"v\" in row group 1 does not match its checksum";

    private Sandbox project;
    private Path file;

    /** Parquet's own writer gives checksums, which DuckDB's does not. */
    @BeforeEach
    void write(@TempDir Path folder) throws IOException {
        project = new Sandbox(folder);
        file = Files.createDirectories(folder.resolve("lake/Tables/t")).resolve("a.parquet");
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withConf(new PlainParquetConfiguration())
                .withType(SCHEMA)
                .withDictionaryEncoding(false)
                .withPageRowCountLimit(100)
                .build()) {
            for (long id = 0; id < 300; id++) {
                writer.write(new SimpleGroup(SCHEMA).append("id", id).append("v", "value " + id));
            }
        }
    }

    /** Changes a value on the column's last page. */
    private void damage() throws IOException {
        Files.writeString(file, Files.readString(file, ISO_8859_1).replace("value 250", "value 999"), ISO_8859_1);
    }

    private void readsUntilDamaged(String source) throws IOException {
        project.dataflow("items", "source: " + source + "\ndestination: { table: items, key: id }");
        project.run().counted("+300");
        damage();
        project.run().failedWith("a.parquet", DAMAGED);
        assertThat(project.local("SELECT v FROM items WHERE id = 250")).containsExactly("value 250");
    }

    @Test
    void aFileSource() throws IOException {
        readsUntilDamaged("{ file: lake/Tables/t/a.parquet }");
    }

    @Test
    void parquetDocument() throws IOException {
        project.write("a.pq", "try Parquet.Document(File.Contents(\"lake/Tables/t/a.parquet\")) otherwise null");
        readsUntilDamaged("{ m: a.pq }");
    }

    @Test
    void aDeltaTable() throws IOException {
        project.write("config/connections.yaml", "lake: { delta: lake }");
        String field = "{~name~:~%s~,~type~:~%s~,~nullable~:true,~metadata~:{}}";
        project.write("lake/Tables/t/_delta_log/00000000000000000000.json", """
                {"protocol":{"minReaderVersion":1,"minWriterVersion":2}}
                {"metaData":{"id":"t","format":{"provider":"parquet","options":{}},"schemaString":"{~type~:~struct~,~fields~:[%s,%s]}","partitionColumns":[],"configuration":{}}}
                {"add":{"path":"a.parquet","partitionValues":{},"size":%s,"modificationTime":1,"dataChange":true}}
                """.formatted(
                        field.formatted("id", "long"), field.formatted("v", "string"), Files.size(file))
                .replace("~", "\\\""));
        readsUntilDamaged("{ connection: lake, table: t }");
    }

    @Test
    void aDestinationThatIsReadBack() throws IOException {
        damage();
        byte[] before = Files.readAllBytes(file);
        project.write("in.csv", "id,v\n300,new\n");
        project.dataflow(
                "items", "source: { file: in.csv }\ndestination: { file: lake/Tables/t/a.parquet, mode: append }");
        project.run().failedWith(DAMAGED);
        assertThat(file).hasBinaryContent(before);
    }
}
