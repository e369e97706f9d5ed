package dev.qanat.server;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import dev.qanat.failure.Bom;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.rows.Json;
import dev.qanat.rows.Values;
import dev.qanat.run.OptionRules;
import dev.qanat.spi.Options;
import dev.qanat.spi.Progress;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The body of a request for a run or a plan: the options of {@code qanat run}, as a JSON object. */
final class RunRequest {
    static final List<String> KEYS = List.of("parameters", "full", "since", "until", "allow-deletes");

    /** 1e999999999 is short to write and far too long to spell out. */
    private static final int WIDEST_SCALE = 100;

    private RunRequest() {}

    static Options read(String body, boolean plan) {
        Map<?, ?> given = body.isBlank() ? Map.of() : object(parse(body), "the body");
        for (Object key : given.keySet()) {
            if (!KEYS.contains(key.toString())) {
                throw Failure.definition("Cannot use the option " + Wording.quoted(key.toString()) + ". "
                        + Wording.suggestion(key.toString(), KEYS));
            }
        }
        Map<String, String> parameters = new LinkedHashMap<>();
        if (given.get("parameters") != null) {
            object(given.get("parameters"), "parameters")
                    .forEach((name, value) -> parameters.put(name.toString(), text(value, name.toString())));
        }
        Function<String, @Nullable String> cursor = key -> given.get(key) == null ? null : text(given.get(key), key);
        Options.ReadRange range =
                OptionRules.readRange(flag(given, "full"), cursor.apply("since"), cursor.apply("until"));
        return new Options(plan, flag(given, "allow-deletes"), null, Progress.NONE, range, parameters).because("api");
    }

    private static @Nullable Object parse(String body) {
        String text = Bom.strip(body);
        try (JsonParser parser = new JsonFactory().createParser(text)) {
            // Json.read stops after the first value, and options that follow it must not be dropped unnoticed.
            parser.nextToken();
            return parser.skipChildren().nextToken() == null ? Json.read(text) : null;
        } catch (IOException | Failure notJson) {
            throw Failure.definition(
                    "Cannot read the body: it is not JSON. Send nothing, or options such as {\"full\": true}.");
        }
    }

    private static Map<?, ?> object(@Nullable Object value, String name) {
        if (value instanceof Map<?, ?> map) {
            return map;
        }
        throw Failure.definition("Cannot read " + name + ": it must be one JSON object, in braces.");
    }

    private static boolean flag(Map<?, ?> given, String key) {
        Object value = given.get(key);
        if (value != null && !(value instanceof Boolean)) {
            throw Failure.definition("Cannot use the option " + key + ": it takes true or false, without quotes.");
        }
        return Boolean.TRUE.equals(value);
    }

    private static String text(@Nullable Object value, String name) {
        if (value == null
                || value instanceof Map
                || value instanceof List
                || (value instanceof BigDecimal number && Math.abs((long) number.scale()) > WIDEST_SCALE)) {
            throw Failure.definition(
                    "Cannot set " + Wording.quoted(name) + ": it takes text, an ordinary number, true or false.");
        }
        return Values.plain(value);
    }
}
