package dev.qanat.definition;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.qanat.rows.Names;
import dev.qanat.rows.Sql;
import dev.qanat.rows.Typing;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The way of a query's rows from the source that first read them.
 *
 * @param queries from the one with that source to the query itself
 */
public record Lineage(List<Query> queries) {
    private static final Pattern VOLATILE = Pattern.compile(
            "(?i)\\b((now|today|random|uuid\\w*|gen_random_uuid|get_current_\\w+|transaction_timestamp|nextval)\\s*\\(|current_(date|time)\\w*|localtime\\w*)");

    private static final Pattern VOLATILE_ALIAS =
            Pattern.compile(VOLATILE.pattern() + "[^,]*?\\bas\\s+(\"[^\"]+\"|\\w++(?!\\s*[()]))");

    private static final Pattern INPUT_ALIAS = Pattern.compile("(?i)\\binput\\s+(?:as\\s+)?(\\w+)");

    public static Lineage of(Dataflow dataflow, Query query) {
        List<Query> queries = new ArrayList<>(List.of(query));
        for (String from = query.source().from();
                from != null;
                from = queries.get(0).source().from()) {
            queries.add(0, dataflow.query(from));
        }
        return new Lineage(queries);
    }

    public Query root() {
        return queries.get(0);
    }

    public List<StepSpec> steps() {
        return queries.stream()
                .flatMap(query -> query.steps().values().stream())
                .toList();
    }

    /** How many of the steps come up to the last one that makes new rows. Bad rows are traced back to there. */
    public int restart() {
        List<StepSpec> steps = steps();
        return IntStream.range(0, steps.size())
                        .filter(i -> makesRows(steps.get(i)))
                        .max()
                        .orElse(-1)
                + 1;
    }

    public static boolean makesRows(StepSpec step) {
        return step.sql() != null || step.route() != null;
    }

    /** The source's name for one of the query's columns, if the steps only carry it along. */
    public Optional<String> sourceColumn(String column) {
        return steps().stream().anyMatch(Lineage::makesRows) ? Optional.empty() : namesake(column);
    }

    /** Like {@link #sourceColumn}, trusting that the steps which make new rows keep a column's name for its meaning. */
    public Optional<String> namesake(String column) {
        return namesake(column, steps().size());
    }

    /** The same for a column that the rows have after {@code count} steps. */
    public Optional<String> namesake(String column, int count) {
        List<StepSpec> steps = steps().subList(0, count);
        String name = column;
        for (int i = steps.size() - 1; i >= 0; i--) {
            StepSpec step = steps.get(i);
            if (find(name, step.add().keySet(), added -> added).isPresent()) {
                return Optional.empty();
            }
            name = before(step, name);
        }
        return Optional.of(name);
    }

    /** Whether a column may get another value each time the same row is read, as one made with now() does. */
    public boolean isVolatile(String column) {
        Set<String> changing = new HashSet<>();
        for (StepSpec step : steps()) {
            step.add().forEach((name, expression) -> {
                boolean changes = VOLATILE.matcher(expression).find()
                        || changing.stream().anyMatch(other -> Typing.mentions(expression, other));
                changing.removeIf(name::equalsIgnoreCase);
                if (changes) {
                    changing.add(name);
                }
            });
            if (step.sql() != null) {
                VOLATILE_ALIAS
                        .matcher(step.sql())
                        .results()
                        .forEach(found ->
                                changing.add(found.group(found.groupCount()).replace("\"", "")));
            }
            List<String> renamed = changing.stream()
                    .map(name -> find(name, step.rename().entrySet(), Map.Entry::getKey)
                            .map(Map.Entry::getValue)
                            .orElse(name))
                    .toList();
            changing.clear();
            changing.addAll(renamed);
        }
        return find(column, changing, name -> name).isPresent();
    }

    /** A name that is like several of a step's, and is none of them, belongs to yet another column. */
    private static <T> Optional<T> find(String name, Collection<T> candidates, Function<T, String> nameOf) {
        List<String> alike = candidates.stream()
                .map(nameOf)
                .filter(other -> Names.loose(other).equals(Names.loose(name)))
                .toList();
        return alike.size() > 1 && alike.stream().noneMatch(name::equalsIgnoreCase)
                ? Optional.empty()
                : Names.find(name, candidates, nameOf);
    }

    private static String before(StepSpec step, String name) {
        if (step.sql() != null) {
            return aliased(step.sql(), name).orElse(name);
        }
        return find(name, step.rename().entrySet(), Map.Entry::getValue)
                .map(Map.Entry::getKey)
                .orElse(name);
    }

    /** The column of a query's input that it selects under another name, as in "i.id AS order_id". */
    private static Optional<String> aliased(String sql, String name) {
        String inputs = INPUT_ALIAS
                .matcher(sql)
                .results()
                .map(found -> "|" + found.group(1))
                .collect(joining());
        String alias = Pattern.quote(name) + "\\b|" + Pattern.quote(Sql.name(name));
        return Pattern.compile("(?i)(?:\\bselect\\s|,)\\s*(?:(?:input" + inputs
                        + ")\\.)?(?:\"([^\"]+)\"|([a-z_]\\w*))\\s+as\\s+(?:" + alias + ")")
                .matcher(sql)
                .results()
                .findFirst()
                .map(found -> requireNonNullElse(found.group(1), found.group(2)));
    }

    /** Whether the first or the last of several rows with one key is kept. */
    public boolean choosesByOrder() {
        DestinationSpec spec = queries.get(queries.size() - 1).destination();
        return (spec != null && spec.duplicates() != null && spec.duplicates() != DestinationSpec.Duplicates.ERROR)
                || steps().stream().anyMatch(step -> step.dedupe() != null);
    }

    /** Whether each of the query's rows stands for just one of the source's, so that its key still tells them apart. */
    public boolean keepsKey() {
        return steps().stream().noneMatch(step -> makesRows(step) || step.unnests());
    }
}
