package dev.qanat.connector.queue.broker;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.qanat.failure.Failure;
import dev.qanat.rows.Json;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.slf4j.LoggerFactory;

/**
 * A Kafka topic. The offsets in the tables' checkpoints are authoritative. The consumer group only assigns the
 * partitions, and its committed offsets only say where to start reading.
 */
final class KafkaSubscription implements Subscription, ConsumerRebalanceListener {
    private static final int BATCH = 100_000;

    private final Broker broker;
    private final Broker.Interest interest;
    private final Admin admin;
    private final KafkaConsumer<byte[], byte[]> consumer;
    private final Map<TopicPartition, Long> positions = new HashMap<>();
    private final List<Message> starts = new ArrayList<>();
    private Map<TopicPartition, Long> ends = Map.of();
    private String topicId = "";

    private KafkaSubscription(Broker broker, Broker.Interest interest) {
        this.broker = broker;
        this.interest = interest;
        Map<String, Object> settings = settings(broker, interest);
        this.admin = Admin.create(settings);
        try {
            this.consumer = new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        } catch (KafkaException e) {
            admin.close(Duration.ZERO);
            throw e;
        }
    }

    static Subscription open(Broker broker, Broker.Interest interest) {
        KafkaSubscription subscription;
        try {
            subscription = new KafkaSubscription(broker, interest);
        } catch (KafkaException e) {
            throw broker.failure(interest, e);
        }
        try {
            subscription.start();
            return subscription;
        } catch (KafkaException | Failure e) {
            subscription.close();
            throw Failure.within(e).orElseGet(() -> broker.failure(interest, e));
        }
    }

    private static Map<String, Object> settings(Broker broker, Broker.Interest interest) {
        Map<String, Object> settings = new HashMap<>();
        settings.put("bootstrap.servers", String.join(",", broker.address().servers()));
        settings.put("auto.offset.reset", "earliest");
        settings.put("isolation.level", "read_committed");
        settings.put("allow.auto.create.topics", false);
        settings.put("enable.metrics.push", false);
        settings.put("max.poll.records", 2000);
        settings.put("max.partition.fetch.bytes", 8 << 20);
        settings.put("fetch.max.bytes", 16 << 20);
        settings.put("receive.buffer.bytes", -1);
        settings.put("request.timeout.ms", broker.timeoutMillis());
        settings.put("default.api.timeout.ms", broker.timeoutMillis());
        // A run may be long, so heartbeats alone tell that a replica is gone.
        settings.put("max.poll.interval.ms", (int) Duration.ofDays(1).toMillis());
        if (!"consumer".equalsIgnoreCase(broker.options().get("group.protocol"))) {
            settings.put("session.timeout.ms", 10_000);
            settings.put("heartbeat.interval.ms", 1000);
        }
        boolean tls = broker.address().tls();
        boolean sasl = broker.user() != null || broker.options().containsKey("sasl.jaas.config");
        settings.put("security.protocol", (sasl ? "SASL_" : "") + (tls ? "SSL" : "PLAINTEXT"));
        if (broker.user() != null) {
            String mechanism = broker.options().getOrDefault("sasl.mechanism", "PLAIN");
            settings.put("sasl.mechanism", mechanism);
            settings.put(
                    "sasl.jaas.config",
                    "org.apache.kafka.common.security.%s required username=%s password=%s;"
                            .formatted(
                                    mechanism.startsWith("SCRAM") ? "scram.ScramLoginModule" : "plain.PlainLoginModule",
                                    Json.write(broker.user()),
                                    Json.write(requireNonNullElse(broker.password(), ""))));
        }
        if (broker.authority() != null) {
            settings.put("ssl.truststore.type", "PEM");
            settings.put("ssl.truststore.location", broker.authority().toString());
        }
        settings.putAll(broker.options());
        // Dataflows in one group would each get only some of the partitions.
        settings.put("group.id", broker.options().getOrDefault("group.id", "qanat") + "-" + interest.group());
        settings.put("enable.auto.commit", false);
        return settings;
    }

    private void start() {
        TopicDescription topic = describe();
        topicId = topic.topicId().toString();
        if (interest.purpose() == Purpose.FOLLOW || interest.purpose() == Purpose.SIGNAL) {
            consumer.subscribe(List.of(interest.queue()), this);
            return;
        }
        // Joining the group would take seconds, and take partitions from the service.
        List<TopicPartition> all = topic.partitions().stream()
                .map(partition -> new TopicPartition(interest.queue(), partition.partition()))
                .toList();
        consumer.assign(all);
        ends = consumer.endOffsets(all);
        onPartitionsAssigned(all);
    }

    private TopicDescription describe() {
        try {
            return requireNonNull(admin.describeTopics(List.of(interest.queue()))
                    .allTopicNames()
                    .get()
                    .get(interest.queue()));
        } catch (ExecutionException | InterruptedException e) {
            throw e.getCause() instanceof UnknownTopicOrPartitionException
                    ? broker.failure(interest, "there is no such topic", "Create it, or correct the name", e)
                    : broker.failure(interest, e);
        }
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
        consumer.beginningOffsets(partitions).forEach((partition, beginning) -> {
            long position = consumer.position(partition);
            // Kafka would otherwise go by auto.offset.reset, and might skip the messages that it still has.
            if (position < beginning) {
                consumer.seek(partition, beginning);
            }
            long next = Math.max(position, beginning);
            positions.put(partition, next);
            // "From now on" has to be checkpointed even for an empty partition, or the next start would be "now".
            if (next > 0 || !startsAtBeginning()) {
                start(partition, position <= beginning ? 0 : position, next);
            }
        });
    }

    /**
     * Queues a start marker, which tells the tables that the partition has no message between {@code from} and
     * {@code next}.
     */
    private void start(TopicPartition partition, long from, long next) {
        if (interest.purpose() != Purpose.SIGNAL) {
            starts.add(new Message(null, new Message.Offset(named(partition), from, next - 1, true)));
        }
    }

    /** Asks through the admin client, since another thread may be reading ahead. */
    @Override
    public long beginning(Message.Partition named) {
        TopicPartition partition = new TopicPartition(named.topic(), named.number());
        try {
            return admin.listOffsets(Map.of(partition, OffsetSpec.earliest()))
                    .partitionResult(partition)
                    .get()
                    .offset();
        } catch (ExecutionException | InterruptedException e) {
            throw broker.failure(interest, e);
        }
    }

    @Override
    public void reportLoss(Message.Partition partition, long first, long last) {
        String loss = "Kafka deleted offsets %s to %s of partition %s before they were loaded"
                .formatted(first, last, partition.number());
        if (!interest.acceptsLoss() && !"earliest".equals(broker.options().get("auto.offset.reset"))) {
            throw broker.failure(
                    interest,
                    loss,
                    "Raise the topic's retention, and run with --full to go on without them. To go on every time, set the connection's option auto.offset.reset to earliest",
                    null);
        }
        LoggerFactory.getLogger(KafkaSubscription.class)
                .warn("{}, in {}. Raise the topic's retention.", loss, partition.topic());
    }

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
        partitions.forEach(positions::remove);
    }

    private Message.Partition named(TopicPartition partition) {
        return new Message.Partition(partition.topic(), topicId, partition.partition());
    }

    @Override
    public List<Message> poll(Duration timeout) {
        try {
            ConsumerRecords<byte[], byte[]> records = consumer.poll(timeout);
            List<Message> messages = new ArrayList<>(starts);
            starts.clear();
            for (TopicPartition partition : records.partitions()) {
                Message.Partition named = named(partition);
                long from = positions.getOrDefault(partition, 0L);
                for (ConsumerRecord<byte[], byte[]> record : records.records(partition)) {
                    messages.add(new Message(
                            record.value(),
                            record.key(),
                            new Message.Offset(named, Math.min(from, record.offset()), record.offset(), false)));
                    from = record.offset() + 1;
                }
                positions.put(partition, from);
            }
            // The marker that ends a transaction has an offset too. Once deleted, it would look like a lost message.
            records.nextOffsets().forEach((partition, next) -> {
                Long from = positions.replace(partition, next.offset());
                if (from != null && from < next.offset()) {
                    start(partition, from, next.offset());
                }
            });
            messages.addAll(starts);
            starts.clear();
            return messages;
        } catch (KafkaException e) {
            throw broker.failure(interest, e);
        }
    }

    @Override
    public boolean drained() {
        try {
            return starts.isEmpty()
                    && ends.entrySet().stream().allMatch(end -> consumer.position(end.getKey()) >= end.getValue());
        } catch (KafkaException e) {
            throw broker.failure(interest, e);
        }
    }

    @Override
    public void requireActive() {
        if (!describe().topicId().toString().equals(topicId)) {
            throw broker.failure(interest, "the topic was deleted and made anew", "Run again", null);
        }
    }

    /** The cluster may answer while the leader of a partition does not. */
    @Override
    public void probe() {
        requireActive();
        try {
            consumer.endOffsets(consumer.assignment());
        } catch (TimeoutException e) {
            throw broker.failure(
                    interest,
                    "the leader of one of its partitions did not answer within " + broker.timeout(),
                    "Check that each partition has a leader, and that its advertised address can be reached from here",
                    e);
        } catch (KafkaException e) {
            throw broker.failure(interest, e);
        }
    }

    @Override
    public void acknowledge(List<Message> messages) {
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
        Message.lastOffsets(messages)
                .forEach((partition, offset) -> offsets.put(
                        new TopicPartition(interest.queue(), partition), new OffsetAndMetadata(offset + 1)));
        offsets.keySet().retainAll(positions.keySet());
        try {
            consumer.commitSync(offsets);
        } catch (CommitFailedException | RebalanceInProgressException e) {
            LoggerFactory.getLogger(KafkaSubscription.class)
                    .debug("Another reader has the partitions, and will pass over what is loaded.", e);
        } catch (KafkaException e) {
            throw broker.failure(interest, e);
        }
    }

    @Override
    public int batchSize() {
        return requireNonNullElse(interest.size(), BATCH);
    }

    @Override
    public boolean startsAtBeginning() {
        return broker.options().getOrDefault("auto.offset.reset", "earliest").equals("earliest");
    }

    @Override
    public boolean readsAhead() {
        return true;
    }

    @Override
    public void rewind(Message.Partition named, long offset) {
        TopicPartition partition = new TopicPartition(named.topic(), named.number());
        if (positions.replace(partition, offset) == null) {
            return;
        }
        try {
            long beginning = consumer.beginningOffsets(List.of(partition)).getOrDefault(partition, 0L);
            consumer.seek(partition, Math.max(offset, beginning));
            starts.removeIf(
                    start -> ((Message.Offset) start.label()).partition().equals(named));
            if (offset < beginning) {
                positions.put(partition, beginning);
                start(partition, offset, beginning);
            }
        } catch (KafkaException e) {
            throw broker.failure(interest, e);
        }
    }

    @Override
    public void close() {
        try {
            // The client would wait for the answer to a fetch that nobody wants, which takes half a second.
            boolean member = !consumer.subscription().isEmpty();
            consumer.close(CloseOptions.timeout(member ? Duration.ofSeconds(2) : Duration.ZERO));
        } catch (KafkaException e) {
            LoggerFactory.getLogger(KafkaSubscription.class).debug("The consumer did not close cleanly.", e);
        } finally {
            admin.close(Duration.ZERO);
        }
    }
}
