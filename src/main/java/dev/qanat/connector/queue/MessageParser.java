package dev.qanat.connector.queue;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.qanat.connector.queue.broker.Message;
import dev.qanat.definition.QueueSourceSpec;
import dev.qanat.failure.Failure;
import dev.qanat.format.json.RecordPath;
import dev.qanat.rows.BadRows;
import dev.qanat.rows.CellKind;
import dev.qanat.rows.Json;
import dev.qanat.rows.JsonValues;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Spool;
import dev.qanat.rows.Workspace;
import dev.qanat.rows.spelling.Notation;
import dev.qanat.spi.StreamCheckpoint;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Parses messages into rows. A message gives all its rows or none. */
public final class MessageParser {

    private static final String BODY = "body";

    private final List<Message> messages;
    private final QueueSourceSpec spec;
    private final String path;
    private final Spool spool;
    private final List<Message> byRow = new ArrayList<>();
    private final List<Tombstones.Tombstone> tombstones = new ArrayList<>();
    private final Map<Message, String> unreadable = new LinkedHashMap<>();

    private final boolean validating;

    private @Nullable Rows rows;
    private @Nullable Map<String, List<Message>> byPlace;

    /**
     * A {@code validating} parser checks each message before it takes rows from it. Any other fails at a bad message.
     */
    private MessageParser(
            List<Message> messages, Map<Message, String> refusals, QueueSourceSpec spec, boolean validating) {
        this.messages = messages;
        this.validating = validating;
        this.spec = spec;
        this.path = RecordPath.normalize(requireNonNullElse(spec.records(), ""));
        this.spool = new Spool(null, spec.notation(), List.of());
        messages.forEach(message -> add(message, refusals.get(message)));
        // A field that has a type is there even if these messages leave it out.
        if (spool.count() > 0) {
            spec.values().types().keySet().stream()
                    .filter(name -> !name.contains("."))
                    .forEach(spool::expect);
        }
    }

    /** Parses messages before their run begins, in one pass. Null if one of them is bad. */
    public static @Nullable MessageParser ahead(List<Message> messages, QueueSourceSpec spec) {
        try {
            return new MessageParser(messages, Map.of(), spec, false);
        } catch (Failure bad) {
            return null;
        }
    }

    /**
     * Parses a batch. {@code refusals} has the messages that are not to be retried, each with the error that it caused.
     */
    static MessageParser of(
            List<Message> messages,
            Map<Message, String> refusals,
            @Nullable MessageParser early,
            QueueSourceSpec spec,
            Workspace workspace) {
        boolean ready = early != null && early.messages.equals(messages) && early.spec.equals(spec);
        MessageParser optimistic = !refusals.isEmpty() ? null : ready ? early : ahead(messages, spec);
        try {
            if (optimistic != null
                    && optimistic.in(workspace).rows().columns().size() <= StreamCheckpoint.MOST_FIELDS) {
                return optimistic;
            }
        } catch (Failure e) {
            if (e.kind() != Failure.Kind.DATA) {
                throw e;
            }
        }
        return new MessageParser(messages, refusals, spec, true).in(workspace);
    }

    private MessageParser in(Workspace workspace) {
        rows = spool.rows(workspace, row -> message(row).place(), spec.notation());
        return this;
    }

    private void add(Message message, @Nullable String refusal) {
        byte[] body = message.body();
        Optional<Map<String, @Nullable String>> key = body == null ? key(message) : Optional.empty();
        String flaw = null;
        if (body == null && key.isEmpty()) {
            flaw = "is a tombstone whose key is " + (message.key() == null ? "missing" : "not text");
        } else if (body != null && (validating || body.length > JsonValues.LONGEST_VALUE)) {
            flaw = BodyValidator.flaw(body, path);
        }
        if (flaw != null) {
            unreadable.put(message, flaw);
        } else if (refusal != null) {
            unreadable.put(message, "stops the load: " + refusal.replaceFirst("\\.$", ""));
        } else if (body == null) {
            byRow.add(message);
            tombstones.add(new Tombstones.Tombstone(byRow.size(), key.orElseThrow()));
        } else {
            take(message, body);
        }
    }

    /** Visits the object or each item of the list that is at a path, and returns whether the path exists. */
    static boolean records(JsonParser parser, String path, JsonValues.Visitor record) throws IOException {
        return RecordPath.walk(parser, path, found -> {
            if (found.currentToken() == JsonToken.START_ARRAY) {
                while (found.nextToken() != JsonToken.END_ARRAY) {
                    record.visit(found);
                }
            } else {
                record.visit(found);
            }
        });
    }

    private void take(Message message, byte[] body) {
        try (JsonParser parser = JsonValues.FACTORY.createParser(body)) {
            boolean found = parser.nextToken() != null
                    && records(parser, path, record -> {
                        if (record.currentToken() != JsonToken.START_OBJECT) {
                            throw new JsonParseException(record, "This is no object.");
                        }
                        JsonValues.fields(record, spool);
                        byRow.add(message);
                        spool.end(byRow.size());
                    });
            if (!found || parser.nextToken() != null) {
                throw new JsonParseException(parser, "This is not one value with records.");
            }
        } catch (IOException e) {
            // BodyValidator checks less than parsing does. The consumer finds such a message by halving its batch.
            throw new Failure(
                    Failure.Kind.DATA,
                    Failure.Code.BAD_VALUE,
                    "Cannot look inside " + message.place() + ": it is not JSON, or has a value that is too long.",
                    e);
        }
    }

    /** A tombstone's key, if it has one that is text. */
    private static Optional<Map<String, @Nullable String>> key(Message message) {
        return Optional.ofNullable(message.key())
                .flatMap(MessageParser::text)
                .filter(text -> text.chars().noneMatch(c -> Character.isISOControl(c) && !Character.isWhitespace(c)))
                .map(MessageParser::fields);
    }

    private static Map<String, @Nullable String> fields(String text) {
        try (JsonParser parser = JsonValues.FACTORY.createParser(text)) {
            Map<String, @Nullable String> key = new LinkedHashMap<>();
            JsonToken first = parser.nextToken();
            if (first == JsonToken.VALUE_STRING) {
                key.put("", parser.getText());
            }
            while (first == JsonToken.START_OBJECT && parser.nextToken() == JsonToken.FIELD_NAME) {
                String name = parser.currentName();
                parser.nextToken();
                key.put(name, JsonValues.text(parser));
            }
            return key.isEmpty() || parser.nextToken() != null ? Map.of("", text) : key;
        } catch (IOException plainText) {
            return Map.of("", text);
        }
    }

    private static Optional<String> text(byte[] bytes) {
        try {
            return Optional.of(UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString());
        } catch (CharacterCodingException e) {
            return Optional.empty();
        }
    }

    private Message message(long row) {
        return byRow.get((int) row - 1);
    }

    /** The body of the message at a place, unless its sender gave several the same id. */
    Optional<String> at(String place) {
        byPlace = byPlace != null ? byPlace : messages.stream().collect(Collectors.groupingBy(Message::place));
        return Optional.ofNullable(byPlace.get(place))
                .filter(found -> found.size() == 1)
                .map(found -> found.get(0).body())
                .map(MessageParser::shown);
    }

    private static String shown(byte[] bytes) {
        return text(bytes).orElseGet(() -> "base64:" + Base64.getEncoder().encodeToString(bytes));
    }

    Rows rows() {
        return requireNonNull(rows);
    }

    List<Tombstones.Tombstone> tombstones() {
        return tombstones;
    }

    Optional<BadRows> unreadable(Workspace workspace) {
        if (unreadable.isEmpty()) {
            return Optional.empty();
        }
        List<Message> rejected = List.copyOf(unreadable.keySet());
        try (Spool bad = new Spool(workspace, Notation.PLAIN, List.of())) {
            unreadable.forEach((message, reason) -> {
                byte[] bytes = requireNonNullElse(message.body(), requireNonNullElse(message.key(), new byte[0]));
                bad.slot(BODY).put(CellKind.TEXT, shown(bytes));
                bad.refuse(Json.write(Arrays.asList(null, null, reason)));
                bad.end(bad.count());
            });
            return Optional.of(bad.rows(row -> rejected.get((int) row).place(), Notation.PLAIN)
                    .materialized()
                    .badRows());
        }
    }
}
