package dev.qanat.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.qanat.definition.FormatSpec;
import dev.qanat.failure.Failure;
import dev.qanat.format.document.DocumentBatch;
import dev.qanat.format.document.FileChangeGuard;
import dev.qanat.format.table.Body;
import dev.qanat.format.table.Heading;
import dev.qanat.format.table.Line;
import dev.qanat.format.table.TableHints;
import dev.qanat.format.table.Tabular;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.springframework.util.function.SingletonSupplier;

/**
 * Reads a CSV file. DuckDB reads a plain one directly (see {@link PlainScan}); any other goes through a CSV library.
 */
public final class CsvFormat {
    private final Path file;
    private final String name;
    private final DocumentBatch batch;
    private final FormatSpec spec;
    private final CsvText text;
    private final TableHints hints;

    /** {@code name} is what messages call the file. */
    public CsvFormat(Path file, String name, DocumentBatch batch) {
        this.file = file;
        this.name = name;
        this.batch = batch;
        this.spec = batch.spec();
        this.text = new CsvText(new TextLines(file, name, spec.charset()));
        this.hints = TableHints.ofText(name + " line", spec);
    }

    public void read() throws IOException {
        Optional<Character> hint = text.delimiterHint();
        int skipped = (int) Math.max(spec.header().first() - 1, hint.isPresent() ? 1 : 0);
        Quoting stated = Quoting.of(spec);
        char delimiter = spec.separator().or(() -> hint).orElseGet(() -> Separators.find(text, stated, skipped, name));
        if (delimiter == ';') {
            batch.markDecimalCommaLikely();
        }
        if (delimiter == stated.quote()) {
            throw Failure.definition(
                    "Cannot read " + name + ": its cells are separated by the source's quote. Correct that.");
        }
        Supplier<Quoting> quoting = SingletonSupplier.of(() -> spec.quote() == null && spec.escape() == null
                ? new QuotingSearch(text, delimiter, skipped, name)
                        .find(batch.workspace().notes())
                : stated)::obtain;
        if (skipped == 0 && stated.equals(Quoting.STANDARD) && readPlain(delimiter, quoting)) {
            return;
        }
        boolean endsShort = text.read(quoting.get(), delimiter, skipped, lines -> Tabular.read(lines, hints, batch));
        if (endsShort && spec.finalNewline() != FormatSpec.FinalNewline.OPTIONAL) {
            text.lines().requireFinalNewline();
        }
    }

    /** The fast path. Returns false, with nothing read, if the file is not plain. */
    private boolean readPlain(char delimiter, Supplier<Quoting> quoting) throws IOException {
        if (!spec.charset().equals(UTF_8)
                || requireNonNullElse(spec.skipFooter(), 0) > 0
                || delimiter > '~'
                || !PlainTable.isWorthTrying(file, batch)) {
            return false;
        }
        FileChangeGuard changeGuard = FileChangeGuard.of(file, name);
        List<Line> head = text.standardHead(delimiter);
        // A short file is in memory already, and costs less to parse than to scan.
        if (head.size() < Heading.SAMPLE_ROWS || head.get(0).filled().get(0).startsWith("'")) {
            return false;
        }
        int width = head.get(0).cells().size();
        Optional<PlainScan.Result> scanned = PlainScan.of(file, (byte) delimiter, width);

        if (scanned.isEmpty()
                || (scanned.get().mayHaveSwallowedRows() && !quoting.get().equals(Quoting.STANDARD))) {
            return false;
        }
        PlainScan.Result scan = scanned.get();
        Heading heading = Heading.of(head, hints, batch);
        Line last = new Line(scan.lastLine(), CsvText.cells(scan.lastRow(), delimiter));
        if (!heading.isPlain()
                || !Body.isAllData(
                        heading,
                        last,
                        scan.rows() - 1,
                        hints,
                        spec.listedColumns().isEmpty())) {
            return false;
        }
        batch.workspace().dependOn(error -> {
            changeGuard.verify(error);
            if (error.contains("Invalid unicode")) {
                text.lines().requireDecodable();
            }
        });
        LongUnaryOperator line = scan.layout().broken() ? lines(delimiter) : row -> row;
        batch.setLocations(row -> hints.place() + " " + line.applyAsLong(row));
        PlainTable.add(
                file,
                scan.layout(),
                heading.names().stream().map(String::valueOf).toList(),
                scan.rows() - 1,
                2,
                batch);
        return true;
    }

    /** The line on which each row starts, which is looked up only once a message needs one. */
    private LongUnaryOperator lines(char delimiter) {
        Supplier<long[]> lines = SingletonSupplier.of(() -> text.read(Quoting.STANDARD, delimiter, 0, rows -> {
            LongStream.Builder numbers = LongStream.builder();
            rows.forEachRemaining(row -> numbers.add(row.number()));
            return numbers.build().toArray();
        }))::obtain;
        return row -> row >= 1 && row <= lines.get().length ? lines.get()[(int) row - 1] : row;
    }
}
