package dev.qanat.source.file;

import static java.util.Objects.requireNonNullElse;

import dev.qanat.definition.SourceSpec;
import dev.qanat.failure.Wording;
import dev.qanat.rows.Column;
import dev.qanat.rows.Origin;
import dev.qanat.rows.Problem;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.rows.TextFile;
import dev.qanat.rows.Workspace;
import dev.qanat.rows.spelling.Notation;
import dev.qanat.rows.type.TextType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Turns a file's rows of text cells into a set of rows. */
public final class Tabular {
    private Tabular() {}

    /**
     * Reads the rows below the header.
     *
     * @param lines from {@code header-row} on, if that is set; blank ones are skipped
     * @param place such as "orders.csv line", to go before a number
     */
    public static Rows read(
            Iterator<Line> lines, SourceSpec spec, Notation notation, String place, Workspace workspace) {
        List<Line> head = head(lines);
        Line header = Header.find(head, spec.headerRow(), place);
        List<Line> first = head.subList(head.indexOf(header) + 1, head.size());
        if (spec.nulls().isEmpty()) {
            Header.refuseUnits(first, place);
        }
        List<@Nullable String> names = Header.names(header, place);
        int needed = names.size();
        while (needed > 0 && names.get(needed - 1) == null) {
            needed--;
        }
        BitSet used = new BitSet();
        Deque<Line> footer = new ArrayDeque<>();
        Line last = null;
        try (TextFile file = new TextFile(workspace, names.size() + 2)) {
            Iterator<Line> early = first.iterator();
            while (early.hasNext() || lines.hasNext()) {
                Line line = early.hasNext() ? early.next() : lines.next();
                if (!line.isBlank()) {
                    footer.add(line);
                }
                if (footer.size() > requireNonNullElse(spec.skipFooter(), 0)) {
                    last = footer.remove();
                    write(last, header, needed, file, used);
                }
            }
            if (last != null && spec.skipFooter() == null) {
                Header.refuseTotals(last, place);
            }
            for (int i = used.nextSetBit(0); i >= 0; i = used.nextSetBit(i + 1)) {
                names.set(i, requireNonNullElse(names.get(i), "column" + (i + 1)));
            }
            String relation = "(SELECT *, c%s::BIGINT AS %s, c%s AS %s FROM %s)"
                    .formatted(names.size(), Rows.ROW, names.size() + 1, Rows.PROBLEM, file.relation());
            return rows(relation, names, notation, TextType.ANY, Rows.Extent.about(file.count()), place, workspace);
        }
    }

    /** Takes the first rows that are not blank. */
    public static List<Line> head(Iterator<Line> lines) {
        List<Line> head = new ArrayList<>();
        while (head.size() < Header.HEAD && lines.hasNext()) {
            Line line = lines.next();
            if (!line.isBlank()) {
                head.add(line);
            }
        }
        return head;
    }

    private static void write(Line line, Line header, int needed, TextFile file, BitSet used) {
        int width = header.cells().size();
        int size = line.cells().size();
        String problem = size > width || size < needed
                ? Problem.misshapen(
                        "has " + Wording.count(size, "cell") + ", but the header has "
                                + (size > width ? width : needed),
                        line.cells())
                : null;
        for (int i = 0; i < width; i++) {
            String cell = problem == null ? line.cell(i) : null;
            file.add(cell);
            if (cell != null) {
                used.set(i);
            }
        }
        file.add(Long.toString(line.number()));
        file.add(problem);
    }

    /**
     * The rows of a relation that has the hidden columns, and text in c0, c1 and so on. Columns with no name are left
     * out, and so are Qanat's own, such as the reason in a file of rejects.
     */
    public static Rows rows(
            String relation,
            List<@Nullable String> names,
            Notation notation,
            TextType text,
            Rows.Extent extent,
            String place,
            Workspace workspace) {
        List<Column> columns = new ArrayList<>();
        List<String> items = new ArrayList<>(List.of(Rows.ROW, Rows.PROBLEM));
        for (int i = 0; i < names.size(); i++) {
            String name = names.get(i);
            if (name != null && !name.toLowerCase(Locale.ROOT).startsWith(Rows.HIDDEN)) {
                columns.add(new Column(name, text, true, null));
                items.add("cells.c" + i + " AS " + Sql.name(name));
            }
        }
        String view = workspace.view("SELECT " + String.join(", ", items) + " FROM " + relation + " cells");
        return Rows.from(workspace, Origin.of(row -> place + " " + row, view, columns), notation, extent);
    }
}
