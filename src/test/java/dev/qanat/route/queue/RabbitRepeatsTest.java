package dev.qanat.route.queue;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** RabbitMQ's messages that look like earlier ones. */
class RabbitRepeatsTest extends Messaging {
    @BeforeEach
    void useRabbitMq() throws Exception {
        use("rabbitmq");
    }

    /** Leaves things as a process does that dies once the broker has its acknowledgement. */
    private void dieAfterAcknowledging(String counts) {
        sql("CREATE RULE dies AS ON DELETE TO qanat_state WHERE old.name = 'unacknowledged' DO INSTEAD NOTHING");
        project.run("flow").counted(counts);
        sql("DROP RULE dies ON qanat_state");
        assertThat(sql("SELECT name FROM qanat_state")).contains("unacknowledged");
    }

    @Test
    void thoseThatEqualTheLastBatchAreLoadedAfterACrash() throws Exception {
        flow("source: { SOURCE, batch: { size: 2 } }\ndestination: { connection: db, table: t }");
        send("{'n':0}");
        project.run("flow").counted("+1");
        send("{'n':1}", "{'n':1}");
        dieAfterAcknowledging("+2");

        send("{'n':1}", "{'n':1}", "{'n':1}");
        // A plan leaves them marked as redelivered, as the death of a consumer that had them does.
        project.qanat("plan", "flow", "--json").counted("+2");
        assertThat(broker.unacknowledged(queue)).isEqualTo(3);
        project.run("flow").counted("+3");
        assertThat(sql("SELECT sum(n) FROM t")).containsExactly("5");
        assertThat(broker.unacknowledged(queue)).isZero();
    }

    @Test
    void anEarlierBodyUnderTheSameIdIsNewsAgain() throws Exception {
        into("key: id");
        RabbitBroker rabbit = (RabbitBroker) broker;
        rabbit.send(queue, "door", "{'id':1,'v':'open'}");
        rabbit.send(queue, "door", "{'id':1,'v':'shut'}");
        rabbit.send(queue, "door", "{'id':1,'v':'open'}");
        project.run("flow").counted("+1");
        assertThat(table("t")).containsExactly("(1,open)");

        rabbit.send(queue, "door", "{'id':1,'v':'shut'}");
        project.qanat("plan", "flow", "--json").counted("~1");
        assertThat(broker.unacknowledged(queue)).isEqualTo(1);
        project.run("flow").counted("~1");
        assertThat(table("t")).containsExactly("(1,shut)");
    }

    @Test
    void theIdsThatAnEarlierReleaseStoredStillCount() throws Exception {
        into("mode: append");
        RabbitBroker rabbit = (RabbitBroker) broker;
        rabbit.send(queue, "a", "{'n':1}");
        project.run("flow").counted("+1");
        sql("""
                UPDATE qanat_state SET value = encode(substr(sha256('a\\000{"n":1}'::bytea), 1, 12), 'base64')
                WHERE name LIKE 'ids:%'""");
        rabbit.send(queue, "a", "{'n':1}");
        rabbit.send(queue, "b", "{'n':1}");
        project.run("flow").counted("+1");
    }

    @Test
    void aMissingFieldIsNotedOnlyWhereThereAreRows() throws Exception {
        into("mode: append");
        RabbitBroker rabbit = (RabbitBroker) broker;
        rabbit.send(queue, "a", "{'n':1,'v':2}");
        project.run("flow").counted("+1");
        assertThat(project.run("flow").succeeded().out()).doesNotContain("none of them has the field");
        rabbit.send(queue, "b", "{'n':1}");
        assertThat(project.run("flow").counted("+1").out()).contains("none of them has the field: v");
    }

    @Test
    void aBrokerThatKeepsNoRecordLosesNothing() throws Exception {
        // A queue of the same name and another kind cannot be declared again.
        ((RabbitBroker) broker).declare("qanat.acks." + queue);
        into("mode: append");
        for (int turn = 0; turn < 2; turn++) {
            send("{'n':1}");
            project.qanat("plan", "flow", "--json").counted("+1");
            assertThat(broker.unacknowledged(queue)).isEqualTo(1);
            project.run("flow").counted("+1");
            assertThat(broker.unacknowledged(queue)).isZero();
        }
    }
}
