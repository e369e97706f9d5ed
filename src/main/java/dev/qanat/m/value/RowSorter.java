package dev.qanat.m.value;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** Sorts rows, in a temporary file once they outgrow a step's room. Rows that tie keep their order. */
public final class RowSorter {
    private static final int BLOCK_BYTES = 1 << 17;

    private final Comparator<Object[]> order;
    private final SharedTable.Keeper keeper;

    /** For each sorted part of the file, the number of the block after its last. */
    private final List<Integer> ends = new ArrayList<>();

    private List<Object[]> held = new ArrayList<>();
    private long bytes;
    private @Nullable RowFile file;

    @SuppressWarnings("ArrayRecordComponent") // Heads are ordered, and never tested for equality.
    private record Head(Object[] row, int part, RowCursor rest) {}

    public RowSorter(Comparator<Object[]> order, SharedTable.Keeper keeper) {
        this.order = order;
        this.keeper = keeper;
    }

    /** Sorts by a whole number in each row's last cell. */
    public static RowSorter byTag(SharedTable.Keeper keeper) {
        return new RowSorter(Comparator.comparingLong(RowSorter::tag), keeper);
    }

    public static long tag(Object[] row) {
        return (Long) row[row.length - 1];
    }

    public static Object[] untagged(Object[] row) {
        return Arrays.copyOf(row, row.length - 1);
    }

    /** About how many bytes of the heap a row takes. */
    public static long weigh(Object[] row) {
        long sum = 24 + 4L * row.length;
        for (Object cell : row) {
            sum += cell instanceof String text ? 44 + text.length() : cell == Null.NULL ? 0 : 24;
        }
        return sum;
    }

    /** Sorts in memory, by an order that may be the user's. */
    public static <T> void sort(List<T> items, Comparator<? super T> order) {
        try {
            items.sort((left, right) -> {
                MValues.checkInterrupt();
                return order.compare(left, right);
            });
        } catch (IllegalArgumentException e) {
            throw MError.expression("The comparer's answers contradict each other, so there is no order to sort in.");
        }
    }

    public void add(Object[] row) {
        held.add(row);
        bytes += weigh(row);
        if (bytes > keeper.room()) {
            spill();
        }
    }

    private void spill() {
        sort(held, order);
        if (file == null) {
            file = new RowFile(keeper.temporaryFile());
        }
        int from = 0;
        long size = 0;
        for (int i = 0; i < held.size(); i++) {
            size += weigh(held.get(i));
            if (size > BLOCK_BYTES || i == held.size() - 1) {
                file.write(held.subList(from, i + 1));
                from = i + 1;
                size = 0;
            }
        }
        ends.add(file.blocks());
        held = new ArrayList<>();
        bytes = 0;
    }

    /** A pass over the rows that were added. */
    public RowCursor sorted() {
        if (file == null) {
            sort(held, order);
            return RowCursor.over(held);
        }
        if (!held.isEmpty()) {
            spill();
        }
        PriorityQueue<Head> heads =
                new PriorityQueue<>(Comparator.comparing(Head::row, order).thenComparingInt(Head::part));
        for (int part = 0; part < ends.size(); part++) {
            advance(heads, part, file.read(part == 0 ? 0 : ends.get(part - 1), ends.get(part)));
        }
        return () -> {
            MValues.checkInterrupt();
            Head first = heads.poll();
            if (first == null) {
                return null;
            }
            advance(heads, first.part, first.rest);
            return first.row;
        };
    }

    private static void advance(PriorityQueue<Head> heads, int part, RowCursor rows) {
        Object[] row = rows.next();
        if (row != null) {
            heads.add(new Head(row, part, rows));
        }
    }
}
