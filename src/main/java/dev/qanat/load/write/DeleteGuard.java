package dev.qanat.load.write;

import dev.qanat.definition.DestinationSpec;
import dev.qanat.definition.Limit;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.load.diff.ChangeSet;
import dev.qanat.load.map.LoadContext;
import dev.qanat.load.map.TableMapping;
import dev.qanat.table.TableName;
import java.util.Optional;
import java.util.function.LongSupplier;

/** Stops a load that would delete so much that something is probably wrong with its source. */
public record DeleteGuard(DestinationSpec spec, boolean allowDeletes) {
    /** A table may always lose this many rows, unless {@code max-deletes} says otherwise. */
    private static final int ALWAYS_ALLOWED = 10;

    private static final String REMEDY = " If that is right, run with --allow-deletes, or set max-deletes.";

    public static DeleteGuard of(LoadContext load) {
        return new DeleteGuard(load.spec(), load.run().options().allowDeletes());
    }

    /** {@code read} is the number of rows that the source gave; {@code size} counts the table's rows. */
    public void check(TableMapping mapping, ChangeSet changes, long read, LongSupplier size) {
        TableName table = mapping.table().name();
        if (mapping.deletesMissing()
                && read == 0
                && changes.missing() > 0
                && !allowDeletes
                && !"100%".equals(spec.maxDeletes())) {
            throw Failure.data("Cannot load " + table + ": the source has no rows, so the table would lose all its "
                    + Wording.count(changes.missing(), "row")
                    + ". If that is right, run with --allow-deletes, or set max-deletes: 100%.");
        }
        if (!mapping.keyed()) {
            if (mapping.deletesInWindow()) {
                check(table, changes.missing() - changes.inserted(), size, "");
            } else if (mapping.deletesMissing() || spec.maxDeletes() != null) {
                check(table, changes.missing() - changes.inserted(), changes::missing, "");
            }
            return;
        }
        long lost = spec.maxDeletes() != null
                ? changes.deleted()
                : mapping.deletesMissing() || mapping.deletesInWindow() ? changes.missing() : 0;
        // A load that compared the whole table has counted it already.
        check(
                table,
                lost,
                mapping.deletesMissing() ? () -> changes.deleted() + changes.updated() + changes.unchanged() : size,
                "");
    }

    /** {@code how} is a phrase to follow the number of rows. */
    public void check(TableName table, long lost, LongSupplier rows, String how) {
        Optional<Limit> limit = Optional.ofNullable(spec.maxDeletes()).flatMap(Limit::parse);
        if (allowDeletes || lost <= (limit.isPresent() ? 0 : ALWAYS_ALLOWED)) {
            return;
        }
        long all = rows.getAsLong();
        if (lost > limit.map(most -> most.of(all)).orElse(all / 2)) {
            throw Failure.data("Cannot go on: " + table + " would lose " + Wording.number(lost) + " of its "
                    + Wording.count(all, "row") + how + ", which is more than "
                    + limit.map(most -> "max-deletes, " + most).orElse("half") + "." + REMEDY);
        }
    }
}
