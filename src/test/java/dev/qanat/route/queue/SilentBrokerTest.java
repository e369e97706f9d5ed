package dev.qanat.route.queue;

import static org.assertj.core.api.Assertions.assertThat;

import dev.qanat.rows.Json;
import dev.qanat.run.RunResult;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No client waits for ever on a broker that keeps its socket open and says nothing. */
@Timeout(value = 25, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SilentBrokerTest extends Messaging {
    /** On a busy machine this takes much of the time that a test is allowed. */
    @BeforeAll
    static void startBrokers() throws Exception {
        KafkaBroker.get();
        ActiveMqBroker.get();
    }

    private Relay relayed(String kind, String scheme, String timeout) throws Exception {
        use(kind);
        into("key: id");
        Relay relay = kept(Relay.plain(broker.server()));
        project.write(
                "config/connections.yaml",
                "db: { url: %s }\nbus: { url: '%s://localhost:%s', timeout: %s%s }"
                        .formatted(Json.write(url), scheme, relay.port(), timeout, broker.credentials()));
        return relay;
    }

    @ParameterizedTest
    @CsvSource({"kafka,kafka", "activemq,activemq", "activemq,activemq+ssl", "rabbitmq,amqp", "rabbitmq,amqps"})
    void fromTheStart(String kind, String scheme) throws Exception {
        relayed(kind, scheme, "300ms").silence();
        project.run("flow").failedWith("from bus: the broker did not answer within 300ms");
    }

    @ParameterizedTest
    @ValueSource(strings = {"activemq", "rabbitmq"})
    void beforeAnAcknowledgement(String kind) throws Exception {
        Relay relay = relayed(kind, kind.equals("rabbitmq") ? "amqp" : kind, "1s");
        send("{'id':1}");
        consume(project, run -> {
            RunResult result = run.get();
            // On a busy machine an earlier attempt to connect may have timed out.
            troubles.clear();
            relay.silence();
            return result;
        });
        await(() -> !table("t").isEmpty());
        await(() -> troubles.stream().anyMatch(failure -> failure.message().contains("did not answer within 1s")));
        stop();
        assertThat(table("t")).containsExactly("(1)");
    }
}
