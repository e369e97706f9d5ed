package dev.qanat.step;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.qanat.definition.Query;
import dev.qanat.rows.BadRows;
import dev.qanat.rows.Column;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.rows.Typing;
import dev.qanat.rows.Workspace;
import dev.qanat.rows.spelling.Notation;
import dev.qanat.run.Run;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Any query over {@code input} and the dataflow's other queries. Its rows are new ones, with an origin of their own. */
final class SqlStep {
    private SqlStep() {}

    static Rows apply(Run run, Query query, String id, Rows rows) {
        String sql = run.parameters()
                .bind(requireNonNull(requireNonNull(query.steps().get(id)).sql()))
                .replaceFirst("[;\\s]+$", "");
        Map<String, Rows> inputs = new LinkedHashMap<>(run.held());
        inputs.keySet().removeIf(name -> !Typing.mentions(sql, name));
        inputs.put("input", rows);
        Workspace workspace = run.workspace();
        Set<BadRows> earlier = new LinkedHashSet<>();
        List<String> tables = new ArrayList<>();
        inputs.forEach((name, untyped) -> {
            Rows input = Trail.of(run).typedFor(query, untyped.stored(), sql, Typing::inferred);
            earlier.addAll(input.origin().earlier());
            if (input.badRows().count() > 0) {
                earlier.add(input.badRows());
            }
            tables.add("%s AS NOT MATERIALIZED (SELECT %s FROM %s WHERE %s IS NULL)"
                    .formatted(
                            Sql.name(name),
                            input.columns().stream().map(Column::sql).collect(joining(", ")),
                            input.relation(),
                            Rows.PROBLEM));
        });
        return Rows.ofQuery(
                workspace,
                "WITH " + String.join(", ", tables) + " SELECT * FROM " + Sql.enclosed(sql),
                "step " + id,
                new Notation(null, null, rows.notation().zone(), false),
                List.copyOf(earlier));
    }
}
