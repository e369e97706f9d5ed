package dev.qanat.load.diff;

import dev.qanat.failure.Failure;
import dev.qanat.load.map.TableMapping;
import dev.qanat.rows.Column;
import dev.qanat.rows.Converter;
import dev.qanat.rows.PlainFile;
import dev.qanat.rows.Workspace;
import dev.qanat.spi.Capabilities;
import dev.qanat.spi.Sink;
import dev.qanat.table.FileColumn;
import dev.qanat.table.TableColumn;
import dev.qanat.table.Write;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;

/**
 * Sends a plain file to the database unconverted, where each of its columns feeds one table column as it stands.
 * Meanwhile another thread checks that the database reads every value as Qanat does.
 */
record FilePassthrough(Workspace workspace, PlainFile file, Capabilities.FileLoad load) {

    private static final int SAMPLE = 100;

    /** The plain file behind the rows, if each of its columns is loaded. */
    private static Optional<PlainFile> file(TableMapping mapping, Converter converter) {
        Set<Column> fed = mapping.columnMappings().stream()
                .map(columnMapping -> columnMapping.source())
                .collect(Collectors.toSet());
        return converter
                .rows()
                .plainFile()
                .filter(any -> converter.isOptimistic()
                        && fed.containsAll(converter.rows().columns()));
    }

    static Optional<FilePassthrough> of(TableMapping mapping, Converter converter, Sink sink) {
        Optional<PlainFile> plain = file(mapping, converter);
        if (plain.isEmpty() || plain.get().columns().size() != mapping.size()) {
            return Optional.empty();
        }
        PlainFile file = plain.get();
        // A user's SQL may set the session's zone.
        boolean utc = converter.rows().columns().stream()
                        .allMatch(column ->
                                converter.rows().notation(column).zone().equals("UTC"))
                && mapping.spec().before().isEmpty();
        List<FileColumn> columns = converter.rows().columns().stream()
                .flatMap(column -> mapping.columnMappings().stream()
                        .filter(fed -> fed.source().equals(column)))
                .map(fed -> new FileColumn(
                        fed.column(),
                        fed.type(),
                        mapping.key().contains(fed.column()) || fed.column().is(TableColumn.Trait.NOT_NULL),
                        !fed.inferredNumber()))
                .toList();
        Workspace workspace = sink.tables().workspace();
        return sink.capabilities()
                .fileLoad(columns, utc)
                .map(load -> new FilePassthrough(workspace, file, load))
                .filter(found -> columns.size() == mapping.size() && found.isSafe(file.sample(workspace, SAMPLE)));
    }

    /** Whether the database would read each of these lines as Qanat does, or refuse it. */
    private boolean isSafe(PlainFile lines) {
        try {
            return !workspace.exists(load.misreadLines(lines));
        } catch (Failure e) {
            return false;
        }
    }

    /** See {@link Capabilities.Passthrough#stage}. */
    void stage(Write write, LongConsumer progress) {
        CompletableFuture<Boolean> unsafe = workspace.inBackground(() -> !isSafe(file));
        Runnable check = () -> {
            if (unsafe.join()) {
                throw Failure.data("Cannot give the database " + file.path().getFileName() + " as it is.");
            }
        };
        load.stage(write, file, progress.andThen(rows -> {
            if (unsafe.isDone()) {
                check.run();
            }
        }));
        check.run();
    }
}
