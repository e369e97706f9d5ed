package dev.qanat.route;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.qanat.connector.postgres.PostgresDialect;
import dev.qanat.dialect.Session;
import dev.qanat.project.Project;
import dev.qanat.project.RouteFiles;
import dev.qanat.run.RunResult;
import dev.qanat.run.TableResult;
import dev.qanat.spi.Options;
import dev.qanat.spi.Progress;
import dev.qanat.testing.Outcome;
import dev.qanat.testing.PostgresFixture;
import dev.qanat.testing.RouteEditor;
import dev.qanat.testing.Sandbox;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.apache.camel.CamelContext;
import org.apache.camel.test.junit5.CamelTestSupport;
import org.junit.jupiter.api.io.TempDir;

/** A dataflow into PostgreSQL, whose route a test edits and then runs in Camel's own test context. */
abstract class OnCamel extends CamelTestSupport {
    static final String DESTINATION = "destination: { connection: db, table: t, key: id }\n";

    @TempDir
    static Path folders;

    Sandbox project;
    RouteEditor route;
    private String url;
    private Wiring wiring;
    private LoadedRoutes routes;

    @Override
    protected CamelContext createCamelContext() throws Exception {
        project = new Sandbox(Files.createTempDirectory(folders, "project"));
        url = PostgresFixture.EMBEDDED.fresh(project.folder());
        project.write("config/connections.yaml", "db: { url: '" + url + "' }");
        project.write("in.csv", "id,price\n1,1.50\n2,20\n");
        route = new RouteEditor(project, "flow");
        define("source: { file: in.csv }\n" + DESTINATION);
        sql("CREATE TABLE t (id int PRIMARY KEY, price numeric); CREATE TABLE notes (id int); SELECT 1");
        CamelContext context = super.createCamelContext();
        RouteFiles files = new RouteFiles(new Project(project.folder()));
        wiring = new Wiring(context, files, false, null);
        routes = new LoadedRoutes(files, wiring);
        return context;
    }

    @Override
    public boolean isUseRouteBuilder() {
        return false;
    }

    /** Gives the dataflow this definition, and its generated route. */
    void define(String yaml) {
        project.dataflow("flow", yaml);
        route.generate();
    }

    List<String> sql(String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url)) {
            List<String> values = new ArrayList<>();
            new Session(connection, new PostgresDialect()).execute(sql, rows -> {
                while (rows.next()) {
                    values.add(rows.getString(1));
                }
            });
            return values;
        }
    }

    List<String> table() throws SQLException {
        return sql("SELECT concat_ws('|', id, price) FROM t ORDER BY id");
    }

    /** The route is read once, at a test's first run. */
    RunResult run(Options options) {
        context.start();
        routes.addDataflow("flow", true);
        List<RunResult> results = wiring.send("flow", null, options);
        assertThat(results)
                .filteredOn(result -> result.dataflow().equals("flow"))
                .hasSize(1);
        return Engine.outcome("flow", results);
    }

    RunResult run() {
        return run(Options.RUN);
    }

    /** The counts of a run that must succeed: inserted, updated, deleted and unchanged. */
    String counts(Options options) {
        RunResult result = run(options);
        assertThat(result.failure()).isNull();
        TableResult table = result.tables().get(0);
        return table.inserted() + " " + table.updated() + " " + table.deleted() + " " + table.unchanged();
    }

    String counts() {
        return counts(Options.RUN);
    }

    static Options plan() {
        return Options.of(true, false, Progress.NONE);
    }

    void assertRolledBack(String reason) throws SQLException {
        assertThat(run().failure()).hasMessageContaining(reason);
        assertThat(sql("SELECT id FROM t UNION ALL SELECT id FROM notes")).isEmpty();
    }

    /** Both validate and a run refuse the route, at the line that has {@code at}. */
    void assertRefused(String at, String reason) {
        Outcome outcome = project.qanat("validate");
        assertThat(outcome.code()).as(outcome.err()).isEqualTo(2);
        assertThat(outcome.err().lines()).anySatisfy(line -> assertThat(line)
                .startsWith(route.file() + ":" + route.line(at) + ":")
                .contains(reason));
        assertThatThrownBy(this::run).hasMessageContaining(reason);
    }
}
