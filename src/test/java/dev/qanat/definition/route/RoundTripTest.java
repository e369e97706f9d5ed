package dev.qanat.definition.route;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.qanat.definition.Dataflow;
import dev.qanat.definition.DataflowSpec;
import dev.qanat.definition.bind.Specs;
import dev.qanat.definition.bind.YamlBinder;
import dev.qanat.definition.bind.YamlDocument;
import dev.qanat.route.validate.RouteChecks;
import dev.qanat.spi.Connectors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.snakeyaml.engine.v2.nodes.Node;

/** A generated route, read back, is the dataflow that it was generated from. */
class RoundTripTest {
    private static final Pattern BLOCK = Pattern.compile("(?s)```yaml\n(.*?)```");
    private static final Connectors CONNECTORS = Connectors.of(RoundTripTest.class.getClassLoader());

    /** An example that shows only some keys gets the others that a dataflow needs. */
    static Stream<String> examples() throws IOException {
        List<String> blocks = new ArrayList<>();
        try (Stream<Path> docs = Files.walk(Path.of("docs"))) {
            for (Path page : Stream.concat(Stream.of(Path.of("README.md")), docs.filter(file -> file.toString()
                            .endsWith(".md")))
                    .toList()) {
                BLOCK.matcher(Files.readString(page))
                        .results()
                        .forEach(block -> blocks.addAll(List.of(block.group(1)
                                .stripIndent()
                                .split("(?m)^(?=# (config|routes)/)|(?<=^source: \\{.{0,200}\n)(?=source:)"))));
            }
        }
        List<String> examples = blocks.stream()
                .filter(text -> has(text, "source|steps|destination|queries|trigger"))
                .map(text -> has(text, "queries")
                        ? text
                        : text
                                + (has(text, "source") ? "" : "\nsource: { file: a.csv }")
                                + (has(text, "destination") ? "" : "\ndestination: { table: a }"))
                .toList();
        assertThat(examples).hasSizeGreaterThan(30);
        return examples.stream();
    }

    private static boolean has(String yaml, String keys) {
        return Pattern.compile("(?m)^(" + keys + "):").matcher(yaml).find();
    }

    private static Dataflow bind(Node root, YamlDocument document) {
        Optional<DataflowSpec> spec = new YamlBinder(document).bind(DataflowSpec.class, root, "");
        document.requireSound();
        return Dataflow.of("flow", spec.orElseThrow(), false, CONNECTORS);
    }

    @ParameterizedTest
    @MethodSource("examples")
    @ValueSource(strings = {"""
        description: "Two lines: #1\\nand 2"
        parameters: { n: 1.50, s: '1.50', b: true, t: 'true', none: null, l: '[a]', e: '' }
        trigger: [ { cron: 0 6 1 * 1, zone: Europe/Berlin, every: 60m }, { cron: '@daily' }, { watch: true, after: [a, b] }, { connection: k, queue: q } ]
        timeout: 5m
        retries: 0
        on-failure: https://a:hunter22@example.com/?key=aaaa1111bbbb2222&b=c
        source: { http: /a, headers: { Authorization: Bearer abc123def456, X.Y: '{{env:A}}' }, body: { a: [1, '2', { b: null, password: hunter22 }], c: '[' } }
        destination: { file: a.csv }""", """
        source: { queue: q, connection: k, batch: { size: 5, wait: 0 }, records: a.b }
        destination: { table: t, fields: { a.b: c.from, d: {}, e: null, f: { lookup: { table: u, where: { x: null, y: 'null' } } } } }""", """
        queries:
          'Sales / Orders?': { source: { from: b }, steps: [ { name: run, sql: FROM b } ], destination: { table: a, before: [x, "ALTER USER a PASSWORD 'hunter22'"], after: z } }
          b: { source: { file: a.txt, header-row: [3, 4], widths: { z: 1, a: 2 }, columns: [b, a] }, destination: { connection: c, table: b } }
          unused: { source: { table: c } }"""})
    void readingARouteBackGivesTheSameDataflow(String yaml) throws Exception {
        YamlDocument document = new YamlDocument("example");
        Dataflow dataflow = bind(document.parse(yaml).orElseThrow(), document);
        String route = RouteWriter.yaml(dataflow);
        assertThat(route).doesNotContain("abc123def456", "hunter22", "aaaa1111bbbb2222");
        assertComesBack(dataflow, route);
        assertThat(RouteChecks.mistakes(route)).isEmpty();
    }

    private static void assertComesBack(Dataflow dataflow, String route) {
        YamlDocument document = new YamlDocument("route");
        Optional<RouteReader> reader =
                document.parseWhole(route).flatMap(root -> RouteReader.read("flow", root, document));
        assertThat(document.mistakes()).as(route).isEmpty();
        Node definition = reader.orElseThrow().definition();
        SecretReferences.resolve(definition, dataflow.spec(), document);
        Dataflow read = bind(definition, document);
        assertThat(read)
                .withFailMessage(() ->
                        Nodes.json(Specs.tree(read.spec())) + " is not " + Nodes.json(Specs.tree(dataflow.spec())))
                .isEqualTo(dataflow);
        // Unlike equality, the text also shows the order of a map's keys.
        assertThat(RouteWriter.yaml(read)).isEqualTo(route);
    }

    @Test
    void anyTextComesBackWhereverItStands() {
        List<String> pieces = List.of(
                " ", "  ", "\n", "\r\n", "\t", "\u0085", "\u2028", "\uFEFF", "\u00A0", "\u0001", ",", ": ", " #", "-",
                "[", "]", "{{a}}", "${b}", "RAW(", ")", "'", "\"", "\\", "&", "?", "%", ".", "é", "😀", "null", "1",
                "true", "~", "a", "<<");
        Random random = new Random(17);
        Supplier<String> text = () -> random.ints(1 + random.nextInt(4), 0, pieces.size())
                .mapToObj(pieces::get)
                .collect(joining());
        for (int i = 0; i < 2000; i++) {
            Map<String, Object> definition = Map.of(
                    "parameters", Map.of("p", text.get()),
                    "source", Map.of("query", text.get(), "nulls", List.of(text.get(), text.get())),
                    "steps",
                            List.of(Map.of("add", Map.of(text.get(), text.get())), Map.of("drop", List.of(text.get()))),
                    "destination",
                            Map.of(
                                    "table",
                                    "t",
                                    "fields",
                                    Map.of(text.get(), text.get()),
                                    "after",
                                    List.of(text.get())));
            Dataflow dataflow = bind(Nodes.node(definition), new YamlDocument("random"));
            assertComesBack(dataflow, RouteWriter.yaml(dataflow));
        }
    }
}
