package dev.qanat.checkpoint;

import dev.qanat.definition.SourceSpec;
import dev.qanat.failure.Wording;
import dev.qanat.rows.Column;
import dev.qanat.rows.Names;
import dev.qanat.table.Table;
import dev.qanat.table.TableColumn;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Whether a run must read its whole source although its tables have checkpoints, because the rows of earlier runs are
 * gone or out of date. Unlike {@code --full}, it deletes nothing outside the usual window, since a source may have
 * purged its old rows.
 *
 * @param reason why a refresh is needed; null if it is not
 * @param obstacle why a refresh is impossible; null if it is possible
 */
record FullRefresh(@Nullable String reason, @Nullable String obstacle) {
    static final FullRefresh NONE = new FullRefresh(null, null);

    /** The steps that suit today's files would garble the rows of older ones. */
    static final String OTHER_LAYOUT = "earlier files have other columns";

    /** With no cursor to order them, the rows of earlier files would overwrite those loaded from the missing ones. */
    static final String FILES_GONE = "some of the later files are gone";

    /** Decides for one load. {@code read} is the source's columns, or empty if it is unread or gave no rows. */
    static FullRefresh of(ResumePoint resumePoint, List<Column> read) {
        StoredCheckpoint stored = resumePoint.usable();
        Table table = resumePoint.table();
        if (table == null || !stored.has(StoredCheckpoint.SOURCE)) {
            return NONE;
        }
        return new FullRefresh(
                reason(resumePoint, table, read), obstacle(resumePoint.load().source(), stored, read));
    }

    private static @Nullable String reason(ResumePoint resumePoint, Table table, List<Column> read) {
        if (resumePoint.rows().needsFullRefresh()) {
            return resumePoint.rows().loss();
        }
        DefinitionFingerprint fingerprint = resumePoint.load().fingerprint();
        String digest = resumePoint.usable().get(StoredCheckpoint.FINGERPRINT);
        if (digest != null && !digest.equals(fingerprint.digest())) {
            return "the dataflow has changed";
        }
        return unfilledColumn(fingerprint, resumePoint.usable(), table, read)
                .map(column -> "older rows lack " + Wording.quoted(column))
                .orElse(null);
    }

    private static @Nullable String obstacle(SourceSpec source, StoredCheckpoint stored, List<Column> read) {
        Set<String> earlier = stored.columns().keySet();
        boolean mixed = source.picksNew()
                && (stored.has(StoredCheckpoint.LAYOUTS)
                        || (!read.isEmpty() && !AbsentFields.hasColumns(read, earlier)));
        if (source.isStream()) {
            return "its messages are not sent again";
        }
        return source.movesInput() ? "its files have been moved" : mixed ? OTHER_LAYOUT : null;
    }

    /** A column that this run may fill and that earlier ones did not, whether it is new to the source or to the table. */
    private static Optional<String> unfilledColumn(
            DefinitionFingerprint fingerprint, StoredCheckpoint stored, Table table, List<Column> read) {
        Map<String, String> columnFingerprints = stored.map(StoredCheckpoint.COLUMN_FINGERPRINTS);
        Set<String> known = stored.columns().keySet();
        List<String> had = known.isEmpty() ? TableColumn.names(table.columns()) : List.copyOf(known);
        SourceSpec source = fingerprint.load().source();
        Stream<String> added = TableColumn.names(table.columns()).stream()
                .filter(name -> !columnFingerprints.isEmpty() && !columnFingerprints.containsKey(name))
                .filter(name -> isAmong(name, known) || fingerprint.mentions(name));
        Stream<String> dropped = columnFingerprints.keySet().stream()
                .filter(name -> fingerprint.evolves()
                        && !"".equals(columnFingerprints.get(name))
                        && table.find(name).isEmpty());
        // A column that is new in a file or a message is in no older one, so reading again would not fill it.
        Stream<String> gained = read.stream()
                .map(Column::name)
                .filter(name -> source.incremental() != null && !source.picksNew())
                .filter(name -> !isAmong(name, had)
                        && (fingerprint.addsColumns() || table.find(name).isPresent()));
        return Stream.of(added, dropped, gained).flatMap(names -> names).findFirst();
    }

    private static boolean isAmong(String name, Collection<String> names) {
        return names.stream().map(Names::loose).anyMatch(Names.loose(name)::equals);
    }

    boolean happens() {
        return reason != null && obstacle == null;
    }

    FullRefresh prevented(String why) {
        return new FullRefresh(reason, why);
    }

    /** The note for the run's summary, if a refresh is needed. */
    Optional<String> note() {
        return Optional.ofNullable(reason)
                .map(why -> obstacle == null
                        ? "Read the whole source, because " + why + "."
                        : "Older rows stay as they are, though " + why + ": the source cannot be read again, as "
                                + obstacle + ".");
    }
}
