package dev.qanat.route.validate;

import static dev.qanat.definition.route.Nodes.body;
import static dev.qanat.definition.route.Nodes.entries;
import static dev.qanat.definition.route.Nodes.get;
import static dev.qanat.definition.route.Nodes.items;
import static dev.qanat.definition.route.Nodes.kind;
import static dev.qanat.definition.route.Nodes.text;

import dev.qanat.definition.bind.YamlDocument;
import dev.qanat.definition.route.EndpointAddress;
import dev.qanat.definition.route.Nodes;
import dev.qanat.definition.route.RouteWriter;
import dev.qanat.failure.Wording;
import java.util.HashSet;
import java.util.Set;
import org.apache.camel.CamelContext;
import org.snakeyaml.engine.v2.nodes.Node;

/** Checks the names in a project's routes: that ids and {@code direct:} addresses are unique, and that beans and classes exist. */
final class NameCheck {
    private final CamelContext context;
    private final EndpointCheck endpoints;
    private final Set<String> taken = new HashSet<>();

    NameCheck(CamelContext context, EndpointCheck endpoints) {
        this.context = context;
        this.endpoints = endpoints;
    }

    /** A template's names are not those of its routes. */
    void check(Node root, YamlDocument document) {
        items(root).stream()
                .filter(item -> !kind(item).matches("routeTemplate|beans"))
                .flatMap(Nodes::all)
                .forEach(node -> {
                    Node id = get(body(node), "id");
                    if (id != null
                            && entries(node).size() == 1
                            && !taken.add((kind(node).equals("route") ? "route " : "step ") + text(id))) {
                        document.add(
                                id,
                                "Another route or step has the id " + Wording.quoted(text(id))
                                        + ". Change one of the two.");
                    }
                    EndpointAddress.of(get(node, "from"))
                            .filter(from -> from.scheme().equals("direct") && !taken.add("direct " + from.path()))
                            .ifPresent(from -> document.add(
                                    from.uri(),
                                    "Another route starts at direct:" + from.path() + ". Rename one of the two."));
                    Node ref = kind(node).matches("process|policy") ? get(body(node), "ref") : null;
                    if (ref != null
                            && text(ref).matches("[\\w.-]+")
                            && !text(ref).equals(RouteWriter.TRANSACTION)
                            && !endpoints.isBean(text(ref))) {
                        document.add(
                                ref,
                                "There is no bean " + Wording.quoted(text(ref))
                                        + ". Declare it under beans, or correct the name.");
                    }
                    if (kind(node).matches("onException|doCatch")) {
                        items(get(body(node), "exception")).stream()
                                .filter(name -> !text(name).contains("{{")
                                        && context.getClassResolver().resolveClass(text(name)) == null)
                                .forEach(name -> document.add(
                                        name,
                                        "There is no class " + text(name) + ". Correct it, or put its jar in lib/."));
                    }
                });
    }
}
