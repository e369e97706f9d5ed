package dev.qanat.rows;

import java.util.List;
import java.util.OptionalInt;
import java.util.function.LongFunction;

/**
 * Where a set of rows came from, so that a bad row can be traced to its source.
 *
 * @param places maps a source row's number to its location, such as "orders.csv line 12"
 * @param relation the relation that holds the rows as the source gave them
 * @param shift how many low bits of a row's number distinguish the rows that were made from one source row
 * @param earlier the bad rows that were set aside before this origin
 */
public record Origin(
        LongFunction<String> places, String relation, List<Column> columns, int shift, List<BadRows> earlier) {
    /** A source row's number, shifted right by this many bits, identifies the row's file. */
    public static final int FILE_BITS = 32;

    public static Origin of(LongFunction<String> places, String relation, List<Column> columns) {
        return new Origin(places, relation, columns, 0, List.of());
    }

    public String place(long row) {
        return places.apply(row >> shift);
    }

    Origin shifted(int bits) {
        return new Origin(places, relation, columns, shift + bits, earlier);
    }

    Origin withRelation(String copy) {
        return new Origin(places, copy, columns, shift, earlier);
    }

    /** Whether a row's number means the same source row here as in the other origin, apart from {@link #shift}. */
    public boolean hasSameSource(Origin other) {
        return places.equals(other.places);
    }

    /**
     * The low bits of a row's number that are needed to number the rows made from it. Empty if they do not fit.
     *
     * @param mostChildren the most rows that one row gives
     * @param lastRow the highest number of a row so far
     */
    public static OptionalInt childBits(long mostChildren, long lastRow) {
        int bits = Long.SIZE - Long.numberOfLeadingZeros(Math.max(1, mostChildren));
        return bits < Long.numberOfLeadingZeros(lastRow) ? OptionalInt.of(bits) : OptionalInt.empty();
    }
}
