package dev.qanat.load.plan;

import java.util.Locale;

/**
 * How a load finds its changes.
 *
 * @param hashes which hashes may be kept, so that a later run can skip the rows that have not changed
 * @param reason a clause that follows "since"
 */
public record LoadPlan(Strategy strategy, Transport transport, Hashes hashes, String reason) {
    /** Where the hash cache stands. The earlier, the more work it saves. */
    public enum Hashes {
        NONE,
        /** After the rows are converted, looked up and checked. It saves reading and comparing the table. */
        CONVERTED,
        /** Before the conversion, and before any last steps that treat each row alone. */
        SOURCE
    }
    /**
     * How rows get to the database. Streaming assumes that no row is bad and no key repeats. If that turns out wrong, the
     * rows are undone and the load {@link #fallingBack falls back}.
     */
    public enum Transport {
        /** All rows are first converted and checked in the workspace. */
        BUFFERED,
        /** Rows are converted on their way. */
        STREAMED,
        /** The source's file itself is streamed, while another thread checks its lines. */
        FILE,
        /** The source's table is streamed in the format that the two databases share. */
        NATIVE
    }
    /** The ways of finding changes. */
    public enum Strategy {
        /** Nothing of the table is read. */
        INSERT_ONLY,
        /** The table's rows are read into the workspace, all or by key. It works for every load. */
        COMPARE_HERE,
        /** All rows are staged, and the database updates those that differ. */
        COMPARE_IN_DATABASE;

        /** The name that users see. */
        public String word() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    /** The plan to use after streaming has met a value that is not plain, or a duplicate key. */
    public LoadPlan fallingBack() {
        return new LoadPlan(
                strategy == Strategy.INSERT_ONLY ? strategy : Strategy.COMPARE_HERE,
                Transport.BUFFERED,
                hashes,
                reason + ", but a value that is not plain or a repeated key made the load start again");
    }

    /** The plan to use after the hash cache has shown most rows to be unchanged. */
    public LoadPlan afterCacheHit(Hashes used) {
        return new LoadPlan(
                Strategy.COMPARE_HERE,
                Transport.BUFFERED,
                hashes,
                "only the rows whose hashes differ from the last run's are "
                        + (used == Hashes.SOURCE ? "converted and " : "") + "compared");
    }
}
