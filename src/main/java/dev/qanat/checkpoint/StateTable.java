package dev.qanat.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.qanat.rows.Digests;
import dev.qanat.rows.Json;
import dev.qanat.rows.Sql;
import dev.qanat.rows.TextFile;
import dev.qanat.rows.Workspace;
import dev.qanat.rows.type.TextType;
import dev.qanat.spi.Sink;
import dev.qanat.table.Filter;
import dev.qanat.table.Table;
import dev.qanat.table.TableColumn;
import dev.qanat.table.TableName;
import dev.qanat.table.Tables;
import dev.qanat.table.Write;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * Reads and writes one load's checkpoint in {@code qanat_state}, within one transaction. That table is in the schema of
 * the loaded table, and has a row for each entry, such as the watermark.
 */
public final class StateTable {
    public static final List<String> COLUMNS = List.of("id", "dataflow", "target", "name", "value");

    private final Sink sink;
    private final TableName name;
    private final String dataflow;
    private final String target;
    private Optional<Table> described = Optional.empty();

    private StateTable(Sink sink, TableName name, String dataflow, String target) {
        this.sink = sink;
        this.name = name;
        this.dataflow = dataflow;
        this.target = target;
    }

    static StateTable forTable(TableName table, Sink sink, String dataflow, String query) {
        return new StateTable(
                sink, sink.stateTable(table), dataflow, table.name() + (query.isEmpty() ? "" : "/" + query));
    }

    /** The load's entries for one scope of its table. */
    StateTable forScope(Map<String, String> scope) {
        return scope.isEmpty() ? this : new StateTable(sink, name, dataflow, target + " " + Json.write(scope));
    }

    /** This load's entries, in another transaction. */
    StateTable withSink(Sink other) {
        return new StateTable(other, name, dataflow, target);
    }

    /** The other loads that keep a checkpoint for the same table. */
    List<StateTable> otherLoads(TableName table) {
        return loads(StoredCheckpoint.SOURCE, "true").stream()
                .filter(other -> (other.target + "/").startsWith(table.name() + "/"))
                .filter(other -> !other.dataflow.equals(dataflow) || !other.target.equals(target))
                .toList();
    }

    /** The loads, of any table in the schema, that have this entry. */
    List<StateTable> loadsWithEntry(String entry, String value) {
        return loads(entry, "c2 = " + Sql.text(value));
    }

    /** {@code condition} is SQL on the entry's value, c2. */
    private List<StateTable> loads(String entry, String condition) {
        Table table = describe().orElse(null);
        if (table == null) {
            return List.of();
        }
        Filter named = Filter.ALL.and(table.column("name"), "=", entry);
        String rows = tables().scan(table, table.columns(List.of("dataflow", "target", "value")), named);
        String query = "SELECT c0, c1 FROM " + rows + " WHERE " + condition + " ORDER BY ALL";
        return tables().workspace().list(query, row -> new StateTable(sink, name, row.getString(1), row.getString(2)));
    }

    String dataflow() {
        return dataflow;
    }

    String target() {
        return target;
    }

    /** Cached, since asking the catalogue again would be a good part of the time that a lone message takes. */
    private Optional<Table> describe() {
        described = described.or(() -> tables().describe(name));
        return described;
    }

    Tables tables() {
        return sink.tables();
    }

    StoredCheckpoint read() {
        return describe().map(this::read).orElse(StoredCheckpoint.NONE);
    }

    private StoredCheckpoint read(Table table) {
        Filter own = Filter.ALL.and(table.column("dataflow"), "=", dataflow).and(table.column("target"), "=", target);
        String rows = tables().scan(table, table.columns(List.of("name", "value")), own);
        Workspace workspace = tables().workspace();
        String retry = "starts_with(c0, '" + StoredCheckpoint.RETRY + "')";
        Map<String, String> entries = new HashMap<>();
        // All the rows to retry show as one entry here.
        workspace.forEach(
                "SELECT c0, c1 FROM %s WHERE NOT %s UNION ALL (SELECT '%s', '' FROM %1$s WHERE %2$s LIMIT 1)"
                        .formatted(rows, retry, StoredCheckpoint.RETRY),
                row -> entries.put(row.getString(1), row.getString(2)));
        if (entries.remove(StoredCheckpoint.RETRY) == null) {
            return new StoredCheckpoint(entries);
        }
        String kept = "SELECT c0[%s:]::BIGINT AS n, c1 AS kept FROM %s WHERE %s"
                .formatted(StoredCheckpoint.RETRY.length() + 1, rows, retry);
        return new StoredCheckpoint(entries, RetryRows.of(workspace, kept));
    }

    /** Makes the table, unless it is there or another load makes it first. */
    void create() {
        if (describe().isPresent()) {
            return;
        }
        sink.lock(name);
        if (describe().isEmpty()) {
            List<TableColumn> columns = COLUMNS.stream()
                    .map(column -> sink.design(column, TextType.ANY, column.equals("id"))
                            .with(TableColumn.Trait.NOT_NULL, true))
                    .toList();
            Sink.SchemaChange making =
                    sink.create(new Table(name, columns, List.of("id"), List.of(), List.of(), Set.of()));
            making.first().run();
            making.last().run();
        }
    }

    /** Saves a checkpoint, watermark and all, by writing only the entries that differ. */
    void write(StoredCheckpoint before, StoredCheckpoint after) {
        StoredCheckpoint saved =
                new StoredCheckpoint(after.entries(), after.retryRows().renumbered());
        if (before.isSameAs(saved)) {
            return;
        }
        Table table = describe().orElseThrow();
        Workspace workspace = tables().workspace();
        try (TextFile deletes = new TextFile(workspace, 1);
                TextFile inserts = new TextFile(workspace, COLUMNS.size())) {
            forEachEntry(before, saved, (entry, value) -> deletes.add(id(entry)));
            forEachEntry(saved, before, (entry, value) -> List.of(id(entry), dataflow, target, entry, value)
                    .forEach(inserts::add));
            List<TableColumn> key = List.of(table.column("id"));
            for (Write write : List.of(
                    Write.delete(
                            table, key, Filter.ALL, "FROM " + deletes.relation(), deletes.count(), deletes.count()),
                    Write.insert(table, table.columns(COLUMNS), "FROM " + inserts.relation(), inserts.count()))) {
                if (write.rows() > 0) {
                    sink.stage(write, true, rows -> {});
                    sink.apply(write);
                }
            }
        }
    }

    /** Passes on the name and value of each entry, rows to retry included, that {@code other} does not have alike. */
    private void forEachEntry(StoredCheckpoint checkpoint, StoredCheckpoint other, BiConsumer<String, String> action) {
        checkpoint.entries().forEach((entry, value) -> {
            if (!value.equals(other.get(entry))) {
                action.accept(entry, value);
            }
        });
        if (!checkpoint.retryRows().isEmpty()) {
            String query =
                    "SELECT printf('%09d', n), kept " + checkpoint.retryRows().except(other.retryRows());
            tables().workspace()
                    .forEach(query, row -> action.accept(StoredCheckpoint.RETRY + row.getString(1), row.getString(2)));
        }
    }

    /** The primary key: one digest in place of three long columns, which some databases could not index. */
    private String id(String entry) {
        return digest(List.of(dataflow, target, entry));
    }

    static String digest(Object value) {
        return HexFormat.of()
                .formatHex(Digests.sha256().digest(Json.write(value).getBytes(UTF_8)));
    }
}
