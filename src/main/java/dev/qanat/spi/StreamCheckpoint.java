package dev.qanat.spi;

import dev.qanat.definition.DestinationSpec;
import dev.qanat.definition.Lineage;
import dev.qanat.rows.BadRows;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Workspace;
import dev.qanat.table.Table;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The checkpoint of one batch from a stream, such as a queue, along with the batch's tombstones and unreadable
 * messages. Replicas that read other partitions of the stream may write to the same stored entries.
 */
public interface StreamCheckpoint extends Checkpoint {
    /** The most fields that a message may have, and that are remembered from one batch to the next. */
    int MOST_FIELDS = 1000;

    /** Rows, and SQL for whether one of them is a tombstone: a message that asks for its key to be deleted. */
    record WithTombstones(Rows rows, String deleted) {}

    /**
     * A table that the batch is loaded into.
     *
     * @param table null if there is none yet
     * @param key the columns by which rows will be matched, as far as the definition and the table tell
     * @param loadedBefore whether an earlier batch has loaded it
     * @param queryColumn gives the query's column that feeds a column of the table
     */
    record Target(
            DestinationSpec spec,
            @Nullable Table table,
            List<String> key,
            boolean loadedBefore,
            UnaryOperator<String> queryColumn) {}

    /** What the batch's messages mean for one table. */
    interface Messages {
        /** The destination, with the defaults that messages call for. */
        DestinationSpec withDefaults(DestinationSpec written);

        /** Adds the tombstones to the rows that the steps gave, if the table takes them. */
        Rows withTombstones(Rows rows);

        /** Marks as bad the messages that seem to be meant for another table. */
        Rows rejectingForeign(Rows rows);
    }

    /** {@code read} is the batch's rows before any step, and {@code lineage} leads from them to the table. */
    Messages messagesFor(Target target, Rows read, Lineage lineage);

    /** Adds the tombstones to the rows that {@code lineage} made of those {@code read}. {@code key} names their columns. */
    WithTombstones withTombstones(Rows rows, List<String> key, Rows read, Lineage lineage);

    int tombstoneCount();

    /** The messages that gave no rows, as bad rows that hold their bodies. */
    Optional<BadRows> unreadable(Workspace workspace);

    /** The body of the message at a bad row's place. */
    Optional<String> messageAt(String place);

    /** Whether this load has committed the batch already, in a run that stopped before another load did. */
    boolean isKnownTo(String load);

    /** Whether this batch retries the rows that earlier runs rejected. The call also records that such rows exist. */
    boolean takesRetries();

    /** Whether the run tests that the steps work without some suspect messages, which are then rejected. */
    boolean provesSteps();

    /** Whether the batch would be tried in smaller parts if it failed. */
    boolean isDivisible();

    /** Whether the batch must be read again if another run changes this entry meanwhile. */
    boolean dependsOn(String entry);

    /** Whether an entry belongs to a partition with no message in this batch, so that another replica may change it. */
    boolean leavesToOthers(String entry);

    /** After the commit: if acknowledging changes a load's entries, acknowledges the batch and returns that change. */
    Optional<Consumer<Map<String, String>>> acknowledge(String load);
}
