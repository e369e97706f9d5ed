package dev.qanat.rows.sql;

import static java.util.Objects.requireNonNull;

import dev.qanat.rows.SqlText;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A node of the syntax tree that DuckDB's {@code json_serialize_sql} gives. It never changes. */
record Node(Map<String, @Nullable Object> fields) {

    static Node query(String sql) {
        return of(SqlText.parse(sql));
    }

    /** A node that stands for something that is bound already. */
    static Node bound(Operand operand) {
        return new Node(Map.of("class", "BOUND", "operand", operand));
    }

    static Node of(Object map) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        ((Map<?, ?>) map).forEach((key, value) -> fields.put(String.valueOf(key), value));
        // Without their places in the text, equal expressions are equal nodes.
        fields.keySet().removeIf(key -> key.startsWith("query_location"));
        return new Node(fields);
    }

    /** The class of an expression, such as FUNCTION; empty for anything else. */
    String kind() {
        return text("class");
    }

    String type() {
        return text("type");
    }

    String alias() {
        return text("alias");
    }

    String text(String key) {
        return fields.get(key) instanceof String text ? text : "";
    }

    boolean is(String key) {
        return Boolean.TRUE.equals(fields.get(key));
    }

    Optional<Node> find(String key) {
        return Optional.ofNullable(fields.get(key)).map(Node::of);
    }

    Node child(String key) {
        return of(requireNonNull(fields.get(key), key));
    }

    List<Node> children(String key) {
        return items(key).stream().map(Node::of).toList();
    }

    List<String> texts(String key) {
        return items(key).stream().map(String::valueOf).toList();
    }

    List<?> items(String key) {
        return fields.get(key) instanceof List<?> list ? list : List.of();
    }

    /** The expressions that a function is given. */
    List<Node> arguments() {
        return children("arguments").stream()
                .map(argument -> argument.child("expression"))
                .toList();
    }

    Node with(String key, @Nullable Object value) {
        Map<String, @Nullable Object> next = new LinkedHashMap<>(fields);
        next.put(key, plain(value));
        return new Node(next);
    }

    /** The same call, of another function. */
    Node calling(String function) {
        return with("function_name", function)
                .with("schema", "")
                .with("catalog", "")
                .with("qualified_name", Map.of("path", List.of(function)));
    }

    /** The same call with other arguments, which have no names. */
    Node given(List<Node> arguments) {
        return with(
                "arguments",
                arguments.stream()
                        .map(argument -> Map.of("expression", argument.fields()))
                        .toList());
    }

    private static @Nullable Object plain(@Nullable Object value) {
        return value instanceof Node node
                ? node.fields()
                : value instanceof List<?> list ? list.stream().map(Node::plain).toList() : value;
    }

    /** The same node with each expression directly under it replaced. A type's name and a subquery stay as they are. */
    Node mapExpressions(UnaryOperator<Node> change) {
        Map<String, @Nullable Object> next = new LinkedHashMap<>(fields);
        next.replaceAll((key, value) -> key.equals("type_expr") || key.equals("subquery") ? value : map(value, change));
        return new Node(next);
    }

    private static @Nullable Object map(@Nullable Object value, UnaryOperator<Node> change) {
        if (value instanceof Map<?, ?> map) {
            Node node = of(map);
            return (node.kind().isEmpty() ? node.mapExpressions(change) : change.apply(node)).fields();
        }
        return value instanceof List<?> list
                ? list.stream().map(item -> map(item, change)).toList()
                : value;
    }

    List<Node> expressions() {
        Stream.Builder<Node> found = Stream.builder();
        mapExpressions(child -> {
            found.add(child);
            return child;
        });
        return found.build().toList();
    }

    /** This expression, or the first inside it, that passes the test. */
    Optional<Node> first(Predicate<Node> test) {
        return test.test(this)
                ? Optional.of(this)
                : expressions().stream()
                        .flatMap(child -> child.first(test).stream())
                        .findFirst();
    }

    /** The same expression with each part replaced for which {@code change} gives something. */
    Node replacing(Function<Node, Optional<Node>> change) {
        return change.apply(this).orElseGet(() -> mapExpressions(child -> child.replacing(change)));
    }
}
