package dev.qanat.rows;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * How a large set of rows follows from another, its <em>base</em>, by operations that look at each row alone and always
 * give the same result. Such rows need not be stored: they can be read again, and the same operations can be applied to
 * just a part of the base.
 */
public final class Derivation {
    private static final Pattern WORD = Pattern.compile("\\w+");

    private final Rows base;

    /** The query of each view above the base, by its name, lowest first. */
    private final Map<String, String> views;

    /** By their present names, the base's columns that have come through unchanged. */
    private final Map<String, Column> passed;

    /** The base's columns that some expression or condition may read. */
    private final Set<Column> read;

    private final boolean evaluates;
    private final boolean filters;

    private Derivation(
            Rows base,
            Map<String, String> views,
            Map<String, Column> passed,
            Set<Column> read,
            boolean evaluates,
            boolean filters) {
        this.base = base;
        this.views = views;
        this.passed = passed;
        this.read = read;
        this.evaluates = evaluates;
        this.filters = filters;
    }

    /** The derivation of rows that are their own base. */
    static Derivation of(Rows base) {
        return new Derivation(
                base,
                Map.of(),
                base.columns().stream().collect(toMap(Column::name, column -> column)),
                Set.of(),
                false,
                false);
    }

    /** Adds SQL that the next view evaluates. A column counts as read if each word of its name occurs there. */
    Derivation reading(String sql) {
        Set<String> words = words(sql);
        Set<Column> more = new HashSet<>(read);
        passed.forEach((name, column) -> {
            if (words.containsAll(words(name))
                    || (column.written() != null && words.containsAll(words(column.written())))) {
                more.add(column);
            }
        });
        return new Derivation(base, views, passed, more, true, filters);
    }

    private static Set<String> words(String sql) {
        return WORD.matcher(sql.toLowerCase(Locale.ROOT))
                .results()
                .map(MatchResult::group)
                .collect(toSet());
    }

    /** Adds a view that selects the projections, and also evaluates the SQL in {@code problems}. */
    Derivation projecting(String view, String query, List<Rows.Projection> projections, List<String> problems) {
        Map<String, Column> bySql = new HashMap<>();
        passed.forEach((name, column) -> bySql.put(Sql.name(name), column));
        Map<String, Column> next = new HashMap<>();
        List<String> evaluated = new ArrayList<>(problems);
        for (Rows.Projection projection : projections) {
            Column from = bySql.get(projection.sql());
            if (from != null
                    && projection.written() == null
                    && Objects.equals(from.written(), projection.column().written())) {
                next.put(projection.column().name(), from);
            } else {
                evaluated.add(projection.sql() + " " + projection.written() + " "
                        + projection.column().written());
            }
        }
        return new Derivation(
                base,
                with(view, query),
                next,
                reading(String.join(" ", evaluated)).read,
                evaluates || !evaluated.isEmpty(),
                filters);
    }

    /** Adds a view that keeps the rows which meet a condition. */
    Derivation filtering(String view, String query, String condition) {
        return new Derivation(base, with(view, query), passed, reading(condition).read, true, true);
    }

    private Map<String, String> with(String view, String query) {
        Map<String, String> more = new LinkedHashMap<>(views);
        more.put(view, query);
        return more;
    }

    /** The rows that everything follows from. Their estimate is exact, and each reading gives the same rows. */
    public Rows base() {
        return base;
    }

    /** Whether some of the base's rows may have been left out. */
    public boolean filters() {
        return filters;
    }

    /** Whether columns have at most been renamed or left out, so that no row can have changed or turned bad. */
    public boolean onlyPicksColumns() {
        return !evaluates;
    }

    /** The base's column that has exactly the values of one of the derived rows' columns, if there is one. */
    public Optional<Column> original(Column column) {
        return Optional.ofNullable(passed.get(column.name())).filter(any -> !filters && column.expression() == null);
    }

    /** Texts that show every shape of a column's values, if it comes unchanged from a file that has them. */
    Optional<List<String>> shapes(Column column) {
        return Optional.ofNullable(passed.get(column.name()))
                .filter(any -> column.expression() == null)
                .flatMap(original -> base.workspace()
                        .bases()
                        .file(base.relation())
                        .map(file -> file.layout().shapes().get(file.columns().indexOf(original.name()))));
    }

    /** The base's columns that decide which rows there are, and what their {@code wanted} columns hold. */
    public List<Column> inputs(Collection<Column> wanted) {
        Set<Column> inputs = new HashSet<>(read);
        wanted.forEach(column -> inputs.add(passed.get(column.name())));
        return base.columns().stream().filter(inputs::contains).toList();
    }

    /** About so many of the base's rows, from all over it, if they can be had without reading it all. */
    public Optional<Rows> sample(int size) {
        return base.plainFile().map(file -> file.sample(base, size)).or(() -> base.remoteRows()
                .filter(remote -> !remote.isFetched())
                .map(remote -> base.derive("FROM " + remote.sample(size), base.columns())));
    }

    /** A WITH clause under which the views read {@code part}, a relation like the base's, in place of the base. */
    String over(String part) {
        return Stream.concat(Stream.of(Map.entry(base.relation(), "FROM " + part)), views.entrySet().stream())
                .map(view -> view.getKey() + " AS NOT MATERIALIZED (" + view.getValue() + ")")
                .collect(joining(", ", "WITH ", " "));
    }

    /**
     * A text that is the same in two runs only if the operations, and then the SQL in {@code further}, do the same. Empty
     * if they call a function of which that is not known.
     */
    public Optional<String> fingerprint(List<String> further) {
        return base.workspace().fingerprints().of(base.relation() + views + further);
    }
}
