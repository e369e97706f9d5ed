package dev.qanat.step;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.qanat.definition.UnnestSpec;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.rows.CellKind;
import dev.qanat.rows.Column;
import dev.qanat.rows.Json;
import dev.qanat.rows.JsonShape;
import dev.qanat.rows.JsonValues;
import dev.qanat.rows.Origin;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Spool;
import dev.qanat.rows.Sql;
import dev.qanat.rows.TextValues;
import dev.qanat.rows.Workspace;
import dev.qanat.rows.type.NestedType;
import dev.qanat.rows.type.WholeType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Makes a row of each item in a column's lists. An item's row is numbered by its parent's number and, in further low
 * bits, its own index, so that it keeps its parent's place and order.
 */
final class Unnester {
    private final Rows rows;

    /**
     * The column that the items replace. It is {@link #lists}, or an XML wrapper element whose only field is that list.
     */
    private final Column holder;

    private final Column lists;
    private final UnnestSpec spec;
    private final Workspace workspace;
    private final boolean json;
    private final boolean xml;
    private final int bits;

    private Unnester(Rows rows, UnnestSpec spec) {
        this.rows = rows;
        this.spec = spec;
        this.holder = rows.column(spec.column());
        this.xml = rows.notation(holder).xml();
        this.lists = xml ? unwrapped(rows, holder) : holder;
        this.workspace = rows.workspace();
        this.json = JsonValues.isText(lists);
        if (!json && !lists.type().sql().endsWith("]")) {
            throw Failure.data("Cannot unnest the column " + Wording.quoted(lists.name()) + ": it holds "
                    + lists.type().label() + ", not lists. Name a column of lists, or of JSON text.");
        }
        long[] most =
                workspace.numbers("SELECT max(%s), max(%s) FROM %s".formatted(length(), Rows.ROW, rows.relation()));
        this.bits = Origin.childBits(most[0], most[1])
                .orElseThrow(() -> Failure.data("Cannot unnest the column " + Wording.quoted(lists.name())
                        + ": there are too many documents and items to number them all. Read fewer at a time."));
    }

    static Rows apply(Rows rows, UnnestSpec spec) {
        Unnester step = new Unnester(rows.materialized(), spec);
        if (step.json && !spec.partial()) {
            NestedPages.requireComplete(step.rows, step.lists.equals(step.holder) ? spec.column() : step.lists.name());
        }
        return step.joined(step.json ? step.jsonItems() : step.typedItems());
    }

    /** The list inside an XML wrapper element, such as the line elements in lines; or else the column itself. */
    private static Column unwrapped(Rows rows, Column column) {
        if (!column.type().equals(NestedType.JSON)) {
            return column;
        }
        Map<String, JsonShape> fields =
                JsonShape.of(new TextValues(rows, column)).fields();
        return fields.entrySet().stream()
                .filter(field -> fields.size() == 1 && field.getValue().isNested())
                .findFirst()
                .map(field -> rows.column(column.name() + "." + field.getKey()))
                .orElse(column);
    }

    /** The column for items that are plain values. */
    private String itemName() {
        return xml ? lists.name().replaceFirst(".*\\.", "") : lists.name();
    }

    /** SQL for a list's length, which is null for text that is not JSON. */
    private String length() {
        return json ? "json_array_length(TRY_CAST(" + lists.text() + " AS JSON))" : "len(" + lists.sql() + ")";
    }

    /** SQL for whether a row without items is kept. A bad row is, so that it is reported. */
    private String keepsEmptyRow() {
        return spec.keepEmpty() + " OR " + Rows.PROBLEM + " IS NOT NULL";
    }

    /**
     * The items of typed lists. As with JSON items, the low bits of a row's number count from 1, and are 0 for no item.
     */
    private Rows typedItems() {
        String items = workspace.view(
                """
                SELECT (%s << %s) + coalesce(n, 0) AS %1$s, NULL::VARCHAR AS %s, item FROM (
                    SELECT %1$s, unnest(%s) AS item, unnest(CASE WHEN %s > 0 THEN range(1, %5$s + 1) WHEN %s THEN [0] END) AS n
                    FROM %s)""".formatted(Rows.ROW, bits, Rows.PROBLEM, lists.sql(), length(), keepsEmptyRow(), rows.relation()));
        boolean structs = lists.type().sql().matches("(?s)STRUCT\\(.*\\)\\[\\d*]");
        String wide = "(SELECT %s, %s, %s FROM %s)"
                .formatted(Rows.ROW, Rows.PROBLEM, structs ? "item.*" : "item AS " + Sql.name(lists.name()), items);
        List<Rows.Projection> all = Rows.describe(workspace, wide);
        List<Rows.Projection> own = all.subList(2, all.size());
        List<Column> columns = own.stream().map(Rows.Projection::column).toList();
        return Rows.from(
                        workspace,
                        Origin.of(rows.origin().places(), wide, columns),
                        rows.notation(),
                        Rows.Extent.about(0))
                .project(own);
    }

    private Rows jsonItems() {
        try (Spool spool = new Spool(workspace, xml ? rows.notation().inXml() : rows.notation(), List.of())) {
            String query = "SELECT %s << %s, %s, %s IS NOT NULL, %s FROM %s"
                    .formatted(Rows.ROW, bits, lists.text(), length(), keepsEmptyRow(), rows.relation());
            workspace.forEach(query, row -> {
                long before = spool.count();
                String text = row.getString(2);
                boolean taken =
                        text == null || text.isBlank() || (row.getBoolean(3) && addItems(text, row.getLong(1), spool));
                if (!taken && xml) {
                    // In XML, a list of one is written just as its item is.
                    spool.slot(itemName()).put(CellKind.WRITTEN, text);
                    spool.end(row.getLong(1) + 1);
                } else if (!taken) {
                    spool.refuse(Json.write(List.of(lists.name(), text, "is not a JSON list")));
                    spool.end(row.getLong(1));
                } else if (spool.count() == before && row.getBoolean(4)) {
                    spool.end(row.getLong(1));
                }
            });
            return spool.rows(rows.origin().places(), rows.notation());
        }
    }

    /**
     * Adds a list's items; false if the text is no list. A lone object counts as a list of one, as in JSON converted
     * from XML.
     */
    private boolean addItems(String text, long first, Spool spool) {
        try (JsonParser parser = JsonValues.FACTORY.createParser(text)) {
            JsonToken token = parser.nextToken();
            if (token == JsonToken.START_OBJECT) {
                addItem(parser, first + 1, spool);
            }
            for (long n = 1; token == JsonToken.START_ARRAY && parser.nextToken() != JsonToken.END_ARRAY; n++) {
                addItem(parser, first + n, spool);
            }
            return token.isStructStart() || (token == JsonToken.VALUE_NULL && !xml);
        } catch (IOException notJson) {
            return false;
        }
    }

    private void addItem(JsonParser parser, long number, Spool spool) throws IOException {
        if (parser.currentToken() == JsonToken.START_OBJECT) {
            JsonValues.fields(parser, spool);
        } else if (parser.currentToken() != JsonToken.VALUE_NULL) {
            JsonValues.put(parser, spool.slot(itemName()));
        }
        spool.end(number);
    }

    private Rows joined(Rows items) {
        List<Column> parents =
                rows.columns().stream().filter(column -> !column.equals(holder)).toList();
        List<Column> columns = new ArrayList<>();
        List<String> values = new ArrayList<>();
        for (Column column : parents) {
            addColumn("p", column, column.name(), columns, values);
        }
        List<String> names = ChildNames.of(
                items.columns().stream().map(Column::name).toList(),
                parents,
                holder.name().replace('.', '_'));
        for (int i = 0; i < names.size(); i++) {
            addColumn("i", items.columns().get(i), names.get(i), columns, values);
        }
        if (spec.position() != null) {
            columns.add(Column.of(spec.position(), WholeType.BIGINT));
            values.add("nullif(i.%s & %s, 0) AS %s".formatted(Rows.ROW, (1L << bits) - 1, Sql.name(spec.position())));
        }
        values.add("i." + Rows.ROW);
        values.add("coalesce(p.%s, i.%1$s) AS %1$s".formatted(Rows.PROBLEM));
        String query = "SELECT %s FROM %s p JOIN %s i ON p.%s = i.%4$s >> %s ORDER BY i.%4$s"
                .formatted(String.join(", ", values), rows.relation(), items.relation(), Rows.ROW, bits);
        // With no item at all, later steps must not look for an item's fields.
        boolean nothing = items.columns().isEmpty() && items.estimate() == 0;
        return rows.exploded(query, nothing ? List.of() : columns, bits);
    }

    private static void addColumn(String side, Column column, String name, List<Column> columns, List<String> values) {
        columns.add(column.renamed(name));
        values.add(side + "." + column.sql() + " AS " + Sql.name(name));
        if (column.written() != null && !values.contains(side + "." + column.written())) {
            values.add(side + "." + column.written());
        }
    }
}
