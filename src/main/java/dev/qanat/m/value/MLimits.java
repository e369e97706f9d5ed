package dev.qanat.m.value;

import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;

/** Where an evaluation is stopped. M's {@code try} cannot catch these, so they never turn into a wrong value. */
public final class MLimits {
    /** Calls of M functions inside each other. */
    public static final int CALL_DEPTH = 20_000;

    /** Items of a list, or rows of a table, held at once. */
    public static final int ITEMS = 50_000_000;

    /** Power Query's own limit. */
    private static final int LONGEST_TEXT = 1 << 28;

    private static final int LARGE = 1 << 20;
    private static final int CALLS_PER_LOOK = 1024;

    /** Threads may miss each other's counts, which only moves a look. */
    private static int calls;

    private MLimits() {}

    /** For a text that is about to be made. */
    public static void checkLength(long length) {
        if (length > LONGEST_TEXT) {
            throw Failure.data("Cannot evaluate the M: a text would have more than " + Wording.number(LONGEST_TEXT)
                    + " characters. Check the counts that make it.");
        } else if (length > LARGE) {
            reserve(2 * length);
        }
    }

    static void checkHeap() {
        if (++calls % CALLS_PER_LOOK == 0) {
            reserve(0);
        }
    }

    /** Stops M while the heap still has room for the rest of the process, which may be the service. */
    static void reserve(long bytes) {
        if (heapShare(bytes) > 0.8) {
            System.gc();
            if (heapShare(bytes) > 0.7) {
                throw outOfMemory();
            }
        }
    }

    private static double heapShare(long more) {
        Runtime java = Runtime.getRuntime();
        return (double) (java.totalMemory() - java.freeMemory() + more) / java.maxMemory();
    }

    static Failure outOfMemory() {
        return Failure.data(
                "Cannot evaluate the M: it needs more memory than Java has. Keep fewer rows in lists, pivots"
                        + " and nested tables, or give Java more with -Xmx in QANAT_JAVA_OPTS.");
    }

    public static void checkItems(long count) {
        if (count >= ITEMS) {
            throw Failure.data("Cannot evaluate the M: it holds more than " + Wording.number(ITEMS)
                    + " items in one list or table. Check for a List.Generate that never ends.");
        }
        MValues.checkInterrupt();
    }
}
