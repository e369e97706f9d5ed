package dev.qanat.route.queue;

import static org.assertj.core.api.Assertions.assertThat;

import dev.qanat.failure.Failure;
import dev.qanat.project.Project;
import dev.qanat.route.Engine;
import dev.qanat.route.Wiring;
import dev.qanat.route.service.Service;
import dev.qanat.rows.Json;
import dev.qanat.testing.Outcome;
import dev.qanat.testing.PostgresFixture;
import dev.qanat.testing.RouteEditor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What holds on every broker. */
class BrokersTest extends Messaging {
    @ParameterizedTest
    @ValueSource(strings = {"kafka", "activemq", "rabbitmq"})
    void loadsWhatWaitsAndAPlanTakesNothing(String kind) throws Exception {
        use(kind);
        into("key: id");
        send(
                "{'id':1,'v':'old','n':0.10}",
                "{'id':2,'v':'é😀','n':12345678901234567890.123}",
                "oops",
                "{'id':1,'v':'new'}");

        assertThat(project.qanat("preview", "flow").succeeded().out()).contains("old", "new");
        project.qanat("plan", "flow", "--json").counted("+2 !1");
        assertThat(broker.unacknowledged(queue)).isEqualTo(4);

        project.run("flow").counted("+2 !1");
        assertThat(table("t")).containsExactly("(1,new,)", "(2,é😀,12345678901234567890.123)");
        assertThat(rejects()).contains("oops", "is not JSON", queue);
        assertThat(broker.unacknowledged(queue)).isZero();
    }

    @Test
    void theCookbooksRecipeRunsAndItsRouteNamesTheQueue() throws Exception {
        use("activemq");
        String page = Files.readString(Path.of("docs/cookbook.md")).replace("stock-levels", queue);
        List<String> blocks = Pattern.compile("(?s)```yaml\n(.*?)```")
                .matcher(page.substring(page.indexOf("## Messages from a queue")))
                .results()
                .map(block -> block.group(1))
                .toList();
        project.dataflow("stock", blocks.get(1));
        RouteEditor route = new RouteEditor(project, "stock").generate();
        assertThat(route.text()).contains(blocks.get(2));

        String first = queue;
        queue = broker.fresh();
        route.replace("queue: " + first, "queue: " + queue);
        send(
                "{'sku':'a','n':1,'discontinued':false}",
                "{'sku':'b','n':2,'discontinued':false}",
                "{'sku':'a','n':0,'discontinued':true}");
        project.run("stock").succeeded();
        assertThat(project.local("SELECT sku FROM stock")).containsExactly("b");
    }

    @Test
    void keepsFieldsApartWhoseNamesOnlyLookAlike() throws Exception {
        use("activemq");
        into("mode: append");
        send("{'id':1,'Id':2}", "{'_id':3}");
        assertThat(project.qanat("preview", "flow", "--format", "csv").out().lines())
                .containsExactly("id,Id_2,_id", "1,2,", ",,3");
    }

    /** The first replica commits a batch and is gone before it can acknowledge it, as if it had been killed just then. */
    @ParameterizedTest
    @ValueSource(strings = {"kafka", "activemq", "rabbitmq"})
    void appendsNothingTwiceWhenAnAcknowledgementIsLost(String kind) throws Exception {
        use(kind);
        sql("CREATE TABLE t (n int)");
        into("mode: append, after: 'SELECT pg_advisory_xact_lock(hashtext(current_schema))'");
        Relay relay = kept(Relay.plain(broker.server()));
        Connection gate = kept(PostgresFixture.EMBEDDED.connect(url));
        gate.createStatement().execute("SELECT pg_advisory_lock(hashtext(current_schema))");
        send("{'n':1}");
        consume(replica(url, "localhost:" + relay.port()), run -> {
            assertThat(run.get().failure()).isNull();
            throw Failure.outside("Gone.");
        });
        await(() -> !sql("SELECT 1 FROM pg_locks WHERE NOT granted AND objid = hashtext(current_schema)::oid")
                .isEmpty());
        relay.cut();
        gate.close();
        await(() -> !troubles.isEmpty());
        stop();
        assertThat(table("t")).containsExactly("(1)");
        assertThat(broker.unacknowledged(queue)).isEqualTo(1);

        // The same body again is another message.
        send("{'n':1}", "{'n':2}");
        project.run("flow").counted("+2");
        assertThat(table("t")).containsExactly("(1)", "(1)", "(2)");
        assertThat(broker.unacknowledged(queue)).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"activemq", "rabbitmq"})
    void aReplicaThatLostTheQueueLoadsNoStaleBatch(String kind) throws Exception {
        use(kind);
        sql("CREATE TABLE t (id int PRIMARY KEY, v int)");
        into("key: id");
        Relay relay = kept(Relay.plain(broker.server()));
        Semaphore began = new Semaphore(0);
        Semaphore goOn = new Semaphore(0);
        send("{'id':1,'v':1}");
        consume(replica(url, "localhost:" + relay.port()), run -> {
            began.release();
            goOn.acquireUninterruptibly();
            return run.get();
        });
        began.acquire();
        consume(project, Supplier::get);
        kept(() -> goOn.release(100));
        send("{'id':1,'v':2}");
        relay.cut();
        await(() -> table("t").equals(List.of("(1,2)")));

        goOn.release();
        await(() -> troubles.stream().anyMatch(failure -> failure.message().contains("from bus")));
        stop();
        assertThat(table("t")).containsExactly("(1,2)");
        assertThat(broker.unacknowledged(queue)).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"kafka", "activemq", "rabbitmq"})
    void aTriggerMakesOneRunOfManyMessagesAndAcknowledgesAfterIt(String kind) throws Exception {
        use(kind);
        send(numbered(1, 50, "anything #"));
        flow("source: { file: in.csv }\ndestination: { table: t }");
        Wiring wiring = kept(new Engine(new Project(project.folder()))).wiring();
        AtomicInteger runs = new AtomicInteger();
        List<Optional<Failure>> health = new CopyOnWriteArrayList<>();
        Function<Runnable, AutoCloseable> listen = run -> kept(Queues.listen(
                wiring.context(), wiring.environment(), wiring.dataflow("flow"), "bus", queue, run, health::add));

        AutoCloseable stopping = listen.apply(() -> {
            throw Failure.outside("Stopping.");
        });
        await(() -> health.stream().anyMatch(Optional::isPresent));
        stopping.close();
        assertThat(broker.unacknowledged(queue)).isEqualTo(50);

        AutoCloseable listening = listen.apply(runs::incrementAndGet);
        await(() -> runs.get() > 0);
        listening.close();
        assertThat(runs).hasValue(1);
        assertThat(broker.unacknowledged(queue)).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"kafka", "activemq", "rabbitmq"})
    void checksTheCertificateAndThePassword(String kind) throws Exception {
        use(kind);
        into("key: id");
        send("{'id':1}");
        project.write("ca.pem", Relay.certificate());
        int port = broker instanceof KafkaBroker kafka
                ? kafka.securePort
                : kept(Relay.secure(broker.server())).port();
        boolean rabbit = broker instanceof RabbitBroker;
        String right = "user: %s, password: %s"
                .formatted(rabbit ? "guest" : TestBroker.USER, rabbit ? "guest" : Json.write(TestBroker.PASSWORD));
        BiFunction<String, String, Outcome> preview = (host, keys) -> {
            project.write(
                    "config/connections.yaml",
                    "db: { url: %s }\nbus: { url: '%s://%s:%s', %s }"
                            .formatted(Json.write(url), rabbit ? "amqps" : kind + "+ssl", host, port, keys));
            return project.qanat("preview", "flow");
        };
        String trusting = ", options: { ca-file: ca.pem }";

        assertThat(preview.apply("localhost", right + trusting).succeeded().out())
                .contains("id");
        preview.apply("localhost", right).failedWith("from bus", "certificate");
        preview.apply("127.0.0.1", right + trusting).failedWith("from bus", "certificate");
        assertThat(preview.apply("localhost", "user: etl, password: wrong-word" + trusting)
                        .failedWith("user and password")
                        .err())
                .doesNotContain("wrong-word");
    }

    @Test
    void theServiceHoldsMessagesBackUntilAnEditMendsTheirDataflow() throws Exception {
        use("activemq");
        into("key: idd");
        String signals = broker.fresh();
        project.dataflow(
                "copy",
                "trigger: { connection: bus, queue: %s }\nsource: { connection: db, table: t }\ndestination: { connection: db, table: copy }"
                        .formatted(signals));
        send("{'id':1}");
        kept(new Service(new Project(project.folder()))).start();
        await(() -> project.qanat("history", "flow", "--json").out().contains("idd"));
        assertThat(broker.unacknowledged(queue)).isEqualTo(1);

        into("key: id");
        await(() -> table("t").equals(List.of("(1)")) && broker.unacknowledged(queue) == 0);
        broker.send(signals, List.of(new byte[0]));
        await(() -> table("copy").equals(List.of("(1)")) && broker.unacknowledged(signals) == 0);
    }

    @Test
    void activeMqTakesTextAndMapsAndOpensNoObject() throws Exception {
        use("activemq");
        into("key: id");
        ActiveMqBroker activeMq = (ActiveMqBroker) broker;
        var map = activeMq.session.createMapMessage();
        map.setInt("id", 2);
        map.setString("v", "map");
        activeMq.sendAll(
                queue,
                List.of(
                        activeMq.session.createTextMessage("{\"id\":1,\"v\":\"text\"}"),
                        map,
                        activeMq.session.createObjectMessage("x")));

        project.run("flow").counted("+2 !1");
        assertThat(table("t")).containsExactly("(1,text)", "(2,map)");
        assertThat(rejects()).contains("ObjectMessage");
    }

    @Test
    void theStoredIdsAreOnlyTheLatest() throws Exception {
        use("activemq");
        flow("source: { SOURCE, batch: { size: 5000 } }\ndestination: { connection: db, table: t }");
        send(numbered(1, 15_000, "{'n':#}"));

        project.run("flow").counted("+15000");
        assertThat(sql("SELECT sum(length(value)) / 16 FROM qanat_state WHERE name LIKE 'ids:%'"))
                .containsExactly("12000");
    }

    @Test
    void rabbitMqKnowsAMessageByItsIdAndNeverByItsBodyAlone() throws Exception {
        use("rabbitmq");
        into("mode: append");
        RabbitBroker rabbit = (RabbitBroker) broker;
        rabbit.send(queue, "a", "{'n':1}");
        send("{'n':9}");
        project.run("flow").counted("+2");

        rabbit.send(queue, "a", "{'n':1}");
        rabbit.send(queue, "a", "{'n':2}");
        send("{'n':9}");
        // A plan leaves them all marked as redelivered.
        project.qanat("plan", "flow", "--json").counted("+2");
        assertThat(broker.unacknowledged(queue)).isEqualTo(3);
        project.run("flow").counted("+2");
        assertThat(table("t")).containsExactly("(1)", "(2)", "(9)", "(9)");
    }

    @Test
    void rabbitMqMessagesWithoutIdsAreNeitherDoubledNorMistaken() throws Exception {
        use("rabbitmq");
        flow("""
                queries:
                  a: { source: { SOURCE, batch: { wait: 10ms } }, destination: { table: a } }
                  b: { source: { from: a }, destination: { connection: db, table: t, after: SELECT * FROM mended } }
                """);
        send("{'n':1}", "{'n':2}");
        consume(project, Supplier::get);
        await(() -> troubles.size() > 1);
        sql("CREATE TABLE mended ()");
        await(() -> table("t").size() == 2);
        stop();
        assertThat(project.local("SELECT n FROM a ORDER BY n")).containsExactly("1", "2");

        // As if the process died after the broker had the acknowledgement.
        into("mode: append");
        sql("CREATE RULE dies AS ON DELETE TO qanat_state WHERE old.name = 'unacknowledged' DO INSTEAD NOTHING");
        send("{'n':3}", "{'n':4}");
        project.run("flow").counted("+2");
        sql("DROP RULE dies ON qanat_state");
        assertThat(sql("SELECT name FROM qanat_state")).contains("unacknowledged");
        send("{'n':3}", "{'n':5}");
        project.qanat("plan", "flow", "--json").counted("+2");
        assertThat(broker.unacknowledged(queue)).isEqualTo(2);
        project.run("flow").counted("+2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"kafka", "rabbitmq"})
    void aFirstMessageWithoutTheKeyBlocksNoFullBatch(String kind) throws Exception {
        use(kind);
        flow("source: { SOURCE, batch: { size: 1 } }\ndestination: { connection: db, table: t, key: id }");
        send("{ 'v':  'keyless' }", "{'id':1,'v':'a'}");
        project.run("flow").counted("+1 !1");
        assertThat(rejects()).contains("\"body\":" + Json.write("{ \"v\":  \"keyless\" }"));
    }

    @Test
    void rabbitMqGivesEveryKindOfQueueToOneConsumer() throws Exception {
        use("rabbitmq");
        sql("CREATE TABLE t (id int PRIMARY KEY)");
        int id = 0;
        for (Map<String, Object> kind : List.<Map<String, Object>>of(
                Map.of("x-queue-type", "quorum"), Map.of("x-single-active-consumer", true))) {
            queue = ((RabbitBroker) broker).declare(kind);
            into("key: id");
            send("{'id':" + ++id + "}");
            consume(project, Supplier::get);
            String row = "(" + id + ")";
            await(() -> table("t").contains(row));
            project.run("flow").failedWith("another consumer");
            stop();
        }
        queue = "missing";
        into("key: id");
        project.run("flow").failedWith("there is no such queue");
    }
}
