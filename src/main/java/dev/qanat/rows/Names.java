package dev.qanat.rows;

import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import java.text.Normalizer;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds columns by name, ignoring case, spaces and underscores. */
public final class Names {
    private static final Pattern IGNORED = Pattern.compile("[\\s_\\p{Z}]+");

    private Names() {}

    public static String loose(String name) {
        return IGNORED.matcher(Normalizer.normalize(name, Normalizer.Form.NFKC))
                .replaceAll("")
                .toLowerCase(Locale.ROOT);
    }

    /** Whether a name matches a case-insensitive pattern in which * is a wildcard. */
    public static boolean fits(String pattern, String name) {
        return name.matches("(?isu)"
                + String.join(
                        ".*",
                        Stream.of(pattern.split("\\*+", -1)).map(Pattern::quote).toList()));
    }

    /**
     * Finds a candidate by its exact name, then ignoring case, then also ignoring spaces and underscores. Fails if two
     * candidates match equally well.
     */
    public static <T> Optional<T> find(String name, Collection<T> candidates, Function<T, String> nameOf) {
        String loose = loose(name);
        List<Predicate<String>> tests = List.of(
                name::equals, name::equalsIgnoreCase, other -> loose(other).equals(loose));
        for (Predicate<String> test : tests) {
            List<T> found = candidates.stream()
                    .filter(candidate -> test.test(nameOf.apply(candidate)))
                    .toList();
            if (found.size() > 1) {
                throw Failure.badValue("Cannot tell which column " + Wording.quoted(name) + " means: it could be "
                        + Wording.list(found.stream().map(nameOf).toList())
                        + ". Give the exact name, or map it under fields.");
            }
            if (found.size() == 1) {
                return Optional.of(found.get(0));
            }
        }
        return Optional.empty();
    }

    /** Finds a name among names, as {@link #find(String, Collection, Function)} does. */
    public static Optional<String> find(String name, Collection<String> names) {
        return find(name, names, other -> other);
    }

    /** Whether {@link #find} finds the name. */
    public static boolean has(String name, Collection<String> names) {
        return find(name, names).isPresent();
    }

    /** Like {@link #find}, but a missing column fails, saying that it is not in {@code place}. */
    public static <T> T require(String name, Collection<T> candidates, Function<T, String> nameOf, String place) {
        return find(name, candidates, nameOf)
                .orElseThrow(() -> Failure.data("Cannot find the column " + Wording.quoted(name) + " in " + place + ". "
                        + Wording.suggestion(
                                name, candidates.stream().map(nameOf).toList())));
    }
}
