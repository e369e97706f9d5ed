package dev.qanat.rows;

import static java.util.Objects.requireNonNull;

import dev.qanat.failure.Failure;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/** Parses, inspects and prints SQL with DuckDB's parser, without running it. */
public final class SqlText {
    private static final Pattern FUNCTION = Pattern.compile("\"function_name\":\"(\\w+)\"");
    private static final Pattern COMBINES_ROWS = Pattern.compile(
            "\"error\":true|\"class\":\"WINDOW\"|\"group_expressions\"|FORCE_AGGREGATES|\"sample_size\"|\"distinct_on_targets\"|\"type\":\"LIMIT_|\"setop_type\":\"(EXCEPT|INTERSECT)"
                    + "|\"table_name\":\"(?i:input)\".*\"table_name\":\"(?i:input)\"");

    /** The functions whose result does not follow from their arguments, and those that make several rows of one. */
    private static final Pattern UNSTABLE =
            Pattern.compile("(?i)now|today|ago|age|random|setseed|uuid(v\\d)?|gen_random_uuid"
                    + "|(get_)?current_\\w+|transaction_timestamp|txid_current|(next|curr|set)val|get(variable|env)|user"
                    + "|in_search_path|stats|vector_type|sleep_ms|write_log|pg_\\w+|get_block_size|format_type"
                    + "|unnest|unlist|generate_subscripts|regexp_split_to_table");

    private static final Pattern CLOCK_KEYWORD =
            Pattern.compile("(?i)\\b(current_(date|time|timestamp)|localtime(stamp)?)\\b");

    private static @Nullable Connection parser;
    private static @Nullable Set<String> aggregates;

    private SqlText() {}

    /** Returns the parser's error message, if the query has a syntax error. */
    public static Optional<String> syntaxError(String query) {
        Map<?, ?> tree = (Map<?, ?>)
                requireNonNull(Json.read(compactAstJson(query).replaceFirst("(?s)^\\{\"error\":false.*", "{}")));
        return "parser".equals(tree.get("error_type"))
                ? Optional.of(String.valueOf(tree.get("error_message")))
                : Optional.empty();
    }

    /** Whether an output row of the query may depend on several input rows. */
    public static boolean combinesRows(String query) {
        return combinesRowsIn(compactAstJson(query));
    }

    private static boolean combinesRowsIn(String tree) {
        if (COMBINES_ROWS
                .matcher(tree.contains("\"setop_type\":\"UNION") ? tree.replace("\"table_name\"", "") : tree)
                .find()) {
            return true;
        }
        return FUNCTION.matcher(tree).results().anyMatch(name -> isAggregate(name.group(1)));
    }

    /** Whether an expression looks only at its own row, and always gives the same result for it. */
    static boolean isRowWise(String expression) {
        String tree = compactAstJson("SELECT " + Sql.enclosed(expression));
        return !expression.contains(Rows.ROW)
                && !tree.contains("\"class\":\"SUBQUERY\"")
                && FUNCTION.matcher(tree).results().noneMatch(name -> UNSTABLE.matcher(name.group(1))
                        .matches())
                && !CLOCK_KEYWORD.matcher(expression).find()
                && !combinesRowsIn(tree);
    }

    /** Whether the query takes rows from a function that may open files or addresses, such as read_csv. */
    public static boolean readsExternalData(String query) {
        return readsExternalData(Json.read(compactAstJson(query)));
    }

    private static boolean readsExternalData(@Nullable Object node) {
        if (node instanceof Map<?, ?> map) {
            return ("TABLE_FUNCTION".equals(map.get("type"))
                            && !(map.get("function") instanceof Map<?, ?> call
                                    && String.valueOf(call.get("function_name"))
                                            .matches("range|generate_series|unnest")))
                    || map.values().stream().anyMatch(SqlText::readsExternalData);
        }
        return node instanceof List<?> list && list.stream().anyMatch(SqlText::readsExternalData);
    }

    /** Returns the distinct tables that a query reads, each as the parts of its name. Fails unless it is one query. */
    public static List<List<String>> tables(String query) {
        Map<String, List<String>> tables = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        collectTables(statement(compactAstJson(query)), Set.of(), path -> tables.put(String.join("\0", path), path));
        return List.copyOf(tables.values());
    }

    /** {@code outer} holds the names of the CTEs that are in scope at the node. */
    private static void collectTables(@Nullable Object node, Set<String> outer, Consumer<List<String>> found) {
        if (node instanceof List<?> list) {
            list.forEach(item -> collectTables(item, outer, found));
        } else if (node instanceof Map<?, ?> map) {
            Set<String> own = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
            own.addAll(outer);
            if (map.get("cte_name") instanceof String recursive) {
                own.add(recursive);
            }
            if (map.get("cte_map") instanceof Map<?, ?> with && with.get("map") instanceof List<?> entries) {
                for (Object entry : entries) {
                    collectTables(entry, own, found);
                    own.add(String.valueOf(((Map<?, ?>) entry).get("key")));
                }
            }
            if ("BASE_TABLE".equals(map.get("type")) && map.get("table_name") instanceof String table) {
                if (map.get("schema_name") instanceof String schema) {
                    found.accept(List.of(schema, table));
                } else if (!own.contains(table)) {
                    found.accept(List.of(table));
                }
            }
            map.forEach((key, value) -> collectTables(key.equals("cte_map") ? null : value, own, found));
        }
    }

    /** Returns the AST of a query. Fails unless the SQL is one query. */
    public static Object parse(String query) {
        return requireNonNull(statement(queryParser("SELECT json_serialize_sql(?::VARCHAR)", query))
                .get("node"));
    }

    private static Map<?, ?> statement(String json) {
        Map<?, ?> tree = (Map<?, ?>) requireNonNull(Json.read(json));
        if (!(tree.get("statements") instanceof List<?> statements) || statements.size() != 1) {
            throw Failure.data("Cannot run the query: "
                    + ("parser".equals(tree.get("error_type"))
                            ? String.valueOf(tree.get("error_message"))
                            : "it is not one SELECT")
                    + ". Correct it.");
        }
        return (Map<?, ?>) statements.get(0);
    }

    /** Prints an AST from {@link #parse} as SQL. */
    public static String print(Object tree) {
        return queryParser(
                "SELECT json_deserialize_sql(?::JSON)",
                Json.write(Map.of("error", false, "statements", List.of(Map.of("node", tree)))));
    }

    public static synchronized boolean isAggregate(String function) {
        if (aggregates == null) {
            aggregates = Set.of(queryParser(
                            "SELECT string_agg(DISTINCT function_name, ',') FROM duckdb_functions() WHERE function_type = ?",
                            "aggregate")
                    .split(",", -1));
        }
        return aggregates.contains(function.toLowerCase(Locale.ROOT));
    }

    private static String compactAstJson(String query) {
        return queryParser("SELECT json_serialize_sql(?::VARCHAR, skip_null := true, skip_empty := true)", query);
    }

    private static synchronized String queryParser(String sql, String argument) {
        try {
            if (parser == null) {
                parser = new DuckDBDriver().connect("jdbc:duckdb:", Workspace.settings());
            }
            try (PreparedStatement statement = parser.prepareStatement(sql)) {
                statement.setString(1, argument);
                ResultSet result = statement.executeQuery();
                result.next();
                return result.getString(1);
            }
        } catch (SQLException e) {
            throw Failure.of(e);
        }
    }
}
