package dev.qanat.connection.jdbc;

import dev.qanat.definition.TableSourceSpec;
import dev.qanat.dialect.RowVersions;
import dev.qanat.dialect.Transfer;
import dev.qanat.rows.Column;
import dev.qanat.rows.NativeRows;
import dev.qanat.rows.RemoteRows;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.rows.SqlTemplate;
import dev.qanat.rows.Workspace;
import dev.qanat.rows.type.TextType;
import dev.qanat.table.TableColumn;
import dev.qanat.table.Tables;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A large table of a {@link Snapshot}, whose rows are fetched only when they are needed. */
public final class LazyTable implements RemoteRows {
    /** A sample takes whole pages, and so has to be larger than it need be to come from many of them. */
    private static final int OVERSAMPLING = 20;

    private final Snapshot snapshot;
    private final Workspace workspace;
    private final TableOrQuery selection;
    private final RowVersions versions;
    private final long count;
    private final List<Transfer.Selected> values;
    private final String view;
    private final String generation;

    private final TableSourceSpec spec;
    private final FetchedRows.Typed typed;
    private volatile @Nullable String fetched;

    LazyTable(Snapshot snapshot, TableOrQuery selection, TableSourceSpec spec, RowVersions versions, long count) {
        this.spec = spec;
        this.snapshot = snapshot;
        this.workspace = snapshot.workspace();
        this.selection = selection;
        this.versions = versions;
        this.count = count;
        this.values = snapshot.values(selection);
        String first = read(values, "LIMIT 1");
        this.generation =
                String.join("", workspace.list("SELECT " + version() + " FROM " + first, row -> row.getString(1)));
        this.view = workspace.lazyView(first, count, this::fetch);
        this.typed = new MistypedValues(snapshot.fetched(view, values), spec).typed();
    }

    /** The table's rows. Messages identify each by its key. */
    public Rows rows(String name, List<String> key) {
        Rows rows = TableReads.rows(snapshot.fetched(view, values), typed, name, key, spec);
        workspace.bases().add(rows.relation(), this);
        return rows;
    }

    /** Reads the rows, unless they have been read, and gives their relation. */
    synchronized String fetch() {
        if (fetched == null) {
            fetched = read(values, "");
            snapshot.closeIfDone();
        }
        return fetched;
    }

    /** Reads some values, and after them each row's place and writer. */
    private String read(List<Transfer.Selected> some, String rest) {
        TableColumn text = TableColumn.of("version", TextType.ANY, "text");
        List<Transfer.Selected> all = new ArrayList<>(some);
        all.add(new Transfer.Selected(versions.place(), text));
        all.add(new Transfer.Selected(versions.writer(), text));
        return snapshot.read(selection, all, "FROM " + selection.from() + " " + rest);
    }

    /** The rows of a relation that {@link #read} gave for all the values, with their versions and places. */
    private String withVersions(String relation) {
        String more = ", %s AS %s, c%s AS %s".formatted(version(), VERSION, values.size(), PLACE);
        return workspace.deferredView(TableReads.query(typed, more, relation));
    }

    /**
     * SQL for a version, which the source's settings are part of since they may change a value. Should two rows of one writer
     * share the hash of their places, they would only seem to be repeated.
     */
    private String version() {
        return "CAST((hash(%s, c%s)::UHUGEINT << 64) + hash(%1$s, c%s) AS UUID)"
                .formatted(Sql.text(versions.epoch() + spec.values()), values.size(), values.size() + 1);
    }

    @Override
    public String all() {
        return withVersions(view);
    }

    @Override
    public boolean isFetched() {
        return fetched != null;
    }

    @Override
    public String generation() {
        return generation;
    }

    @Override
    public String only(List<Column> columns, long limit) {
        List<Integer> wanted = indexes(columns);
        List<Transfer.Selected> some = wanted.stream().map(values::get).toList();
        String read = read(some, limit < count ? "LIMIT " + limit : "");
        IntFunction<String> value = i -> wanted.contains(i)
                ? Sql.column(wanted.indexOf(i))
                : "NULL::" + values.get(i).column().type().sql();
        IntFunction<String> lost = i -> wanted.contains(i) ? Transfer.lostText(wanted.indexOf(i)) : Sql.NO_TEXT;
        return withVersions(SqlTemplate.of("(SELECT {values}, {version}, [{lost}] AS {lostTexts}, {loss} FROM {read})")
                .with("values", Sql.each(values.size(), ", ", i -> value.apply(i) + " AS c" + i))
                .with("version", Sql.each(2, ", ", i -> Sql.column(some.size() + i) + " AS c" + (values.size() + i)))
                .with("lost", Sql.each(values.size(), ", ", lost))
                .with("lostTexts", Transfer.LOST_TEXTS)
                .with("loss", Tables.LOSS)
                .with("read", read)
                .sql());
    }

    private List<Integer> indexes(List<Column> columns) {
        List<String> names = TableColumn.names(selection.table().columns());
        return columns.stream().map(column -> names.indexOf(column.name())).toList();
    }

    @Override
    public Optional<NativeRows> asNative(List<Column> columns) {
        List<TableColumn> own =
                indexes(columns).stream().map(selection.table().columns()::get).toList();
        boolean asDeclared =
                spec.values().nulls().isEmpty() && spec.values().types().isEmpty();
        return asDeclared ? snapshot.asNative(selection, own, count) : Optional.empty();
    }

    @Override
    public String at(String places) {
        return withVersions(read(
                values, versions.at(workspace.list("SELECT " + PLACE + " FROM " + places, row -> row.getString(1)))));
    }

    @Override
    public String sample(int size) {
        BigDecimal percent = BigDecimal.valueOf(Math.min(100, 100.0 * OVERSAMPLING * size / count));
        return "(FROM %s USING SAMPLE reservoir(%s ROWS) REPEATABLE (1))"
                .formatted(withVersions(read(values, versions.sample(percent))), size);
    }
}
