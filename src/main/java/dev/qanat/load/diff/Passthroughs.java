package dev.qanat.load.diff;

import dev.qanat.load.map.TableMapping;
import dev.qanat.rows.Column;
import dev.qanat.rows.Converter;
import dev.qanat.rows.Derivation;
import dev.qanat.rows.Rows;
import dev.qanat.spi.Capabilities.Passthrough;
import dev.qanat.spi.Sink;
import java.util.List;
import java.util.Optional;

/** Finds out whether a source's rows can go to the destination unconverted. */
public final class Passthroughs {
    private Passthroughs() {}

    /** For a plain file. */
    public static Optional<Passthrough> ofFile(TableMapping mapping, Converter converter, Sink sink) {
        return isPlainCopy(mapping)
                ? FilePassthrough.of(mapping, converter, sink).map(file -> file::stage)
                : Optional.empty();
    }

    /** For a table of a database of the destination's kind, whose columns feed columns of the same types. */
    public static Optional<Passthrough> ofTable(TableMapping mapping, Rows rows, Sink sink) {
        Derivation derivation =
                rows.derivation().filter(Derivation::onlyPicksColumns).orElse(null);
        if (derivation == null || !isPlainCopy(mapping)) {
            return Optional.empty();
        }
        List<Column> originals = mapping.columnMappings().stream()
                .flatMap(fed -> derivation.original(fed.source()).stream())
                .toList();
        return derivation
                .base()
                .remoteRows()
                .filter(remote -> !remote.isFetched() && originals.size() == mapping.size())
                .flatMap(remote -> remote.asNative(originals))
                .flatMap(found -> sink.capabilities().nativeLoad(found, mapping.columns()));
    }

    /** Whether the definition neither adds a value nor checks one. */
    private static boolean isPlainCopy(TableMapping mapping) {
        return mapping.columnMappings().stream().noneMatch(column -> column.insertOnly() || column.lookup() != null)
                && mapping.scope().conditions().isEmpty()
                && mapping.auditColumns().all().isEmpty();
    }
}
