package dev.qanat.rows;

import static java.util.Objects.requireNonNullElseGet;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;

/** Tells whether SQL does the same in two runs, although their workspaces have numbered their names differently. */
final class Fingerprints {
    private static final String FUNCTION = Rows.HIDDEN + "function_";

    private final Map<String, String> meanings = new ConcurrentHashMap<>();

    /** Notes what a name stands for. Two with the same meaning must do the same, in any run. */
    void define(String name, String meaning) {
        meanings.put(name, meaning);
    }

    /** The SQL with its names numbered in their order. Empty if it calls a function that has no known meaning. */
    Optional<String> of(String sql) {
        Map<String, String> renumbered = new HashMap<>();
        String text = Workspace.NUMBERED_NAME
                .matcher(sql)
                .replaceAll(name -> Matcher.quoteReplacement(requireNonNullElseGet(
                        meanings.get(name.group()),
                        () -> renumbered.computeIfAbsent(name.group(), first -> name.group(1) + renumbered.size()))));
        return Optional.of(text)
                .filter(any -> renumbered.keySet().stream().noneMatch(name -> name.startsWith(FUNCTION)));
    }
}
