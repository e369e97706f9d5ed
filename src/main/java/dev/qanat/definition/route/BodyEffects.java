package dev.qanat.definition.route;

import static dev.qanat.definition.route.Nodes.all;
import static dev.qanat.definition.route.Nodes.body;
import static dev.qanat.definition.route.Nodes.entries;
import static dev.qanat.definition.route.Nodes.get;
import static dev.qanat.definition.route.Nodes.key;
import static dev.qanat.definition.route.Nodes.kind;
import static dev.qanat.definition.route.Nodes.text;

import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.nodes.Node;

/** What a step of the user's own does to the rows in a message. Each answer is false where only a run can tell. */
final class BodyEffects {
    private static final Set<String> IGNORING =
            Set.of("log", "delay", "setHeader", "setHeaders", "setProperty", "setVariable", "setVariables");
    private static final Set<String> CONVERTING = Set.of("marshal", "unmarshal", "convertBodyTo");

    /** The languages that may give the rows back as they were. */
    private static final Set<String> RESTORING = Set.of("variable", "header", "exchangeProperty", "method", "ref");

    /** In Simple, one function with no text around it may do so too. */
    private static final Pattern ONE_FUNCTION = Pattern.compile("\\s*+\\$(simple)?\\{[^}]*+}\\s*+");

    private static final Pattern QUERY = Pattern.compile(
            "(?is)[\\s(]*+(select|values|table|from|with(?!.*\\b(insert|update|delete|merge)\\b))\\b.*");

    private BodyEffects() {}

    /** Whether it neither reads nor changes them. */
    static boolean ignoresRows(Node step) {
        return IGNORING.contains(kind(step));
    }

    /** Whether it changes at most their form. */
    static boolean keepsRows(Node step) {
        return ignoresRows(step) || CONVERTING.contains(kind(step));
    }

    /** Whether it puts something else in their place. */
    static boolean replacesRows(Node step) {
        return givesQueryRows(step)
                || (kind(step).matches("setBody|transform") && all(step).noneMatch(BodyEffects::mayRestore));
    }

    private static boolean mayRestore(Node node) {
        return entries(node).stream().anyMatch(entry -> RESTORING.contains(key(entry)))
                || ONE_FUNCTION.matcher(text(node)).matches();
    }

    /** Whether it leaves the rows of a SQL query in the message. */
    static boolean givesQueryRows(Node step) {
        return get(body(step), "variableReceive") == null
                && EndpointAddress.ofStep(step).filter(BodyEffects::isQuery).isPresent();
    }

    private static boolean isQuery(EndpointAddress to) {
        return to.scheme().equals("jdbc")
                || (to.scheme().equals("sql")
                        && Stream.of("outputHeader", "noop", "batch")
                                .map(to::option)
                                .allMatch(Objects::isNull)
                        && QUERY.matcher(to.path() + text(to.option("query"))).matches());
    }
}
