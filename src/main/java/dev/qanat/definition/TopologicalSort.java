package dev.qanat.definition;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;

/** A stable topological sort: items come after their dependencies, and otherwise keep their order. */
public final class TopologicalSort {
    private TopologicalSort() {}

    /** Each of {@code kinds} says whether an item depends on another. In a cycle, the earlier kind wins. */
    @SafeVarargs
    public static <T> List<T> of(List<T> items, BiPredicate<T, T>... kinds) {
        return ofDependent(items, any -> true, kinds);
    }

    /** Like {@link #of}, and asks only the items that {@code mayDepend} about each of the others. */
    @SafeVarargs
    static <T> List<T> ofDependent(List<T> items, Predicate<T> mayDepend, BiPredicate<T, T>... kinds) {
        Map<T, List<T>> needs = new HashMap<>();
        items.forEach(item -> needs.put(item, new ArrayList<>()));
        for (BiPredicate<T, T> dependsOn : kinds) {
            for (T item : items.stream().filter(mayDepend).toList()) {
                for (T other : items) {
                    if (dependsOn.test(item, other)
                            && !addInOrder(other, needs, new HashSet<>()).contains(item)) {
                        requireNonNull(needs.get(item)).add(other);
                    }
                }
            }
        }
        Set<T> ordered = new LinkedHashSet<>();
        items.forEach(item -> addInOrder(item, needs, ordered));
        return new ArrayList<>(ordered);
    }

    /** Adds the item's dependencies to {@code ordered}, then the item. */
    private static <T> Set<T> addInOrder(T item, Map<T, List<T>> needs, Set<T> ordered) {
        if (!ordered.contains(item)) {
            requireNonNull(needs.get(item)).forEach(other -> addInOrder(other, needs, ordered));
            ordered.add(item);
        }
        return ordered;
    }
}
