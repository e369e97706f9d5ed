package dev.qanat.checkpoint;

import static java.util.Objects.requireNonNull;

import dev.qanat.definition.Durations;
import dev.qanat.definition.IncrementalSpec;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.rows.Sql;
import dev.qanat.rows.type.DecimalType;
import dev.qanat.rows.type.TimestampType;
import dev.qanat.rows.type.Type;
import dev.qanat.rows.type.Types;
import dev.qanat.rows.type.WholeType;
import dev.qanat.spi.Options;
import dev.qanat.spi.ReadRequest;
import dev.qanat.table.Filter;
import dev.qanat.table.TableColumn;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The range of cursor values that an incremental run reads: from {@code since} up to but not including {@code until}.
 * Either may be null. Both are positions, as {@link CursorType} defines them.
 *
 * @param sinceIsInstant whether that bound is a moment, such as "2h", and not a time as the cursor writes it
 */
public record CursorRange(
        IncrementalSpec spec,
        CursorType cursorType,
        @Nullable BigDecimal since,
        @Nullable BigDecimal until,
        String zone,
        boolean sinceIsInstant,
        boolean untilIsInstant) {

    /** The range for a run whose tables have these checkpoints. It starts at their lowest watermark less the lookback. */
    static CursorRange of(
            IncrementalSpec spec, List<StoredCheckpoint> checkpoints, Options.ReadRange reach, String zone) {
        String from = reach.since() != null ? reach.since() : spec.start();
        CursorType cursorType = checkpoints.stream()
                .map(stored -> stored.get(StoredCheckpoint.CURSOR))
                .filter(Objects::nonNull)
                .findFirst()
                .map(kind -> CursorType.valueOf(kind.toUpperCase(Locale.ROOT)))
                .orElseGet(() -> CursorType.suggestedBy(from != null ? from : reach.until(), spec));
        BigDecimal since =
                from == null ? null : CursorType.parse(from, reach.since() != null ? "--since" : "start", spec);
        boolean instant = CursorType.isInstant(from);
        boolean resumes = !reach.backfill()
                && !checkpoints.isEmpty()
                && checkpoints.stream().allMatch(stored -> stored.has(StoredCheckpoint.WATERMARK));
        if (resumes) {
            BigDecimal lowest = checkpoints.stream()
                    .map(stored -> NumberCursor.lowestUnsettledWatermark(stored)
                            .filter(earlier -> spec.lookback() == null)
                            .or(() -> stored.watermark(spec))
                            .orElseThrow())
                    .min(Comparator.naturalOrder())
                    .orElseThrow();
            BigDecimal resumeAt = cursorType.minusLookback(lowest, spec);
            // A start such as 30d moves with the clock, and must not pass over rows that no run has read.
            boolean fixed =
                    since != null && Durations.parse(requireNonNull(from)).isEmpty();
            since = fixed ? resumeAt.max(instant ? cursorType.local(requireNonNull(since), zone) : since) : resumeAt;
            instant = false;
        }
        return new CursorRange(
                spec,
                cursorType,
                since,
                reach.until() == null ? null : CursorType.parse(reach.until(), "--until", spec),
                zone,
                instant,
                CursorType.isInstant(reach.until()));
    }

    /** The range that a first run would read, with this one's cursor type, unless this one starts earlier. */
    CursorRange fromStart() {
        CursorRange first = of(spec, List.of(), new Options.ReadRange(false, null, null), zone);
        // A start such as 30d moves with the clock, and may have passed rows that no run has read.
        boolean earlier = first.since == null || (since != null && first.since.compareTo(since) < 0);
        return earlier ? new CursorRange(spec, cursorType, first.since, null, zone, first.sinceIsInstant, false) : this;
    }

    /** Sets the cursor's type, once the rows have shown it. Fails if the bounds do not suit that type. */
    CursorRange withType(CursorType actual) {
        if (actual.isTime() != cursorType.isTime() && !isWhole()) {
            throw Failure.definition(
                    "Cannot read from a " + (cursorType.isTime() ? "time" : "number") + " on the cursor "
                            + Wording.quoted(spec.column())
                            + ", whose values are " + (actual.isTime() ? "times" : "numbers")
                            + ". Correct start, --since or --until; set format:"
                            + " epoch-seconds if the numbers count time; or run with --full if the column has changed.");
        }
        return new CursorRange(
                spec,
                actual,
                since != null && sinceIsInstant ? actual.local(since, zone) : since,
                until != null && untilIsInstant ? actual.local(until, zone) : until,
                zone,
                false,
                false);
    }

    /** A position as plain text, in the cursor's own terms. */
    String plain(BigDecimal position) {
        return cursorType.plain(position, spec);
    }

    boolean isWhole() {
        return since == null && until == null;
    }

    ReadRequest.Window request(LaterVersions laterVersions) {
        BigDecimal far =
                cursorType.isTime() ? CursorType.parse("9999-12-31", "", spec) : BigDecimal.valueOf(Long.MAX_VALUE);
        BigDecimal from = since == null ? BigDecimal.ZERO : since.min(inOtherZone(since, sinceIsInstant));
        BigDecimal last = until == null ? null : laterVersions.requestUntil(until);
        BigDecimal to = last == null ? far : last.max(inOtherZone(last, untilIsInstant));
        return new ReadRequest.Window(
                spec.column(),
                since == null ? null : plain(since),
                until == null ? null : plain(until),
                cursorType.type() instanceof TimestampType,
                Map.of(
                        "since",
                        cursorType.requestText(from, RoundingMode.FLOOR, spec),
                        "until",
                        cursorType.requestText(to, RoundingMode.CEILING, spec)),
                laterVersions.request(this));
    }

    /** A server whose times have no offset may heed a bound's Z or not, so it is asked for enough either way. */
    private BigDecimal inOtherZone(BigDecimal bound, boolean instant) {
        BigDecimal offset = cursorType.local(bound, zone).subtract(bound);
        return instant ? bound.add(offset) : bound.subtract(offset);
    }

    /** SQL for whether a position is in the range; null if it is null. */
    String contains(String position) {
        return "(" + position + " >= " + (since == null ? position : literal(since))
                + (until == null ? "" : " AND " + position + " < " + literal(until)) + ")";
    }

    /** A SQL literal for a position. */
    public static String literal(BigDecimal position) {
        return "CAST('" + position.toPlainString() + "' AS " + CursorType.POSITION.sql() + ")";
    }

    /** SQL for whether a table's {@code value}, in the column that the cursor was loaded into, is in the range. */
    public String containsStored(String value, Type type) {
        return contains(positionStored(value, type));
    }

    /** SQL for the position of a table's {@code value}, in the column that the cursor was loaded into. */
    public String positionStored(String value, Type type) {
        // A time with no offset was read in the source's zone on its way into a column that has one.
        String local = cursorType == CursorType.TIME && type instanceof TimestampType time && time.zoned()
                ? TimestampType.LOCAL.format("timezone(" + Sql.text(zone) + ", " + value + ")")
                : type.format(value);
        return cursorType.position(cursorType.type().parse(local, new Type.ParseOptions("UTC", true)), spec);
    }

    /** Narrows a filter to a superset of the table's rows in the range, if the column's type allows that. */
    public Filter narrow(Filter filter, TableColumn column) {
        if (since == null) {
            return filter;
        }
        if (cursorType.type() instanceof TimestampType && Types.isDateOrTime(column.type())) {
            // Two days allow for any zone, and for rounding.
            String day = CursorType.instant(since)
                    .minus(2, ChronoUnit.DAYS)
                    .toString()
                    .substring(0, 10);
            String time =
                    column.type() instanceof TimestampType stamp ? " 00:00:00" + (stamp.zoned() ? "+00" : "") : "";
            return day.compareTo("1971") < 0 ? filter : filter.and(column, ">=", day + time);
        }
        BigInteger bound = cursorType.type() instanceof DecimalType
                ? new BigDecimal(plain(since)).toBigInteger().subtract(BigInteger.ONE)
                : null;
        return bound != null && column.type() instanceof WholeType whole && whole.holds(new WholeType(bound, bound))
                ? filter.and(column, ">=", bound.toString())
                : filter;
    }
}
