package dev.qanat.load;

import static java.util.Objects.requireNonNull;

import dev.qanat.definition.DestinationSpec;
import dev.qanat.definition.DestinationSpec.Mode;
import dev.qanat.definition.Query;
import dev.qanat.load.map.ColumnMapping;
import dev.qanat.load.map.LoadContext;
import dev.qanat.load.map.TableMapping;
import dev.qanat.load.plan.Obstacle;
import dev.qanat.rows.Rows;
import dev.qanat.run.Run;
import dev.qanat.table.Table;
import dev.qanat.table.TableColumn.Trait;
import dev.qanat.table.TableName;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Collects the {@link Obstacle}s to a faster plan in a load's definition, rows and table. */
final class Obstacles {
    private final Set<Obstacle> found = EnumSet.noneOf(Obstacle.class);

    Obstacles add(Obstacle obstacle, boolean applies) {
        if (applies) {
            found.add(obstacle);
        }
        return this;
    }

    Obstacles addOfRun(LoadContext load) {
        add(Obstacle.SEVERAL_QUERIES, load.run().dataflow().queries().size() > 1);

        add(Obstacle.PARTIAL_READ, load.needsState());
        add(Obstacle.LATE_FILE, !load.checkpoint().overlap().late().isEmpty());
        return add(Obstacle.NO_SAVEPOINTS, !load.sink().hasSavepoints());
    }

    /** These matter only to a large load, and a dataflow may have hundreds of queries. */
    Obstacles addOfOtherQueries(LoadContext load) {
        Run run = load.run();
        Predicate<String> isSame = table ->
                TableName.parse(table).name().equalsIgnoreCase(load.name().name());
        for (Query other :
                run.dataflow().loads().values().stream().flatMap(List::stream).toList()) {
            DestinationSpec spec = requireNonNull(other.destination());
            add(
                    Obstacle.NEEDED_BY_OTHERS,
                    spec.parent() != null
                            && spec.parent().query().equals(load.query().name()));
            if (!spec.isFile() && spec.connectionName().equals(load.spec().connectionName())) {
                add(Obstacle.NEEDED_BY_OTHERS, spec.lookupTables().stream().anyMatch(isSame));
                add(Obstacle.SHARED_TABLE, !other.equals(load.query()) && isSame.test(run.target(other)));
            }
        }
        return this;
    }

    Obstacles addOfRows(Rows rows) {
        return add(Obstacle.ROWS_IN_WORKSPACE, !rows.isUnread())
                .add(Obstacle.EARLIER_BAD_ROWS, !rows.origin().earlier().isEmpty());
    }

    Obstacles addOfMapping(TableMapping mapping) {
        DestinationSpec spec = mapping.spec();
        Table table = mapping.table();
        List<ColumnMapping> columns = mapping.columnMappings();
        add(Obstacle.PARTIAL_READ, mapping.readExtent() != TableMapping.ReadExtent.WHOLE);
        add(Obstacle.DELETE_FLAG, spec.deleteWhen() != null);
        add(Obstacle.LOOKUP, columns.stream().anyMatch(column -> column.lookup() != null));
        add(Obstacle.DATABASE_TYPE, mapping.columns().stream().anyMatch(column -> column.is(Trait.CHECKED)));
        add(Obstacle.SELF_REFERENCE, !table.referrersIn(table.name()).isEmpty());
        add(Obstacle.KEY_NOT_UNIQUE, mapping.keyed() && !mapping.isUnique());
        add(Obstacle.NO_DIRECT_INSERT, table.is(Table.Trait.INSERT_ONLY) || table.is(Table.Trait.PLANNED));
        add(Obstacle.IDENTITY, mapping.hasIdentity());
        add(Obstacle.MODE_WITHOUT_PLAIN_INSERTS, mapping.keyed() ? !mapping.inserts() : mapping.mode() != Mode.APPEND);
        add(Obstacle.MODE_WITHOUT_UPDATES, mapping.mode() != Mode.UPSERT && mapping.mode() != Mode.REPLACE);
        add(Obstacle.DERIVED_ROWS, spec.parent() != null || spec.name() != null);
        add(Obstacle.SOFT_DELETES, mapping.auditColumns().mark() != null);
        add(Obstacle.LOOSE_KEY, mapping.hasLooseKey());
        return add(
                Obstacle.INEXACT_KEY, !columns.stream().limit(mapping.keySize()).allMatch(Obstacles::isExactKey));
    }

    /** Equal keys have equal values, and the hash cache's Parquet file holds them exactly. */
    private static boolean isExactKey(ColumnMapping key) {
        return !key.input().generated()
                && !key.column().is(Trait.COLLATED)
                && key.type().comparable("key").equals("key")
                && key.type().sql().matches("INTEGER|BIGINT|VARCHAR|DATE|TIMESTAMP(TZ)?|UUID|DECIMAL.*");
    }

    Set<Obstacle> all() {
        return Set.copyOf(found);
    }
}
