package dev.qanat.checkpoint;

import static java.util.Objects.requireNonNull;

import dev.qanat.failure.Wording;
import dev.qanat.rows.BadRows;
import dev.qanat.rows.Column;
import dev.qanat.rows.Names;
import dev.qanat.rows.Origin;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.run.Run;
import dev.qanat.spi.ReadResult;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Decides which rejected rows a load retries, and which it keeps for the next run. The source will not send them again,
 * so they are stored in the checkpoint, and go through the steps in each run until they load or a newer version arrives.
 * {@link RetryReplay} runs them through the steps, and {@link RetryCollector} turns bad rows into {@link RetryRows}.
 */
final class Retries {
    /** The most rows of a stream that are kept for a retry. Older ones stay only in the history's rejects. */
    private static final int MAX_RETRY_ROWS = 10_000;

    private final LoadDefinition load;
    private final Run run;
    private final @Nullable ResumePoint resumePoint;
    private final SourceIncrement increment;
    private final @Nullable StreamState stream;
    private final RetryReplay replay;

    /** Whether the source sends rows that it has sent before. */
    private final boolean resends;

    /** The rows that earlier runs kept. */
    private RetryRows stored;

    /** The retry rows that are due, but that this batch of messages leaves for a later one. */
    private RetryRows postponed = RetryRows.NONE;

    private @Nullable Rows newRows;
    private @Nullable Rows joined;
    private boolean holdsWatermark;

    Retries(LoadDefinition load, SourceRead read, @Nullable StreamState stream) {
        this.load = load;
        this.run = load.run();
        this.resumePoint = read.resumePoint(load);
        this.increment = read.increment();
        this.stream = stream;
        this.replay = new RetryReplay(load);
        this.resends = read.refresh().happens() || load.source().incremental() != null;
        this.stored =
                resumePoint == null ? RetryRows.NONE : resumePoint.usable().retryRows();
    }

    /**
     * Takes up the rows of a stream's checkpoint as it is {@code now}, if another replica has changed them since the
     * read.
     */
    void catchUp(StoredCheckpoint now) {
        if (stream != null
                && !now.retryRows()
                        .isSameAs(requireNonNull(resumePoint).stored().retryRows())) {
            stored = now.retryRows();
        }
    }

    /** The new rows, preceded by those that are due for a retry. */
    Rows join(Rows rows) {
        newRows = rows;
        if (resumePoint == null || run.options().range().backfill()) {
            return rows;
        }
        if (joined == null) {
            RetryRows due = due(stored);
            postponed = stream == null || due.isEmpty() || stream.batch().takesRetries() ? RetryRows.NONE : due;
            // A tombstone needs its place among the rows before those of earlier runs are mixed in.
            joined = replay.join(
                    stream == null ? rows : stream.messages().withTombstones(rows),
                    increment.rows().columns(),
                    postponed.isEmpty() ? due : RetryRows.NONE,
                    resumePoint);
            joined = stream == null ? joined : stream.messages().rejectingForeign(joined);
        }
        return joined;
    }

    List<BadRows> stillBad(String mapped) {
        return replay.stillBad(mapped);
    }

    /** The retry rows that this run's rows do not supersede. */
    private RetryRows due(RetryRows retryRows) {
        if (retryRows.isEmpty() || newRows == null) {
            return retryRows;
        }
        RetryRows due = dueFromSource(retryRows.where(RetryRow.START + " = 0"), increment.readResult());
        RetryRows made = retryRows.where(RetryRow.START + " > 0");
        Origin fresh = newRows.origin();
        for (Origin origin : Stream.concat(
                        Stream.of(fresh), fresh.earlier().stream().map(BadRows::origin))
                .toList()) {
            Optional<Integer> start = replay.start(origin).filter(steps -> resends);
            if (start.isPresent()) {
                due = due.plus(
                        made.where(RetryRow.START + " = " + start.get()).notIn(origin.columns(), origin.relation()));
                made = made.where(RetryRow.START + " <> " + start.get());
            }
        }
        return due.plus(made);
    }

    /**
     * Of retry rows that start at the first step, keeps those that the source has not replaced, resent or deleted. The
     * source's own cells decide, since a step may drop a newer version, or make other rows of it, before any key is
     * compared.
     */
    private RetryRows dueFromSource(RetryRows retryRows, ReadResult read) {
        Origin origin = read.rows().origin();
        // The origin also has the rows outside the window, which no step sees.
        String arrived = "%s WHERE %s IN (SELECT %2$s FROM %s)"
                .formatted(origin.relation(), Rows.ROW, read.rows().relation());
        RetryRows due = resends ? retryRows.notIn(origin.columns(), arrived) : retryRows;
        List<List<String>> identities = new ArrayList<>(List.of(read.key()));
        identities.addAll(load.identities(requireNonNull(resumePoint).key()));
        identities.removeIf(names -> names.isEmpty() || !AbsentFields.hasColumns(origin.columns(), names));
        for (List<String> identity : identities) {
            List<Column> columns = identity.stream()
                    .map(name -> Names.require(name, origin.columns(), Column::name, "the rows"))
                    .toList();
            String known =
                    Sql.each(columns.size(), "", i -> " AND " + columns.get(i).text() + " IS NOT NULL");
            due = due.notIn(columns, arrived + known);
        }
        ReadResult.Recheck recheck = load.destination().deletesMissing() ? read.recheck() : null;
        return recheck == null || read.key().isEmpty() || due.isEmpty() ? due : stillInSource(due, read.key(), recheck);
    }

    private RetryRows stillInSource(RetryRows retryRows, List<String> sourceKey, ReadResult.Recheck source) {
        String keys = run.workspace()
                .table("FROM " + retryRows.cells(sourceKey) + " WHERE list_count(cells) = " + sourceKey.size());
        String present = source.present(
                sourceKey,
                "SELECT DISTINCT " + Sql.each(sourceKey.size(), ", ", i -> "cells[" + (i + 1) + "] AS c" + i) + " FROM "
                        + keys);
        return retryRows.where("n NOT IN (SELECT n FROM %s ANTI JOIN (SELECT [%s] AS cells FROM %s) USING (cells))"
                .formatted(keys, Sql.columns(sourceKey.size()), present));
    }

    /** The rows for the next run to retry. The parameters are those of {@link LoadCheckpoint#save}. */
    RetryRows next(@Nullable String mapped, List<BadRows> bad, @Nullable String key) {
        if (stream == null) {
            return collect(bad, key);
        }
        if (stream.isLoaded()) {
            return stored;
        }
        RetryRows waiting = mapped == null ? postponed : withoutSuperseded(postponed, mapped, key);
        List<BadRows> latest = bad.stream()
                .map(rows -> key != null
                                && rows.origin()
                                        .hasSameSource(requireNonNull(joined).origin())
                        ? withoutLaterMessage(rows, requireNonNull(mapped), key)
                        : rows)
                .toList();
        return capped(waiting.plus(collect(latest, key)));
    }

    /** The rows to retry after a backfill or a correction, which change only some of those {@code before}. */
    RetryRows amended(RetryRows before, String mapped, List<BadRows> bad, @Nullable String key) {
        RetryRows left = withoutSuperseded(before, mapped, key);
        return run.dataflow().corrects() == null ? due(left).plus(collect(bad, key)) : left;
    }

    /** Whether the watermark must stay where it is, as some bad rows can be retried only by reading them again. */
    boolean holdsWatermark() {
        return holdsWatermark;
    }

    /** This run's rejects, and the retry rows that had to wait. */
    private RetryRows collect(List<BadRows> bad, @Nullable String key) {
        if (newRows == null || resumePoint == null) {
            return replay.waiting();
        }
        Set<String> known = new HashSet<>(resumePoint.usable().columns().keySet());
        increment.rows().columns().forEach(column -> known.add(column.name()));
        boolean versioned = !increment.readResult().key().isEmpty()
                || load.identities(resumePoint.key()).stream()
                        .anyMatch(names -> names.stream().allMatch(name -> Names.has(name, known)));
        replay.recordSource(increment.rows(), newRows);
        RetryCollector collector = new RetryCollector(load, replay, key, versioned);
        bad.forEach(collector::add);
        newRows.origin().earlier().forEach(collector::addStopped);
        holdsWatermark = collector.needsRereading();
        return replay.waiting().plus(collector.rows(newRows.notation()));
    }

    /** Drops the retry rows that a backfill, a correction or a later message has replaced with another version. */
    private RetryRows withoutSuperseded(RetryRows retryRows, String mapped, @Nullable String key) {
        String loaded = key == null
                ? "false"
                : "%s IN (SELECT %s FROM %s WHERE %s IS NULL)".formatted(RetryRow.KEY, key, mapped, Rows.PROBLEM);
        // With no key to go by, corrections stand for all the rows that were rejected.
        String corrected = run.dataflow().corrects() == null
                ? "false"
                : RetryRow.TRACED + " OR " + RetryRow.START + " = "
                        + load.lineage().stepsUpToLastNewRows();
        return retryRows.where(
                "CASE WHEN %s IS NULL THEN %s ELSE %s END IS NOT true".formatted(RetryRow.KEY, corrected, loaded));
    }

    /** Drops the bad rows whose key a later message has too. {@code key} is SQL for a row's key. */
    private static BadRows withoutLaterMessage(BadRows bad, String mapped, String key) {
        return new BadRows(
                bad.workspace(),
                bad.workspace().view("""
                                FROM %s WHERE %s NOT IN (SELECT %2$s FROM %s WHERE c0 IS NOT NULL
                                    QUALIFY %2$s < max(%2$s) OVER (PARTITION BY %s))""".formatted(bad.relation(), Rows.ROW, mapped, key)),
                bad.origin());
    }

    private RetryRows capped(RetryRows retryRows) {
        if (retryRows.count() > MAX_RETRY_ROWS) {
            LoggerFactory.getLogger(Retries.class)
                    .warn(
                            "{}: {} will not be tried again, as {} newer ones wait. qanat rejects --load can load them.",
                            run.dataflow().name(),
                            Wording.count(retryRows.count() - MAX_RETRY_ROWS, "rejected row"),
                            Wording.number(MAX_RETRY_ROWS));
        }
        return retryRows.last(MAX_RETRY_ROWS);
    }
}
