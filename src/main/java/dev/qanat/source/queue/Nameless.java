package dev.qanat.source.queue;

import static java.util.stream.Collectors.joining;

import dev.qanat.connection.queue.Message;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Which of a queue's messages without ids a table has. The reader that loaded them knows them by their numbers. Another
 * has only their bodies to go by, which a sender may well repeat. But the broker gives back all that was not
 * acknowledged, in order, so only a redelivery of the whole of it counts.
 */
final class Nameless {
    /** The number of the last that the table has, after the name of the reader that counted it. */
    static final String DELIVERED = "delivered";

    private final List<Message> held;
    private final Function<Message, String> digest;
    private long loaded;
    private long taken;

    /**
     * Works out how many of the messages in a reader's hand the table has.
     *
     * @param full whether the hand can take no more, so that a redelivery may go on beyond it
     * @param unacknowledged the digests of those that the table has and the broker may send again
     */
    Nameless(
            List<Message> hand,
            boolean full,
            String delivered,
            List<String> unacknowledged,
            Function<Message, String> digest) {
        this.held = hand.stream()
                .takeWhile(message -> message.label() instanceof Message.Tag)
                .filter(Nameless::is)
                .toList();
        this.digest = digest;
        if (held.isEmpty()) {
            return;
        }
        List<Message> first = held.subList(0, Math.min(held.size(), unacknowledged.size()));
        int beyond = unacknowledged.size() - first.size();
        if (delivered.startsWith(reader())) {
            loaded = Long.parseLong(delivered.substring(reader().length()));
        } else if (!first.isEmpty()
                && (beyond == 0 || full)
                && first.stream().allMatch(message -> tag(message).redelivered())
                && first.stream().map(digest).toList().equals(unacknowledged.subList(0, first.size()))) {
            loaded = tag(first.get(first.size() - 1)).number() + beyond;
        }
    }

    static boolean is(Message message) {
        return message.label() instanceof Message.Tag tag && tag.id() == null;
    }

    private static Message.Tag tag(Message message) {
        return (Message.Tag) message.label();
    }

    private String reader() {
        return tag(held.get(0)).reader() + ":";
    }

    boolean has(Message message) {
        return tag(message).number() <= loaded;
    }

    void add(Message message) {
        taken = tag(message).number();
        loaded = Math.max(loaded, taken);
    }

    /** The entries that commit with the rows; none if the hand has no such message. */
    Map<String, String> entries() {
        return held.isEmpty() ? Map.of() : Map.of(DELIVERED, reader() + loaded, Receipts.UNACKNOWLEDGED, digests(0));
    }

    /** The digests of those that stay unacknowledged when the ones that were added are acknowledged. */
    Optional<String> left() {
        return taken == 0 ? Optional.empty() : Optional.of(digests(taken));
    }

    private String digests(long after) {
        return held.stream()
                .filter(message -> tag(message).number() > after && has(message))
                .map(digest)
                .collect(joining());
    }
}
