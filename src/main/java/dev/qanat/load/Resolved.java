package dev.qanat.load;

import dev.qanat.connection.KeyMatch;
import dev.qanat.connection.Tables;
import dev.qanat.definition.DestinationSpec;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A query's rows made ready for one table: converted, looked up, checked by the database and rid of repeated keys.
 *
 * @param keys matches the rows with the table's; null if there is no key
 * @param inputs the rows before any lookup, from which pending values are found again
 * @param read how many rows there were, repeats and bad rows too
 */
record Resolved(Mapped rows, @Nullable KeyMatch keys, Mapped inputs, Repeats repeats, long read) {

    /** Goes on from rows that {@link Mapper#convert} gave. {@code refused} is a relation of {@link Refusals#of}. */
    static Resolved of(
            Mapper mapper, Mapped inputs, Overlap overlap, @Nullable Parents parents, Optional<String> refused) {
        Mapping mapping = mapper.mapping();
        Tables tables = mapper.tables();
        Set<Integer> inward = inward(mapping, mapper.lookups());
        Predicate<Integer> outward = feed -> !inward.contains(feed);
        Mapped rows = mapper.check(mapper.lookUp(inputs, outward), outward);
        rows = refused.isEmpty() ? rows : flagged(rows, withCopies(refused.get(), rows, mapping));
        rows = parents == null ? rows : parents.adopt(rows, overlap.origin());
        long read = tables.workspace().count(rows.relation());
        KeyMatch keys = mapping.keyed() ? rows.keyMatch(tables, mapping.table(), mapping.key()) : null;
        Repeats repeats = keys == null
                ? Repeats.NONE
                : Repeats.find(mapping, keys, overlap, tables.workspace())
                        .and(Stale.among(keys, read, overlap), tables.workspace());
        Mapped done =
                inward.isEmpty() ? repeats.removeFrom(rows) : lookInward(mapper, repeats.removeFrom(rows), inward);
        return new Resolved(
                done,
                keys == null || done.equals(rows) ? keys : done.keyMatch(tables, mapping.table(), mapping.key()),
                inputs,
                repeats,
                read);
    }

    /** The same rows, of which those in a relation of {@link Destination#refused} are bad. */
    Resolved refusing(String refused) {
        return new Resolved(flagged(rows, refused), keys, inputs, repeats, read);
    }

    private static Mapped flagged(Mapped rows, String refused) {
        Mapped.Revision revision = rows.revise();
        String refusal = revision.join(refused, alias -> alias + "." + Rows.ROW + " = m." + Rows.ROW);
        revision.flag(refusal + "." + Rows.PROBLEM, true);
        return revision.apply();
    }

    /** The refused rows, and those with the same key and values, of which each would cost another attempt. */
    private static String withCopies(String refused, Mapped rows, Mapping mapping) {
        if (!mapping.keyed()) {
            return refused;
        }
        String same = Sql.each(
                mapping.feeds().size(),
                " AND ",
                i -> mapping.feeds().get(i).supply().invented()
                        ? "true"
                        : "b.c%s IS NOT DISTINCT FROM a.c%1$s".formatted(i));
        return """
                (SELECT b.%s, min(r.%s) AS %2$s FROM %s r JOIN %s a USING (%1$s)
                JOIN %4$s b ON %s AND NOT b.%s GROUP BY ALL)""".formatted(Rows.ROW, Rows.PROBLEM, refused, rows.relation(), same, Mapped.FLAGGED);
    }

    /** The feeds, outside the key, that look into the table being loaded. */
    private static Set<Integer> inward(Mapping mapping, FieldLookups lookups) {
        return IntStream.range(mapping.keySize(), mapping.feeds().size())
                .filter(i -> lookups.tablesOf(mapping.feeds().get(i))
                        .anyMatch(mapping.table().name()::equals))
                .boxed()
                .collect(Collectors.toSet());
    }

    /**
     * A row that turns out bad cannot be found by the others, and one that gets a new version in a history may have a new
     * id, so they are looked up again until nothing more changes.
     */
    private static Mapped lookInward(Mapper mapper, Mapped rows, Set<Integer> inward) {
        Mapping mapping = mapper.mapping();
        Tables tables = mapper.tables();
        Mapped last = rows;
        while (true) {
            Outlook own = new Outlook(tables, mapping, last, feed -> !inward.contains(feed), false);
            FieldLookups lookups = mapper.lookups().with(own);
            Mapped next =
                    mapper.check(new Mapper(mapping, tables, lookups).lookUp(rows, inward::contains), inward::contains);
            boolean rejected = mapping.spec().badRows() == DestinationSpec.OnBadRows.REJECT && bad(next) > bad(last);
            boolean renewed =
                    mapping.mode() == DestinationSpec.Mode.HISTORY && (last.equals(rows) || differ(last, next));
            if (!rejected && !renewed) {
                return next;
            }
            last = next;
        }
    }

    private static boolean differ(Mapped one, Mapped other) {
        return one.workspace().count("(FROM " + one.relation() + " EXCEPT FROM " + other.relation() + ")") > 0;
    }

    private static long bad(Mapped rows) {
        return rows.workspace().number("SELECT count(" + Rows.PROBLEM + ") FROM " + rows.relation());
    }
}
