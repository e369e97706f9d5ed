package dev.qanat.load.diff;

import static java.util.stream.Collectors.joining;

import dev.qanat.load.map.TableMapping;
import dev.qanat.rows.Column;
import dev.qanat.rows.Converter;
import dev.qanat.rows.Json;
import dev.qanat.rows.PlainFile;
import dev.qanat.rows.Rows;
import dev.qanat.rows.type.TextType;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An MD5 hash of each row: of its line if the file's columns are all loaded, and otherwise of its values' text. */
record RowHashes(TableMapping mapping, Rows rows, @Nullable PlainFile file) {
    static final String DIGEST = Rows.HIDDEN + "digest";

    static RowHashes of(TableMapping mapping, Converter converter) {
        return new RowHashes(
                mapping,
                converter.rows(),
                FilePassthrough.file(mapping, converter)
                        .filter(file -> !file.layout().broken())
                        .orElse(null));
    }

    /** The settings, besides the mapping, that decide which values a hashed text converts to. */
    List<Object> basis() {
        return file == null
                ? mapping.columnMappings().stream()
                        .<Object>map(columnMapping -> rows.notation(columnMapping.source()))
                        .toList()
                : List.of(rows.notation(), file.layout().separator(), Json.write(file.columns()));
    }

    /** A relation with {@link Rows#ROW}, {@link #DIGEST}, and what {@link #rows(String)} needs. */
    String relation() {
        return "(SELECT *, CAST(md5_number(%s) AS UUID) AS %s FROM %s)"
                .formatted(
                        file == null ? texts() : PlainFile.LINE, DIGEST, file == null ? rows.relation() : file.lines());
    }

    /** A NUL character separates the values, and marks a null. */
    private String texts() {
        return Stream.concat(
                        Stream.of(Column.of(Rows.PROBLEM, TextType.ANY)),
                        mapping.columnMappings().stream()
                                .filter(columnMapping -> !columnMapping.input().generated())
                                .map(columnMapping -> columnMapping.source())
                                // Where a step has merged sources, one text may have several values.
                                .flatMap(source -> source.written() != null && source.isInferred()
                                        ? Stream.of(source, Column.of(source.name(), source.type()))
                                        : Stream.of(source)))
                .map(column -> column.written() == null
                                && column.type() instanceof TextType text
                                && text.traits().contains(TextType.Trait.NO_NUL)
                        ? column.text()
                        : "replace(" + column.text() + ", chr(0), chr(0) || '0')")
                .map(text -> "coalesce(" + text + ", chr(0) || 'n')")
                .collect(joining(", chr(0) || ',', ", "concat(", ")"));
    }

    /** The rows that are in a part of {@link #relation}. */
    Rows rows(String part) {
        return file == null ? rows.derive("FROM " + part, rows.columns()) : file.some(rows, part);
    }

    /** A query for each row's key, and its {@code digest}. */
    String entries() {
        return file == null
                ? ChangeCandidates.keys(mapping, rows(relation()), ", " + DIGEST + " AS digest")
                : "FROM (%s) POSITIONAL JOIN (SELECT %s AS digest FROM %s)"
                        .formatted(ChangeCandidates.keys(mapping, rows, ""), DIGEST, relation());
    }
}
