package dev.qanat.route.service;

import static dev.qanat.testing.Eventually.holds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.qanat.project.DataflowRoute;
import dev.qanat.testing.RouteEditor;
import java.nio.file.Files;
import java.time.LocalTime;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The triggers in a dataflow's file of routes, as the service carries them out. */
class TriggerRoutesTest extends Served {
    private RouteEditor generated(String name, String keys) {
        flow(name, "key: id", keys);
        return new RouteEditor(project, name).generate();
    }

    @Test
    void aChangedScheduleIsTheOneThatIsShownAndFires() throws Exception {
        RouteEditor route = generated("a", "trigger: { cron: 0 6 * * *, zone: Europe/Berlin }")
                .replace("0 0 6 * * ?", "0 30 7 * * ?");
        project.qanat("plan").succeeded();
        project.run().counted("+1");
        start();
        assertThat(status("a").triggers()).containsExactly("cron 0 30 7 * * ? Europe/Berlin");
        assertThat(LocalTime.ofInstant(status("a").nextRun(), ZoneId.of("Europe/Berlin")))
                .isEqualTo("07:30");
        assertThat(run("a")).contains("succeeded");

        Files.delete(folder.resolve("config/dataflows/a.yaml"));
        route.replace("0 30 7 * * ?", "0/1 * * * * ?");
        holds(() -> assertThat(runs("a")).hasSizeGreaterThan(3));
    }

    @Test
    void aScheduleMayStandInPlaceOfDirect() {
        generated("a", "").replace("uri: direct:a", "uri: timer:a?period=3600000");
        project.qanat("plan").succeeded();
        project.run().counted("+1");
        start();
        assertThat(status("a").triggers()).containsExactly("every 1h");
        holds(() -> assertThat(runs("a")).containsExactly("succeeded", "succeeded"));
    }

    @Test
    void aSchedulesOwnStepsDecideWhetherAFiringCounts() throws Exception {
        sql("CREATE TABLE firings (n serial)");
        generated("a", "trigger: { every: 200ms }")
                .replace("        - to:\n            uri: qanat:request/a", """
                - to: "sql:INSERT INTO firings DEFAULT VALUES?dataSource=#db"
                - to: "sql:SELECT count(*) FROM firings?dataSource=#db&outputType=SelectOne"
                - filter: { simple: "${body} == 3", steps: [ { to: "qanat:request/a" } ] }""".indent(8));
        project.qanat("validate").succeeded();
        start();
        holds(() -> assertThat(sql("SELECT n FROM firings")).hasSizeGreaterThan(6));
        holds(() -> assertThat(runs("a")).containsExactly("succeeded"));
    }

    @Test
    void triggersAreAddedAndSwitchedOffInTheRoute() {
        generated("a", "trigger: { every: 1h }")
                .replace("    description: every 1h", "    autoStartup: false")
                .first("from: { uri: 'qanat:watch', steps: [ { to: 'qanat:request/a' } ] }");
        generated("b", "").first("from: { uri: 'qanat:succeeded/a', steps: [ { to: 'qanat:request/b' } ] }");
        start();
        assertThat(status("a").triggers()).containsExactly("watch");
        holds(() -> assertThat(runs("b")).containsExactly("succeeded"));
    }

    @Test
    void anyConsumerMayAskForARun() {
        generated("a", "")
                .first(
                        "from: { uri: 'file:signals?delete=true&initialDelay=0', steps: [ { to: 'qanat:request/a' } ] }");
        project.write("signals/go", "");
        start();
        holds(() -> assertThat(runs("a")).containsExactly("succeeded"));
    }

    @Test
    void aConflictStopsTheDataflowUntilItIsSettled() {
        generated("a", "steps: [ filter: id > 0 ]").replace("id > 0", "id > 1");
        start();
        flow("a", "key: id", "steps: [ filter: id > 2 ]");
        holds(() -> assertThat(status("a").state()).isEqualTo(DataflowStatus.State.INVALID));
        assertThatThrownBy(() -> ask("a")).hasMessageContaining("Cannot carry the definition's change over");
        flow("a", "key: id", "steps: [ filter: id > 0, drop: n ]");
        holds(() -> assertThat(status("a").route())
                .isNotNull()
                .extracting(DataflowRoute::text)
                .asString()
                .contains("id > 1", "drop: n"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "0 0 6 * * ?|0 0 66 * * ?|This is no schedule",
                "trigger.timeZone: UTC|trigger.timeZone: Mars|There is no zone",
                "trigger.timeZone: UTC|fireNow: true|cannot heed fireNow",
                "description: cron 0 6 * * *|routePolicyRef: x|no effect on a trigger's route"
            })
    void aTriggersMistakeIsReportedAtItsLine(String old, String edit, String reason) {
        RouteEditor route =
                generated("a", "trigger: { cron: 0 6 * * *, zone: UTC }").replace(old, edit);
        project.qanat("validate").refusedWith(route.file() + ":" + route.line(edit) + ":", reason);
    }
}
