package dev.qanat.route.queue;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ConnectionFactory;
import dev.qanat.testing.Fixtures;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The RabbitMQ in QANAT_TEST_RABBITMQ_URL, which takes its guest. Messages have no ids, as is usual there. */
final class RabbitBroker implements TestBroker {
    private static RabbitBroker running;

    final Channel channel;
    private final String server;

    static synchronized RabbitBroker get() throws Exception {
        String url = Fixtures.need("rabbitmq", Optional.ofNullable(System.getenv("QANAT_TEST_RABBITMQ_URL")));
        running = running == null ? new RabbitBroker(url) : running;
        return running;
    }

    private RabbitBroker(String url) throws Exception {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setUri(url);
        server = factory.getHost() + ":" + factory.getPort();
        channel = factory.newConnection().createChannel();
        channel.confirmSelect();
    }

    @Override
    public String server() {
        return server;
    }

    @Override
    public String scheme() {
        return "amqp";
    }

    @Override
    public String fresh() throws IOException {
        return declare(Map.of());
    }

    void declare(String name) throws IOException {
        channel.queueDeclare(name, true, false, false, Map.of());
    }

    String declare(Map<String, Object> arguments) throws IOException {
        return channel.queueDeclare(TestBroker.name(), true, false, false, arguments)
                .getQueue();
    }

    @Override
    public void send(String queue, List<byte[]> bodies) throws Exception {
        for (byte[] body : bodies) {
            channel.basicPublish("", queue, null, body);
        }
        channel.waitForConfirmsOrDie();
    }

    void send(String queue, String id, String body) throws Exception {
        channel.basicPublish(
                "",
                queue,
                new AMQP.BasicProperties.Builder().messageId(id).build(),
                body.replace('\'', '"').getBytes(UTF_8));
        channel.waitForConfirmsOrDie();
    }

    /** Those that a consumer holds count only once it has gone. */
    @Override
    public long unacknowledged(String queue) throws Exception {
        Messaging.await(() -> channel.consumerCount(queue) == 0);
        return channel.messageCount(queue);
    }
}
