package dev.qanat.checkpoint;

import dev.qanat.definition.FieldSpec;
import dev.qanat.definition.SourceSpec;
import dev.qanat.failure.Wording;
import dev.qanat.rows.Json;
import dev.qanat.table.Table;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Detects whether earlier runs' rows are out of date or missing, and stores fingerprints for the next run's check. */
public final class OlderRows {
    /** Stored in place of the definition's fingerprint, so that the next run makes a {@link FullRefresh}. */
    private static final String OVERDUE = "overdue";

    private final LoadDefinition load;
    private final FullRefresh refresh;
    private final @Nullable ResumePoint resumePoint;
    private final SourceIncrement increment;

    /** For each column of the table, a digest of how this run fills it; empty for one that it leaves alone. */
    private final Map<String, String> columnFingerprints = new LinkedHashMap<>();

    private @Nullable String tail;

    OlderRows(LoadDefinition load, SourceRead read) {
        this.load = load;
        this.refresh = read.refresh();
        this.resumePoint = read.resumePoint(load);
        this.increment = read.increment();
    }

    /** Whether rows from before the window, or files that the table has had, were read again for a {@link FullRefresh}. */
    public boolean areReadAgain() {
        return refresh.happens();
    }

    /** How many rows the table has lost since the last run. */
    public long lost() {
        return resumePoint == null ? 0 : resumePoint.rows().lost();
    }

    /** Records that a table's {@code column} is filled from the query's column {@code from}. */
    public void recordMapping(Table table, String column, String from, FieldSpec field) {
        if (resumePoint != null) {
            table.columns().forEach(each -> columnFingerprints.putIfAbsent(each.name(), ""));
            columnFingerprints.put(
                    column,
                    load.fingerprint().digest(from, field, increment.rows().columns()));
        }
    }

    /** Whether this run fills a column that earlier ones left empty, or filled in another way. */
    public boolean fillsDifferently(String column) {
        Table before = resumePoint == null ? null : resumePoint.table();
        if (resumePoint == null
                || before == null
                || columnFingerprints.getOrDefault(column, "").isEmpty()) {
            return false;
        }
        Map<String, String> earlier = resumePoint.stored().map(StoredCheckpoint.COLUMN_FINGERPRINTS);
        return before.find(column).isEmpty()
                || (!earlier.isEmpty() && !Objects.equals(earlier.get(column), columnFingerprints.get(column)));
    }

    /** The columns that older rows lack, if this run did not see that in time to read them, and the next one can. */
    private List<String> unfilledColumns() {
        SourceSpec source = load.source();
        boolean resumed = resumePoint != null && resumePoint.usable().has(StoredCheckpoint.WATERMARK);
        return resumed && !source.picksNew() && !source.movesInput() && !areReadAgain()
                ? columnFingerprints.keySet().stream()
                        .filter(this::fillsDifferently)
                        .toList()
                : List.of();
    }

    /** The description that the last run gave to {@link #keepTail}, if it read the same source. */
    public Optional<String> tail() {
        return Optional.ofNullable(resumePoint)
                .filter(found -> found.sourceDigest().equals(found.stored().get(StoredCheckpoint.SOURCE)))
                .map(found -> found.stored().get(StoredCheckpoint.TAIL));
    }

    /** Keeps for the next run a description of the rows that it will read again. */
    public void keepTail(String description) {
        tail = description;
    }

    /** Notes on the older rows, for the run's summary. */
    public List<String> notes() {
        List<String> notes = new ArrayList<>(refresh.note().stream().toList());
        if (resumePoint != null && lost() > 0 && refresh.reason() == null) {
            notes.add(
                    resumePoint.usable().has(StoredCheckpoint.SOURCE)
                            ? "Someone has deleted " + Wording.count(lost(), "row")
                                    + " of the table since the last run. --full loads all again."
                            : "Read the whole source, because "
                                    + resumePoint.rows().loss() + ".");
        }
        List<String> unfilledColumns = unfilledColumns();
        if (!unfilledColumns.isEmpty()) {
            notes.add("The next run reads the whole source, to fill " + Wording.list(unfilledColumns)
                    + " in older rows.");
        }
        return notes;
    }

    /** Records in a new checkpoint's entries how the table's rows were made. */
    void saveTo(Map<String, String> entries) {
        if (tail != null) {
            entries.put(StoredCheckpoint.TAIL, tail);
        } else if (areReadAgain()) {
            entries.remove(StoredCheckpoint.TAIL);
        }
        if (!unfilledColumns().isEmpty()) {
            entries.put(StoredCheckpoint.FINGERPRINT, OVERDUE);
            return;
        }
        entries.put(StoredCheckpoint.FINGERPRINT, load.fingerprint().digest());
        if (!columnFingerprints.isEmpty()) {
            entries.put(StoredCheckpoint.COLUMN_FINGERPRINTS, Json.write(columnFingerprints));
        }
        if (refresh.reason() != null && FullRefresh.OTHER_LAYOUT.equals(refresh.obstacle())) {
            entries.put(StoredCheckpoint.LAYOUTS, "mixed");
        }
    }
}
