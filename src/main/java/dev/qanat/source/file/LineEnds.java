package dev.qanat.source.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.qanat.definition.SourceSpec;
import dev.qanat.definition.SourceSpec.FinalNewline;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.run.Run;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;

/**
 * Tells a text file that was cut inside its last line from one whose writer never ends that line. The history remembers
 * which of a source's files had a line end there, each as a checksum of its name and one of its last line.
 */
public final class LineEnds {
    /** In place of the checksum of a last line that had no end. */
    private static final String UNENDED = "-";

    /** So many files are remembered, and besides them those of the last run that had no line end. */
    private static final int MOST = 1000;

    private final Run run;
    private final SourceSpec spec;
    private final String entry;
    private final Map<String, String> seen = new LinkedHashMap<>();

    public LineEnds(Run run, SourceSpec spec) {
        this.run = run;
        this.spec = spec;
        this.entry = entry("line-ends:", spec);
    }

    /** The name under which the history keeps something of a source. An address may hold a secret. */
    static String entry(String prefix, SourceSpec spec) {
        return prefix
                + checksum(spec.connection() + " " + spec.file() + " " + spec.http() + " " + spec.camel() + " "
                        + spec.m() + " " + spec.query());
    }

    /** Fails if the file lacks a line end that it should have. The ending is remembered once the run has committed. */
    public void check(Path file, String name) {
        LastLine last = lastLine(file, name);
        if (last.bytes().isEmpty()) {
            return;
        }
        if (!last.ended() && spec.finalNewline() == FinalNewline.REQUIRED) {
            throw cut(name, "which final-newline requires", "");
        }
        if (!last.ended() && spec.finalNewline() == null) {
            requireUsual(name, checksum(last.bytes()));
        }
        // A header with no rows under it says nothing of how the writer ends a row.
        if (!last.only()) {
            if (seen.isEmpty()) {
                run.atEnd(this::remember);
            }
            seen.put(checksum(name), last.ended() ? checksum(last.bytes()) : UNENDED);
        }
    }

    /** The same for a file of any kind, which is left alone unless its name or its content type says that it has lines. */
    public Path checked(Path file, String name, String fileName, String contentType) {
        if (Documents.hasLines(fileName, null) || contentType.matches("(?i).*(csv|separated-values|ndjson|jsonl).*")) {
            run.workspace().dependOn(Unchanged.of(file, name));
            check(file, name);
        }
        return file;
    }

    /** Whether a file's last line has a line end. */
    public static boolean isEnded(Path file, String name) {
        return lastLine(file, name).ended();
    }

    private static LastLine lastLine(Path file, String name) {
        try {
            return LastLine.of(file);
        } catch (IOException e) {
            throw Failure.io("read " + name, e);
        }
    }

    private void requireUsual(String name, String line) {
        Map<String, String> known = known();
        String own = known.get(checksum(name));
        // The files of qanat load have nothing to do with each other.
        boolean unusual = own == null
                ? !known.isEmpty()
                        && !known.containsValue(UNENDED)
                        && !run.dataflow().adHoc()
                : !own.equals(UNENDED) && !own.equals(line);
        if (unusual) {
            throw cut(
                    name,
                    own == null ? "though the files before it had one" : "though it had one last time",
                    run.dataflow().adHoc()
                            ? ", or use --source final-newline=optional"
                            : ", or set the source's final-newline: optional");
        }
    }

    private static Failure cut(String name, String because, String remedy) {
        return Failure.outside("Cannot read " + Wording.printable(name) + ": its last line has no line end, " + because
                + ", so it is cut short or still being written. Run again when it is complete. If it is whole, end"
                + " that line" + remedy + ".");
    }

    /** Whether earlier runs have loaded files of this source that had no line end. */
    boolean areOftenLeftOut() {
        return known().containsValue(UNENDED);
    }

    private Map<String, String> known() {
        Map<String, String> known = new LinkedHashMap<>();
        for (String file : run.journal().lastColumns(entry)) {
            int gap = file.indexOf(' ');
            known.put(file.substring(0, gap), file.substring(gap + 1));
        }
        return known;
    }

    private void remember() {
        if (!run.committed()) {
            return;
        }
        Map<String, String> all = known();
        all.keySet().removeAll(seen.keySet());
        all.putAll(seen);
        List<String> kept = new ArrayList<>();
        int left = all.size();
        for (Map.Entry<String, String> file : all.entrySet()) {
            if (left-- <= MOST || UNENDED.equals(seen.get(file.getKey()))) {
                kept.add(file.getKey() + " " + file.getValue());
            }
        }
        if (!kept.equals(run.journal().lastColumns(entry))) {
            run.journal().loaded(entry, kept);
        }
    }

    private static String checksum(String text) {
        CRC32 sum = new CRC32();
        sum.update(text.getBytes(UTF_8));
        return Long.toHexString(sum.getValue());
    }
}
