package dev.qanat.connector.queue;

import static java.util.Objects.requireNonNull;

import dev.qanat.definition.Lineage;
import dev.qanat.rows.BadRows;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Workspace;
import dev.qanat.spi.StreamCheckpoint;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One batch of messages, and the offsets or digests that each load has once it is committed. */
final class QueueCheckpoint implements StreamCheckpoint {
    private final @Nullable Delivery delivery;
    private final Map<String, ConsumedPositions> positions;
    private final MessageParser bodies;

    QueueCheckpoint(@Nullable Delivery delivery, Map<String, ConsumedPositions> positions, MessageParser bodies) {
        this.delivery = delivery;
        this.positions = positions;
        this.bodies = bodies;
    }

    @Override
    public Messages messagesFor(Target target, Rows read, Lineage lineage) {
        return TableMessages.of(target, bodies.tombstones(), read, lineage);
    }

    @Override
    public WithTombstones withTombstones(Rows rows, List<String> key, Rows read, Lineage lineage) {
        return Tombstones.of(bodies.tombstones(), read, key, name -> name, lineage)
                .mergeInto(rows);
    }

    @Override
    public int tombstoneCount() {
        return bodies.tombstones().size();
    }

    @Override
    public Optional<BadRows> unreadable(Workspace workspace) {
        return bodies.unreadable(workspace);
    }

    @Override
    public boolean isKnownTo(String load) {
        return !positions(load).hasNewMessages()
                && positions.values().stream().anyMatch(ConsumedPositions::hasNewMessages);
    }

    @Override
    public void save(String load, Map<String, String> entries) {
        entries.keySet().removeIf(ConsumedPositions::isEntry);
        entries.putAll(entries(load));
    }

    private Map<String, String> entries(String load) {
        return positions(load)
                .entries(
                        delivery == null
                                ? Integer.MAX_VALUE / 2
                                : delivery.subscription().batchSize());
    }

    @Override
    public boolean dependsOn(String entry) {
        return ConsumedPositions.isEntry(entry) && !leavesToOthers(entry);
    }

    @Override
    public boolean leavesToOthers(String entry) {
        return positions.values().stream().allMatch(each -> each.ignores(entry));
    }

    @Override
    public Optional<String> messageAt(String place) {
        return bodies.at(place);
    }

    private ConsumedPositions positions(String load) {
        return requireNonNull(positions.get(load));
    }

    @Override
    public boolean takesRetries() {
        return delivery == null || delivery.takesRetries();
    }

    @Override
    public boolean provesSteps() {
        return delivery != null && delivery.aim() == Delivery.Purpose.PROVE;
    }

    @Override
    public boolean isDivisible() {
        return delivery != null
                && delivery.messages().stream()
                                .filter(message -> !message.isStart()
                                        && !delivery.refusals().containsKey(message))
                                .limit(2)
                                .count()
                        > 1;
    }

    /**
     * Once the broker has the acknowledgement, the messages' digests must be removed, so that new messages with the
     * same bodies are loaded.
     */
    @Override
    public Optional<Consumer<Map<String, String>>> acknowledge(String load) {
        String stored = entries(load).getOrDefault(ConsumedPositions.UNACKNOWLEDGED, "");
        String left = positions(load).redelivery().stillUnacknowledged().orElse(stored);
        if (stored.equals(left)) {
            return Optional.empty();
        }
        if (delivery != null) {
            delivery.acknowledgeOnRecord();
        }
        return Optional.of(entries -> {
            entries.replace(ConsumedPositions.UNACKNOWLEDGED, stored, left);
            entries.remove(ConsumedPositions.UNACKNOWLEDGED, "");
        });
    }
}
