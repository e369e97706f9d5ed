package dev.qanat.load.map;

import static java.util.Objects.requireNonNull;

import dev.qanat.checkpoint.CursorRange;
import dev.qanat.checkpoint.LoadCheckpoint;
import dev.qanat.checkpoint.SourceIncrement;
import dev.qanat.definition.IncrementalSpec;
import dev.qanat.definition.Lineage;
import dev.qanat.definition.SourceSpec;
import dev.qanat.definition.TableSourceSpec;
import dev.qanat.failure.Failure;
import dev.qanat.rows.Column;
import dev.qanat.rows.Names;
import dev.qanat.rows.Origin;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.spi.ReadResult;
import dev.qanat.spi.RowOverlap;
import dev.qanat.table.Filter;
import dev.qanat.table.TableColumn;
import dev.qanat.table.Tables;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Relates the rows that a run has read to the rows that earlier runs loaded into the table. */
public record ReadOverlap(LoadContext load, TableMapping mapping, Origin origin) {
    public LoadCheckpoint checkpoint() {
        return load.checkpoint();
    }

    public Tables tables() {
        return load.tables();
    }

    public boolean isTableEmpty() {
        return tables().estimate(mapping.table()) == 0;
    }

    /** Whether files of earlier runs are not read again, so that this run may lack the latest version of a row. */
    public boolean readsOnce() {
        SourceSpec source = checkpoint().source();
        return source.movesInput()
                || (source.picksNew() && !load.run().options().range().full());
    }

    /** Whether the table may have some of the rows already. */
    public boolean rereads() {
        return !checkpoint().overlap().repeats().isEmpty() || rereadsAny();
    }

    /** Whether the table may have any of the rows, whichever file it is from. */
    public boolean rereadsAny() {
        SourceSpec source = checkpoint().source();
        return source.incremental() != null
                || (source.partial()
                        && !checkpoint().isStream()
                        && load.run().options().range().full());
    }

    /** SQL for whether the table may have the row {@code m} already. A new file's row is new, even if it looks old. */
    public String mayBeLoaded() {
        List<RowOverlap.Range> repeats = checkpoint().overlap().repeats();
        return rereadsAny()
                ? "true"
                : "(" + Sql.any(repeats.stream().map(this::isInRange).toList()) + ")";
    }

    /** SQL for whether the row {@code m} may come from a range of source rows. After a {@code sql} step, any row may. */
    public String isInRange(RowOverlap.Range range) {
        return traced().isPresent() ? range.has(sourceRow()) : "true";
    }

    /** The source's rows, unless a step has made new rows, whose numbers do not lead back to them. */
    Optional<SourceIncrement> traced() {
        return Optional.of(checkpoint().increment())
                .filter(read -> read.rows().origin().hasSameSource(origin));
    }

    /** SQL for the number of the source row that the row {@code m} was made from, if the rows are {@link #traced}. */
    String sourceRow() {
        return "(m." + Rows.ROW + " >> " + origin.shift() + ")";
    }

    /** The mapped column that carries the cursor into the table. */
    public Optional<Integer> cursorColumn() {
        IncrementalSpec spec = checkpoint().source().incremental();
        return spec == null
                ? Optional.empty()
                : mapping.indexes(i -> carries(mapping.at(i), spec.column())).stream()
                        .findFirst();
    }

    private boolean carries(ColumnMapping mapped, String sourceColumn) {
        String own = checkpoint().lineage().assumedSourceColumn(mapped.label()).orElse(mapped.label());
        return mapped.lookup() == null && Names.loose(own).equals(Names.loose(sourceColumn));
    }

    public int requireCursor(String purpose, String remedy) {
        return cursorColumn()
                .orElseThrow(() -> Failure.definition(
                        "Cannot " + purpose + " " + mapping.table().name()
                                + ": the cursor is not loaded into it, so nothing tells which of its rows were read again. Load that column too, or "
                                + remedy + "."));
    }

    /** The mapped columns that give a row the same value whenever it is read. */
    public List<Integer> stableColumns() {
        Lineage lineage = checkpoint().lineage();
        return mapping.indexes(i ->
                !mapping.at(i).insertOnly() && !lineage.isVolatile(mapping.at(i).label()));
    }

    /**
     * The part of the table in which to look for missing rows.
     *
     * @param undated the rows whose cursor is null, if they count and {@code near} leaves them out
     * @param inside SQL for whether the table's row {@code d} is one that the source was asked for
     */
    public record Window(Filter near, @Nullable Filter undated, String inside) {
        /** A relation of the table's rows to look among. */
        public String scan(Function<Filter, String> scan) {
            return undated == null
                    ? scan.apply(near)
                    : "(FROM " + scan.apply(near) + " UNION ALL FROM " + scan.apply(undated) + ")";
        }
    }

    /** Empty unless missing rows are deleted from just the cursor's range. {@code read} counts the source's rows. */
    public Optional<Window> window(long read) {
        return checkpoint()
                .window()
                .filter(range -> mapping.spec().deletesMissing())
                .flatMap(range -> {
                    int cursor = requireCursor("delete missing rows from", "remove delete-missing");
                    TableColumn column = mapping.column(cursor);
                    // If the source cannot be asked, an empty answer proves nothing, and a row may have left the range.
                    return canRecheck() || (read > 0 && range.until() == null && !hasRecheck())
                            ? Optional.of(withDropped(window(range, column, "d.c" + cursor)))
                            : Optional.empty();
                });
    }

    /** A database gives its rows with no cursor each time. A web API may not, so their absence there proves nothing. */
    private Window window(CursorRange range, TableColumn column, String value) {
        Filter near = range.narrow(mapping.currentRows(), column);
        String inside = range.containsStored(value, column.type());
        return canRecheck() && !column.is(TableColumn.Trait.NOT_NULL)
                ? new Window(
                        near,
                        near.equals(mapping.currentRows())
                                ? null
                                : mapping.currentRows().and(column, "=", null),
                        "(" + value + " IS NULL OR " + inside + ")")
                : new Window(near, null, inside);
    }

    /** Widens the window to older rows that were read again and that the steps now drop. Purged source rows stay. */
    private Window withDropped(Window usual) {
        if (!checkpoint().olderRows().areReadAgain() || sourceKey().size() != mapping.keySize()) {
            return usual;
        }
        String texts = Sql.each(mapping.keySize(), ", ", i -> mapping.type(i).format("d.c" + i));
        String inside = "(%s OR [%s] IN (SELECT [%s] FROM %s))"
                .formatted(
                        usual.inside(), texts, sourceKeyTexts(), read().rows().relation());
        return new Window(mapping.currentRows(), null, inside);
    }

    private ReadResult read() {
        return checkpoint().increment().readResult();
    }

    /** SQL for the parts of a source row's key as texts. */
    private String sourceKeyTexts() {
        Rows rows = read().rows();
        return sourceKey().stream().map(name -> rows.column(name).text()).collect(Collectors.joining(", "));
    }

    public boolean isDatabase() {
        return checkpoint().source() instanceof TableSourceSpec;
    }

    private boolean hasRecheck() {
        return read().recheck() != null;
    }

    boolean canRecheck() {
        return hasRecheck() && sourceKey().size() == mapping.keySize();
    }

    /** Whether the source is a table with just one row for each of the load's keys. */
    boolean hasOneVersion() {
        List<String> own = checkpoint().sourceKey();
        return !own.isEmpty() && canRecheck() && Set.copyOf(own).equals(Set.copyOf(sourceKey()));
    }

    /** The source columns that reach the key unchanged. */
    private List<String> sourceKey() {
        Lineage lineage = checkpoint().lineage();
        return mapping.columnMappings().stream()
                .limit(mapping.keySize())
                .filter(key ->
                        key.lookup() == null && key.input().field().choices().isEmpty() && lineage.keepsKey())
                .flatMap(key -> lineage.sourceColumn(key.label()).stream())
                .flatMap(name -> Names.find(name, checkpoint().sourceColumns(), Column::name).stream())
                .map(Column::name)
                .toList();
    }

    /** Removes from {@code changes} the {@code missing} rows (a SQL condition) that the source has outside the window. */
    public void keepRowsStillInSource(String changes, String missing) {
        if (!canRecheck()) {
            return;
        }
        ReadResult result = read();
        List<String> key = sourceKey();
        IntFunction<String> text = i -> mapping.type(i).format("m.c" + i);

        // A row that was read, and that a step then dropped, is as good as gone.
        String asked = "SELECT %s FROM %s m WHERE %s EXCEPT SELECT %s FROM %s"
                .formatted(
                        Sql.each(key.size(), ", ", i -> text.apply(i) + " AS c" + i),
                        changes,
                        missing,
                        sourceKeyTexts(),
                        result.rows().relation());
        if (load.workspace().count("(" + asked + ")") > 0) {
            String present = requireNonNull(result.recheck()).present(key, asked);
            String same = Sql.each(key.size(), " AND ", i -> "p.c" + i + " = " + text.apply(i));
            load.workspace()
                    .execute("DELETE FROM %s m WHERE %s AND EXISTS (FROM %s p WHERE %s)"
                            .formatted(changes, missing, present, same));
        }
    }
}
