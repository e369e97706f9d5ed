package dev.qanat.definition;

import dev.qanat.rows.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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

    private static boolean makesRows(StepSpec step) {
        return step.sql() != null || step.route() != null;
    }

    /** The source's name for one of the query's columns, if the steps only carry it along. */
    public Optional<String> sourceColumn(String column) {
        List<StepSpec> steps = steps();
        String name = column;
        for (int i = steps.size() - 1; i >= 0; i--) {
            StepSpec step = steps.get(i);
            if (makesRows(step)
                    || Names.find(name, step.add().keySet(), added -> added).isPresent()) {
                return Optional.empty();
            }
            name = before(step, name);
        }
        return Optional.of(name);
    }

    /** Whether a column may get another value each time the same row is read, as one made with now() does. */
    public boolean isVolatile(String column) {
        List<StepSpec> steps = steps();
        String name = column;
        for (int i = steps.size() - 1; i >= 0; i--) {
            StepSpec step = steps.get(i);
            Optional<String> added = Names.find(name, step.add().keySet(), each -> each);
            if (added.isPresent()) {
                return VOLATILE.matcher(step.add().get(added.get())).find();
            }
            String alias = "(?is).*" + VOLATILE.pattern() + "[^,]*?\\bas\\s+\"?" + Pattern.quote(name) + "\\b.*";
            if (step.sql() != null && step.sql().matches(alias)) {
                return true;
            }
            name = before(step, name);
        }
        return false;
    }

    private static String before(StepSpec step, String name) {
        return Names.find(name, step.rename().entrySet(), Map.Entry::getValue)
                .map(Map.Entry::getKey)
                .orElse(name);
    }

    /** Whether each of the query's rows stands for just one of the source's, so that its key still tells them apart. */
    public boolean keepsKey() {
        return steps().stream().noneMatch(step -> makesRows(step) || step.unnest() != null);
    }
}
