package dev.qanat.load.diff;

import dev.qanat.load.map.ColumnMapping;
import dev.qanat.load.map.TableMapping;
import dev.qanat.rows.Column;
import dev.qanat.rows.Converter;
import dev.qanat.rows.Derivation;
import dev.qanat.rows.PlainFile;
import dev.qanat.rows.RemoteRows;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.table.Tables;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Hashes of the rows as they are before the conversion, and before the steps of their {@link Derivation}. A plain file's
 * lines are hashed without being parsed, unless that would take in a column that nothing uses.
 *
 * @param inputs the base's columns on which the loaded values depend
 */
record SourceHashes(
        TableMapping mapping,
        Tables tables,
        Converter converter,
        Derivation derivation,
        List<Column> inputs,
        @Nullable PlainFile file,
        String basis)
        implements RowHashes {
    /** Empty unless it is known what the steps and the conversion do. Fails if a column's format is ambiguous. */
    static Optional<SourceHashes> of(TableMapping mapping, Tables tables, Converter converter) {
        Rows rows = converter.rows();
        Derivation derivation = rows.derivation().orElse(null);
        if (derivation == null) {
            return Optional.empty();
        }
        List<ColumnMapping> fed = mapping.columnMappings().stream()
                .filter(column -> !column.input().generated())
                .toList();
        Rows base = derivation.base();
        List<Column> inputs =
                derivation.inputs(fed.stream().map(ColumnMapping::source).toList());
        PlainFile file = base.plainFile()
                .filter(found -> !found.layout().broken() && inputs.equals(base.columns()))
                .orElse(null);
        List<String> settings = new ArrayList<>();
        settings.add(file == null ? "values" : "lines with " + file.layout().separator());
        inputs.forEach(column -> settings.add(describe(column)));
        Converter reading = converter.settled();
        for (ColumnMapping column : fed) {
            Column source = column.source();
            settings.add(describe(source) + reading.plain(source, column.type()) + rows.notation(source));
        }
        return derivation
                .fingerprint(settings)
                .map(text -> new SourceHashes(
                        mapping, tables, converter, derivation, inputs, file, RowHashes.basis(mapping, List.of(text))));
    }

    private static String describe(Column column) {
        return column.sql() + column.type().sql() + column.type().label() + column.written();
    }

    @Override
    public long count() {
        return derivation.base().estimate();
    }

    @Override
    public String relation() {
        return file != null
                ? "(SELECT *, CAST(md5_number(%s) AS UUID) AS %s FROM %s)"
                        .formatted(PlainFile.LINE, DIGEST, file.lines())
                : withDigests(
                        remote().map(RemoteRows::all).orElse(derivation.base().relation()));
    }

    Optional<RemoteRows> remote() {
        return derivation.base().remoteRows();
    }

    /** Adds {@link #DIGEST} to a relation with the base's columns. */
    String withDigests(String relation) {
        return "(SELECT *, %s AS %s FROM %s)".formatted(RowHashes.digest(values()), DIGEST, relation);
    }

    private String version() {
        return remote().isPresent() ? RemoteRows.VERSION : "NULL";
    }

    private List<String> values() {
        return Stream.concat(
                        Stream.of(Rows.PROBLEM),
                        inputs.stream()
                                .flatMap(column -> Stream.concat(
                                        Stream.of(RowHashes.exactly(column.type(), column.sql())),
                                        Stream.ofNullable(column.written()))))
                .toList();
    }

    /** The rows' order matters only where it gives them their ids. */
    @Override
    public boolean needsNumbers() {
        return mapping.hasIdentity();
    }

    @Override
    public Optional<Part> converted(String part) {
        Rows base = derivation.base();
        Rows some = file == null
                ? base.derive("SELECT * EXCLUDE (" + DIGEST + ") FROM " + part, base.columns())
                : file.some(base, part);
        return ChangeCandidates.converted(
                        mapping, tables, converter.forPart(converter.rows().fromPart(some)))
                .map(rows -> new Part(rows, RowHashes.hashes(part, version())));
    }

    @Override
    public String entries() {
        String keys = Sql.columns(mapping.keySize());
        if (file == null && !derivation.filters()) {
            // One pass gives both: the digest rides through the steps in place of the row's number.
            String both = "{digest: %s, version: CAST(%s AS UUID)}".formatted(DIGEST, version());
            return "SELECT %s, unnest(%s) FROM (%s)"
                    .formatted(keys, Rows.ROW, ChangeCandidates.taggedKeys(mapping, converter, relation(), both));
        }
        String converted = ChangeCandidates.keys(mapping, converter);
        String hashes = RowHashes.hashes(relation(), version());
        return derivation.filters()
                ? "SELECT %s, digest, version FROM %s LEFT JOIN (%s) USING (%s)"
                        .formatted(keys, hashes, converted, Rows.ROW)
                : "FROM (SELECT %s FROM (%s)) POSITIONAL JOIN (SELECT digest, version FROM %s)"
                        .formatted(keys, converted, hashes);
    }
}
