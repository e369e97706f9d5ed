package dev.qanat.source.xlsx;

import static java.util.Objects.requireNonNullElse;

import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.rows.Names;
import dev.qanat.source.file.Batch;
import dev.qanat.source.file.Packed;
import dev.qanat.source.file.Tabular;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.dhatim.fastexcel.reader.ExcelReaderException;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.jspecify.annotations.Nullable;

/** Streams one sheet of a workbook. */
public final class XlsxFormat {
    private static final int HEADER = 8;

    private XlsxFormat() {}

    public static void read(Path file, String name, Batch batch) throws IOException {
        boolean styled = checkedParts(file, name).stream().anyMatch(part -> part.endsWith("styles.xml"));
        try (ReadableWorkbook workbook = new ReadableWorkbook(file.toFile(), new ReadingOptions(styled, true))) {
            SheetCells cells = new SheetCells(workbook.isDate1904(), new Uncalculated(file));
            Sheet sheet = sheet(workbook, cells, batch.spec().sheet(), name);
            int first = requireNonNullElse(batch.spec().headerRow(), 1);
            try (Stream<Row> rows = sheet.openStream()) {
                Tabular.readPadded(
                        cells.lines(rows).filter(line -> line.number() >= first).iterator(),
                        name + " sheet " + Wording.quoted(sheet.getName()) + " row",
                        batch);
            }
        } catch (ExcelReaderException
                | IllegalArgumentException
                | IndexOutOfBoundsException
                | IllegalStateException e) {
            throw new Failure(
                    Failure.Kind.DATA,
                    "Cannot read " + name + " as a workbook: " + Wording.printable(String.valueOf(e.getMessage()))
                            + ". Save it again as an Excel Workbook (.xlsx), not as Strict Open XML.",
                    e);
        }
    }

    /** The names of the file's parts. The library checks neither their sizes nor their checksums. */
    private static List<String> checkedParts(Path file, String name) throws IOException {
        byte[] start;
        try (InputStream in = Files.newInputStream(file)) {
            start = Arrays.copyOf(in.readNBytes(HEADER), HEADER);
        }
        if (ReadableWorkbook.isOLE2Header(start)) {
            throw Failure.data("Cannot read " + name
                    + ": it has a password, or is in the old .xls format. Save it as .xlsx with no password.");
        }
        if (!ReadableWorkbook.isOOXMLZipHeader(start) && Files.size(file) > 0) {
            throw notWorkbook(name);
        }
        List<String> parts = new ArrayList<>();
        try (ZipFile zip = new ZipFile(file.toFile())) {
            long allowance = Packed.allowance(file);
            for (ZipEntry entry : zip.stream().toList()) {
                try (CheckedInputStream in = new CheckedInputStream(zip.getInputStream(entry), new CRC32())) {
                    allowance -= Packed.copy(in, OutputStream.nullOutputStream(), allowance, name);
                    if (in.getChecksum().getValue() != entry.getCrc()) {
                        throw Packed.damaged(name, null);
                    }
                }
                parts.add(entry.getName().toLowerCase(Locale.ROOT));
            }
        } catch (ZipException | EOFException e) {
            throw Packed.damaged(name, e);
        }
        if (parts.stream().noneMatch(part -> part.matches(".*workbook.*\\.xml"))) {
            throw notWorkbook(name);
        }
        return parts;
    }

    private static Failure notWorkbook(String name) {
        return Failure.data(
                "Cannot read " + name + ": it is not an xlsx workbook. Save it as one, or set the source's format.");
    }

    private static Sheet sheet(ReadableWorkbook workbook, SheetCells cells, @Nullable String wanted, String name)
            throws IOException {
        List<Sheet> sheets = workbook.getSheets().toList();
        if (wanted != null) {
            return Names.find(wanted, sheets, Sheet::getName)
                    .orElseThrow(() -> Failure.data("Cannot find the sheet " + Wording.quoted(wanted) + " in " + name
                            + ". " + Wording.suggestion(wanted, names(sheets))));
        }
        List<Sheet> filled = new ArrayList<>();
        for (Sheet sheet : sheets) {
            if (sheet.getVisibility() == SheetVisibility.VISIBLE) {
                try (Stream<Row> rows = sheet.openStream()) {
                    if (cells.lines(rows).anyMatch(line -> !line.isBlank())) {
                        filled.add(sheet);
                    }
                }
            }
        }
        if (filled.size() > 1) {
            throw Failure.data("Cannot tell which sheet of " + name + " to read: " + Wording.list(names(filled))
                    + " all have data. Set the source's sheet.");
        }
        return (filled.isEmpty() ? sheets : filled).get(0);
    }

    private static List<String> names(List<Sheet> sheets) {
        return sheets.stream().map(Sheet::getName).toList();
    }
}
