package dev.qanat.load.schema;

import static java.util.Objects.requireNonNull;

import dev.qanat.checkpoint.LoadCheckpoint;
import dev.qanat.definition.DestinationSpec;
import dev.qanat.definition.bind.Specs;
import dev.qanat.load.map.SourceProjection;
import dev.qanat.load.map.TableMapping;
import dev.qanat.rows.Names;
import dev.qanat.spi.Sink;
import dev.qanat.table.Table;
import dev.qanat.table.TableColumn;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Uses the source table's key as the load's key, where neither the definition nor the target table gives one. */
final class SourceKey {
    private SourceKey() {}

    static DestinationSpec adopt(
            DestinationSpec spec,
            LoadCheckpoint checkpoint,
            SourceProjection projection,
            Optional<Table> table,
            Sink sink) {
        List<String> sourceKey = checkpoint.sourceKey();
        if (!spec.key().isEmpty()
                || spec.mode() == DestinationSpec.Mode.APPEND
                || (spec.isFile() && spec.mode() == null)
                || spec.replacesFile()
                || sourceKey.isEmpty()
                || !checkpoint.lineage().keepsKey()) {
            return spec;
        }
        Map<String, SourceProjection.Input> inputs = new LinkedHashMap<>(projection.named());
        if (table.isPresent()) {
            Map<TableColumn, SourceProjection.Input> fed =
                    TableMapping.inputs(projection, table.get(), List.of(), sink);
            if (!table.get().primaryKey().isEmpty() && TableMapping.mapsPrimaryKey(table.get(), fed)) {
                return spec;
            }
            fed.forEach((column, input) -> inputs.put(column.name(), input));
        } else {
            projection.own().stream()
                    .filter(column -> !projection.used().contains(column))
                    .forEach(column -> inputs.putIfAbsent(column.name(), SourceProjection.Input.of(column)));
        }
        List<String> key = sourceKey.stream()
                .flatMap(column -> inputs.keySet().stream()
                        .filter(name -> checkpoint
                                .lineage()
                                .sourceColumn(requireNonNull(inputs.get(name)).label())
                                .filter(found -> Names.loose(found).equals(Names.loose(column)))
                                .isPresent())
                        .limit(1))
                .toList();
        return key.size() == sourceKey.size() ? Specs.with(spec, "key", key) : spec;
    }
}
