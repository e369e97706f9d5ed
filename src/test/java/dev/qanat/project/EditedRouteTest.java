package dev.qanat.project;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.qanat.definition.Dataflow;
import dev.qanat.definition.HttpSourceSpec;
import dev.qanat.definition.TriggerSpec;
import dev.qanat.definition.bind.Specs;
import dev.qanat.testing.RouteEditor;
import dev.qanat.testing.Sandbox;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A definition that changes under its edited route. */
class EditedRouteTest {
    private static final String SOURCE = "source: { file: in.csv }\n";
    private static final String STEPS = "steps: [ filter: id > 0, add: { twice: id * 2 } ]\n";
    private static final String DESTINATION = "destination: { table: t, key: id, delete-missing: true }\n";

    private Sandbox project;
    private RouteEditor route;

    @BeforeEach
    void generate(@TempDir Path folder) {
        project = new Sandbox(folder);
        project.write("in.csv", "id,email\n1,a@example.com\n2,b@example.com\n");
        project.dataflow("flow", SOURCE + STEPS + DESTINATION);
        route = new RouteEditor(project, "flow").generate();
    }

    private Dataflow dataflow() {
        return new Project(project.folder()).dataflow("flow");
    }

    @Test
    void aNewStepIsCarriedOverAndTheEditsAndCommentsStay() {
        route.replace("id > 0", "id > 1 # only the second")
                .after(".add", "marshal: { json: {} }", "to: 'file:out?fileName=rows.json'", "unmarshal: { json: {} }")
                .replace(
                        "              - marshal:",
                        "\n              # A copy, for the auditors.\n              - marshal:");
        project.dataflow("flow", SOURCE + STEPS.replace(" ]", ", drop: email ]") + DESTINATION);
        String before = route.text();
        project.qanat("plan").succeeded();
        assertThat(project.qanat("generate", "--check").code()).isOne();
        assertThat(route.text()).isEqualTo(before);

        project.run().counted("+1");
        assertThat(project.local("FROM t")).containsExactly("2,4");
        assertThat(project.read("out/rows.json")).doesNotContain("example.com");
        assertThat(route.text())
                .contains("# only the second", "\n\n              # A copy, for the auditors.\n", "drop: email");
        project.qanat("generate", "--check").succeeded();

        project.dataflow("flow", SOURCE + STEPS + DESTINATION);
        project.qanat("generate").succeeded();
        assertThat(route.text()).doesNotContain("drop: email").contains("id > 1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "trigger: { cron: 0 6 * * * }\ntimeout: 5m\ndescription: New\n" + SOURCE + STEPS + DESTINATION,
                "source: { file: other.csv, delimiter: ';' }\n" + STEPS + DESTINATION,
                SOURCE + "steps: [ add: { twice: id * 2 }, filter: id > 0 ]\n" + DESTINATION,
                SOURCE + "steps: [ filter: id < 9, filter: id > 0 ]\n" + DESTINATION,
                SOURCE + DESTINATION,
                SOURCE + STEPS
                        + "destination: { table: u, key: [id, email], fields: { a: id }, before: SELECT 1, after: [SELECT 2, SELECT 3] }"
            })
    void aChangeElsewhereIsCarriedOver(String changed) {
        route.replace("key: id", "key: id\n                          badRows: reject")
                .wrap("-transaction", "- doTry:\n    steps:", "doFinally: { steps: [ { log: done } ] }")
                .after(".read", "log: read");
        project.dataflow("flow", changed);
        Dataflow merged = dataflow();
        project.dataflow("flow", changed.replace("destination: {", "destination: { bad-rows: reject,"));
        route.generate();
        assertThat(merged).isEqualTo(dataflow());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "id > 0|id > 1|id > 0|id > 2|the definition changed flow.filter",
                "id > 0|id > 1|filter: id > 0,|''|the definition removed or moved flow.filter",
                "table: t|table: u|table: t|table: v|table of flow.map",
                "delete-missing: true|deleteMissing.mark: gone|', delete-missing: true'|''|delete-missing of flow.map",
                "uri: qanat:step|uri: log:step|id * 2|id * 3|the definition changed flow.add",
                "id: flow.add|id: mine|id * 2|id * 3|the definition changed flow.add"
            })
    void anOverlapStopsTheRunAndIsShown(String inRoute, String edit, String inDefinition, String change, String named) {
        route.replace(inRoute, edit);
        Dataflow own = dataflow();
        project.dataflow("flow", (SOURCE + STEPS + DESTINATION).replace(inDefinition, change));
        String before = route.text();
        for (String command : List.of("run", "plan", "validate", "generate")) {
            project.qanat(command)
                    .refusedWith(
                            "Cannot carry the definition's change over", named, "@@ ", edit, "generate --keep flow");
        }
        assertThat(route.text()).isEqualTo(before);
        assertThat(project.local("SHOW TABLES")).isEmpty();

        project.qanat("generate", "--keep", "flow").succeeded();
        assertThat(dataflow()).isEqualTo(own);
    }

    private List<String> stepsOfDataflow() {
        return dataflow().spec().steps().stream()
                .map(step -> String.join(
                        "",
                        Specs.tree(step).values().stream().map(String::valueOf).toList()))
                .toList();
    }

    @Test
    void editsStayWithTheirStepsWhenOneOfTheSameKindIsAddedOrRemoved() {
        project.dataflow("flow", SOURCE + "steps: [ filter: a, filter: b, filter: c ]\n" + DESTINATION);
        route.generate()
                .replace("filter: b", "filter: b2")
                .after(".filter", "to: { uri: 'qanat:step', parameters: { check: mine } }");
        project.dataflow("flow", SOURCE + "steps: [ filter: z, filter: a, filter: b ]\n" + DESTINATION);
        project.qanat("generate").succeeded();
        assertThat(stepsOfDataflow()).containsExactly("z", "a", "mine", "b2");

        project.dataflow("flow", SOURCE + "steps: [ filter: y, filter: a, filter: b ]\n" + DESTINATION);
        project.qanat("generate").succeeded();
        assertThat(stepsOfDataflow()).containsExactly("y", "a", "mine", "b2");

        route.replace("filter: y", "filter: y2");
        project.dataflow("flow", SOURCE + "steps: [ filter: a, filter: b ]\n" + DESTINATION);
        project.qanat("generate").refusedWith("removed or moved flow.filter,");
        project.qanat("generate", "--keep").succeeded();
        assertThat(stepsOfDataflow()).containsExactly("y2", "a", "mine", "b2");
        project.qanat("validate").succeeded();
    }

    @Test
    void aTriggerThatIsSwitchedOffStaysSo() {
        project.dataflow("flow", "trigger: [ cron: 0 6 * * *, cron: 0 18 * * * ]\n" + SOURCE + DESTINATION);
        route.generate().replace("description: cron 0 6 * * *", "description: cron 0 6 * * *\n    autoStartup: false");
        project.dataflow("flow", "trigger: [ every: 1h, cron: 0 6 * * *, cron: 0 19 * * * ]\n" + SOURCE + DESTINATION);
        assertThat(dataflow().spec().trigger())
                .extracting(TriggerSpec::words)
                .containsExactly("every 1h", "cron 0 19 * * * UTC");
        project.dataflow("flow", "trigger: [ cron: 0 18 * * * ]\n" + SOURCE + DESTINATION);
        project.run().refusedWith("removed or moved flow.schedule,");
    }

    @Test
    void aRouteWithNoIdsAndWindowsLineEndsKeepsItsCommentsAndFollows() {
        project.write(
                route.file(),
                route.text()
                        .replaceAll("(?m)^ +id: .*\n", "")
                        .replace("id > 0", "id > 0   # agreed")
                        .replace("\n", "\r\n"));
        project.dataflow(
                "flow",
                SOURCE
                        + STEPS.replace("id > 0", "id > 1").replace(" ]", ", drop: email ]")
                        + DESTINATION.replace("table: t", "table: u"));
        project.run().counted("+1");
        assertThat(project.local("FROM u")).containsExactly("2,4");
        assertThat(route.text()).contains("id > 1   # agreed\r\n").doesNotContainPattern("[^\r]\n");
    }

    @Test
    void aChangeBesideASecretIsNoticed() {
        String source = "source: { http: 'https://example.com/a?region=EU&token=hunter22' }\n";
        project.dataflow("flow", source + DESTINATION);
        route.generate().replace("region=EU&token={{definition:/source/http}}", "region=EU&token={{env:TOKEN}}");
        project.dataflow("flow", source.replace("EU", "US") + DESTINATION);
        project.run().refusedWith("the definition changed http of flow.read");
    }

    @Test
    void theSameChangeOnBothSidesIsNoOverlap() {
        route.replace("id > 0", "id > 1");
        project.dataflow("flow", SOURCE + STEPS.replace("id > 0", "id > 1") + DESTINATION);
        project.run().counted("+1");
    }

    @Test
    void changesThatAreOnlyWrongTogetherStopTheRun() {
        route.replace("file: in.csv", "table: shop");
        project.dataflow("flow", "source: { file: in.csv, delimiter: ';' }\n" + STEPS + DESTINATION);
        project.run().refusedWith("would then have these mistakes", "delimiter does not go with table");
    }

    @Test
    void aRouteThatLostItsHeaderRunsOnlyWhileItAgrees() {
        project.write(route.file(), route.after(".read", "log: read").text().replaceAll("(?m)^#.*\n", ""));
        String bare = route.text();
        project.run().counted("+2");
        assertThat(route.text()).contains("# base: ").endsWith(bare);

        project.write(route.file(), bare);
        project.dataflow("flow", SOURCE + DESTINATION);
        project.run().refusedWith("no base line", "-                    filter: id > 0");
    }

    @Test
    void aRouteThatWasEditedForAnEarlierReleaseStopsWithItsRemedy() {
        project.write(route.file(), """
                # Generated by Qanat from the dataflow flow. Untouched, this file follows the dataflow.
                # Once edited, it is what runs, and only qanat generate --force overwrites it.
                # checksum: 081d75b2
                - route:
                    id: flow
                    from:
                      uri: direct:flow
                      steps:
                        - policy:
                            ref: qanatRun
                            steps:
                              - to: qanat:read/flow
                """);
        project.run()
                .refusedWith("routes/flow.camel.yaml:12:21: Nothing follows qanat:read", "qanat generate --force flow");
        project.qanat("generate", "--force", "flow").succeeded();
        project.run().counted("+2");
    }

    @Test
    void aSecretThatIsTypedIntoADefinitionStaysOutOfItsRoute() {
        project.dataflow(
                "flow", "source: { http: 'https://example.com/a', headers: { X-Api-Key: hunter22 } }\n" + DESTINATION);
        route.generate().after(".read", "log: read");
        String base = route.text().replaceFirst("(?s).*# base: (\\S+).*", "$1");
        assertThat(route.text() + new String(Base64.getUrlDecoder().decode(base), UTF_8))
                .contains("X-Api-Key")
                .doesNotContain("hunter22");
        assertThat(((HttpSourceSpec) dataflow().spec().source()).headers()).containsEntry("X-Api-Key", "hunter22");

        project.folder().resolve("config/dataflows/flow.yaml").toFile().delete();
        project.run().refusedWith(route.file() + ":" + route.line("X-Api-Key"), "{{env:NAME}}");
    }

    @Test
    void aliasesThatMultiplyAreRefused() {
        route.first("x: [ &a0 [a, a, a, a], "
                + IntStream.range(0, 12)
                        .mapToObj(i -> "&a%d [*a%d, *a%2$d, *a%2$d, *a%2$d]".formatted(i + 1, i))
                        .collect(joining(", "))
                + " ]");
        project.run().refusedWith("has more than 500,000 values");
    }
}
