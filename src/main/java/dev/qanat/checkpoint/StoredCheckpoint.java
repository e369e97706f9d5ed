package dev.qanat.checkpoint;

import static java.util.Objects.requireNonNull;

import dev.qanat.definition.IncrementalSpec;
import dev.qanat.definition.Query;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.rows.Json;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One load's checkpoint as {@code qanat_state} stores it: its watermark, loaded files or offsets, and rows to retry.
 *
 * @param entries by name: the constants below, of which those with a colon take a suffix, and the source's own
 * @param retryRows the rows to retry, which are stored as "retry:" with a number
 */
record StoredCheckpoint(Map<String, String> entries, RetryRows retryRows) {
    static final StoredCheckpoint NONE = new StoredCheckpoint(Map.of());

    /** A digest of the settings that identify the source. */
    static final String SOURCE = "source";

    /** The highest cursor value that has been read, as plain text. {@link LoadCheckpoint#save} saves it. */
    static final String WATERMARK = "watermark";

    /** The watermark's {@link CursorType}. */
    static final String CURSOR = "cursor";

    /** Whether the table was loaded by a key. */
    static final String KEYED = "keyed";

    /** The names and types of the source's columns. */
    static final String COLUMNS = "columns";

    /** The fields that were absent from some batch of messages. */
    static final String OPTIONAL = "optional";

    /**
     * Earlier watermarks above which a commit may still arrive, by the time until which runs must start from each; see
     * {@link NumberCursor}.
     */
    static final String UNSETTLED = "unsettled";

    /** The row count that the last run left; see {@link RowCount}. */
    static final String ROWS = "rows";

    /** The digest of the {@link DefinitionFingerprint}. */
    static final String FINGERPRINT = "recipe";

    /** For each of the table's columns, a digest of how it is filled. */
    static final String COLUMN_FINGERPRINTS = "feeds";

    /** For a table with no key, a description of the rows that the next run's lookback reads again. */
    static final String TAIL = "tail";

    /** Set once the loaded files are known to differ in their columns, which rules out a {@link FullRefresh}. */
    static final String LAYOUTS = "layouts";

    /** With a query's name: the column types that its steps found. */
    static final String STEPS = "steps:";

    static final String RETRY = "retry:";

    /** A digest of the steps and the scope, by which a {@link CheckpointHandover} knows a renamed load. */
    static final String DEFINITION = "definition";

    private static final Set<String> RESERVED = Set.of(
            SOURCE,
            WATERMARK,
            CURSOR,
            KEYED,
            COLUMNS,
            OPTIONAL,
            UNSETTLED,
            ROWS,
            FINGERPRINT,
            COLUMN_FINGERPRINTS,
            TAIL,
            LAYOUTS,
            DEFINITION);

    StoredCheckpoint(Map<String, String> entries) {
        this(entries, RetryRows.NONE);
    }

    boolean isEmpty() {
        return entries.isEmpty() && retryRows.isEmpty();
    }

    boolean isSameAs(StoredCheckpoint other) {
        return entries.equals(other.entries) && retryRows.isSameAs(other.retryRows);
    }

    @Nullable
    String get(String name) {
        return entries.get(name);
    }

    boolean has(String name) {
        return get(name) != null;
    }

    /** The watermark as a position, if there is one. */
    Optional<BigDecimal> watermark(IncrementalSpec spec) {
        return Optional.ofNullable(get(WATERMARK))
                .map(text -> CursorType.parse(text, "the watermark in qanat_state", spec));
    }

    /** The types of the source's columns, by name. */
    Map<String, String> columns() {
        return map(COLUMNS);
    }

    /** The stored form of {@code StepTrace.types}. */
    @SuppressWarnings("unchecked")
    Map<String, Map<String, String>> stepTypes(Query query) {
        return (Map<String, Map<String, String>>)
                requireNonNull(Json.read(entries.getOrDefault(STEPS + query.name(), "{}")));
    }

    /** An entry that is a JSON object of texts, in its order; empty if there is none. */
    Map<String, String> map(String name) {
        Map<String, String> texts = new LinkedHashMap<>();
        ((Map<?, ?>) requireNonNull(Json.read(entries.getOrDefault(name, "{}"))))
                .forEach((key, text) -> texts.put((String) key, (String) text));
        return texts;
    }

    /** Whether an entry name is reserved for Qanat, and so is not part of the source's own checkpoint. */
    static boolean isReserved(String name) {
        return RESERVED.contains(name) || name.startsWith(STEPS) || name.startsWith(RETRY);
    }

    boolean wasKeyed() {
        return "true".equals(get(KEYED));
    }

    /** The entries of the source's own checkpoint, in a map that the caller may change. */
    Map<String, String> sourceEntries() {
        Map<String, String> own = new HashMap<>(entries);
        own.keySet().removeIf(StoredCheckpoint::isReserved);
        return own;
    }

    /** Replaces the source's entries. Fails if one of them has a reserved name. */
    StoredCheckpoint withSourceEntries(Map<String, String> own) {
        own.keySet().stream().filter(StoredCheckpoint::isReserved).findFirst().ifPresent(name -> {
            throw Failure.definition("Cannot save the source's checkpoint: the entry " + Wording.quoted(name)
                    + " is Qanat's own. Its connector must use another name.");
        });
        Map<String, String> all = new HashMap<>(entries);
        all.keySet().removeIf(name -> !isReserved(name));
        all.putAll(own);
        return new StoredCheckpoint(all, retryRows);
    }
}
