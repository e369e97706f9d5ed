package dev.qanat.checkpoint;

import static java.util.Objects.requireNonNull;

import dev.qanat.definition.FileSourceSpec;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.rows.Column;
import dev.qanat.rows.Converter;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Workspace;
import dev.qanat.rows.spelling.ColumnProfile;
import dev.qanat.rows.spelling.NumberSpelling;
import dev.qanat.rows.type.DateType;
import dev.qanat.rows.type.DecimalType;
import dev.qanat.rows.type.TimestampType;
import dev.qanat.rows.type.Type;
import dev.qanat.rows.type.Types;
import dev.qanat.spi.ReadResult;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows that one source gave in this run and, if it is incremental, their cursor range and new watermark.
 *
 * @param range null unless the source is incremental
 * @param positions each row's {@link Rows#ROW} and its position on the cursor; null unless it is incremental
 * @param highestCursor the highest cursor value read that is not in the future: the candidate for the new watermark
 * @param absent columns that earlier runs had and no row has now, which were added as nulls
 */
public record SourceIncrement(
        ReadResult readResult,
        @Nullable CursorRange range,
        @Nullable String positions,
        @Nullable BigDecimal highestCursor,
        List<String> absent) {

    static SourceIncrement whole(ReadResult result, List<String> absent) {
        return new SourceIncrement(result, null, null, null, absent);
    }

    /** Keeps rows that are in the range, have no cursor or are {@code laterVersions}. A bad cursor makes a bad row. */
    static SourceIncrement within(
            ReadResult result, CursorRange asked, List<String> absent, LaterVersions laterVersions) {
        Rows all = result.rows();
        if (all.columns().isEmpty() || all.materialized().estimate() == 0) {
            return new SourceIncrement(result, asked, null, null, absent);
        }
        Converter converter = Converter.profiling(all);
        Rows rows = converter.rows();
        Column cursor = rows.column(asked.spec().column());
        CursorRange range = asked.withType(cursorType(converter, cursor, asked));
        Converter.Converted value = converter.convert(cursor, range.cursorType().type(), true);
        Workspace workspace = rows.workspace();
        String positions = workspace.table("SELECT %s, %s AS position, %s AS problem FROM %s"
                .formatted(
                        Rows.ROW,
                        range.cursorType().position(value.value(), range.spec()),
                        value.problem(),
                        converter.relation()));
        String inside = "(coalesce(%s, true) OR %s)"
                .formatted(range.contains("p.position"), laterVersions.condition(rows, positions, range));
        BigDecimal ceiling = watermarkCeiling(range, positions, workspace);
        String past = ceiling == null ? "" : " AND position <= " + CursorRange.literal(ceiling);
        Optional<BigDecimal> highest =
                position(workspace, "SELECT max(position) FROM " + positions + " p WHERE " + inside + past);
        // A lookback that does not suit the cursor is refused now, and not only in the second run.
        highest.ifPresent(watermark -> range.cursorType().minusLookback(watermark, range.spec()));
        boolean untouched =
                workspace.count("(FROM " + positions + " p WHERE problem IS NOT NULL OR NOT " + inside + ")") == 0;
        Rows kept = untouched
                ? rows
                : rows.derive(
                                "SELECT r.* REPLACE (coalesce(r.%s, p.problem) AS %1$s) FROM %s r JOIN %s p USING (%s) WHERE %s ORDER BY %4$s"
                                        .formatted(Rows.PROBLEM, rows.relation(), positions, Rows.ROW, inside),
                                rows.columns())
                        .materialized();
        return new SourceIncrement(result.with(kept), range, positions, highest.orElse(null), absent);
    }

    /** The highest position that the watermark may take; null unless the cursor seems to count time. */
    private static @Nullable BigDecimal watermarkCeiling(CursorRange range, String positions, Workspace workspace) {
        if (range.cursorType().isTime()) {
            return range.cursorType().now(range.zone());
        }
        // A low quantile represents the values, since a few of them may lie in the future.
        String low = "SELECT quantile_disc(position, 0.1) FROM " + positions + " p WHERE " + range.contains("position");
        return position(workspace, low)
                .flatMap(typical -> NumberCursor.now(typical, range.zone()))
                .orElse(null);
    }

    private static Optional<BigDecimal> position(Workspace workspace, String query) {
        return workspace
                .list(query, row -> Optional.ofNullable(row.getBigDecimal(1)))
                .get(0);
    }

    /** The source's rows in the range, before any step. */
    public Rows rows() {
        return readResult.rows();
    }

    /** Advances the watermark in {@code entries} to the highest cursor value that was read. It never moves back. */
    void advanceWatermark(Map<String, String> entries, ResumePoint resumePoint, Instant began) {
        if (range == null) {
            return;
        }
        Optional<BigDecimal> old = resumePoint.usable().watermark(range.spec());
        Optional<BigDecimal> next =
                Stream.concat(old.stream(), Stream.ofNullable(highestCursor)).max(Comparator.naturalOrder());
        if (highestCursor != null) {
            entries.put(StoredCheckpoint.WATERMARK, range.plain(next.orElseThrow()));
            entries.put(StoredCheckpoint.CURSOR, range.cursorType().name().toLowerCase(Locale.ROOT));
        }
        boolean counter = !range.cursorType().isTime()
                && range.spec().lookback() == null
                && !(resumePoint.load().source() instanceof FileSourceSpec);
        String zone = range.zone();
        Optional<BigDecimal> passed = old.filter(watermark -> counter
                && !next.equals(old)
                && NumberCursor.now(watermark, zone).isEmpty());
        Optional<String> unsettled = NumberCursor.unsettledAfter(resumePoint.usable(), began, passed);
        entries.compute(StoredCheckpoint.UNSETTLED, (name, earlier) -> unsettled.orElse(null));
    }

    /** Where the next run will start at the latest, if these rows move the watermark. */
    public Optional<BigDecimal> nextStart() {
        return Optional.ofNullable(highestCursor)
                .map(watermark -> requireNonNull(range).cursorType().minusLookback(watermark, range.spec()));
    }

    /** These rows, for a load that must act as if it had read only the {@code usual} range. */
    SourceIncrement withRange(CursorRange usual) {
        return new SourceIncrement(
                readResult,
                positions == null ? usual : usual.withType(requireNonNull(range).cursorType()),
                positions,
                highestCursor,
                absent);
    }

    /** A text cursor takes the type of its first number or time. Values of another type are then bad rows. */
    private static CursorType cursorType(Converter converter, Column cursor, CursorRange asked) {
        Type type = converter.type(cursor);
        if (Types.isNumber(type) || Types.isDateOrTime(type)) {
            return CursorType.of(type, asked.spec());
        }
        Rows rows = converter.rows();
        for (String text : rows.workspace()
                .list(
                        "SELECT DISTINCT v FROM (SELECT " + cursor.text() + " AS v FROM " + rows.relation()
                                + ") WHERE v IS NOT NULL LIMIT 50",
                        row -> row.getString(1))) {
            ColumnProfile profile = new ColumnProfile(rows.notation());
            profile.add(text);
            Type kind = NumberSpelling.POINT.toPlainText(text) != null
                    ? DecimalType.ANY
                    : text.matches("\\d{4}-\\d\\d-\\d\\d[T ].*") && profile.provesText()
                            ? TimestampType.ZONED
                            : profile.type();
            if (Types.isNumber(kind) || Types.isDateOrTime(kind)) {
                return CursorType.of(kind instanceof DateType ? TimestampType.LOCAL : kind, asked.spec());
            }
        }
        if (rows.workspace().number("SELECT count(" + cursor.text() + ") FROM " + rows.relation()) > 0) {
            throw Failure.definition("Cannot use the column " + Wording.quoted(cursor.name())
                    + " as a cursor: it holds neither times nor numbers. Name another.");
        }
        return asked.cursorType();
    }
}
