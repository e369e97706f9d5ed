package dev.qanat.load;

import dev.qanat.definition.DestinationSpec;
import dev.qanat.definition.Limit;
import dev.qanat.definition.Query;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.rows.BadRows;
import dev.qanat.rows.Origin;
import dev.qanat.rows.Sql;
import dev.qanat.run.Run;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A load's bad rows, once they are on record and within its limit.
 *
 * @param keysKnown whether each has a key that could be read, so that the table's row for it can be spared
 */
record Rejects(long count, long atTable, boolean keysKnown) {
    /** A failed run keeps this many for the user to look at. */
    private static final int KEPT_ON_FAILURE = 10_000;

    private static final Limit USUAL = new Limit(BigDecimal.TEN, true);

    /** Fails if there are any and {@code bad-rows} is not {@code reject}, or if there are too many. */
    static Rejects of(Run run, Query query, Mapping mapping, Mapped mapped, Origin origin, long read) {
        BadRows own = new BadRows(run.workspace(), mapped.relation(), origin);
        long atTable = own.count();
        long earlier = origin.earlier().stream().mapToLong(BadRows::count).sum();
        long count = atTable + earlier;
        if (count == 0) {
            return new Rejects(0, 0, true);
        }
        DestinationSpec spec = mapping.spec();
        Limit limit =
                Optional.ofNullable(spec.maxRejects()).flatMap(Limit::parse).orElse(USUAL);
        Optional<String> remedy = spec.badRows() != DestinationSpec.OnBadRows.REJECT
                ? Optional.of("Correct it, or set bad-rows: reject to load the other rows.")
                : !mapping.keyed() && mapping.mode() == DestinationSpec.Mode.REPLACE
                        ? Optional.of(
                                "Correct it, or give a key: without one, its old row would be deleted with the others.")
                        : count > limit.of(read + earlier)
                                ? Optional.of("That is more than max-rejects (" + limit + " of "
                                        + Wording.count(read + earlier, "row")
                                        + ") allows. Correct the rows, or raise it.")
                                : Optional.empty();
        List<BadRows> all = Stream.concat(
                        origin.earlier().stream(), Stream.of(own).filter(rows -> atTable > 0))
                .toList();
        for (BadRows rows : all) {
            run.journal()
                    .reject(
                            query.name(),
                            spec.target(),
                            rows.equals(own),
                            rows,
                            remedy.isPresent() ? KEPT_ON_FAILURE : count);
        }
        remedy.ifPresent(advice -> all.get(0).forEach(1, first -> {
            String others = count == 1
                    ? ""
                    : " There are " + Wording.count(count, "bad row") + " in all"
                            + (run.options().writes()
                                    ? "; qanat rejects " + run.dataflow().name() + " lists them."
                                    : ".");
            throw Failure.data("Cannot load " + mapping.table().name() + ": " + first + "." + others + " " + advice);
        }));
        String unreadable = Sql.any(IntStream.range(0, mapping.keySize())
                .mapToObj(i -> "c" + i + " IS NULL")
                .toList());
        return new Rejects(
                count,
                atTable,
                earlier == 0
                        && run.workspace()
                                        .count("(FROM " + mapped.relation() + " WHERE NOT " + Mapped.GOOD + " AND "
                                                + unreadable + ")")
                                == 0);
    }
}
