package dev.qanat.checkpoint;

import static java.util.Objects.requireNonNull;

import dev.qanat.definition.DestinationSpec;
import dev.qanat.rows.Names;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.spi.ReadRequest;
import dev.qanat.table.Table;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The later versions of a backfill's rows that earlier runs have loaded. The backfill reads them too, because otherwise
 * a source that is a change log would undo them, and restore a deleted row or a parent's old children.
 *
 * @param watermark the highest watermark of those runs
 * @param identities sets of source columns; two rows that agree in any set are versions of the same row
 * @param needed whether some table cannot tell by its own cursors that it has had a later version
 */
record LaterVersions(BigDecimal watermark, List<List<String>> identities, boolean needed) {
    static final LaterVersions NONE = new LaterVersions(BigDecimal.ZERO, List.of(), false);

    /** None unless the range ends at or before the watermark of one of the query's loads. */
    static LaterVersions of(CursorRange range, Collection<ResumePoint> resumePoints) {
        BigDecimal until = range.until();
        if (until == null) {
            return NONE;
        }
        BigDecimal furthest = until;
        boolean needed = false;
        Set<List<String>> identities = new LinkedHashSet<>();
        for (ResumePoint found : resumePoints) {
            Optional<BigDecimal> watermark = found.usable().watermark(range.spec());
            if (watermark.isPresent() && watermark.get().compareTo(until) >= 0) {
                furthest = furthest.max(watermark.get());
                needed |= !showsLaterVersions(found, range.spec().column());
                identities.addAll(found.load().identities(found.key()));
            }
        }
        return new LaterVersions(furthest, List.copyOf(identities), needed && !identities.isEmpty());
    }

    /** Whether the table's cursors reveal later versions. A deleted row has none, and a child is as old as its parent. */
    private static boolean showsLaterVersions(ResumePoint found, String cursor) {
        DestinationSpec spec = found.load().destination();
        Table table = found.table();
        return spec.deleteWhen() == null
                && spec.parent() == null
                && table != null
                && table.find(cursor).isPresent()
                && !Names.has(cursor, spec.fields().keySet());
    }

    /** The upper bound to request from a server that cannot be asked for single keys. */
    BigDecimal requestUntil(BigDecimal until) {
        return needed ? watermark.add(BigDecimal.ONE) : until;
    }

    ReadRequest.@Nullable Versions request(CursorRange range) {
        return identities.isEmpty()
                ? null
                : new ReadRequest.Versions(identities, range.plain(watermark.add(BigDecimal.ONE)));
    }

    /** SQL for whether {@code p}, one of the {@code positions} of the rows, is such a version. */
    String condition(Rows rows, String positions, CursorRange range) {
        return Sql.any(identities.stream()
                .filter(identity -> AbsentFields.hasColumns(rows.columns(), identity))
                .map(identity -> """
                        p.%s IN (SELECT %1$s FROM (SELECT %1$s, [%s] AS cells FROM %s) JOIN %s USING (%1$s)
                        QUALIFY position BETWEEN %s AND %s AND bool_or(%s) OVER (PARTITION BY cells))""".formatted(
                                Rows.ROW,
                                Sql.each(identity.size(), ", ", i -> rows.column(identity.get(i))
                                        .text()),
                                rows.relation(),
                                positions,
                                CursorRange.literal(requireNonNull(range.until())),
                                CursorRange.literal(watermark),
                                range.contains("position")))
                .toList());
    }
}
