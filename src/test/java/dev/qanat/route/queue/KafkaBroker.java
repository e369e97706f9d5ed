package dev.qanat.route.queue;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.qanat.rows.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.StringReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;

/** Kafka in this process, with a plain port and one that wants TLS and a password. */
final class KafkaBroker implements TestBroker {
    private static KafkaBroker running;

    final Admin admin;
    final int securePort = freePort();
    private final int port = freePort();
    private final KafkaProducer<byte[], byte[]> producer;

    static synchronized KafkaBroker get() throws Exception {
        running = running == null ? new KafkaBroker() : running;
        return running;
    }

    private KafkaBroker() throws Exception {
        String folder = Files.createTempDirectory(Path.of("target"), "kafka")
                .toAbsolutePath()
                .toString();
        int controller = freePort();
        Properties settings = new Properties();
        settings.load(new StringReader("""
                process.roles=broker,controller
                node.id=1
                listeners=PLAINTEXT://localhost:%s,SASL_SSL://localhost:%s,CONTROLLER://localhost:%s
                controller.listener.names=CONTROLLER
                listener.security.protocol.map=PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL,CONTROLLER:PLAINTEXT
                controller.quorum.voters=1@localhost:%3$s
                offsets.topic.replication.factor=1
                offsets.topic.num.partitions=1
                transaction.state.log.replication.factor=1
                transaction.state.log.min.isr=1
                transaction.state.log.num.partitions=1
                group.initial.rebalance.delay.ms=0
                log.cleaner.dedupe.buffer.size=2097152
                log.index.size.max.bytes=65536
                sasl.enabled.mechanisms=PLAIN
                ssl.keystore.type=PKCS12
                """.formatted(port, securePort, controller)));
        settings.put("log.dirs", folder);
        settings.put("ssl.keystore.location", Relay.keyStore().toString());
        settings.put("ssl.keystore.password", Relay.STORE_PASSWORD);
        settings.put(
                "listener.name.sasl_ssl.plain.sasl.jaas.config",
                "org.apache.kafka.common.security.plain.PlainLoginModule required user_" + USER + "="
                        + Json.write(PASSWORD) + ";");
        new Formatter()
                .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
                .setNodeId(1)
                .setClusterId("cWFuYXQtYmVuY2htYXJrcw")
                .setControllerListenerName("CONTROLLER")
                .setMetadataLogDirectory(folder)
                .addDirectory(folder)
                .run();
        // The broker cannot read its own settings in Turkish, which is the language of the tests.
        Locale usual = Locale.getDefault();
        Locale.setDefault(Locale.ROOT);
        try {
            new KafkaRaftServer(KafkaConfig.fromProps(settings, false), Time.SYSTEM).startup();
        } finally {
            Locale.setDefault(usual);
        }
        admin = Admin.create(Map.of("bootstrap.servers", server(), "retry.backoff.ms", 10));
        producer = producer(Map.of());
    }

    KafkaProducer<byte[], byte[]> producer(Map<String, Object> further) {
        Map<String, Object> settings = new HashMap<>(further);
        settings.putAll(Map.of("bootstrap.servers", server(), "retry.backoff.ms", 10));
        return new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    @Override
    public String server() {
        return "localhost:" + port;
    }

    @Override
    public String scheme() {
        return "kafka";
    }

    @Override
    public String fresh() throws Exception {
        return create(TestBroker.name(), 1);
    }

    String create(String topic, int partitions) throws Exception {
        admin.createTopics(List.of(new NewTopic(topic, partitions, (short) 1)))
                .all()
                .get();
        Messaging.await(() -> end(topic) == 0);
        return topic;
    }

    @Override
    public void send(String topic, List<byte[]> bodies) {
        bodies.forEach(body -> producer.send(new ProducerRecord<>(topic, 0, null, body)));
        producer.flush();
    }

    /** Each is a key, a space and a body; a key alone is a tombstone. */
    void sendKeyed(String topic, String... messages) {
        for (String message : messages) {
            String[] parts = message.replace('\'', '"').split(" ", 2);
            producer.send(new ProducerRecord<>(
                    topic, parts[0].getBytes(UTF_8), parts.length == 1 ? null : parts[1].getBytes(UTF_8)));
        }
        producer.flush();
    }

    /** Does what the end of the topic's retention does. */
    void deleteAll(String topic) throws Exception {
        admin.deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(end(topic))))
                .all()
                .get();
    }

    private long end(String topic) throws ExecutionException, InterruptedException {
        TopicPartition first = new TopicPartition(topic, 0);
        return admin.listOffsets(Map.of(first, OffsetSpec.latest()))
                .partitionResult(first)
                .get()
                .offset();
    }

    @Override
    public long unacknowledged(String topic) throws Exception {
        long committed = 0;
        for (GroupListing group : admin.listGroups().all().get()) {
            var offset = admin.listConsumerGroupOffsets(group.groupId())
                    .partitionsToOffsetAndMetadata()
                    .get()
                    .get(new TopicPartition(topic, 0));
            committed = Math.max(committed, offset == null ? 0 : offset.offset());
        }
        return end(topic) - committed;
    }
}
