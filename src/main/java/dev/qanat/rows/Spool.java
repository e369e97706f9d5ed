package dev.qanat.rows;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.rows.spelling.Notation;
import dev.qanat.rows.spelling.NumberSpelling;
import dev.qanat.rows.type.DecimalType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Gathers rows on disk, a value at a time, while their columns are still being found. Rows may come from several
 * documents, whose columns are united by name.
 */
public final class Spool implements AutoCloseable {
    public static final int MOST_COLUMNS = 4096;
    private static final int HIDDEN = 2;

    private final @Nullable Workspace home;
    private final Set<String> nulls;
    private final boolean decimalComma;
    private final List<Slot> slots = new ArrayList<>();
    private final Map<String, Slot> exact = new HashMap<>();
    private final Map<String, Slot> loose = new HashMap<>();
    private final Map<String, Slot> caseless = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final List<TextFile> files = new ArrayList<>();
    private @Nullable TextFile file;
    private int width;
    private int document;
    private long count;
    /** The first row's number while the others follow it without a gap; else -1. */
    private long first = -1;

    private @Nullable String problem;

    /** A column, which takes one value in each row. */
    public final class Slot {
        private final String name;
        private final Cells cells = new Cells();
        private @Nullable String value;
        private long row = -1;
        private int seenIn;

        private Slot(String name) {
            this.name = name;
        }

        public void put(Cell kind, @Nullable String text) {
            if (row == count) {
                flag(name, text, "is given twice in the row, perhaps in another letter case");
            }
            row = count;
            if (text != null && (nulls.isEmpty() || !nulls.contains(text))) {
                cells.add(kind, text);
                // Among text cells, a number is read as they are.
                value = kind == Cell.NUMBER ? spelled(text) : text;
            }
        }

        /** Makes the row bad because of this column's value. {@code reason} is a phrase, such as "is an error". */
        public void refuse(@Nullable String text, String reason) {
            if (text == null || !nulls.contains(text)) {
                flag(name, text, reason);
            }
        }
    }

    /** {@code nulls} are the texts that mean no value. With no workspace, the rows are gathered in memory. */
    public Spool(@Nullable Workspace workspace, Notation notation, List<String> nulls) {
        this.home = workspace;
        this.nulls = Set.copyOf(nulls);
        this.decimalComma = notation.locale() != null && NumberSpelling.of(notation.locale()) == NumberSpelling.COMMA;
    }

    /** A plain number as the source's locale writes it. */
    public String spelled(String number) {
        return decimalComma ? number.replace('.', ',') : number;
    }

    /** From here on, a name may differ from an earlier document's in spaces and underscores too. */
    public void nextDocument() {
        document++;
    }

    public Slot slot(String name) {
        Slot slot = exact.get(name);
        if (slot == null) {
            slot = caseless.get(name);
            Slot similar = loose.get(Names.loose(name));
            if (slot == null) {
                slot = similar != null && similar.seenIn != document ? similar : added(name);
            }
            exact.put(name, slot);
        }
        slot.seenIn = document;
        return slot;
    }

    /** Keeps the columns with exactly these names from being taken for others that the same document spells alike. */
    public void claim(List<String> names) {
        names.stream().filter(exact::containsKey).forEach(this::slot);
    }

    private Slot added(String name) {
        if (slots.size() == MOST_COLUMNS) {
            throw Failure.badValue("Cannot add the column " + Wording.quoted(name) + ": the rows have "
                    + Wording.number(MOST_COLUMNS) + " columns already. Check that these are names, and not data.");
        }
        Slot slot = new Slot(name.isEmpty() ? "column" + (slots.size() + 1) : name.replace("\0", "\\0"));
        slots.add(slot);
        caseless.put(name, slot);
        loose.putIfAbsent(Names.loose(name), slot);
        return slot;
    }

    private void flag(String column, @Nullable String value, String reason) {
        refuse(Json.write(Arrays.asList(column, value, reason)));
    }

    /** Gives the current row a {@link Problem}, unless it has one. */
    public void refuse(String found) {
        problem = problem == null ? found : problem;
    }

    /** Ends the current row, with a number that gives its order and its place. */
    public void end(long number) {
        if (file == null || slots.size() > width) {
            // Spare room keeps columns that turn up one by one from starting a file each.
            width = file == null ? slots.size() : Math.max(slots.size(), width + width / 2);
            close();
            file = new TextFile(home, width + HIDDEN);
        }
        TextFile out = file;
        out.add(Long.toString(number));
        out.add(problem);
        for (Slot slot : slots) {
            out.add(slot.value);
            slot.value = null;
        }
        for (int i = slots.size(); i < width; i++) {
            out.add(null);
        }
        problem = null;
        first = count == 0 ? number : number == first + count ? first : -1;
        count++;
    }

    public long count() {
        return count;
    }

    /** Ends the spool. */
    public Rows rows(LongFunction<String> places, Notation notation) {
        return rows(requireNonNull(home), places, notation);
    }

    /** Ends a spool that had no workspace. */
    public Rows rows(Workspace workspace, LongFunction<String> places, Notation notation) {
        close();
        List<String> parts = new ArrayList<>();
        files.forEach(part -> parts.add(part.in(workspace).relation()));
        List<Column> columns = new ArrayList<>();
        List<String> items = new ArrayList<>(List.of("c0::BIGINT AS " + Rows.ROW, "c1 AS " + Rows.PROBLEM));
        for (Slot slot : slots) {
            String text = Sql.column(columns.size() + HIDDEN);
            Column column = slot.cells.column(slot.name, notation);
            if (slot.cells.only(Cell.NUMBER)) {
                text = decimalComma ? "replace(" + text + ", ',', '.')" : text;
                // A decimal pads 2 to 2.00, which a text column should not get.
                if (column.type() instanceof DecimalType) {
                    column = new Column(slot.name, column.type(), false, workspace.name(Cells.PLAIN));
                    items.add(text + " AS " + column.written());
                }
            }
            columns.add(column);
            items.add(column.type().restore(text) + " AS " + column.sql());
        }
        if (parts.isEmpty() || slots.size() > width) {
            parts.add("(SELECT " + Sql.each(slots.size() + HIDDEN, ", ", i -> "NULL::VARCHAR AS c" + i) + " LIMIT 0)");
        }
        String all = parts.stream().map(part -> "FROM " + part).collect(joining(" UNION ALL BY NAME "));
        String relation = workspace.view("SELECT " + String.join(", ", items) + " FROM (" + all + ")");
        return Rows.from(
                workspace, Origin.of(places, relation, columns), notation, new Rows.Extent(count, first, false));
    }

    @Override
    public void close() {
        if (file != null) {
            file.close();
            files.add(file);
            file = null;
        }
    }
}
