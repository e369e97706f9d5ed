package dev.qanat.load.plan;

import java.util.Set;

/**
 * What is known about a load before its rows are converted.
 *
 * @param rows the estimated number of source rows
 * @param columns how many of the table's columns are loaded
 */
public record LoadFacts(long rows, int columns, Target target, Set<Obstacle> obstacles) {
    /** How much of the table the rows must be compared with. */
    public enum Target {
        /** The table has a key, and no rows. */
        EMPTY,
        /** There is no key, and the whole source is read, so no row has a counterpart. */
        NO_KEY,
        /** There is no key, and the table may have some of the rows from an earlier run. */
        NO_KEY_OVERLAPPING,
        /** The rows are few compared with the table, so their counterparts are looked up by key. */
        SOME_KEYS,
        WHOLE_TABLE
    }
}
