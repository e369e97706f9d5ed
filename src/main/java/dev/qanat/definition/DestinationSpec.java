package dev.qanat.definition;

import static java.util.Objects.requireNonNullElse;

import dev.qanat.definition.bind.Doc;
import dev.qanat.definition.bind.Inline;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where a query's rows go, and how they are written. */
public record DestinationSpec(
        @Inline(missing = "The destination needs table, or file.")
        Place place,

        @Doc("Whether a missing table is created; true by default.") @Nullable
        Boolean create,

        @Doc("The destination columns that identify a row.") List<String> key,

        @Doc("How rows are written; upsert by default where there is a key.") @Nullable
        Mode mode,

        @Doc("Deletes, or marks, the rows that the source no longer has.") @Nullable
        DeleteMissing deleteMissing,

        @Doc("Deletes the rows for which the source meets this condition.") @Nullable
        String deleteWhen,

        @Doc("Limits the load to the rows with these values.")
        Map<String, String> scope,

        @Doc("Makes these rows replace the children of each parent that was read.") @Nullable
        Parent parent,

        @Doc("Destination columns and what feeds them; null leaves one alone.")
        Map<String, @Nullable FieldSpec> fields,

        @Doc("The primary name: a label that need not be unique.") @Nullable
        Name name,

        @Doc("A GUID column, generated for new rows unless the source feeds it.") @Nullable
        String id,

        @Doc("Columns for the times at which a row was created and last changed.") @Nullable
        Audit audit,

        @Doc("Which of several differing rows with one key is loaded; error by default.") @Nullable
        Duplicates duplicates,

        @Doc("Whether columns may be added and widened; fixed by default.") @Nullable
        Schema schema,

        @Doc("Whether a bad row stops the run or is set aside; fail by default.") @Nullable
        OnBadRows badRows,

        @Doc("The most rows that may be set aside: a count or a share. The default is 10%, and at least ten.") @Nullable
        String maxRejects,

        @Doc("The most rows that a run may delete: a count or a share.") @Nullable
        String maxDeletes,

        @Doc("Accepts rounding to the columns' scale.") boolean round,

        @Doc(value = "SQL to run in the load's transaction, before comparing.", statements = true)
        List<String> before,

        @Doc(value = "SQL to run in the load's transaction, after writing.", statements = true)
        List<String> after) {

    /** What the rows go into. */
    public sealed interface Place {}

    /** A file, which is written whole. */
    public record ToFile(
            @Doc(value = "A csv, xlsx, jsonl or parquet file, in place of a table.", picks = true)
            String file) implements Place {}

    /** A table of a connection. */
    public record ToTable(
            @Doc("The name of a connection; local by default.") @Nullable
            String connection,

            @Doc(value = "The table, perhaps after its schema.", picks = true)
            String table)
            implements Place {}

    /** How rows are written. */
    public enum Mode {
        APPEND,
        REPLACE,
        UPSERT,
        INSERT,
        UPDATE,
        HISTORY
    }

    /** Which of several differing rows with one key is loaded. */
    public enum Duplicates {
        ERROR,
        FIRST,
        LAST
    }

    /** Whether the table may be altered. */
    public enum Schema {
        FIXED,
        EVOLVE
    }

    /** What a bad row does to the run. */
    public enum OnBadRows {
        FAIL,
        REJECT
    }

    /** What happens to rows that the source no longer has. */
    public record DeleteMissing(
            @Doc(value = "Whether missing rows are deleted.", shorthand = true) @Nullable
            Boolean enabled,

            @Doc("A boolean or timestamp column that marks a row instead.") @Nullable
            String mark) {}

    /** The query whose rows own these. */
    public record Parent(
            @Doc("The parents' query.") String query,

            @Doc("This table's columns that hold the parent's key.")
            List<String> key) {}

    /** The primary name. */
    public record Name(
            @Doc("The column for the label.") String field,
            @Doc("An expression for the label.") String from) {}

    /** The audit columns. */
    public record Audit(
            @Doc("Set when a row is inserted.") @Nullable String created,

            @Doc("Set when a row is inserted or changed.") @Nullable
            String modified) {}

    public String connectionName() {
        return place instanceof ToTable table
                ? requireNonNullElse(table.connection(), ConnectionSpec.LOCAL)
                : ConnectionSpec.FILES;
    }

    public boolean isFile() {
        return place instanceof ToFile;
    }

    /** The table's name, or the file's path. */
    public String target() {
        return place instanceof ToTable table ? table.table() : ((ToFile) place).file();
    }

    /** Whether the destination is a file that is overwritten completely, columns included. */
    public boolean replacesFile() {
        return isFile() && key.isEmpty() && scope.isEmpty() && (mode == null || mode == Mode.REPLACE);
    }

    public boolean deletesMissing() {
        return deleteMissing != null && !Boolean.FALSE.equals(deleteMissing.enabled());
    }

    /** The column that marks a row as deleted, if rows are not really deleted. */
    public Optional<String> mark() {
        return Optional.ofNullable(deleteMissing).map(DeleteMissing::mark);
    }

    /** The tables that fields look into. */
    public Set<String> lookupTables() {
        return fields.values().stream()
                .filter(Objects::nonNull)
                .flatMap(field -> Stream.ofNullable(field.lookup()))
                .flatMap(LookupSpec::tableNames)
                .collect(Collectors.toSet());
    }
}
