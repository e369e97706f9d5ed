package dev.qanat.m.library.document;

import dev.qanat.m.library.convert.Conversion;
import dev.qanat.m.library.encoding.FieldSplitter;
import dev.qanat.m.library.encoding.FieldSplitter.Delimiter;
import dev.qanat.m.library.encoding.FieldSplitter.Quotes;
import dev.qanat.m.library.support.Declarations;
import dev.qanat.m.library.table.ExtraValues;
import dev.qanat.m.library.text.LineReader;
import dev.qanat.m.library.text.TextRange;
import dev.qanat.m.value.Columns;
import dev.qanat.m.value.Lazy;
import dev.qanat.m.value.MList;
import dev.qanat.m.value.MRecord;
import dev.qanat.m.value.MTable;
import dev.qanat.m.value.MType;
import dev.qanat.m.value.MValues;
import dev.qanat.m.value.Null;
import dev.qanat.m.value.RowCursor;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** {@code Csv.Document}: a table that parses its source again at each scan. */
public final class CsvDocument extends MTable {
    /** If no columns are given, the widest of this many leading rows sets the column count. */
    private static final int SAMPLE_ROWS = 1000;

    private final Object source;
    private final MRecord options;
    private final String culture;
    private @Nullable Columns columns;

    private CsvDocument(Object source, MRecord options, String culture) {
        this.source = source;
        this.options = options;
        this.culture = culture;
    }

    public static void declare(Declarations into) {
        into.function(
                "Csv.Document(source, optional columns, optional delimiter, optional extraValues as number, optional encoding as number) as table",
                a -> new CsvDocument(
                        a.get(0) instanceof String ? a.get(0) : a.binary(0),
                        a.get(1) instanceof MRecord options
                                ? options
                                : MRecord.of(
                                        "Columns", a.get(1),
                                        "Delimiter", a.get(2),
                                        "ExtraValues", a.get(3),
                                        "Encoding", a.get(4)),
                        a.host().culture()));
    }

    private Object option(String name) {
        return options.get(name, Null.NULL);
    }

    @Override
    public Columns columns() {
        if (columns == null) {
            Object given = option("Columns");
            Columns named = given == Null.NULL ? Columns.numbered(sampleColumnCount()) : Columns.from(given);
            columns = given instanceof MType
                    ? named
                    : Columns.of(named.names().list(), Collections.nCopies(named.size(), MType.TEXT.orNull()));
        }
        return columns;
    }

    private int sampleColumnCount() {
        int widest = 0;
        try (Cursor cursor = new Cursor()) {
            String line = cursor.lines.next();
            for (int i = 0; i < SAMPLE_ROWS && line != null; i++) {
                widest = Math.max(widest, cursor.fields(line).size());
                line = cursor.lines.next();
            }
        }
        return widest;
    }

    @Override
    protected RowCursor open() {
        Columns all = columns();
        List<UnaryOperator<Object>> conversions = all.fields().stream()
                .map(field -> Conversion.to(field.type(), culture))
                .toList();
        RowCursor rows = new Cursor();
        if (!(option("Columns") instanceof MType)) {
            return rows;
        }
        return rows.closedWith(() -> {
            Object[] row = rows.next();
            for (int i = 0; row != null && i < row.length; i++) {
                UnaryOperator<Object> conversion = conversions.get(i);
                Object cell = row[i];
                row[i] = MValues.valueOrError(Lazy.of(() -> conversion.apply(MValues.force(cell))));
            }
            return row;
        });
    }

    private final class Cursor implements RowCursor {
        private final Object delimiter = options.get("Delimiter", ",");
        private final boolean allowsQuotedLineBreaks = MValues.integer(options.get("QuoteStyle", 1L)) != 0;
        private final ExtraValues extraValues = option("ExtraValues") == Null.NULL
                ? ExtraValues.IGNORE
                : ExtraValues.numbered(MValues.integer(option("ExtraValues")));
        private final boolean widthGuessed = option("Columns") == Null.NULL && option("ExtraValues") == Null.NULL;
        /** The delimiter if it is one character, else -1. */
        private final int delimiterChar = delimiter instanceof String text && text.length() == 1 ? text.charAt(0) : -1;

        private final List<TextRange> fixedWidths =
                delimiter instanceof MList list && !list.isEmpty() && list.get(0) instanceof Number
                        ? TextRange.ofPositions(list)
                        : List.of();
        private final FieldSplitter splitter = new FieldSplitter(
                delimiter.equals("") || !fixedWidths.isEmpty()
                        ? Delimiter.space()
                        : Delimiter.anyOf(MValues.texts(delimiter)),
                Quotes.ofCsvStyle(option("CsvStyle"), Quotes.AFTER_DELIMITER));
        private final LineReader lines = new LineReader(source, option("Encoding"));

        List<String> fields(String line) {
            if (!fixedWidths.isEmpty()) {
                return TextRange.parts(line, fixedWidths);
            }
            if (allowsQuotedLineBreaks) {
                lines.feedRecord(line, splitter);
                return splitter.finish();
            }
            return splitter.split(line);
        }

        @Override
        public Object @Nullable [] next() {
            String line = lines.next();
            if (line == null) {
                return null;
            }
            Object[] row = new Object[columns().size()];
            if (delimiterChar >= 0 && line.indexOf('"') < 0 && fillPlain(line, row)) {
                return row;
            }
            List<String> fields = fields(line);
            for (int i = 0; i < row.length; i++) {
                row[i] = i < fields.size() ? fields.get(i) : "";
            }
            if (fields.size() > row.length && row.length > 0) {
                handleExtraValues(fields, row);
            }
            return row;
        }

        /** The fast path for a line without quotes. Returns whether the line has exactly one field per column. */
        private boolean fillPlain(String line, Object[] row) {
            int start = 0;
            for (int i = 0; i < row.length; i++) {
                int end = line.indexOf(delimiterChar, start);
                if ((end < 0) != (i == row.length - 1)) {
                    return false;
                }
                row[i] = end < 0 ? line.substring(start) : line.substring(start, end);
                start = end + 1;
            }
            return true;
        }

        private void handleExtraValues(List<String> fields, Object[] row) {
            List<String> extra = fields.subList(row.length, fields.size());
            if (extraValues == ExtraValues.LIST) {
                row[row.length - 1] = MList.from(fields.subList(row.length - 1, fields.size()));
            } else if (extraValues == ExtraValues.ERROR
                    || (widthGuessed && !String.join("", extra).isEmpty())) {
                Arrays.fill(
                        row,
                        ExtraValues.tooMany(
                                        "Line " + lines.lineNumber() + " has " + fields.size() + ", not " + row.length)
                                .at(location()));
            }
        }

        @Override
        public void close() {
            lines.close();
        }
    }
}
