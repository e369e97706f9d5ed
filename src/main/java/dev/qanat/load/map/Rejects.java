package dev.qanat.load.map;

import static java.util.Objects.requireNonNull;

import dev.qanat.checkpoint.StreamState;
import dev.qanat.definition.DestinationSpec;
import dev.qanat.definition.Limit;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.rows.BadRows;
import dev.qanat.rows.Origin;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.rows.Workspace;
import dev.qanat.run.Run;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A load's bad rows, after they have been recorded in the history and checked against {@code max-rejects}.
 *
 * @param atTable how many of them reached the load, rather than being stopped in a step
 * @param retriable the bad rows that can go through the steps again by themselves
 * @param keysKnown whether each has a key that could be read, so that the table's row for it can be spared
 * @param mostlyBad whether most rows are bad, and pass only because they are few. No missing row is then deleted.
 */
public record Rejects(long count, long atTable, boolean keysKnown, boolean mostlyBad, List<BadRows> retriable) {
    public static final Rejects NONE = new Rejects(0, 0, true, false, List.of());

    /** A failed run keeps this many for the user to look at. */
    private static final int KEPT_ON_FAILURE = 10_000;

    /** A tenth of the rows, and at least ten, since a run that reads only what is new may have very few. */
    private static final Limit DEFAULT_LIMIT = new Limit(BigDecimal.TEN, true, 10);

    /**
     * Records the bad rows. Fails if there are any and {@code bad-rows} is not {@code reject}, or if there are too
     * many. Retried rows that are bad again count towards neither.
     *
     * @param late the numbers of the rows that the sink refused, if the other bad rows are recorded already
     */
    public static Rejects of(
            LoadContext load, TableMapping mapping, ResolvedRows resolved, Origin origin, @Nullable String late) {
        Run run = load.run();
        Workspace workspace = load.workspace();
        MappedRows mapped = resolved.rows();
        long read = resolved.read();
        long atTable = new BadRows(workspace, mapped.relation(), origin).count();
        long earlier = origin.earlier().stream().mapToLong(BadRows::count).sum();
        if (atTable + earlier == 0) {
            return NONE;
        }
        BadRows own = own(mapped, origin);
        List<BadRows> retriable = retriable(mapped, origin, load);
        long count = own.count() + earlier;
        DestinationSpec spec = mapping.spec();
        Optional<String> remedy = count == 0 ? Optional.empty() : remedy(mapping, count, read + earlier);
        List<BadRows> unrecorded = late == null
                ? Stream.concat(origin.earlier().stream(), retriable.stream()).toList()
                : retriable(mapped.where(Rows.ROW + " IN (SELECT " + Rows.ROW + " FROM " + late + ")"), origin, load);
        long kept = remedy.isPresent() ? KEPT_ON_FAILURE : Long.MAX_VALUE;
        for (BadRows rows : unrecorded) {
            run.journal()
                    .reject(
                            load.query().name(),
                            load.target(),
                            !origin.earlier().contains(rows),
                            rows,
                            kept);
        }
        remedy.ifPresent(advice -> (earlier > 0 ? origin.earlier().get(0) : own).forEach(1, first -> {
            String others = count == 1
                    ? ""
                    : " There are " + Wording.count(count, "bad row") + " in all"
                            + (run.options().writes()
                                    ? "; qanat rejects " + run.dataflow().name() + " lists them."
                                    : ".");
            throw Failure.data("Cannot load " + mapping.table().name() + ": " + first + "." + others
                    + (late == null ? " " : " Other rows were written, and none was deleted. ") + advice);
        }));
        String unreadable = Sql.any(IntStream.range(0, mapping.keySize())
                .mapToObj(i -> "c" + i + " IS NULL")
                .toList());
        boolean keysKnown = earlier == 0
                && workspace.count("(FROM " + own.relation() + " WHERE NOT " + MappedRows.GOOD + " AND " + unreadable
                                + ")")
                        == 0;
        boolean mostlyBad = spec.maxRejects() == null && 2 * count > read + earlier;
        return new Rejects(atTable + earlier, atTable, keysKnown, mostlyBad, retriable);
    }

    /** What the user can do about this many bad rows; empty if the load may go on without them. */
    private static Optional<String> remedy(TableMapping mapping, long bad, long all) {
        DestinationSpec spec = mapping.spec();
        if (spec.badRows() != DestinationSpec.OnBadRows.REJECT) {
            return Optional.of("Correct it, or set bad-rows: reject to load the other rows.");
        }
        if (!mapping.keyed() && mapping.mode() == DestinationSpec.Mode.REPLACE) {
            return Optional.of("Correct it, or give a key: without one, its old row would be deleted with the others.");
        }
        if (bad > limit(spec).of(all)) {
            return Optional.of("That is more than max-rejects (" + limit(spec) + " of " + Wording.count(all, "row")
                    + ") allows. Correct the rows, or raise it.");
        }
        // A source that is read whole must have one good row, however few it has.
        boolean allBad =
                bad == all && mapping.readExtent() == TableMapping.ReadExtent.WHOLE && spec.maxRejects() == null;
        return allBad ? Optional.of("No row is good. Correct them, or set max-rejects: 100%.") : Optional.empty();
    }

    /**
     * Rejects, each as a whole, the messages that could not be parsed into rows, and returns their number. Fails if the
     * destination does not allow so many.
     */
    public static long ofUnreadableMessages(LoadContext load, Rows others) {
        DestinationSpec spec = load.spec();
        BadRows bad =
                load.checkpoint().stream().flatMap(StreamState::unreadable).orElse(null);
        if (bad == null) {
            return 0;
        }
        long count = bad.count();
        load.run().journal().reject(load.query().name(), load.target(), false, bad, Long.MAX_VALUE);
        Limit limit = Limit.parse(requireNonNull(spec.maxRejects())).orElseThrow();
        boolean stops = spec.badRows() == DestinationSpec.OnBadRows.FAIL;
        if (stops || count > limit.of(count + others.estimate())) {
            bad.forEach(1, first -> {
                throw Failure.data("Cannot load " + load.target() + ": " + first + ". "
                        + (stops
                                ? "Set bad-rows: reject to load the other messages."
                                : "That is more than max-rejects (" + limit + ") allows. Raise it."));
            });
        }
        return count;
    }

    public static Limit limit(DestinationSpec spec) {
        return Optional.ofNullable(spec.maxRejects()).flatMap(Limit::parse).orElse(DEFAULT_LIMIT);
    }

    /** The bad rows that came from the source in this run. */
    private static BadRows own(MappedRows rows, Origin origin) {
        return new BadRows(rows.workspace(), rows.where(Rows.ROW + " >= 0").relation(), origin);
    }

    private static List<BadRows> retriable(MappedRows rows, Origin origin, LoadContext load) {
        return Stream.concat(load.checkpoint().stillBad(rows.relation()).stream(), Stream.of(own(rows, origin)))
                .filter(bad -> bad.count() > 0)
                .toList();
    }
}
