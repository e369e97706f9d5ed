package dev.qanat.checkpoint;

import static java.util.Objects.requireNonNull;

import dev.qanat.definition.DestinationSpec;
import dev.qanat.definition.FieldSpec;
import dev.qanat.definition.Lineage;
import dev.qanat.definition.Query;
import dev.qanat.definition.QueryStep;
import dev.qanat.definition.SourceSpec;
import dev.qanat.rows.Names;
import dev.qanat.run.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One load as its dataflow defines it: the query that has the destination, and the queries that lead to it. */
record LoadDefinition(Run run, Lineage lineage) {
    static LoadDefinition of(Run run, Query load) {
        return new LoadDefinition(run, Lineage.of(run.dataflow(), load));
    }

    Query query() {
        return lineage.queries().get(lineage.queries().size() - 1);
    }

    SourceSpec source() {
        return lineage.root().source();
    }

    DestinationSpec destination() {
        return requireNonNull(query().destination());
    }

    DefinitionFingerprint fingerprint() {
        return new DefinitionFingerprint(this);
    }

    /** What {@code fields} says about a column of the table. */
    Optional<FieldSpec> field(String column) {
        Map<String, @Nullable FieldSpec> fields = destination().fields();
        return Names.find(column, fields.keySet()).map(fields::get);
    }

    /** The query's column that feeds a column of the table. */
    String queryColumn(String column) {
        return field(column).map(FieldSpec::from).orElse(column);
    }

    /**
     * The source's names for the table's {@code key} and for the parent's key, where the steps pass those columns on
     * unchanged. Two source rows that agree in either set are versions of the same row.
     */
    List<List<String>> identities(List<String> key) {
        boolean unnests = lineage.steps().stream().anyMatch(QueryStep::multipliesRows);
        DestinationSpec.Parent parent = destination().parent();
        List<List<String>> identities = new ArrayList<>();
        for (List<String> columns :
                List.of(unnests ? List.<String>of() : key, parent == null ? List.<String>of() : parent.key())) {
            List<String> traced = columns.stream()
                    .flatMap(column -> lineage.assumedSourceColumn(queryColumn(column)).stream())
                    .toList();
            if (!columns.isEmpty() && traced.size() == columns.size()) {
                identities.add(traced);
            }
        }
        return identities;
    }
}
