package dev.qanat.rows;

import static java.util.stream.Collectors.joining;

import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.rows.spelling.Notation;
import dev.qanat.rows.type.TextType;
import dev.qanat.rows.type.Types;
import java.util.AbstractCollection;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A set of rows: a handle on a relation in a workspace, and the body of every message between a dataflow's steps. To
 * other processors it is a collection of maps, which they may read but not change.
 *
 * <p>Beside its columns the relation has hidden ones. {@link #ROW} gives each row's order and its location at the
 * {@link Origin}. {@link #PROBLEM} is not null in a bad row, which travels on with the others so that its key is known
 * where it matters. Most operations only stack a view; {@link #materialized} materializes the rows.
 */
public final class Rows extends AbstractCollection<Map<String, @Nullable Object>> {
    /** The prefix of the names of Qanat's own columns and relations. */
    public static final String HIDDEN = "_qanat_";

    public static final String ROW = HIDDEN + "row";
    public static final String PROBLEM = HIDDEN + "problem";

    private final Workspace workspace;
    private final String relation;
    private final List<Column> columns;
    private final Origin origin;
    private final Notation notation;
    private final Extent extent;
    private final @Nullable Derivation derivation;
    private final Map<String, Optional<Column>> innerFields = new ConcurrentHashMap<>();
    private @Nullable Rows materialized;
    private @Nullable ColumnProfiles profiles;

    /**
     * Statistics that are known without reading the rows.
     *
     * @param estimate the row count, or an upper bound on it
     * @param firstRow the number of the first row if the rows are numbered consecutively, or else -1
     * @param cheap whether reading the rows again costs no more than a table scan, and gives the same rows
     */
    public record Extent(long estimate, long firstRow, boolean cheap) {
        public static Extent about(long estimate) {
            return new Extent(estimate, -1, false);
        }
    }

    /**
     * A column and the SQL for its values.
     *
     * @param written SQL for the column's {@linkplain Column#written written text}, unless the rows have that already
     */
    public record Projection(
            Column column, String sql, @Nullable String written) {
        public Projection(Column column, String sql) {
            this(column, sql, null);
        }

        public static Projection of(Column column) {
            return new Projection(column, column.sql());
        }

        /** Projects SQL of the DuckDB type {@code type}. A type that Qanat does not know is cast to text. */
        public static Projection typed(String name, String sql, String type) {
            boolean noValues = type.equals("\"NULL\"");
            return Types.ofWorkspace(type)
                    .map(known -> new Projection(Column.of(name, known), sql))
                    .orElseGet(() -> new Projection(new Column(name, TextType.ANY, noValues, null), sql + "::VARCHAR"));
        }
    }

    private Rows(
            Workspace workspace,
            String relation,
            List<Column> columns,
            Origin origin,
            Notation notation,
            Extent extent,
            @Nullable Derivation derivation) {
        this.workspace = workspace;
        this.relation = relation;
        this.columns = List.copyOf(columns);
        this.origin = origin;
        this.notation = notation;
        this.extent = extent;
        this.derivation = derivation;
    }

    /** Creates the rows of a source. The relation of {@code origin} must include the hidden columns. */
    public static Rows from(Workspace workspace, Origin origin, Notation notation, Extent extent) {
        Column.requireDistinct(origin.columns());
        return new Rows(workspace, origin.relation(), origin.columns(), origin, notation, extent, null);
    }

    /**
     * Runs a query and stores its rows. Their locations are "{@code name} row 1" and so on.
     *
     * @param earlier the bad rows that were kept out of the query
     */
    public static Rows ofQuery(
            Workspace workspace, String query, String name, Notation notation, List<BadRows> earlier) {
        return ofQuery(workspace, Sql.enclosed(query), describe(workspace, query), name, notation, earlier);
    }

    /** Selects the projections from a FROM clause and stores the rows, which are located as those of a query are. */
    public static Rows ofQuery(
            Workspace workspace,
            String from,
            List<Projection> projections,
            String name,
            Notation notation,
            List<BadRows> earlier) {
        List<Column> columns = projections.stream().map(Projection::column).toList();
        Column.requireDistinct(columns);
        String table = workspace.table("SELECT " + selectList(projections) + " FROM " + from);
        String relation = workspace.view("SELECT *, " + RowStore.rowNumberSql(table, columns, 1) + ", NULL::VARCHAR AS "
                + PROBLEM + " FROM " + table);
        Origin origin = new Origin(row -> name + " row " + row, relation, columns, 0, earlier);
        return from(workspace, origin, notation, new Extent(workspace.count(table), -1, true));
    }

    /** Returns the columns of a query without running it. A type that Qanat does not know is cast to text. */
    public static List<Projection> describe(Workspace workspace, String query) {
        return workspace.describe(query, (name, type) -> Projection.typed(name, Sql.name(name), type));
    }

    private static String selectList(List<Projection> projections) {
        return projections.stream()
                .map(projection ->
                        projection.sql() + " AS " + Sql.name(projection.column().name())
                                + (projection.written() == null
                                        ? ""
                                        : ", " + projection.written() + " AS "
                                                + projection.column().written()))
                .collect(joining(", "));
    }

    public Workspace workspace() {
        return workspace;
    }

    public String relation() {
        return relation;
    }

    public List<Column> columns() {
        return columns;
    }

    public Origin origin() {
        return origin;
    }

    public Notation notation() {
        return notation;
    }

    /** Returns a column's notation, which differs from {@link #notation()} if the column came from another source. */
    public Notation notation(Column column) {
        return column.provenance() == null ? notation : column.provenance().notation();
    }

    /** Returns the cached profiles of the text columns. */
    synchronized ColumnProfiles profiles() {
        if (profiles == null) {
            profiles = new ColumnProfiles(this);
        }
        return profiles;
    }

    /** Gives each column a {@link Provenance}. A step must call this before it drops rows or mixes sources. */
    public Rows withProvenance() {
        if (columns.stream().allMatch(column -> column.provenance() != null && !lacksSource(column))) {
            return this;
        }
        Rows whole = columns.stream().anyMatch(Rows::lacksSource) ? repeatable() : this;
        return new Rows(
                workspace,
                whole.relation,
                columns.stream()
                        .map(column -> lacksSource(column)
                                ? column.withProvenance(new Provenance(
                                        notation(column), new TextValues(whole, column), Provenance.Accuracy.AS_READ))
                                : column.provenance() == null ? column.withProvenance(Provenance.of(notation)) : column)
                        .toList(),
                whole.origin,
                notation,
                whole.extent,
                whole.derivation().orElse(null));
    }

    private static boolean lacksSource(Column column) {
        return column.untyped()
                && column.type() instanceof TextType
                && (column.provenance() == null || column.provenance().source() == null);
    }

    /** How these rows follow from a base. Empty if they are few, or if reading them again might give other rows. */
    public Optional<Derivation> derivation() {
        // A base needs a name, which a query in brackets lacks.
        boolean isBase = (extent.cheap() || extent.firstRow() >= 0)
                && workspace.bases().isLarge(estimate())
                && relation.startsWith(HIDDEN);
        return derivation == null && isBase ? Optional.of(Derivation.of(this)) : Optional.ofNullable(derivation);
    }

    /** Whether these are many rows that come straight from a file, which is parsed each time that they are used. */
    public boolean isUnread() {
        return derivation().filter(found -> !found.base().extent.cheap()).isPresent();
    }

    /** Returns the plain CSV file whose rows and columns these are, unchanged, if there is one. */
    public Optional<PlainFile> plainFile() {
        return workspace
                .bases()
                .file(relation)
                .filter(file -> !extent.cheap()
                        && file.columns()
                                .equals(columns.stream().map(Column::name).toList()));
    }

    /** Returns the table whose rows and columns these are, unchanged, if it has versions of them. */
    public Optional<RemoteRows> remoteRows() {
        return workspace.bases().table(relation);
    }

    public long estimate() {
        return extent.estimate();
    }

    /** Finds a column by name. A dotted name such as address.city gives a column that extracts the nested field. */
    public Optional<Column> find(String name) {
        return Names.find(name, columns, Column::name)
                .or(() -> innerFields.computeIfAbsent(name, dotted -> InnerField.find(this, dotted)));
    }

    /** Adds a top-level column for each of the names that refers to a nested field. */
    public Rows withNestedFields(Collection<String> names) {
        List<Column> all = Stream.concat(
                        columns.stream(), names.stream().map(this::find).flatMap(Optional::stream))
                .distinct()
                .toList();
        return all.size() == columns.size()
                ? this
                : project(all.stream().map(Projection::of).toList());
    }

    /** The column with this name, ignoring case, spaces and underscores. Fails if there is none. */
    public Column column(String name) {
        return find(name).orElseGet(() -> Names.require(name, columns, Column::name, "the rows"));
    }

    public BadRows badRows() {
        return new BadRows(workspace, relation, origin);
    }

    /** Returns these rows with new columns. Each projection may depend only on its own row. */
    public Rows project(List<Projection> projections) {
        return project(projections, List.of());
    }

    /** Like {@link #project(List)}, and makes a row bad where any of the SQL {@code problems} is not null. */
    Rows project(List<Projection> projections, List<String> problems) {
        List<String> texts = new ArrayList<>();
        List<Column> next = projections.stream()
                .map(projection -> detachInnerField(projection.column(), texts))
                .toList();
        if (next.isEmpty()) {
            throw Failure.data("Cannot go on with no columns. Keep at least one.");
        }
        Column.requireDistinct(next);
        List<String> items = new ArrayList<>(List.of(selectList(projections), ROW));
        items.add(Sql.first(Stream.concat(Stream.of(PROBLEM), problems.stream()).toList()) + " AS " + PROBLEM);
        items.addAll(texts);
        columns.stream()
                .map(Column::written)
                .filter(written ->
                        written != null && next.stream().anyMatch(column -> written.equals(column.written())))
                .distinct()
                .forEach(items::add);
        String query = "SELECT " + String.join(", ", items) + " FROM " + relation;
        String view = workspace.view(query);
        // A row's number says where it stands among the others, as the name of its file does.
        Derivation longer = derivation()
                .filter(any -> projections.stream()
                        .noneMatch(projection -> projection.sql().contains(ROW)))
                .map(found -> found.projecting(view, query, projections, problems))
                .orElse(null);
        return new Rows(workspace, view, next, origin, notation, extent, longer);
    }

    /** Turns a nested field into a top-level column, and adds the select item for its source text to {@code texts}. */
    private Column detachInnerField(Column column, List<String> texts) {
        if (column.expression() == null) {
            return column;
        }
        String written = column.written() == null ? null : workspace.name(ColumnKinds.PLAIN_TEXT_HINT);
        if (written != null) {
            texts.add(column.written() + " AS " + written);
        }
        return new Column(column.name(), column.type(), column.untyped(), written).withProvenance(column.provenance());
    }

    /**
     * Adds a column, or replaces the column of the same name.
     *
     * @param expression SQL that is evaluated once for each row, and may use window functions
     * @param column builds the projection, given SQL for the expression's result
     */
    public Rows withColumn(String expression, Function<String, Projection> column) {
        boolean rowWise = staysDerived(expression);
        // An expression with a window may put the rows in another order, so they need their numbers first.
        Rows input = rowWise || (extent.firstRow() < 0 && !isUnread()) ? this : materialized();
        String carrier = workspace.name("added");
        Projection added = column.apply(carrier);
        String name = added.column().name();
        List<Projection> projections = new ArrayList<>(input.columns.stream()
                .map(old -> old.name().equalsIgnoreCase(name) ? added : Projection.of(old))
                .toList());
        if (!projections.contains(added)) {
            projections.add(added);
        }
        Rows result = input.withRelation(
                        "(SELECT *, " + expression + " AS " + carrier + " FROM " + input.relation + ")")
                .project(projections);
        return rowWise
                ? result.with(new Extent(estimate(), extent.firstRow(), false), result.derivation)
                : result.underived();
    }

    /** Whether these rows have a {@link #derivation} that a user's expression can be added to. */
    private boolean staysDerived(String expression) {
        return derivation().isPresent() && SqlText.isRowWise(expression);
    }

    private Rows underived() {
        return with(Extent.about(estimate()), null);
    }

    private Rows with(Extent other, @Nullable Derivation otherDerivation) {
        return new Rows(workspace, relation, columns, origin, notation, other, otherDerivation);
    }

    /** Returns these rows over a relation that has additional hidden columns. */
    Rows withRelation(String wider) {
        return new Rows(
                workspace,
                wider,
                columns,
                origin,
                notation,
                extent,
                derivation().map(found -> found.reading(wider)).orElse(null));
    }

    /** Marks rows as bad wherever the SQL {@code problem} is not null. */
    public Rows withProblem(String problem) {
        List<Projection> same = columns.stream().map(Projection::of).toList();
        return derivation().isEmpty() || staysDerived(problem)
                ? project(same, List.of(problem))
                : materialized().project(same, List.of(problem)).underived();
    }

    /**
     * Returns a view of a query over {@link #relation}. The query must keep the hidden columns and give the columns
     * {@code next}.
     */
    public Rows derive(String query, List<Column> next) {
        Column.requireDistinct(next);
        return new Rows(workspace, workspace.view(query), next, origin, notation, Extent.about(estimate()), null);
    }

    /**
     * Like {@link #derive}, for a query that expands each row into several. The query must append {@code bits} low bits
     * to the row number to distinguish them.
     */
    public Rows exploded(String query, List<Column> next, int bits) {
        Column.requireDistinct(next);
        return new Rows(workspace, workspace.view(query), next, origin.shifted(bits), notation, Extent.about(0), null)
                .materialized();
    }

    /** Filters the rows. Bad rows are always kept, because their values cannot be trusted in the condition. */
    public Rows where(String condition) {
        boolean rowWise = staysDerived(condition);
        Rows input = rowWise || !isUnread() ? this : materialized();
        String query =
                "SELECT * FROM " + input.relation + " WHERE " + PROBLEM + " IS NOT NULL OR " + Sql.enclosed(condition);
        Rows kept = input.derive(query, columns);
        return rowWise
                ? kept.with(kept.extent, derivation().orElseThrow().filtering(kept.relation, query, condition))
                : kept;
    }

    /** The rows that follow from {@code part} as these do from their {@linkplain Derivation#base base}. */
    public Rows fromPart(Rows part) {
        String view =
                workspace.viewOver(part.relation, derivation().orElseThrow().over(part.relation) + "FROM " + relation);
        return new Rows(workspace, view, columns, origin, notation, Extent.about(estimate()), null);
    }

    /** Rows that are the same each time that they are read. They are materialized only if they have to be. */
    public Rows repeatable() {
        return derivation().isPresent() ? this : materialized();
    }

    /** Counts rows that are {@link #repeatable}. */
    public long count() {
        return derivation().filter(Derivation::filters).isPresent() ? workspace.count(relation) : estimate();
    }

    boolean isMaterialized() {
        return extent.cheap();
    }

    /** Materializes the rows, unless they are already cheap to read. Later calls return the same result. */
    public Rows materialized() {
        if (extent.cheap()) {
            return this;
        }
        if (materialized == null) {
            String kept = RowStore.store(this, extent.firstRow(), "SELECT * FROM " + relation, columns);
            plainFile().ifPresent(file -> workspace.bases().add(kept, file));
            Origin keptOrigin = origin.relation().equals(relation) ? origin.withRelation(kept) : origin;
            materialized = new Rows(
                    workspace, kept, columns, keptOrigin, notation, new Extent(workspace.count(kept), -1, true), null);
        }
        return materialized;
    }

    /**
     * Materializes a query and returns the name of the relation. The query must give one row for each of these rows, in
     * the same order and with its {@link #ROW}.
     */
    public String store(String query) {
        return RowStore.store(this, extent.firstRow(), query, List.of());
    }

    @Override
    public Iterator<Map<String, @Nullable Object>> iterator() {
        return Maps.iterator(this);
    }

    @Override
    public int size() {
        return Math.toIntExact(workspace.count(materialized().relation));
    }

    @Override
    public String toString() {
        return "Rows(" + Wording.list(columns.stream().map(Column::name).toList()) + ")";
    }
}
