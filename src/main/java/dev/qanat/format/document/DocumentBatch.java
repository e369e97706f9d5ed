package dev.qanat.format.document;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.qanat.definition.FormatSpec;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.rows.CellKind;
import dev.qanat.rows.Column;
import dev.qanat.rows.Names;
import dev.qanat.rows.Origin;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Spool;
import dev.qanat.rows.Sql;
import dev.qanat.rows.Workspace;
import dev.qanat.rows.spelling.Notation;
import dev.qanat.rows.tableau.LooseColumns;
import dev.qanat.rows.type.TextType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Collects the rows of all documents of one read. Most rows go through one spool, so that a small document costs no
 * query. Documents that DuckDB reads itself are added as relations.
 */
public final class DocumentBatch implements AutoCloseable {
    public static final int PART_BITS = Origin.FILE_BITS;
    private static final int SHEET_BITS = 21;

    private final List<String> names;
    private final FormatSpec spec;
    private final @Nullable String pattern;
    private final Workspace workspace;
    private final Spool spool;
    /** Describes a row's location for messages, keyed by the number at which a document's or a sheet's rows start. */
    private final NavigableMap<Long, LongFunction<String>> locations = new TreeMap<>();

    private final List<Rows> parts = new ArrayList<>();
    private final Map<Map<String, String>, String> layouts = new LinkedHashMap<>();
    private Notation notation;
    private boolean spooled;
    private int document = -1;
    private long rowOffset;
    private @Nullable String sheet;

    /** {@code pattern} is the path or pattern that found the documents, if they are files. */
    public DocumentBatch(List<String> names, FormatSpec spec, @Nullable String pattern, Workspace workspace) {
        this.pattern = pattern;
        this.names = names;
        this.spec = spec;
        this.workspace = workspace;
        this.notation = spec.notation();
        this.spool = new Spool(workspace, notation, spec.values().nulls());
    }

    /** Turns to the next document. */
    public void nextDocument() {
        String name = names.get(++document);
        rowOffset = (long) document << PART_BITS;
        sheet = null;
        setLocations(row -> name + " row " + row);
        spool.nextDocument();
    }

    /** Turns to a sheet of the current document, whose rows follow those of its last one. */
    public void nextSheet(String name) {
        if (sheet != null) {
            rowOffset += 1L << SHEET_BITS;
            spool.nextDocument();
        }
        if (rowOffset >> PART_BITS != document) {
            throw Failure.data("Cannot read " + names.get(document) + ": more than "
                    + Wording.count(1 << (PART_BITS - SHEET_BITS), "sheet") + " match. Narrow the source's sheets.");
        }
        sheet = name;
    }

    public FormatSpec spec() {
        return spec;
    }

    public Workspace workspace() {
        return workspace;
    }

    /** Whether the source may match several files or sheets, however many it matched this time. */
    public boolean mayHaveSeveral() {
        return !spec.sheets().isEmpty()
                || (pattern != null && pattern.replaceAll("\\{\\{.*?}}", "").matches("(?s).*[*?{].*"));
    }

    public boolean hasOneDocument() {
        return names.size() == 1;
    }

    /** The offset that is added to the row numbers of the current document. */
    public long rowOffset() {
        return rowOffset;
    }

    /** Sets how messages describe the location of the current document's rows, given their numbers within it. */
    public void setLocations(LongFunction<String> own) {
        locations.put(rowOffset, own);
    }

    private String location(long row) {
        Map.Entry<Long, LongFunction<String>> part = requireNonNull(locations.floorEntry(row));
        return part.getValue().apply(row - part.getKey());
    }

    /** Notes that a document's numbers may well have decimal commas. */
    public void markDecimalCommaLikely() {
        notation = notation.withCommaLikely();
    }

    /** Notes that a document is XML. */
    public void markXml() {
        notation = notation.inXml();
    }

    public Spool spool() {
        spooled = true;
        return spool;
    }

    /** Ends a row of the spool, given its number within the current document. */
    public void endRow(long number) {
        if (spec.sheetColumn() != null) {
            spool.slot(spec.sheetColumn()).put(CellKind.TEXT, sheet);
        }
        spool.end(rowOffset + number);
    }

    /** Adds the rows of a query that has the hidden columns. Their numbers include the {@link #rowOffset}. Gives their relation. */
    public String add(String query, List<Column> columns, Rows.Extent extent) {
        String relation = workspace.view(query);
        parts.add(Rows.from(workspace, Origin.of(this::location, relation, columns), notation, extent));
        return relation;
    }

    /** Fails if the current document's columns differ from an earlier one's by more than a few added or left out. */
    public void requireSimilarColumns(List<String> columns) {
        if ((hasOneDocument() && spec.sheets().isEmpty())
                || !spec.listedColumns().isEmpty()) {
            return;
        }
        String name = names.get(document) + (spec.sheets().isEmpty() ? "" : " sheet " + sheet);
        Map<String, String> layout = new LinkedHashMap<>();
        columns.forEach(column -> layout.put(Names.loose(column), column));
        if (layouts.containsKey(layout)) {
            return;
        }
        layouts.forEach((other, otherName) -> {
            List<String> lacking = without(other, layout);
            List<String> added = without(layout, other);
            int shared = layout.size() - added.size();
            if ((!lacking.isEmpty() && !added.isEmpty()) || shared * 2 <= Math.max(layout.size(), other.size())) {
                throw Failure.data("Cannot read " + name + " together with " + otherName + ": it "
                        + (lacking.isEmpty() ? "" : "lacks " + Wording.list(lacking) + (added.isEmpty() ? "" : " and "))
                        + (added.isEmpty() ? "" : "has " + Wording.list(added) + " as well")
                        + ". Give the columns the same names, or leave out the file that does not belong.");
            }
        });
        layouts.put(layout, name);
    }

    private static List<String> without(Map<String, String> layout, Map<String, String> other) {
        return layout.entrySet().stream()
                .filter(column -> !other.containsKey(column.getKey()))
                .map(Map.Entry::getValue)
                .toList();
    }

    public Rows rows() {
        if (spooled || parts.isEmpty()) {
            parts.add(0, spool.rows(this::location, notation));
        }
        Rows rows = parts.size() == 1 ? parts.get(0) : Union.of(parts, this::location, notation);
        if (rows.columns().isEmpty()) {
            rows.badRows().forEach(1, bad -> {
                throw Failure.data("Cannot read " + bad + ". Correct it.");
            });
        }
        Rows named = withFileColumn(rows);
        if (spec.listedColumns().isEmpty() || names.isEmpty()) {
            return named;
        }
        Map<String, String> types = new LinkedHashMap<>(spec.listedColumns());
        Stream.of(spec.sheetColumn(), spec.fileColumn())
                .filter(Objects::nonNull)
                .forEach(column -> types.putIfAbsent(column, "text"));
        return LooseColumns.of(
                named, types, hasOneDocument() ? names.get(0) : requireNonNullElse(pattern, "the files"));
    }

    private Rows withFileColumn(Rows rows) {
        if (spec.fileColumn() == null || rows.columns().isEmpty()) {
            return rows;
        }
        String name = hasOneDocument()
                ? Sql.text(names.get(0))
                : "[%s][(%s >> %s) + 1]"
                        .formatted(names.stream().map(Sql::text).collect(joining(", ")), Rows.ROW, PART_BITS);
        return rows.project(Stream.concat(
                        rows.columns().stream().map(Rows.Projection::of),
                        Stream.of(new Rows.Projection(Column.of(spec.fileColumn(), TextType.ANY), name)))
                .toList());
    }

    @Override
    public void close() {
        spool.close();
    }
}
