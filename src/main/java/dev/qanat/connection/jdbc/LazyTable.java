package dev.qanat.connection.jdbc;

import java.math.BigDecimal;
import static java.util.Objects.requireNonNull;
import dev.qanat.rows.Sql;
import java.util.ArrayList;
import dev.qanat.rows.type.TextType;
import dev.qanat.table.TableColumn;
import dev.qanat.rows.Rows;
import dev.qanat.definition.TableSourceSpec;
import org.jspecify.annotations.Nullable;
import dev.qanat.dialect.Transfer;
import java.util.List;
import dev.qanat.dialect.RowVersions;
import dev.qanat.rows.Workspace;
import dev.qanat.rows.RemoteRows;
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
    private FetchedRows.@Nullable Typed typed;
    private volatile @Nullable String fetched;

    LazyTable(Snapshot snapshot, TableOrQuery selection, RowVersions versions, long count) {
        this.snapshot = snapshot;
        this.workspace = snapshot.workspace();
        this.selection = selection;
        this.versions = versions;
        this.count = count;
        this.values = snapshot.values(selection);
        this.view = workspace.lazyView(read(values, "LIMIT 0"), count, this::fetch);
    }

    /** The table's rows. Messages identify each by its key. */
    public Rows rows(String name, List<String> key, TableSourceSpec spec) {
        FetchedRows lazy = snapshot.fetched(view, values);
        typed = new MistypedValues(lazy, spec).typed();
        Rows rows = TableReads.rows(lazy, typed, name, key, spec);
        workspace.note(rows.relation(), this);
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

    /** The select item for the version of a row that was {@link #read} with so many values. */
    private String version(int values) {
        return "CAST(md5_number(%s || c%s || c%s) AS UUID) AS %s"
                .formatted("left(md5(" + Sql.text(versions.epoch()) + "), 24)", values, values + 1, VERSION);
    }

    private String withVersions(String relation) {
        return workspace.projection(
                relation, TableReads.query(requireNonNull(typed), ", " + version(values.size()), relation));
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
    public String versions(long limit) {
        return "(SELECT %s, c0 AS %s FROM %s)"
                .formatted(version(0), PLACE, read(List.of(), limit < count ? "LIMIT " + limit : ""));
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
