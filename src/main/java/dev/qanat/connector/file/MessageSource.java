package dev.qanat.connector.file;

import static java.util.Objects.requireNonNull;

import dev.qanat.connection.store.FileStore;
import dev.qanat.connection.store.FileStore.Entry;
import dev.qanat.definition.Formats;
import dev.qanat.definition.MessageSourceSpec;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.format.Documents;
import dev.qanat.format.FileOrder;
import dev.qanat.format.Glob;
import dev.qanat.format.document.Document;
import dev.qanat.rows.Maps;
import dev.qanat.rows.Rows;
import dev.qanat.spi.ReadRequest;
import dev.qanat.spi.ReadResult;
import dev.qanat.spi.RunContext;
import dev.qanat.spi.Source;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What a route's message holds: the paths of {@code qanat load}, a file from a consumer, or maps. */
public record MessageSource(MessageSourceSpec spec) implements Source {
    /** A message that names files on this machine. Each path or pattern must find something. */
    public record Patterns(List<String> texts) {}

    @Override
    public ReadResult read(RunContext run, ReadRequest request) {
        Object message = request.message();
        if (message instanceof Patterns patterns) {
            return read(run, patterns);
        }
        if (message instanceof Path file) {
            return ReadResult.of(
                    Documents.read(List.of(new Document(file, file.getFileName().toString())), spec, run));
        }
        Rows rows = Maps.toRows(run.workspace(), message, spec.notation());
        Formats.requireUsedByMaps(spec.layout(), "the message");
        return ReadResult.of(rows);
    }

    private ReadResult read(RunContext run, Patterns patterns) {
        Map<Entry, List<FilePattern>> found = new LinkedHashMap<>();
        try (FileStore store =
                FileStore.open(null, run.connections(), run.connections().folder())) {
            for (String text : patterns.texts()) {
                FilePattern pattern = new FilePattern(text, new Glob(text), null, null, false);
                List<Entry> files = pattern.find(store);
                pattern.requireAny(files, ".");
                files.forEach(file ->
                        found.computeIfAbsent(file, first -> new ArrayList<>()).add(pattern));
            }
            List<Entry> files = FileOrder.sorted(List.copyOf(found.keySet()), Entry::path, spec, run);
            return WholeRead.of(run, spec, store, files, file -> requireNonNull(found.get(file)));
        } catch (IOException e) {
            throw Failure.io("read " + Wording.list(patterns.texts()), e);
        }
    }
}
