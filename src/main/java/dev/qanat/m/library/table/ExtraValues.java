package dev.qanat.m.library.table;

import static java.util.Objects.requireNonNullElse;

import dev.qanat.m.value.MError;
import dev.qanat.m.value.MList;
import dev.qanat.m.value.MRecord;

/** What to do when a splitter gives more values than there are columns. */
public enum ExtraValues {
    LIST,
    ERROR,
    IGNORE;

    /** The choice that M writes as this number. Any other number ignores the extra values. */
    public static ExtraValues numbered(int number) {
        return number >= 0 && number < values().length ? values()[number] : IGNORE;
    }

    /** The error that {@link #ERROR} calls for. */
    public static MError tooMany(Object detail) {
        return MError.dataFormat("There were more columns in the result than expected.", detail);
    }

    /**
     * Returns the cell for column {@code position} out of {@code width} columns. With LIST, the last column holds a
     * list of all the remaining values.
     */
    Object cell(MList values, int position, int width, Object absent) {
        if (this == ERROR && values.cell(width) != null) {
            throw tooMany(MRecord.of("Count", (long) width));
        }
        Object cell = values.cell(position);
        if (cell != null && this == LIST && position == width - 1) {
            return MList.from(values.cells().subList(position, values.size()));
        }
        return requireNonNullElse(cell, absent);
    }
}
