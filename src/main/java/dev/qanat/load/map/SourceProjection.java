package dev.qanat.load.map;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.qanat.definition.DestinationSpec;
import dev.qanat.definition.FieldSpec;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.rows.Column;
import dev.qanat.rows.Names;
import dev.qanat.rows.Problem;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.rows.Workspace;
import dev.qanat.rows.spelling.Notation;
import dev.qanat.rows.sql.StepSql;
import dev.qanat.rows.sql.TargetTypes;
import dev.qanat.rows.type.TextType;
import dev.qanat.rows.type.Type;
import dev.qanat.rows.type.UuidType;
import dev.qanat.run.DestinationColumns;
import dev.qanat.table.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A query's rows as the destination's definition uses them, before they are matched to a table. The rows have an extra
 * column for each value that the definition computes.
 *
 * @param own the query's own columns
 * @param named the destination columns that the definition feeds, by name
 * @param ignored the destination columns that the definition says not to load
 * @param used the query's columns that the definition uses, which so need no table column of their own
 * @param flag true in the rows that {@code delete-when} deletes
 */
public record SourceProjection(
        Rows rows,
        List<Column> own,
        Map<String, Input> named,
        List<String> ignored,
        Set<Column> used,
        @Nullable Column flag) {

    /**
     * The source column and the field settings that feed a destination column.
     *
     * @param label what a bad row's message calls the source
     * @param generated whether the values are generated afresh in each run
     * @param by the column that picks the table, in a lookup with several
     */
    public record Input(
            Column source,
            String label,
            FieldSpec field,
            boolean generated,
            @Nullable Column by) {
        public static Input of(Column source) {
            return new Input(source, source.name(), FieldSpec.BY_NAME, false, null);
        }
    }

    /** Projects the rows for the {@code table} as it is now, if there is one. */
    public static SourceProjection of(Rows rows, DestinationSpec spec, Optional<Table> table) {
        // A field inside a column, such as address.city, becomes a column when the definition names it.
        List<String> names = new ArrayList<>();
        spec.fields().forEach((column, field) -> {
            if (field != null) {
                names.add(requireNonNullElse(field.from(), column));
            }
        });
        spec.key().stream()
                .filter(column -> !Names.has(column, spec.fields().keySet()))
                .forEach(names::add);
        return new Builder(
                        rows.withNestedFields(names),
                        spec,
                        column -> table.flatMap(found ->
                                DestinationColumns.fed(found, spec, column).findFirst()))
                .build();
    }

    /** An empty projection with every column of the table, for a source that gave no columns. */
    public static SourceProjection nothing(Table table, Workspace workspace) {
        String items = table.columns().stream()
                .map(column -> "NULL::VARCHAR AS " + Sql.name(column.name()))
                .collect(joining(", "));
        Rows rows = Rows.ofQuery(workspace, "SELECT " + items + " LIMIT 0", "", Notation.PLAIN, List.of());
        return new SourceProjection(rows, rows.columns(), Map.of(), List.of(), Set.copyOf(rows.columns()), null);
    }

    /** SQL for whether a row asks for its key to be deleted. */
    public String flagged() {
        return flag == null ? "false" : flag.sql();
    }

    private static final class Builder {
        private final DestinationSpec spec;
        private final TargetTypes targetTypes;
        private final List<String> ownNames;
        private final Map<String, Function<Rows, Input>> named = new LinkedHashMap<>();
        private final Set<String> used = new HashSet<>();
        private final List<String> ignored = new ArrayList<>();
        private Rows rows;
        private @Nullable String flag;

        Builder(Rows rows, DestinationSpec spec, TargetTypes targetTypes) {
            this.targetTypes = targetTypes;
            this.rows = rows;
            this.spec = spec;
            this.ownNames = rows.columns().stream().map(Column::name).toList();
        }

        SourceProjection build() {
            if (spec.deleteWhen() != null) {
                flag = computed(
                        "delete-when", "coalesce(CAST(" + Sql.enclosed(spec.deleteWhen()) + " AS BOOLEAN), false)");
            }
            if (spec.name() != null) {
                addInput(
                        spec.name().field(),
                        computed("name", spec.name().from()),
                        spec.name().field(),
                        FieldSpec.BY_NAME,
                        false);
            }
            spec.fields().forEach(this::field);
            spec.scope().forEach((column, value) -> {
                if (!isNamed(column) && (own(column).isEmpty() || isIgnored(column))) {
                    addInput(column, added(Column::untyped, Sql.text(value)), column, FieldSpec.BY_NAME, false);
                }
            });
            if (spec.id() != null) {
                guid(spec.id());
            }
            Map<String, Input> inputs = new LinkedHashMap<>();
            named.forEach((column, input) -> inputs.put(column, input.apply(rows)));
            return new SourceProjection(
                    rows,
                    ownNames.stream().map(rows::column).toList(),
                    inputs,
                    ignored,
                    used.stream().map(rows::column).collect(Collectors.toSet()),
                    flag == null ? null : rows.column(flag));
        }

        private void field(String column, @Nullable FieldSpec field) {
            if (field == null) {
                ignored.add(column);
                return;
            }
            String from = Names.require(
                    requireNonNullElse(field.from(), column), ownNames, name -> name, "the rows, for fields");
            used.add(from);
            if (field.lookup() != null) {
                Stream.concat(Stream.ofNullable(field.lookup().by()), field.lookup().furtherInputs().stream())
                        .forEach(input ->
                                used.add(Names.require(input, ownNames, name -> name, "the rows, for a lookup")));
            }
            String source = from;
            if (!field.choices().isEmpty()) {
                String text = rows.column(from).text();
                String value = ChoiceMapper.value(text, field);
                reject(
                        text,
                        value,
                        from,
                        "is not one of the choices "
                                + Wording.list(field.choices().keySet()));
                source = added(field.multiple() ? name -> Column.of(name, TextType.ANY) : Column::untyped, value);
            }
            addInput(column, source, from, field, false);
        }

        private void guid(String column) {
            Optional<String> key = Names.find(column, named.keySet());
            Optional<Input> given = key.map(
                            name -> requireNonNull(named.remove(name)).apply(rows))
                    .or(() -> own(column).filter(name -> !isIgnored(column)).map(name -> Input.of(rows.column(name))));
            if (given.isEmpty()) {
                FieldSpec once = new FieldSpec(null, null, Map.of(), false, null, true);
                addInput(column, added(name -> Column.of(name, UuidType.UUID), "uuid()"), column, once, true);
                return;
            }
            Input input = given.get();
            String value = UuidType.UUID.parse(input.source().text(), Type.ParseOptions.NONE);
            used.add(input.source().name());
            reject(input.source().text(), value, input.label(), "is not a GUID");
            addInput(column, added(name -> Column.of(name, UuidType.UUID), value), input.label(), input.field(), false);
        }

        /** A row that is only to be deleted needs nothing but its key. */
        private void reject(String text, String value, String label, String reason) {
            String kept = flag == null ? "" : " AND NOT " + Sql.name(flag);
            rows = rows.withProblem(Problem.when(
                    text + " IS NOT NULL AND " + value + " IS NULL" + kept, label, text, Sql.text(reason)));
        }

        private void addInput(String column, String source, String label, FieldSpec field, boolean generated) {
            String by = field.lookup() == null ? null : field.lookup().by();
            named.put(
                    column,
                    all -> new Input(all.column(source), label, field, generated, by == null ? null : all.column(by)));
        }

        private Optional<String> own(String column) {
            return Names.find(column, ownNames);
        }

        private boolean isNamed(String column) {
            return Names.has(column, named.keySet());
        }

        private boolean isIgnored(String column) {
            return Names.has(column, ignored);
        }

        private String freshName() {
            return "qanat:" + rows.columns().size();
        }

        private String computed(String key, String expression) {
            String name = freshName();
            try {
                rows = new StepSql(rows.workspace(), expression, targetTypes, new HashMap<>()).withColumn(rows, name);
            } catch (Failure e) {
                throw e.inStep("In " + key + ": " + e.message().replace(" Candidate bindings:.", "")
                        + " The columns are " + Wording.list(ownNames) + ".");
            }
            return name;
        }

        private String added(Function<String, Column> column, String sql) {
            String name = freshName();
            List<Rows.Projection> projections = new ArrayList<>(
                    rows.columns().stream().map(Rows.Projection::of).toList());
            projections.add(new Rows.Projection(column.apply(name), sql));
            rows = rows.project(projections);
            return name;
        }
    }
}
