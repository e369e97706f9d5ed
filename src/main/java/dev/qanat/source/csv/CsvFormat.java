package dev.qanat.source.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.qanat.definition.SourceSpec;
import dev.qanat.failure.Failure;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.rows.Workspace;
import dev.qanat.rows.spelling.Notation;
import dev.qanat.rows.type.TextType;
import dev.qanat.source.file.Header;
import dev.qanat.source.file.Line;
import dev.qanat.source.file.Tabular;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads a CSV file: straight into DuckDB if it is plain, and through a CSV library if it needs any tidying. */
public final class CsvFormat {
    private static final TextType WITHOUT_NUL =
            new TextType(0, TextType.Unit.CHARACTERS, Set.of(TextType.Trait.NO_NUL));

    private final Path file;
    private final String name;
    private final SourceSpec spec;
    private final Workspace workspace;
    private final CsvText text;
    private final String place;

    /** {@code name} is what messages call the file. */
    public CsvFormat(Path file, String name, SourceSpec spec, Workspace workspace) {
        this.file = file;
        this.name = name;
        this.spec = spec;
        this.workspace = workspace;
        this.text = new CsvText(file, name, spec.charset());
        this.place = name + " line";
    }

    public Rows read() throws IOException {
        String version = version();
        workspace.dependOn(error -> {
            if (!version.equals(version())) {
                throw Failure.outside(
                        "Cannot read " + name + ": it changed while it was being read. Run again when it is complete.");
            }
            if (error.contains("Invalid unicode")) {
                text.requireDecodable();
            }
        });
        Optional<Character> hint = text.separatorHint();
        int skipped = spec.headerRow() != null ? spec.headerRow() - 1 : hint.isPresent() ? 1 : 0;
        char separator = spec.separator().or(() -> hint).orElseGet(() -> Separators.find(text, skipped, name));
        Notation notation = separator == ';' ? spec.notation().withCommaLikely() : spec.notation();
        Optional<Rows> plain = skipped == 0 ? plain(separator, notation) : Optional.empty();
        return plain.orElseGet(
                () -> text.read(separator, skipped, lines -> Tabular.read(lines, spec, notation, place, workspace)));
    }

    private String version() {
        try {
            BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
            return attributes.size() + " " + attributes.lastModifiedTime() + " " + attributes.fileKey();
        } catch (IOException e) {
            throw Failure.io("read " + name, e);
        }
    }

    private Optional<Rows> plain(char separator, Notation notation) throws IOException {
        if (!spec.charset().equals(UTF_8) || requireNonNullElse(spec.skipFooter(), 0) > 0 || separator > '~') {
            return Optional.empty();
        }
        List<Line> head = text.read(separator, 0, Tabular::head);
        Line header = Header.find(head, spec.headerRow(), place);
        List<@Nullable String> names = Header.names(header, place);
        // A short file is in memory already, and costs less to tidy than to scan.
        if (header.number() > 1 || names.contains(null) || head.size() < Header.HEAD) {
            return Optional.empty();
        }
        Optional<PlainScan.Result> scanned = PlainScan.of(file, (byte) separator, names.size());
        if (scanned.isEmpty()) {
            return Optional.empty();
        }
        PlainScan.Result scan = scanned.get();
        if (spec.nulls().isEmpty()) {
            Header.refuseUnits(head.subList(1, head.size()), place);
        }
        if (spec.skipFooter() == null) {
            Header.refuseTotals(new Line(scan.lines(), CsvText.cells(scan.lastLine(), separator)), place);
        }
        String relation = """
                (SELECT *, ordinality + 1 AS %s, NULL::VARCHAR AS %s FROM read_csv(%s, columns = {%s}, header = true,
                    auto_detect = false, delim = %s, quote = '"', escape = '"', new_line = '%s', compression = 'none',
                    hive_partitioning = false) WITH ORDINALITY)""".formatted(
                        Rows.ROW,
                        Rows.PROBLEM,
                        Sql.file(file),
                        Sql.each(names.size(), ", ", i -> "c" + i + ": 'VARCHAR'"),
                        Sql.text(String.valueOf(separator)),
                        scan.carriageReturns() ? "\\r\\n" : "\\n");
        return Optional.of(Tabular.rows(
                relation, names, notation, WITHOUT_NUL, new Rows.Extent(scan.lines() - 1, 2, false), place, workspace));
    }
}
