package dev.qanat.load;

import dev.qanat.definition.DestinationSpec;
import dev.qanat.failure.Wording;
import dev.qanat.load.diff.ChangeSet;
import dev.qanat.load.diff.ServerDiff;
import dev.qanat.load.map.LoadContext;
import dev.qanat.load.map.TableMapping;
import dev.qanat.load.write.WriteSet;
import dev.qanat.table.TableColumn;
import dev.qanat.table.Write;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The statements that a planned load would send, for {@code qanat plan --sql}. */
record LoadScript(LoadContext load, PreparedLoad prepared, ChangeSet changes) {
    /** {@code direct} says whether the first write may go straight into the table. */
    List<String> of(WriteSet planned, boolean direct) {
        List<Write> writes = new ArrayList<>(planned.all());
        Optional<ServerDiff> server = prepared.plannedServerDiff();
        Optional<Write> comparing = server.map(diff ->
                diff.update(prepared.resolved().rows(), changes.updated() + changes.unchanged(), Instant.now()));
        comparing.ifPresent(update -> {
            writes.removeIf(write -> write.kind() == Write.Kind.UPDATE);
            writes.add(planned.deletes().size(), update);
        });
        List<String> script = new ArrayList<>();
        for (Write write : writes) {
            boolean next = direct && write.equals(writes.get(0));
            add(
                    script,
                    "To " + write.action() + ": " + Wording.count(Math.max(write.rows(), write.expected()), "row")
                            + ".",
                    () -> {
                        load.sink().stage(write, next, rows -> {});
                        if (comparing.equals(Optional.of(write))) {
                            server.orElseThrow().apply(write);
                        } else {
                            load.sink().apply(write);
                        }
                    });
        }
        usual().stream()
                .filter(write -> writes.stream().noneMatch(other -> other.kind() == write.kind()))
                .forEach(write -> add(script, "To " + write.action() + ", which no row needs now.", () -> {
                    load.sink().stage(write, false, rows -> {});
                    load.sink().apply(write);
                }));
        return script;
    }

    /** The same for a load with its own MERGE, up to where that runs. */
    List<String> of(WriteSet planned, OwnMerge own) {
        List<String> script = new ArrayList<>();
        planned.deletes()
                .forEach(write -> add(script, "To " + write.action() + ".", () -> {
                    load.sink().stage(write, false, rows -> {});
                    load.sink().apply(write);
                }));
        add(script, "To stage the rows for the route's own SQL, which runs next.", () -> own.stage(changes));
        return script;
    }

    private void add(List<String> script, String purpose, Runnable writing) {
        List<String> statements = load.sink().rehearse(writing);
        if (!statements.isEmpty()) {
            script.add("-- " + Wording.printable(purpose));
            script.addAll(statements);
        }
    }

    /** A write of each kind that the mode makes, with no rows. An update sets only the columns that differ by then. */
    private List<Write> usual() {
        TableMapping mapping = prepared.mapping();
        List<TableColumn> values = mapping.columns(
                mapping.indexes(i -> i >= mapping.keySize() && !mapping.at(i).insertOnly()));
        boolean updates = mapping.keyed()
                && mapping.updates()
                && mapping.mode() != DestinationSpec.Mode.HISTORY
                && !values.isEmpty();
        List<Write> writes = new ArrayList<>();
        if (mapping.keyed()
                && mapping.deletesMissing()
                && !mapping.auditColumns().softDeletes()) {
            writes.add(empty(Write.Kind.DELETE, mapping.key(), List.of(), Set.of()));
        }
        if (updates) {
            writes.add(empty(
                    Write.Kind.UPDATE,
                    mapping.key(),
                    values,
                    mapping.auditColumns().onUpdate(Instant.now()).keySet()));
        }
        if (mapping.inserts()) {
            writes.add(empty(
                    Write.Kind.INSERT,
                    List.of(),
                    mapping.columns(),
                    mapping.auditColumns().onInsert(Instant.now()).keySet()));
        }
        return writes;
    }

    private Write empty(Write.Kind kind, List<TableColumn> key, List<TableColumn> values, Set<TableColumn> audit) {
        TableMapping mapping = prepared.mapping();
        return new Write(
                kind,
                mapping.table(),
                key,
                Stream.concat(values.stream(), audit.stream()).toList(),
                mapping.currentRows(),
                "",
                0,
                0);
    }
}
