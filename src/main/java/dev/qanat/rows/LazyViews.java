package dev.qanat.rows;

import static java.util.stream.Collectors.toSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.Set;
import java.util.Map;
/** The views whose rows have not arrived yet, and those that are built on them. A statement that names one waits for its rows. */
final class LazyViews {
    private final Map<String, Set<Runnable>> fills = new ConcurrentHashMap<>();

    /** {@code fill} is called before each use of the view, and so must do its work only once. */
    void add(String view, Runnable fill) {
        fills.put(view, Set.of(fill));
    }

    /** Notes a new view, which is lazy if its query names one that is. */
    void addIfLazy(String view, String query) {
        Set<Runnable> needed = neededBy(query);
        if (!needed.isEmpty()) {
            fills.put(view, needed);
        }
    }

    void fillFor(String statement) {
        neededBy(statement).forEach(Runnable::run);
    }

    private Set<Runnable> neededBy(String sql) {
        return fills.isEmpty()
                ? Set.of()
                : Workspace.NUMBERED_NAME
                        .matcher(sql)
                        .results()
                        .flatMap(name -> fills.getOrDefault(name.group(), Set.of()).stream())
                        .collect(toSet());
    }
}
