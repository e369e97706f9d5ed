package dev.qanat.source.file;

import static java.util.Objects.requireNonNull;

import dev.qanat.connection.store.FileStore;
import dev.qanat.connection.store.FileStore.Entry;
import dev.qanat.definition.SourceSpec;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.rows.Rows;
import dev.qanat.run.Environment;
import dev.qanat.run.Run;
import dev.qanat.source.Reading;
import dev.qanat.source.Request;
import dev.qanat.source.Source;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Files: finds them, picks those to read, and moves them away afterwards. {@link Documents} reads them. */
public record FileSource(SourceSpec spec) implements Source {
    @Override
    public Reading read(Run run, Request request) {
        String pattern = run.fill(requireNonNull(spec.file()));
        Glob glob = new Glob(pattern);
        Archive archive = spec.moveTo() == null ? null : new Archive(run.fill(spec.moveTo()), glob.base());
        Intake intake = new Intake(
                run.workspace(), request.loadedFiles(), archive != null || spec.pick() == SourceSpec.Pick.NEW);
        try (FileStore store = open(run)) {
            List<Entry> files =
                    find(store, glob, archive, pattern, run.dataflow().isWatched());

            if (files.size() > 1) {
                files = FileOrder.sorted(files, Entry::path, spec, run);
            }
            if (spec.pick() == SourceSpec.Pick.NEWEST) {
                files = files.stream()
                        .sorted(Comparator.comparingLong(Entry::modified))
                        .toList();
                // Left where they are, they would each become the newest in turn.
                files.subList(0, files.size() - 1).forEach(intake::passOver);
                files = files.subList(files.size() - 1, files.size());
            }
            files.forEach(file -> intake.take(store, file));
        }
        // A backfill loads only some of a file's rows.
        Runnable afterCommit = archive == null
                        || intake.done().isEmpty()
                        || run.options().reach().backfill()
                ? () -> {}
                : () -> {
                    try (FileStore store = open(run)) {
                        archive.take(store, intake.done());
                    }
                };
        Rows rows = Documents.read(intake.documents(), spec, run);
        return new Reading(rows, List.of(), intake.contents(), Documents.partBits(), afterCommit, null);
    }

    /** Of the files in a reading that passed over those {@code skipped}, the places of those that a table has {@code loaded}. */
    public static List<Integer> repeats(Reading reading, Map<String, String> skipped, Map<String, String> loaded) {
        BiPredicate<String, Map<String, String>> among = (path, known) ->
                Content.parse(requireNonNull(reading.files().get(path))).isAs(known.get(path));
        List<String> read = reading.files().keySet().stream()
                .filter(path -> !among.test(path, skipped))
                .toList();
        return IntStream.range(0, read.size())
                .filter(i -> among.test(read.get(i), loaded))
                .boxed()
                .toList();
    }

    /** The files that are there now, none if none are. {@code fill} fills in a path's placeholders. */
    public List<Entry> list(Environment environment, UnaryOperator<String> fill) {
        String pattern = fill.apply(requireNonNull(spec.file()));
        Glob glob = new Glob(pattern);
        Archive archive = spec.moveTo() == null ? null : new Archive(fill.apply(spec.moveTo()), glob.base());
        try (FileStore store = FileStore.open(
                spec.connection(),
                environment.connections(),
                environment.project().folder())) {
            return glob.find(store, folder -> archive != null && archive.holds(store, folder));
        } catch (IOException e) {
            throw Failure.io("look for " + Wording.printable(pattern), e);
        }
    }

    private FileStore open(Run run) {
        return FileStore.open(
                spec.connection(),
                run.environment().connections(),
                run.environment().project().folder());
    }

    private List<Entry> find(FileStore store, Glob glob, @Nullable Archive archive, String pattern, boolean watched) {
        String named = Wording.printable(pattern) + (spec.connection() == null ? "" : " on " + spec.connection());
        if (archive != null && archive.holds(store, glob.base())) {
            throw Failure.definition("Cannot move files to " + Wording.quoted(archive.folder()) + ": " + named
                    + " is in that folder. Give move-to another one.");
        }
        try {
            List<Entry> files = glob.find(store, folder -> archive != null && archive.holds(store, folder));
            if (files.isEmpty() && !glob.hasWildcards() && !store.list(pattern).isEmpty()) {
                throw Failure.definition("Cannot read " + named + ": it is a folder. Name its files, as in "
                        + FileStore.join(pattern, "*.csv") + ".");
            }
            if (files.isEmpty() && spec.pick() != SourceSpec.Pick.NEW) {
                throw glob.hasWildcards()
                        ? Failure.outside("Cannot find a file that matches " + named
                                + ". Check the pattern, or set pick: new if there need not be one.")
                        : Failure.io("read " + named, new NoSuchFileException(pattern));
            }
            return watched ? Watched.settled(store, files) : files;
        } catch (IOException e) {
            throw Failure.io("look for " + named, e);
        }
    }
}
