package dev.qanat.definition;

import static java.util.Objects.requireNonNullElse;

import dev.qanat.definition.bind.Doc;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** How many messages are loaded together. */
public record BatchSpec(
        @Doc("The most messages in a batch; by default 100,000 from Kafka, and else 10,000.") @Nullable
        Integer size,

        @Doc(value = "How long a batch waits to fill after its first message; 1s by default.", key = "wait") @Nullable
        String waiting) {
    /** A source's batch settings, or the defaults if it has no {@code batch} key. */
    public static BatchSpec of(QueueSourceSpec source) {
        return requireNonNullElse(source.batch(), new BatchSpec(null, null));
    }

    public Duration maxWait() {
        return waiting == null || waiting.equals("0")
                ? Duration.ofSeconds(waiting == null ? 1 : 0)
                : Durations.parse(waiting).orElseThrow();
    }
}
