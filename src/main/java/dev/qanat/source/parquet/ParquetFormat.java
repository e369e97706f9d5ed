package dev.qanat.source.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.qanat.failure.Failure;
import dev.qanat.rows.Column;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.rows.Workspace;
import dev.qanat.rows.type.TextType;
import dev.qanat.rows.type.Types;
import dev.qanat.source.file.Batch;
import dev.qanat.source.file.Packed;
import dev.qanat.source.file.Tabular;
import dev.qanat.source.file.Unchanged;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Parquet files as views. Those with the same columns are read by one scan. */
public final class ParquetFormat {
    private static final ByteBuffer MAGIC = ByteBuffer.wrap("PAR1".getBytes(UTF_8));

    private final Batch batch;
    private final Map<List<Field>, List<Part>> groups = new LinkedHashMap<>();

    private record Field(String name, String type) {}

    private record Part(Path file, long base) {}

    public ParquetFormat(Batch batch) {
        this.batch = batch;
    }

    /** Takes the batch's current document. */
    public void add(Path file, String name) throws IOException {
        requireWhole(file, name);
        Workspace workspace = batch.workspace();
        List<Field> fields;
        try {
            fields = workspace.list(
                    "DESCRIBE FROM " + scan(Sql.file(file)),
                    row -> new Field(row.getString("column_name"), row.getString("column_type")));
        } catch (Failure e) {
            throw Packed.damaged(name, e);
        }
        workspace.dependOn(Unchanged.of(file, name));
        batch.expect(fields.stream().map(Field::name).toList());
        groups.computeIfAbsent(fields, first -> new ArrayList<>()).add(new Part(file, batch.base()));
    }

    private static void requireWhole(Path file, String name) throws IOException {
        try (FileChannel channel = FileChannel.open(file)) {
            if (channel.size() > 0 && !hasMagic(channel, 0)) {
                throw Failure.data(
                        "Cannot read " + name + ": it is not a Parquet file. Check it, or set the source's format.");
            }
            if (channel.size() <= 2L * MAGIC.capacity() || !hasMagic(channel, channel.size() - MAGIC.capacity())) {
                throw Packed.damaged(name, null);
            }
        }
    }

    private static boolean hasMagic(FileChannel channel, long position) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(MAGIC.capacity());
        channel.read(bytes, position);
        return bytes.flip().equals(MAGIC);
    }

    private static String scan(String files) {
        return "read_parquet(" + files + ", hive_partitioning = false)";
    }

    /** Hands the files to the batch. */
    public void finish() {
        groups.forEach((fields, parts) -> {
            String files = parts.stream().map(part -> Sql.file(part.file())).collect(joining(", ", "[", "]"));
            List<Column> columns = new ArrayList<>();
            List<String> items = new ArrayList<>();
            for (int i = 0; i < fields.size(); i++) {
                if (Tabular.isLoaded(fields.get(i).name())) {
                    Rows.Projection projection = projection(fields.get(i), Sql.column(i));
                    columns.add(projection.column());
                    items.add(projection.sql() + " AS " + projection.column().sql());
                }
            }
            String bases = parts.stream().map(part -> part.base() + "::BIGINT").collect(joining(", ", "[", "]"));
            String query =
                    "SELECT %s, %s[file_index::BIGINT + 1] + file_row_number + 1 AS %s, NULL::VARCHAR AS %s FROM %s t(%s)"
                            .formatted(
                                    String.join(", ", items),
                                    bases,
                                    Rows.ROW,
                                    Rows.PROBLEM,
                                    scan(files),
                                    Sql.columns(fields.size()));
            batch.add(query, columns, Rows.Extent.about(batch.workspace().count(scan(files))));
        });
    }

    /** Nanoseconds go on as text, so that a column with room for fewer digits refuses them and does not cut them. */
    private static Rows.Projection projection(Field field, String value) {
        String type = field.type().replaceFirst("^TIMESTAMP_M?S$", "TIMESTAMP");
        return Types.ofWorkspace(type)
                .map(known -> new Rows.Projection(Column.of(field.name(), known), value + "::" + type))
                .orElseGet(() -> new Rows.Projection(
                        new Column(field.name(), TextType.ANY, type.startsWith("TIMESTAMP"), null),
                        value + "::VARCHAR"));
    }
}
