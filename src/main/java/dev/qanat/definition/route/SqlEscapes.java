package dev.qanat.definition.route;

import static dev.qanat.definition.route.Nodes.all;
import static dev.qanat.definition.route.Nodes.get;
import static dev.qanat.definition.route.Nodes.put;
import static dev.qanat.definition.route.Nodes.scalar;
import static dev.qanat.definition.route.Nodes.text;

import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.ScalarNode;

/**
 * Gets a query through the address of a {@code sql:} endpoint whole. Camel would join its lines, so that a comment
 * swallows the rest, and take a # in a quoted text for a parameter. Such characters travel as escapes.
 */
public final class SqlEscapes {
    private static final String SCHEME = "sql";

    /** A placeholder, which Camel must still find; else a quoted text, a comment or a temporary table, and so no parameter. */
    private static final Pattern TOKEN = Pattern.compile(
            "(?s)(\\{\\{.*?}}|:#\\$\\{[^}]*+})|('[^']*+'|\"[^\"]*+\"|--[^\n]*+|/\\*.*?\\*/|(?<![:#])#++\\w)|[^#]");

    private static final Pattern PLACEHOLDER_OR_CHARACTER = Pattern.compile("(?s)\\{\\{.*?}}|.");
    private static final Pattern ESCAPE = Pattern.compile("__qanat(\\p{XDigit}{2})__");

    private SqlEscapes() {}

    /** Escapes the query of each {@code sql:} endpoint in a file's tree. */
    public static Node escapeAll(Node root) {
        for (Node node : all(root).toList()) {
            Node parameters = get(node, "parameters");
            if (text(get(node, "uri")).matches(SCHEME + ":?")
                    && parameters != null
                    && get(parameters, "query") != null) {
                Node query = get(parameters, "query");
                put(parameters, "query", scalar(escaped(text(query).strip(), "\n\r\t?%&+"), query));
            }
            for (String key : List.of("to", "uri")) {
                if (get(node, key) instanceof ScalarNode address
                        && text(address).startsWith(SCHEME + ":")) {
                    // What an address spells in its own way, such as %20, is left to Camel.
                    String[] parts = text(address).strip().split("(?=\\?)", 2);
                    put(
                            node,
                            key,
                            scalar(escaped(parts[0].strip(), "\n\r\t") + (parts.length == 2 ? parts[1] : ""), address));
                }
            }
        }
        return root;
    }

    private static String escaped(String sql, String fragile) {
        if (sql.matches("(?s)(sql:)?(file|classpath|http|ref|bean):.*")) {
            return sql;
        }
        return TOKEN.matcher(sql)
                .replaceAll(token -> Matcher.quoteReplacement(
                        token.group(1) != null
                                ? token.group()
                                : escapedPart(token.group(), token.group(2) == null ? fragile : fragile + "#")));
    }

    private static String escapedPart(String part, String fragile) {
        return PLACEHOLDER_OR_CHARACTER
                .matcher(part)
                .replaceAll(found -> found.group().length() == 1 && fragile.contains(found.group())
                        ? "__qanat"
                                + HexFormat.of()
                                        .toHexDigits((byte) found.group().charAt(0)) + "__"
                        : Matcher.quoteReplacement(found.group()));
    }

    public static String unescaped(String query) {
        return ESCAPE.matcher(query).replaceAll(escape -> Character.toString(HexFormat.fromHexDigits(escape.group(1))));
    }
}
