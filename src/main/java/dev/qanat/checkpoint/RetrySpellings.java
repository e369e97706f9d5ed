package dev.qanat.checkpoint;

import dev.qanat.definition.FieldSpec;
import dev.qanat.failure.Failure;
import dev.qanat.rows.Column;
import dev.qanat.rows.Converter;
import dev.qanat.rows.Names;
import dev.qanat.rows.Origin;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.rows.Workspace;
import dev.qanat.rows.spelling.Notation;
import dev.qanat.rows.type.TextType;
import dev.qanat.rows.type.Type;
import dev.qanat.rows.type.Types;
import dev.qanat.table.Table;
import dev.qanat.table.TableColumn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Preserves how a rejected row's numbers and dates were parsed. Only its whole file told whether 05/03 is in March, and
 * the rows that it is retried with may use another format.
 *
 * @param targets the types of the table's columns, by the names that the query and the source have for them
 */
record RetrySpellings(Map<String, Type> targets) {

    static RetrySpellings of(@Nullable Table table, LoadDefinition load) {
        Map<String, Type> targets = new HashMap<>();
        for (TableColumn column : table == null ? List.<TableColumn>of() : table.columns()) {
            String name = load.queryColumn(column.name());
            FieldSpec field = load.field(column.name()).orElse(FieldSpec.BY_NAME);
            boolean translated = field.lookup() != null || !field.choices().isEmpty();
            Type type = translated ? TextType.ANY : column.type();
            targets.put(Names.loose(name), type);
            load.lineage().assumedSourceColumn(name).ifPresent(own -> targets.putIfAbsent(Names.loose(own), type));
        }
        return new RetrySpellings(targets);
    }

    /** Whether a column goes into the table as it was written. */
    boolean isVerbatim(String column) {
        return targets.get(Names.loose(column)) instanceof TextType;
    }

    /** The type that a column will be parsed to, if that is a number, a date or a time. */
    Optional<Type> parsedType(String column) {
        return Optional.ofNullable(targets.get(Names.loose(column))).filter(RetrySpellings::isSpelled);
    }

    private static boolean isSpelled(Type type) {
        return Types.isNumber(type) || Types.isDateOrTime(type);
    }

    /** A query of each row's number, and JSON with the type and plain text of its cells that are not written plainly. */
    static String plainCellsQuery(Origin origin, Notation notation, Workspace workspace) {
        Converter converter = Converter.profiling(Rows.from(workspace, origin, notation, Rows.Extent.about(0)));
        List<String> pairs = new ArrayList<>();
        for (Column column : origin.columns()) {
            try {
                Type type = converter.type(column);
                if (column.untyped()
                        && isSpelled(type)
                        && !converter.plain(column, type).equals(column.text())) {
                    String plain =
                            type.format(converter.convert(column, type, false).value());
                    pairs.add("%s, [%s, %s]".formatted(Sql.text(column.name()), Sql.text(type.sql()), plain));
                }
            } catch (Failure twoMeanings) {
                // Nothing has used the column as a number or a date, or the run would have stopped.
            }
        }
        return "SELECT %s AS n, json_object(%s) AS meant FROM %s"
                .formatted(Rows.ROW, String.join(", ", pairs), converter.relation());
    }
}
