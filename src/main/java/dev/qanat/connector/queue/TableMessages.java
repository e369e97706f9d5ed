package dev.qanat.connector.queue;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.qanat.definition.DestinationSpec;
import dev.qanat.definition.Lineage;
import dev.qanat.definition.QueryStep;
import dev.qanat.definition.bind.Specs;
import dev.qanat.rows.Problem;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.spi.StreamCheckpoint;
import dev.qanat.spi.StreamCheckpoint.Target;
import dev.qanat.table.Table;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** What a batch of messages means for one table: its defaults, and the keys that its tombstones delete. */
record TableMessages(Target target, Tombstones tombstones) implements StreamCheckpoint.Messages {
    /** {@code read} is the batch's rows, before any step. */
    static TableMessages of(Target target, List<Tombstones.Tombstone> all, Rows read, Lineage lineage) {
        Function<List<String>, Tombstones> byKey = key -> Tombstones.of(all, read, key, target.queryColumn(), lineage);
        Table table = target.table();
        // Children go with their parent.
        if (all.isEmpty()
                || target.spec().parent() != null
                || target.spec().mode() == DestinationSpec.Mode.APPEND
                || lineage.steps().stream().anyMatch(QueryStep::multipliesRows)
                || (table == null && read.columns().isEmpty())) {
            return new TableMessages(target, byKey.apply(List.of()));
        }
        if (!target.key().isEmpty() || table == null || target.loadedBefore()) {
            return new TableMessages(target, byKey.apply(target.key()));
        }
        Tombstones primary = byKey.apply(table.primaryKey());
        boolean fed = read.columns().isEmpty()
                || primary.names().values().stream()
                        .allMatch(names -> read.find(names.get(0)).isPresent());
        return new TableMessages(target, fed ? primary : byKey.apply(List.of()));
    }

    /** Applies a stream's defaults: bad messages are rejected without limit, and tombstones delete rows. */
    @Override
    public DestinationSpec withDefaults(DestinationSpec written) {
        DestinationSpec spec = Specs.with(
                Specs.with(
                        written, "bad-rows", requireNonNullElse(written.badRows(), DestinationSpec.OnBadRows.REJECT)),
                "max-rejects",
                requireNonNullElse(written.maxRejects(), "100%"));
        String asked = tombstones.deleted();
        return tombstones.names().isEmpty()
                ? spec
                : Specs.with(
                        spec,
                        "delete-when",
                        spec.deleteWhen() == null ? asked : Sql.enclosed(spec.deleteWhen()) + " OR " + asked);
    }

    @Override
    public Rows withTombstones(Rows rows) {
        return tombstones.names().isEmpty() ? rows : tombstones.mergeInto(rows).rows();
    }

    /** Rejects messages that fill none of the table's columns. With no key, they would add rows of nulls. */
    @Override
    public Rows rejectingForeign(Rows rows) {
        Table table = target.table();
        DestinationSpec spec = target.spec();
        if (table == null
                || !target.key().isEmpty()
                || !tombstones.names().isEmpty()
                || spec.schema() == DestinationSpec.Schema.EVOLVE
                || !spec.fields().isEmpty()) {
            return rows;
        }
        Map<Boolean, List<String>> given = rows.columns().stream()
                .collect(Collectors.partitioningBy(
                        column -> table.find(column.name()).isPresent(),
                        Collectors.mapping(column -> column.sql() + " IS NOT NULL", Collectors.toList())));
        List<String> unknown = requireNonNull(given.get(false));
        return unknown.isEmpty()
                ? rows
                : rows.withProblem(Problem.ofRow(
                        "(" + Sql.any(unknown) + ") AND NOT (" + Sql.any(requireNonNull(given.get(true))) + ")",
                        "has no value for any column of " + table.name()));
    }
}
