package dev.qanat.source.file;

import dev.qanat.connection.store.FileStore;
import dev.qanat.connection.store.FileStore.Entry;
import dev.qanat.connection.store.FileStore.Kind;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/** A path that may have wildcards. It finds the same files, in the same order, in every store and locale. */
final class Glob {
    private static final String ANY_DEPTH = "**";
    private static final Pattern WILDCARD = Pattern.compile("\\*+|\\?|\\[(!?)([^]]+)]|\\{([^{}]*,[^{}]*)}");

    /** Hidden files, editors' locks and backups, and uploads under way. */
    private static final Pattern UNFINISHED =
            Pattern.compile("(?is)(\\.|~\\$).*|.*(~|\\.(part|filepart|crdownload|tmp))|thumbs\\.db|desktop\\.ini");

    private final String base;
    private final List<String> parts = new ArrayList<>();
    private final String path;

    Glob(String written) {
        String slashed = written.replace(java.io.File.separatorChar, '/');
        String folder = slashed.replaceFirst("(?s)^(/{0,2}).*", "$1");
        List<String> names = Stream.of(slashed.split("/"))
                .filter(name -> !name.matches("\\.?"))
                .toList();
        path = folder + String.join("/", names);
        for (int i = 0; i < names.size(); i++) {
            String name = names.get(i);
            if (parts.isEmpty()
                    && i + 1 < names.size()
                    && !WILDCARD.matcher(name).find()) {
                folder = FileStore.join(folder, name);
            } else if (name.startsWith(ANY_DEPTH) && (name.length() > 2 || i + 1 == names.size())) {
                parts.addAll(List.of(ANY_DEPTH, name.substring(1)));
            } else {
                parts.add(name);
            }
        }
        base = folder;
    }

    /** The folder that every match is in or under. */
    String base() {
        return base;
    }

    boolean hasWildcards() {
        return WILDCARD.matcher(path).find();
    }

    /** The files, in the order of their paths. No folder is entered that is {@code skipped}. */
    List<Entry> find(FileStore store, Predicate<String> skipped) throws IOException {
        Optional<Entry> exact = parts.isEmpty() ? Optional.empty() : store.file(path);
        if (exact.isPresent() || !hasWildcards()) {
            return exact.stream().toList();
        }
        Map<String, Entry> found = new TreeMap<>();
        new Walk(store, skipped, found).visit(store.list(base), 0);
        return List.copyOf(found.values());
    }

    private final class Walk {
        private final FileStore store;
        private final Predicate<String> skipped;
        private final Map<String, Entry> found;

        Walk(FileStore store, Predicate<String> skipped, Map<String, Entry> found) {
            this.store = store;
            this.skipped = skipped;
            this.found = found;
        }

        void visit(List<Entry> entries, int depth) throws IOException {
            boolean deep = parts.get(depth).equals(ANY_DEPTH);
            boolean last = depth + 1 == parts.size();
            if (deep) {
                visit(entries, depth + 1);
            }
            for (Entry entry : matching(entries, parts.get(depth))) {
                // A link may lead back to a folder above it.
                boolean enter = !last && (entry.kind() == Kind.FOLDER || (!deep && entry.kind() == Kind.LINKED_FOLDER));
                if (enter && !skipped.test(entry.path())) {
                    visit(store.list(entry.path()), deep ? depth : depth + 1);
                } else if (last && entry.kind() == Kind.FILE) {
                    found.put(entry.path(), entry);
                }
            }
        }
    }

    /** A name that is there just as it is written, such as "Reports [2024]", is no pattern. */
    private static List<Entry> matching(List<Entry> entries, String part) {
        List<Entry> exact =
                entries.stream().filter(entry -> entry.name().equals(part)).toList();
        if (!exact.isEmpty()) {
            return exact;
        }
        // Whether an extension is in capitals is up to the program that saved the file.
        Matcher extension =
                Pattern.compile("(\\.(\\p{Alpha}+|\\{[\\p{Alpha},.]+}))+$").matcher(part);
        int end = extension.find() ? extension.start() : part.length();
        try {
            Pattern pattern =
                    Pattern.compile("(?s)" + regex(part.substring(0, end)) + "(?i)" + regex(part.substring(end)));
            boolean asked = UNFINISHED.matcher(part).matches();
            return entries.stream()
                    .filter(entry -> pattern.matcher(entry.name()).matches()
                            && (asked || !UNFINISHED.matcher(entry.name()).matches()))
                    .toList();
        } catch (PatternSyntaxException e) {
            throw Failure.definition("Cannot use the pattern " + Wording.quoted(part)
                    + ": a range in brackets is wrong. Write one as [0-9].");
        }
    }

    private static String regex(String glob) {
        StringBuilder regex = new StringBuilder();
        Matcher wildcard = WILDCARD.matcher(glob);
        int done = 0;
        while (wildcard.find()) {
            regex.append(Pattern.quote(glob.substring(done, wildcard.start())));
            regex.append(
                    switch (glob.charAt(wildcard.start())) {
                        case '*' -> ".*";
                        case '?' -> ".";
                        case '[' ->
                            "[" + wildcard.group(1).replace('!', '^')
                                    + wildcard.group(2).replaceAll("[\\\\\\[&^]", "\\\\$0") + "]";
                        default ->
                            "("
                                    + String.join(
                                            "|",
                                            Stream.of(wildcard.group(3).split(",", -1))
                                                    .map(Glob::regex)
                                                    .toList())
                                    + ")";
                    });
            done = wildcard.end();
        }
        return regex + Pattern.quote(glob.substring(done));
    }
}
