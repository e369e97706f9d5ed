package dev.qanat.route.queue;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.qanat.run.RunResult;
import dev.qanat.testing.PostgresFixture;
import dev.qanat.testing.RouteEditor;
import dev.qanat.testing.Sandbox;
import java.net.URI;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Offsets, partitions and tombstones. */
class KafkaTest extends Messaging {
    private static final String FAMILY = """
            queries:
              orders:
                source: { SOURCE }
                destination: { connection: db, table: orders, key: id, fields: { lines: null } }
              lines:
                source: { from: orders }
                steps: [{ select: [id, lines] }, { unnest: lines }]
                destination: { connection: %s, table: lines, key: [id, sku], parent: { query: orders, key: id } }
            """;

    private KafkaBroker kafka;

    @BeforeEach
    void useKafka() throws Exception {
        use("kafka");
        kafka = (KafkaBroker) broker;
    }

    @Test
    void aRoutesOwnStepsKeepTheMessagesOrderOrStopTheRun() {
        sql("CREATE TABLE t (id int PRIMARY KEY, v text)");
        into("key: id");
        RouteEditor route = new RouteEditor(project, "flow")
                .generate()
                .after(".read", "marshal: { json: {} }", "unmarshal: { json: {} }");
        kafka.sendKeyed(queue, "1 {'id':1,'v':'a'}", "2 {'id':2,'v':'b'}", "9 oops", "1", "2", "2 {'id':2,'v':'back'}");
        project.run("flow").succeeded();
        assertThat(table("t")).containsExactly("(2,back)");
        assertThat(rejects()).contains("oops");

        route.replace("- unmarshal:", "- setBody: { constant: '[{ \"id\": 5 }]' }\n              - unmarshal:");
        kafka.sendKeyed(queue, "3 {'id':3,'v':'c'}");
        project.run("flow").refusedWith("route: direct:NAME");
        route.generate();
        project.run("flow").counted("+1");
    }

    @Test
    void aTombstoneDeletesItsKeyWhateverTheStepsWouldSay() {
        sql("CREATE TABLE t (code int PRIMARY KEY, v text NOT NULL); INSERT INTO t VALUES (9, 'there')");
        flow("""
                source: { SOURCE }
                steps: [{ filter: v <> 'test' }, { rename: { id: code } }]
                destination: { connection: db, table: t }
                """);
        kafka.sendKeyed(queue, "9");
        project.run("flow").counted("-1");

        kafka.sendKeyed(
                queue,
                "1 {'id':1,'v':'a'}",
                "2 {'id':2,'v':'b'}",
                "1",
                "2",
                "2 {'id':2,'v':'back'}",
                "3 {'id':3,'v':'c'}",
                "4 {'id':4,'v':'d'}");
        project.run("flow").succeeded();
        assertThat(table("t")).containsExactly("(2,back)", "(3,c)", "(4,d)");

        kafka.sendKeyed(queue, "{'id':2}", "'3'", "4", "abc", "\0\0\0\1");
        project.run("flow").counted("-3 !2");
        assertThat(rejects()).contains("abc", "tombstone whose key is not text");
        // An empty table is not read for again.
        project.run("flow").counted("");
    }

    @Test
    void anOrderAndItsLinesLoadAsTheirLastGoodVersion() {
        sql("""
                CREATE TABLE orders (id int PRIMARY KEY, total int);
                CREATE TABLE lines (id int REFERENCES orders, sku text, n int, PRIMARY KEY (id, sku))""");
        flow(FAMILY.formatted("db"));
        kafka.sendKeyed(
                queue,
                "1 {'id':1,'total':1,'lines':[{'sku':'a','n':1},{'sku':'b','n':1}]}",
                "2 {'id':2,'total':2,'lines':[{'sku':'a','n':2}]}",
                "3 {'id':3,'total':3,'lines':[{'sku':'a','n':3}]}",
                "4 {'id':4,'total':4,'lines':[{'sku':'a','n':4}]}",
                "1 {'id':1,'total':5,'lines':[{'sku':'b','n':5},{'sku':'c','n':5}]}");
        project.run("flow").counted("+4", "+5");

        kafka.sendKeyed(
                queue,
                "1 {'id':1,'total':6,'lines':[{'sku':'c','n':6}]}",
                "1 {'id':1,'total':'many','lines':[{'sku':'c','n':7},{'sku':'d','n':7}]}",
                "x not JSON",
                "2",
                "3 {'id':3,'total':0,'lines':[]}",
                "4 {'id':4,'total':4,'lines':[{'n':8}]}");
        project.run("flow").counted("~2 -1 =1 !2", "~1 -3 !3");
        assertThat(table("orders")).containsExactly("(1,6)", "(3,0)", "(4,4)");
        assertThat(table("lines")).containsExactly("(1,c,6)", "(4,a,4)");

        kafka.sendKeyed(queue, "1");
        project.run("flow").succeeded();
        assertThat(table("lines")).containsExactly("(4,a,4)");
    }

    @Test
    void eachConnectionCatchesUpByItself() {
        sql("CREATE TABLE lines (id int, sku text, PRIMARY KEY (id, sku))");
        String flow = FAMILY.replace("connection: db, table: orders", "table: orders");
        flow(flow.formatted("db, after: SELECT missing"));
        kafka.sendKeyed(
                queue,
                "1 {'id':1,'lines':[{'sku':'a'}]}",
                "2 {'id':2,'lines':[{'sku':'a'}]}",
                "1 {'id':1,'lines':[{'sku':'b'}]}");
        project.run("flow").failedWith("missing");
        assertThat(project.local("SELECT id FROM orders ORDER BY id")).containsExactly("1", "2");

        flow(flow.formatted("db"));
        kafka.sendKeyed(queue, "2", "3 {'id':3,'lines':[{'sku':'c'}]}");
        project.run("flow").counted("+1 -1", "+3 -1");
        assertThat(table("lines")).containsExactly("(1,b)", "(3,c)");
    }

    @Test
    void aSqlStepKeepsTheLastMessageOfAKey() {
        for (String from : List.of("input", "input JOIN (VALUES (1), (2)) known(id) USING (id)")) {
            sql("DROP TABLE IF EXISTS t");
            flow("source: { SOURCE }\nsteps: [{ sql: 'SELECT id, v * 10 AS v FROM " + from + "' }]\n"
                    + "destination: { connection: db, table: t, key: id }");
            kafka.sendKeyed(
                    queue,
                    from.equals("input")
                            ? new String[] {
                                "1 {'id':1,'v':3}", "1 {'id':1,'v':1}", "2 {'id':2,'v':1}", "2", "2 {'id':2,'v':2}"
                            }
                            : new String[0]);
            project.run("flow").succeeded();
            assertThat(table("t")).containsExactly("(1,10)", "(2,20)");
        }
    }

    @Test
    void theOffsetsInTheTableAreThoseThatCount() throws Exception {
        into("key: id");
        send("{'id':1}");
        project.run("flow").counted("+1");
        sql("CREATE TABLE backup AS TABLE qanat_state");
        send("{'id':2}");
        project.run("flow").counted("+1");

        sql("DELETE FROM t WHERE id = 2; DELETE FROM qanat_state; INSERT INTO qanat_state TABLE backup");
        project.qanat("plan", "flow", "--json").counted("+1");
        project.run("flow").counted("+1");
        project.run("flow", "--full").counted("=2");

        kafka.admin.deleteTopics(List.of(queue)).all().get();
        project.run("flow").failedWith("there is no such topic");
        kafka.create(queue, 1);
        try (var producer = kafka.producer(Map.of("transactional.id", queue))) {
            producer.initTransactions();
            for (int id : List.of(3, 4)) {
                producer.beginTransaction();
                producer.send(new ProducerRecord<>(queue, ("{\"id\":" + id + "}").getBytes(UTF_8)))
                        .get();
                (id == 3 ? (Runnable) producer::abortTransaction : (Runnable) producer::commitTransaction).run();
            }
        }
        await(() -> project.run("flow").code() == 0 && table("t").size() > 2);
        assertThat(table("t")).containsExactly("(1)", "(2)", "(4)");
    }

    @Test
    void messagesThatKafkaDeletedTooSoonStopTheDataflow() throws Exception {
        into("mode: append");
        send("{'n':0}");
        project.run("flow").counted("+1");
        send("{'n':1}", "{'n':2}");
        kafka.deleteAll(queue);
        project.run("flow").failedWith("Kafka deleted offsets 1 to 2 of partition 0", "--full");

        send("{'n':3}");
        project.run("flow").failedWith("Kafka deleted offsets 1 to 2 of partition 0");
        project.run("flow", "--full").counted("+1");
        send("{'n':4}");
        project.run("flow").counted("+1");
        assertThat(table("t")).containsExactly("(0)", "(3)", "(4)");
    }

    @Test
    void theDeletedEndOfATransactionIsNoLoss() throws Exception {
        into("mode: append");
        try (var producer = kafka.producer(Map.of("transactional.id", queue))) {
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(new ProducerRecord<>(queue, "{\"n\":0}".getBytes(UTF_8)));
            producer.commitTransaction();
        }
        await(() -> broker.unacknowledged(queue) == 2);
        project.run("flow").counted("+1");
        kafka.deleteAll(queue);
        send("{'n':1}");
        project.run("flow").counted("+1");
    }

    @Test
    void latestMeansTheFirstRunEvenOfAnEmptyTopic() throws Exception {
        project.write(
                "config/connections.yaml",
                "db: { url: '%s' }\nbus: { url: 'kafka://%s', options: { auto.offset.reset: latest } }"
                        .formatted(url, broker.server()));
        into("key: id");
        project.run("flow").counted("");
        send("{'id':1}");
        project.run("flow").counted("+1");
    }

    @Test
    void twoReplicasLoseDoubleAndReorderNothingThroughAnOutage() throws Exception {
        queue = kafka.create(TestBroker.name(), 4);
        sql("CREATE TABLE log (id int, n int); CREATE TABLE t (id int PRIMARY KEY, n int)");
        flow("""
                queries:
                  log: { source: { SOURCE, batch: { size: 150, wait: 10ms } }, destination: { connection: db, table: log } }
                  last: { source: { from: log }, destination: { connection: db, table: t, key: id } }
                """);
        String server = URI.create(url.substring("jdbc:".length())).getAuthority();
        Relay database = kept(Relay.plain(server));
        String relayed = url.replace(server, "localhost:" + database.port());
        connect(project, relayed, broker.server());
        Sandbox other = replica(relayed, broker.server());
        for (Sandbox each : List.of(project, other)) {
            each.write("config/application.properties", "qanat.store=store");
            each.write(
                    "config/connections.yaml", each.read("config/connections.yaml") + "store: { url: '" + url + "' }");
        }
        Set<String> busy = ConcurrentHashMap.newKeySet();
        BiFunction<String, Supplier<RunResult>, RunResult> noting = (replica, run) -> {
            RunResult result = run.get();
            result.tables().stream().filter(table -> table.read() > 0).forEach(table -> {
                assertThat(table.read()).isLessThanOrEqualTo(150);
                busy.add(replica);
            });
            return result;
        };
        AutoCloseable first = consume(project, run -> noting.apply("first", run));
        consume(other, run -> noting.apply("second", run));
        int sent = 0;
        while (busy.size() < 2) {
            sent = sendRound(sent, 20);
            awaitLog(sent);
        }

        try (Connection gate = PostgresFixture.EMBEDDED.connect(url)) {
            gate.setAutoCommit(false);
            gate.createStatement().execute("LOCK TABLE t");
            sent = sendRound(sent, 20);
            await(() ->
                    sql("SELECT id FROM qanat_runs WHERE status = 'running'").size() == 2);
        }
        awaitLog(sent);
        assertThat(troubles).isEmpty();
        database.cut();
        sent = sendRound(sent, 400);
        await(() -> !troubles.isEmpty());
        first.close();
        database.mend();
        awaitLog(sent);
        stop();
        assertThat(sql("SELECT count(*) || ' ' || count(DISTINCT n) FROM log")).containsExactly(sent + " " + sent);
        assertThat(table("t")).hasSize(20).isEqualTo(table("(SELECT id, max(n) FROM log GROUP BY id)"));
    }

    private int sendRound(int sent, int count) {
        kafka.sendKeyed(
                queue,
                IntStream.range(sent, sent + count)
                        .mapToObj(n -> n % 20 + " {'id':" + n % 20 + ",'n':" + n + "}")
                        .toArray(String[]::new));
        return sent + count;
    }

    private void awaitLog(int rows) throws Exception {
        await(() -> Integer.parseInt(sql("SELECT count(DISTINCT n) FROM log").get(0)) == rows);
    }

    @Test
    void aBatchThatIsReadAheadIsLoadedLikeAnyOther() throws Exception {
        sql("CREATE TABLE t (n int CHECK (n <> 13))");
        flow("source: { SOURCE, batch: { size: 10 } }\ndestination: { connection: db, table: t }");
        send(numbered(1, 25, "{'n':#}"));
        send("oops");
        send(numbered(26, 45, "{'n':#}"));

        project.run("flow").counted("+44 !2");
        assertThat(sql("SELECT count(DISTINCT n) || ' ' || sum(n) FROM t")).containsExactly("44 " + (45 * 46 / 2 - 13));
        assertThat(broker.unacknowledged(queue)).isZero();
    }

    @Test
    void aKilledRunLosesAndDoublesNothing() throws Exception {
        sql("CREATE TABLE t (n int)");
        flow("""
                source: { SOURCE, batch: { size: 10 } }
                destination: { connection: db, table: t, after: "SELECT pg_advisory_xact_lock(count(*) + hashtext(current_schema)) FROM t" }
                """);
        send(numbered(1, 25, "{'n':#}"));
        try (Connection gate = PostgresFixture.EMBEDDED.connect(url)) {
            gate.createStatement().execute("SELECT pg_advisory_lock(20::bigint + hashtext(current_schema))");
            Process process = project.start(List.of(), "run", "flow");
            kept(process::destroyForcibly);
            await(() ->
                    !sql("SELECT 1 FROM pg_locks WHERE NOT granted AND objid = (20 + hashtext(current_schema))::oid")
                            .isEmpty());
            process.destroyForcibly().waitFor();
        }
        assertThat(table("t")).hasSize(10);

        project.run("flow").counted("+15");
        assertThat(sql("SELECT count(*) || ' ' || count(DISTINCT n) FROM t")).containsExactly("25 25");
    }
}
