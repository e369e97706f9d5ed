package dev.qanat.spi;

import dev.qanat.dialect.TableVersion;
import dev.qanat.rows.NativeRows;
import dev.qanat.rows.PlainFile;
import dev.qanat.table.FileColumn;
import dev.qanat.table.Filter;
import dev.qanat.table.Table;
import dev.qanat.table.TableColumn;
import dev.qanat.table.Write;
import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/** What a {@link Sink} can do beyond plain writes. A load is right without any of it, and the planner uses what is there. */
public interface Capabilities {
    Capabilities NONE = new Capabilities() {};

    /** Starts to tell this transaction's writes to the table from those of others, which a cache of row hashes needs. */
    default Optional<Versioning> versioning(Table table) {
        return Optional.empty();
    }

    /** Empty unless the destination calls the {@code values} equal exactly when Qanat does. */
    default Optional<ComparingUpdate> comparingUpdate(Table table, int keySize, List<TableColumn> values) {
        return Optional.empty();
    }

    /** Whether a {@link #comparingUpdate} beats reading the table when most rows differ. */
    default boolean comparesFaster() {
        return false;
    }

    /**
     * Empty unless the destination can parse a file with these columns itself.
     *
     * @param utc whether both Qanat and the session take a time with no zone for UTC
     */
    default Optional<FileLoad> fileLoad(List<FileColumn> columns, boolean utc) {
        return Optional.empty();
    }

    /** Empty unless the destination takes these rows into these columns as they are. */
    default Optional<Passthrough> nativeLoad(NativeRows rows, List<TableColumn> columns) {
        return Optional.empty();
    }

    default Optional<RefusalSearch> refusalSearch(Table table) {
        return Optional.empty();
    }

    /** Finds the rows of a table that may have changed since an earlier run; see {@link TableVersion}. */
    interface Versioning {
        /**
         * How the table differs from a version.
         *
         * @param rows how many rows the table has in the filter
         * @param written how many of them the version does not vouch for
         * @param keys reads the keys of those into a relation, as c0, c1 and so on
         */
        record Drift(long rows, long written, Supplier<String> keys) {}

        /** Empty if the version says nothing about the table as it is now. */
        Optional<Drift> since(String version, List<TableColumn> key, Filter filter);

        /** The version that holds once this transaction is committed. */
        String current();
    }

    /** An update that leaves alone the rows that are equal already. */
    @FunctionalInterface
    interface ComparingUpdate {
        /** Executes a staged update whose first values are the compared ones. Returns how many rows differed. */
        long apply(Write update);
    }

    /** Sends a source's rows to the destination without converting them. */
    @FunctionalInterface
    interface Passthrough {
        /**
         * Like {@link Sink#stage}, for a write of all the load's rows and columns. Fails if the destination might get another
         * value than Qanat would give it, so that {@link Sink#attempt} rolls back.
         */
        void stage(Write write, LongConsumer progress);
    }

    /** Lets the destination parse a file itself. */
    interface FileLoad {
        /** A workspace query with a row for each line that the destination might read differently from Qanat. */
        String misreadLines(PlainFile file);

        /** Like {@link Sink#stage}, with a file in place of the write's rows. */
        void stage(Write write, PlainFile file, LongConsumer progress);
    }
}
