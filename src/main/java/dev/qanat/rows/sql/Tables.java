package dev.qanat.rows.sql;

import static java.util.stream.Collectors.joining;

import dev.qanat.failure.Failure;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.rows.sql.Operand.Items;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Binds FROM clauses. */
final class Tables {
    private final Binder binder;
    private int unnamed;

    /** A FROM clause, which is empty if the query has none, and its columns. */
    record From(String sql, List<Scope.Entry> entries) {}

    Tables(Binder binder) {
        this.binder = binder;
    }

    From bind(Node table, Scope scope) {
        List<String> names = table.texts("column_name_alias");
        From from =
                switch (table.type()) {
                    case "EMPTY" -> new From("", List.of());
                    case "JOIN" -> join(table, scope);
                    case "SUBQUERY" ->
                        derived(
                                binder.queries.bind(table.child("subquery").child("node"), scope),
                                table.alias(),
                                names);
                    case "EXPRESSION_LIST" -> derived(values(table, scope), table.alias(), names);
                    case "PIVOT" -> derived(new Pivots(binder, table, scope).bind(), table.alias(), names);
                    case "TABLE_FUNCTION" -> function(table, scope);
                    default -> named(table, scope);
                };
        if (table.find("sample").isEmpty()) {
            return from;
        }
        Template template = new Template();
        return new From(
                template.from(template.table(from.sql()).with("sample", table.child("sample"))), from.entries());
    }

    From derived(Queries.Bound query, String alias, List<String> names) {
        return aliased("(" + query.sql() + ")", query.columns(), alias, names);
    }

    private From aliased(String table, List<Output> given, String alias, List<String> names) {
        String name = alias.isEmpty() ? Rows.HIDDEN + "from_" + ++unnamed : alias;
        List<Output> columns = Output.named(given, names);
        return new From(table + " AS " + Sql.name(name) + Queries.columnList(columns), Scope.entries(name, columns));
    }

    private static Node bare(Node table) {
        return table.with("alias", "").with("column_name_alias", List.of()).with("sample", null);
    }

    private From named(Node table, Scope scope) {
        String name = table.text("table_name");
        String sql = table.type().equals("SHOW_REF") ? described(table, scope) : new Template().from(bare(table));
        List<Output> columns = scope.table(name).orElseGet(() -> binder.probe.describe(scope.alone("FROM " + sql)));
        return aliased(sql, columns, table.alias().isEmpty() ? name : table.alias(), table.texts("column_name_alias"));
    }

    /** SUMMARIZE and DESCRIBE tell of a query's values. */
    private String described(Node table, Scope scope) {
        Node query = table.find("query")
                .orElseThrow(() -> Failure.data("Cannot describe a table by its name. Write FROM before it."));
        Queries.Bound bound = binder.queries.bind(query, scope);
        List<Operand> columns = bound.positional();
        String values = Sql.each(
                columns.size(),
                ", ",
                i -> binder.reader.value(columns.get(i)).sql() + " AS "
                        + Sql.name(bound.columns().get(i).name()));
        return "(%s SELECT %s FROM %s)"
                .formatted(
                        table.text("show_type").equals("SUMMARY") ? "SUMMARIZE" : "DESCRIBE", values, bound.asTable());
    }

    private Queries.Bound values(Node table, Scope scope) {
        List<List<Operand>> rows = table.items("values").stream()
                .map(row -> binder.expressions.bind(
                        ((List<?>) row).stream().map(Node::of).toList(), scope))
                .toList();
        List<Merges.Merged> columns = IntStream.range(0, rows.get(0).size())
                .mapToObj(i ->
                        binder.merges.merge(rows.stream().map(row -> row.get(i)).toList()))
                .toList();
        String sql = Sql.each(rows.size(), ", ", row -> columns.stream()
                .map(column -> column.carriers().get(row).sql())
                .collect(joining(", ", "(", ")")));
        return new Queries.Bound(
                "VALUES " + sql,
                IntStream.range(0, columns.size())
                        .mapToObj(i -> new Output("col" + i, columns.get(i).shape()))
                        .toList());
    }

    private From function(Node table, Scope scope) {
        Node function = table.child("function");
        String name = function.text("function_name");
        List<Operand> given = binder.expressions.bind(function.arguments(), scope);
        boolean unnests = name.equalsIgnoreCase("unnest");
        List<Operand> arguments =
                unnests ? given.stream().map(binder.reader::opened).toList() : given;
        Optional<Items> items = Comparisons.only(Items.class, arguments).stream()
                .findFirst()
                .filter(any -> unnests && given.size() == 1);
        List<Typed> values = arguments.stream()
                .map(argument -> items.isPresent() ? binder.reader.carrier(argument) : binder.reader.value(argument))
                .toList();
        Call call = new Call(binder, function, scope);
        String ordinality = table.text("with_ordinality").equals("WITH_ORDINALITY") ? " WITH ORDINALITY" : "";
        String standIn = call.standIn(values);
        List<Output> columns = new ArrayList<>(binder.probe.describe(scope.alone("FROM " + standIn + ordinality)));
        if (unnests) {
            Output first = columns.get(0);
            columns.set(0, new Output(first.name(), items.map(Items::item).orElseGet(() -> ((Typed) first.operand())
                    .like(values.get(0)))));
        }
        List<String> names = table.texts("column_name_alias");
        String sql = JsonNumbers.table(name, values, read -> call.with(read).sql() + ordinality);
        From from = aliased(sql, columns, table.alias().isEmpty() ? name : table.alias(), names);
        if (columns.size() > 1 || table.alias().isEmpty() || !names.isEmpty()) {
            return from;
        }
        Scope.Entry only = from.entries().get(0);
        return new From(from.sql(), List.of(only, new Scope.Entry(only.table(), only.table(), only.operand(), true)));
    }

    private From join(Node join, Scope scope) {
        From left = bind(join.child("left"), scope);
        From right = bind(join.child("right"), new Scope(scope, left.entries()));
        Scope ours = new Scope(null, left.entries());
        Scope theirs = new Scope(null, right.entries());
        List<Scope.Entry> entries = new ArrayList<>(
                Stream.concat(left.entries().stream(), right.entries().stream()).toList());
        boolean natural = join.text("ref_type").equals("NATURAL");
        List<String> using = natural
                ? ours.star("").stream()
                        .map(Scope.Entry::name)
                        .filter(name -> theirs.column("", name).isPresent())
                        .toList()
                : join.texts("using_columns");
        Template template = new Template();
        Node bound = bare(join).with("left", template.table(left.sql())).with("right", template.table(right.sql()));
        if (join.find("condition").isPresent()) {
            bound = bound.with(
                    "condition",
                    template.hole(binder.expressions
                            .condition(join.child("condition"), new Scope(scope, entries))
                            .sql()));
        } else if (!using.isEmpty()
                && using.stream()
                        .allMatch(name -> ours.column("", name).isPresent()
                                && theirs.column("", name).isPresent())) {
            List<String> conditions = new ArrayList<>();
            for (String name : using) {
                Scope.Entry one = ours.column("", name).orElseThrow();
                Scope.Entry other = theirs.column("", name).orElseThrow();
                boolean latest = join.text("ref_type").equals("ASOF") && conditions.size() == using.size() - 1;
                conditions.add(binder.comparisons.condition(one.operand(), latest ? ">=" : "=", other.operand()));
                merge(entries, one, other, join.text("join_type"));
            }
            bound = bound.with("using_columns", List.of())
                    .with("ref_type", natural ? "REGULAR" : join.text("ref_type"))
                    .with("condition", template.hole(String.join(" AND ", conditions)));
        }
        if (join.text("join_type").matches("SEMI|ANTI")) {
            return new From(template.from(bound), left.entries());
        }
        return new From(template.from(bound), entries);
    }

    /** Puts one column in the place of two that USING names. Those stay to be found by their tables' names. */
    private void merge(List<Scope.Entry> entries, Scope.Entry left, Scope.Entry right, String joinType) {
        Operand operand = joinType.equals("RIGHT") ? right.operand() : left.operand();
        if (joinType.matches("FULL|OUTER")) {
            Merges.Merged merged = binder.merges.merge(List.of(left.operand(), right.operand()));
            operand = merged.shape()
                    .at(Sql.first(merged.carriers().stream().map(Typed::sql).toList()));
        }
        int place = entries.indexOf(left);
        entries.replaceAll(entry -> entry.equals(left) || entry.equals(right)
                ? new Scope.Entry(entry.table(), entry.name(), entry.operand(), true)
                : entry);
        entries.add(place, new Scope.Entry("", left.name(), operand, false));
    }
}
