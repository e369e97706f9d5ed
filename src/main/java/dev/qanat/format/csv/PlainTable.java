package dev.qanat.format.csv;

import dev.qanat.format.document.DocumentBatch;
import dev.qanat.format.table.Tabular;
import dev.qanat.rows.Column;
import dev.qanat.rows.PlainFile;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.rows.type.TextType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Adds a {@link PlainFile} to a batch. DuckDB or the destination then reads the file directly. */
final class PlainTable {
    private static final TextType WITHOUT_NUL =
            new TextType(0, TextType.Unit.CHARACTERS, Set.of(TextType.Trait.NO_NUL));

    /** Among many files, one below this size costs less to parse than to scan separately. */
    private static final int MIN_SCAN_BYTES = 4 << 20;

    private PlainTable() {}

    static boolean isWorthTrying(Path file, DocumentBatch batch) throws IOException {
        return batch.hasOneDocument() || Files.size(file) >= MIN_SCAN_BYTES;
    }

    /** Adds a file of {@code rows} rows. {@code first} is the first row's number within its document. */
    static void add(
            Path file, PlainFile.Layout layout, List<String> names, long rows, long first, DocumentBatch batch) {
        List<Column> columns = new ArrayList<>();
        List<String> items = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            if (Tabular.isLoaded(names.get(i))) {
                columns.add(new Column(names.get(i), WITHOUT_NUL, true, null));
                items.add("cells.c" + i + " AS " + Sql.name(names.get(i)));
            }
        }
        batch.requireSimilarColumns(columns.stream().map(Column::name).toList());
        PlainFile plain = new PlainFile(file, layout, names, rows, batch.rowOffset() + first);
        String relation = batch.add(
                "SELECT %s, NULL::VARCHAR AS %s, %s FROM %s cells"
                        .formatted(Rows.ROW, Rows.PROBLEM, String.join(", ", items), plain.cells()),
                columns,
                new Rows.Extent(plain.rows(), plain.firstRow(), false));
        batch.workspace().bases().add(relation, plain);
    }
}
