package dev.qanat.rows;

import static java.util.stream.Collectors.toSet;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;

/** The views whose rows have not arrived yet, and those that are built on them. A statement that names one waits for its rows. */
final class LazyViews {
    private final Map<String, Set<Runnable>> fills = new ConcurrentHashMap<>();

    /** {@code fill} is called before the view is first used. */
    void add(String view, Runnable fill) {
        AtomicBoolean filled = new AtomicBoolean();
        fills.put(view, Set.of(() -> {
            synchronized (filled) {
                if (!filled.get()) {
                    fill.run();
                    filled.set(true);
                }
            }
        }));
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
