package dev.qanat.rows.sql;

import dev.qanat.rows.Sql;
import dev.qanat.rows.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Binds one SELECT, whose FROM clause is bound already. */
final class Select {
    private final Binder binder;
    private final Node query;
    private final Tables.From from;
    private final Scope scope;
    private final Template template = new Template();
    private final List<Node> items = new ArrayList<>();
    private final List<Output> columns = new ArrayList<>();
    private final List<Node> selected = new ArrayList<>();

    Select(Binder binder, Node query, Tables.From from, Scope outer) {
        this.binder = binder;
        this.query = query;
        this.from = from;
        this.scope = new Scope(outer, from.entries());
    }

    Queries.Bound bind() {
        query.children("select_list").forEach(item -> items.addAll(binder.stars.expand(item, scope)));
        List<Node> groups = query.children("group_expressions");
        groups.stream()
                .map(group -> item(group, false).map(items::get).orElse(group))
                .filter(group -> group.kind().equals("FUNCTION"))
                .forEach(group ->
                        scope.groups().add(binder.expressions.bind(group, scope).sql()));
        items.forEach(this::select);
        if (query.text("aggregate_handling").equals("FORCE_AGGREGATES")) {
            IntStream.range(0, items.size())
                    .filter(i -> !(columns.get(i).operand() instanceof Typed) && !aggregates(items.get(i)))
                    .forEach(i -> binder.doubts.key(columns.get(i).operand()));
        }
        Node bound = query.with("select_list", selected)
                .with("from_table", from.sql().isEmpty() ? query.child("from_table") : template.table(from.sql()))
                .with("group_expressions", groups.stream().map(this::group).toList())
                .with(
                        "modifiers",
                        query.children("modifiers").stream().map(this::modifier).toList());
        for (String clause : List.of("where_clause", "having", "qualify")) {
            if (query.find(clause).isPresent()) {
                Node condition = clause.equals("having") ? aliasesFirst(query.child(clause)) : query.child(clause);
                bound = bound.with(
                        clause,
                        template.hole(
                                binder.expressions.condition(condition, scope).sql()));
            }
        }
        return new Queries.Bound(template.query(bound), columns);
    }

    private void select(Node item) {
        if (item.text("function_name").matches("(?i)unnest|unlist")
                && !item.arguments().isEmpty()
                && spreads(item)) {
            return;
        }
        Operand operand = binder.expressions.bind(item, scope);
        String name = Stars.name(item, scope);
        columns.add(new Output(name, operand));
        selected.add(aliased(operand, name));
        if (!item.alias().isEmpty()) {
            scope.alias(name, operand);
        }
    }

    private Node aliased(Operand operand, String name) {
        return template.hole(operand.sql() + " AS " + Sql.name(name));
    }

    /** Unnesting a struct, or unnesting recursively, gives a column for each field. */
    private boolean spreads(Node item) {
        List<Operand> arguments = binder.expressions.bind(item.arguments(), scope);
        Operand whole = binder.reader.opened(arguments.get(0));
        if (arguments.size() == 1 && whole instanceof Operand.Fields) {
            for (Output field : binder.stars.fields(whole)) {
                columns.add(field);
                selected.add(aliased(field.operand(), field.name()));
            }
            return true;
        }
        if (arguments.size() == 1 && whole instanceof Operand.Items) {
            return false;
        }
        Typed value = binder.reader.value(whole);
        if (arguments.size() == 1 && !value.typeName().get().matches("(?s)STRUCT\\(.*\\)")) {
            return false;
        }
        List<Typed> values =
                new ArrayList<>(arguments.stream().map(binder.reader::value).toList());
        values.set(0, value);
        Call call = new Call(binder, item, scope);
        String standIn = call.standIn(values);
        List<Output> fields = binder.probe.describe("SELECT " + standIn + " AS " + Sql.name(Stars.name(item, scope)));
        fields.forEach(field -> columns.add(new Output(field.name(), ((Typed) field.operand()).like(value))));
        selected.add(
                item.alias().isEmpty()
                        ? template.hole(call.with(values).sql())
                        : aliased(call.with(values), item.alias()));
        return true;
    }

    private static boolean aggregates(Node expression) {
        return expression.first(Select::isAggregate).isPresent();
    }

    private static boolean isAggregate(Node node) {
        return node.kind().equals("FUNCTION") && SqlText.isAggregate(node.text("function_name"));
    }

    /** The item of the select list that a number or a bare name stands for. A column hides an alias unless that is {@code first}. */
    private Optional<Integer> item(Node node, boolean first) {
        Optional<Node> number = node.find("literal")
                .filter(literal -> literal.text("text").matches("\\d{1,6}")
                        && literal.text("kind").equals("INTEGER"));
        if (number.isPresent()) {
            return number.map(literal -> Integer.parseInt(literal.text("text")) - 1)
                    .filter(i -> i >= 0 && i < items.size());
        }
        List<String> path = node.texts("column_names");
        if (path.size() != 1 || (!first && scope.column("", path.get(0)).isPresent())) {
            return Optional.empty();
        }
        return IntStream.range(0, items.size())
                .boxed()
                .filter(i -> items.get(i).alias().equalsIgnoreCase(path.get(0)))
                .findFirst();
    }

    /** In HAVING, outside of aggregates, a name is an alias before it is a column that is not grouped by. */
    private Node aliasesFirst(Node condition) {
        return condition.replacing(part -> {
            if (!part.kind().equals("COLUMN_REF")) {
                return Optional.of(part)
                        .filter(call -> call.first(this::hidesColumn).isEmpty() || isAggregate(call));
            }
            boolean grouped = query.children("group_expressions").stream()
                    .anyMatch(group -> group.kind().equals("COLUMN_REF")
                            && Stars.lastName(group).equalsIgnoreCase(Stars.lastName(part)));
            return item(part, true)
                    .filter(any -> !grouped)
                    .map(i -> Node.bound(columns.get(i).operand()));
        });
    }

    private boolean hidesColumn(Node node) {
        return node.kind().equals("COLUMN_REF")
                && item(node, true).isPresent()
                && item(node, false).isEmpty();
    }

    /** The select list may use what is grouped by, so that stays a carrier. */
    private Node group(Node node) {
        Optional<Integer> item = item(node, false);
        Operand operand = item.map(i -> columns.get(i).operand()).orElseGet(() -> binder.expressions.bind(node, scope));
        binder.doubts.key(operand);
        return template.hole(item.map(i -> String.valueOf(i + 1)).orElse(operand.sql()));
    }

    /** SQL for an expression of ORDER BY or DISTINCT ON. An item of the select list that is read as it is goes by its number. */
    private String read(Node node, Function<Operand, Typed> reading) {
        return item(node, true)
                .map(i -> read(i, reading))
                .orElseGet(() -> read(binder.expressions.bind(node, scope), reading));
    }

    private String read(int item, Function<Operand, Typed> reading) {
        Operand operand = columns.get(item).operand();
        String sql = read(operand, reading);
        return sql.equals(operand.sql()) ? String.valueOf(item + 1) : sql;
    }

    private static String read(Operand operand, Function<Operand, Typed> reading) {
        Typed read = reading.apply(operand);
        return read.isNull() ? operand.sql() : read.sql();
    }

    private Node modifier(Node modifier) {
        if (modifier.type().equals("DISTINCT_MODIFIER")) {
            List<Node> targets = modifier.children("distinct_on_targets");
            if (targets.isEmpty()) {
                columns.forEach(column -> binder.doubts.key(column.operand()));
            }
            return modifier.with(
                    "distinct_on_targets",
                    targets.stream()
                            .flatMap(target -> binder.stars.expand(target, scope).stream())
                            .map(target -> template.hole(read(target, binder.comparisons::key)))
                            .toList());
        }
        if (modifier.type().equals("ORDER_MODIFIER")) {
            return modifier.with(
                    "orders",
                    modifier.children("orders").stream()
                            .flatMap(order -> ranks(order.child("expression")).stream()
                                    .map(rank -> order.with("expression", template.hole(rank))))
                            .toList());
        }
        return modifier.mapExpressions(limit -> template.hole(
                binder.reader.value(binder.expressions.bind(limit, scope)).sql()));
    }

    private List<String> ranks(Node node) {
        // The order of all rows changes none of them, but that of the first few does.
        boolean picks = query.children("modifiers").stream()
                .anyMatch(modifier -> modifier.type().startsWith("LIMIT")
                        || !modifier.items("distinct_on_targets").isEmpty());
        Function<Operand, Typed> rank = operand -> binder.reader.rank(operand, !picks);
        boolean all = node.kind().equals("STAR")
                && node.is("columns")
                && node.find("expr").isEmpty();
        return all
                ? IntStream.range(0, columns.size())
                        .mapToObj(i -> read(i, rank))
                        .toList()
                : binder.stars.expand(node, scope).stream()
                        .map(each -> read(each, rank))
                        .toList();
    }
}
