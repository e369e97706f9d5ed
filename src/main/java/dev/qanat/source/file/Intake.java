package dev.qanat.source.file;

import dev.qanat.connection.store.FileStore;
import dev.qanat.connection.store.FileStore.Entry;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.rows.Workspace;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gathers a run's files on this machine, leaving out those that were loaded before. */
final class Intake {
    private final Workspace workspace;
    private final Map<String, String> loaded;
    private final boolean tracked;
    private final List<Documents.Document> documents = new ArrayList<>();
    private final Map<String, String> contents = new LinkedHashMap<>();
    private final List<Archive.Done> done = new ArrayList<>();

    /** @param tracked whether it matters just which content was read. A local file is then copied, since rows are read late. */
    Intake(Workspace workspace, Map<String, String> loaded, boolean tracked) {
        this.workspace = workspace;
        this.loaded = loaded;
        this.tracked = tracked;
    }

    void passOver(Entry file) {
        done.add(new Archive.Done(file, null));
    }

    void take(FileStore store, Entry file) {
        Optional<Path> local = store.local(file.path());
        if (local.isPresent() && !tracked) {
            documents.add(new Documents.Document(local.get(), file.path()));
            return;
        }
        Content known = tracked && loaded.containsKey(file.path()) ? Content.parse(loaded.get(file.path())) : null;
        try {
            boolean same = known != null && (local.isPresent() ? known.isIn(store, file) : known.isStampedOn(file));
            done.add(new Archive.Done(file, same ? known : fetch(store, file, known)));
        } catch (IOException e) {
            throw Failure.io("read " + Wording.printable(file.path()), e);
        }
    }

    private Content fetch(FileStore store, Entry file, @Nullable Content known) throws IOException {
        Path copy = workspace.file("file");
        Content content;
        try (OutputStream out = Files.newOutputStream(copy)) {
            content = Content.read(store, file, out);
        }
        if (known != null && known.digest().equals(content.digest())) {
            Files.delete(copy);
        } else {
            documents.add(new Documents.Document(copy, file.path()));
        }
        if (tracked) {
            contents.put(file.path(), content.toString());
        }
        return content;
    }

    List<Documents.Document> documents() {
        return documents;
    }

    /** See {@link Reading#files}. */
    Map<String, String> contents() {
        return contents;
    }

    List<Archive.Done> done() {
        return done;
    }
}
