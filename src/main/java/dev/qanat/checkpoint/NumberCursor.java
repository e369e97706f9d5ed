package dev.qanat.checkpoint;

import dev.qanat.rows.Json;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Comparator;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The default lookback on a cursor that is a number. Many such numbers count time, in a unit that their size gives away.
 * Taking a plain counter for one of them only makes a run read more than it needs.
 */
final class NumberCursor {
    private static final Duration LOOKBACK = Duration.ofHours(1);
    private static final BigDecimal COUNTER_LOOKBACK = BigDecimal.valueOf(1000);

    /** The digits of the seconds since 1970, from 2001 to 2286. Each further digit makes the unit ten times finer. */
    private static final int EPOCH_DIGITS = 10;

    private static final String DIGITS = "uuuuMMddHHmmssSSS";
    private static final DateTimeFormatter CALENDAR = DateTimeFormatter.ofPattern(DIGITS, Locale.ROOT);

    private NumberCursor() {}

    /** Where a run starts: 1,000 below the watermark, or an hour before it in any unit that it may count, if that is lower. */
    static BigDecimal minusLookback(BigDecimal watermark) {
        BigDecimal hour = BigDecimal.valueOf(LOOKBACK.toSeconds()).movePointRight(digits(watermark) - EPOCH_DIGITS);
        BigDecimal counted = watermark.subtract(hour.max(COUNTER_LOOKBACK));
        return calendar(watermark)
                .map(time -> written(time.minus(LOOKBACK), digits(watermark)).min(counted))
                .orElse(counted);
    }

    /** The current time in the format of {@code value}, if that is a recent time such as 1735689600000 or 20250101. */
    static Optional<BigDecimal> now(BigDecimal value, String zone) {
        int finer = digits(value) - EPOCH_DIGITS;
        Instant now = Instant.now();
        return Stream.of(
                        calendar(value)
                                .map(time -> written(LocalDateTime.ofInstant(now, ZoneId.of(zone)), digits(value))),
                        Optional.of(BigDecimal.valueOf(now.toEpochMilli(), 3).movePointRight(finer))
                                .filter(epoch -> finer >= 0 && finer % 3 == 0))
                .flatMap(Optional::stream)
                .filter(present -> value.compareTo(present) <= 0)
                .findFirst();
    }

    private static int digits(BigDecimal value) {
        return value.precision() - value.scale();
    }

    /** The time that a number spells from the year down, to the month or to anything finer. */
    private static Optional<LocalDateTime> calendar(BigDecimal value) {
        String text = value.toBigInteger().toString();
        if (!text.matches("20\\d\\d((\\d\\d){1,5}|\\d{13,})")) {
            return Optional.empty();
        }
        String rest = "00000101000000000".substring(Math.min(text.length(), DIGITS.length()));
        try {
            return Optional.of(LocalDateTime.parse((text + rest).substring(0, DIGITS.length()), CALENDAR));
        } catch (DateTimeParseException noTime) {
            return Optional.empty();
        }
    }

    private static BigDecimal written(LocalDateTime time, int digits) {
        return new BigDecimal(CALENDAR.format(time))
                .movePointRight(digits - DIGITS.length())
                .setScale(0, RoundingMode.FLOOR);
    }

    /**
     * The lowest earlier watermark above which a commit may still be on its way. A sequence or a row version can run far past an
     * open transaction, so what a run found is read again until an hour has passed.
     */
    static Optional<BigDecimal> lowestUnsettledWatermark(StoredCheckpoint stored) {
        return stored.map(StoredCheckpoint.UNSETTLED).values().stream()
                .map(BigDecimal::new)
                .min(Comparator.naturalOrder());
    }

    /** The {@link StoredCheckpoint#UNSETTLED} entry after a run that moved on from the watermark {@code passed}. */
    static Optional<String> unsettledAfter(StoredCheckpoint stored, Instant began, Optional<BigDecimal> passed) {
        Map<String, String> watermarks = stored.map(StoredCheckpoint.UNSETTLED);
        watermarks.keySet().removeIf(settled -> Instant.parse(settled).isBefore(began));
        // Keeping one watermark for each quarter of an hour keeps the entry short.
        long quarter = LOOKBACK.toSeconds() / 4;
        Instant settled =
                Instant.ofEpochSecond((Instant.now().plus(LOOKBACK).getEpochSecond() / quarter + 1) * quarter);
        passed.ifPresent(watermark -> watermarks.putIfAbsent(settled.toString(), watermark.toPlainString()));
        return watermarks.isEmpty() ? Optional.empty() : Optional.of(Json.write(watermarks));
    }
}
