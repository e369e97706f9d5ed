package dev.qanat.source.file;

import dev.qanat.connection.store.FileStore;
import dev.qanat.connection.store.FileStore.Entry;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The folder of {@code move-to}.
 *
 * @param base a file keeps its path below this folder
 */
record Archive(String folder, String base) {
    /** A file that a run is done with; {@code content} is null if it was passed over for a newer one. */
    record Done(Entry file, @Nullable Content content) {}

    boolean holds(FileStore store, String path) {
        return FileStore.join(store.absolute(path), "").startsWith(FileStore.join(store.absolute(folder), ""));
    }

    /** Moves the files in order, so that a run which is killed half-way leaves only the later ones. */
    void take(FileStore store, List<Done> files) {
        for (Done done : files) {
            String path = done.file().path();
            try {
                Optional<Entry> now = store.file(path);
                if (now.isPresent() && isUnchanged(store, done, now.get())) {
                    store.move(
                            path,
                            freePath(
                                    store,
                                    FileStore.join(
                                            folder,
                                            path.substring(
                                                    FileStore.join(base, "").length()))));
                } else if (now.isPresent()) {
                    LoggerFactory.getLogger(Archive.class)
                            .warn(
                                    "{} changed after it was read, so it stays for the next run.",
                                    Wording.printable(path));
                }
            } catch (IOException e) {
                throw Failure.io(
                        "move " + Wording.printable(path) + " to " + folder + ", though its rows are committed", e);
            }
        }
    }

    private static boolean isUnchanged(FileStore store, Done done, Entry now) throws IOException {
        Content content = done.content();
        return now.size() == done.file().size()
                && (content == null ? now.modified() == done.file().modified() : content.isIn(store, now));
    }

    /** orders.csv, or else orders-2.csv and so on. */
    private static String freePath(FileStore store, String path) throws IOException {
        String free = path;
        for (int n = 2; store.file(free).isPresent(); n++) {
            free = path.replaceFirst("(?i)(\\.\\w+(\\.gz)?)?\\z", "-" + n + "$0");
        }
        return free;
    }
}
