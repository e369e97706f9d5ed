package dev.qanat.source.http;

import static java.util.Objects.requireNonNullElse;

import dev.qanat.connection.http.Outline;
import dev.qanat.connection.http.Reply;
import dev.qanat.connection.http.WebApi;
import dev.qanat.rows.Json;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One reply of a source.
 *
 * @param fields what it holds, if it is JSON
 * @param records the list of its rows, if it is JSON and has one
 * @param signs what it says about further rows
 */
record Page(Reply reply, Outline fields, Outline.@Nullable Abridged records, Signs signs) {
    static Page of(Reply reply, Outline fields, @Nullable String records) {
        String path = requireNonNullElse(records, "");
        Outline.Abridged list = fields.value(path) instanceof Outline.Abridged abridged ? abridged : null;
        return new Page(reply, fields, list, Signs.of(reply, fields, path));
    }

    String name() {
        return reply.call().name();
    }

    /** The fields that tell of an error, by path. */
    Map<String, @Nullable Object> errors() {
        Map<String, @Nullable Object> errors = fields.leaves();
        errors.entrySet()
                .removeIf(field -> !field.getKey().matches("(?i)(.*\\.)?errors?([._].*)?")
                        || String.valueOf(field.getValue()).matches("null|false|0|\\[]|"));
        return errors;
    }

    /** What went wrong, in the reply's own words. */
    String complaint(WebApi api) {
        return api.excerpt(reply, errors().isEmpty() ? reply.start() : Json.write(errors()));
    }
}
