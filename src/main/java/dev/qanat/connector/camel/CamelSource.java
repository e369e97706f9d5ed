package dev.qanat.connector.camel;

import static java.util.Objects.requireNonNull;

import dev.qanat.concurrent.Deadline;
import dev.qanat.connection.camel.Endpoints;
import dev.qanat.connection.http.Addresses;
import dev.qanat.connection.http.Reply;
import dev.qanat.connector.http.Download;
import dev.qanat.definition.CamelSourceSpec;
import dev.qanat.definition.Durations;
import dev.qanat.definition.FormatSpec;
import dev.qanat.definition.Formats;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.format.Documents;
import dev.qanat.format.FileOrder;
import dev.qanat.format.document.Document;
import dev.qanat.rows.Json;
import dev.qanat.rows.Maps;
import dev.qanat.rows.Rows;
import dev.qanat.spi.Checkpoint;
import dev.qanat.spi.ReadRequest;
import dev.qanat.spi.ReadResult;
import dev.qanat.spi.RunContext;
import dev.qanat.spi.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A Camel endpoint that gives rows or files. Its input is moved, deleted or acknowledged only after the commit. */
record CamelSource(CamelSourceSpec spec) implements Source {
    /**
     * Values that have no special meaning to Camel, to SQL or in a path. Only these are allowed, since an address has
     * no one way to quote.
     */
    private static final Pattern SAFE_VALUE = Pattern.compile("(?!.*(\\.\\.|--))[\\p{L}\\p{N}_.:@-]*");

    @Override
    public ReadResult read(RunContext run, ReadRequest request) {
        String written = spec.camel();
        String name = Addresses.shown(written);
        Map<String, String> headers = run.parameters().texts();
        headers.putAll(request.window() == null ? Map.of() : request.window().placeholders());
        String address = run.parameters().fill(written, headers, value -> requireSafe(value, name));
        Endpoints endpoints =
                new Endpoints(run.connections(), run.options(), !run.options().writes());
        run.atEnd(endpoints::close);
        List<Rows> given = new ArrayList<>();
        List<Document> documents = new ArrayList<>();
        CamelReplies replies = new CamelReplies(spec, run, name);
        replies.requireAllFiles(address);
        Deadline deadline = deadline(run, name);
        deadline.run(() -> endpoints.read(address, name, headers, answer -> {
            Object body = answer.body() instanceof Stream<?> stream ? stream.iterator() : answer.body();
            boolean maps = body instanceof Map
                    || body instanceof Iterator
                    || (body instanceof Iterable && !(body instanceof Path));
            if (maps && spec.layout().records() == null) {
                Formats.requireUsedByMaps(spec.layout(), name);
                Rows rows = Maps.toRows(run.workspace(), extending(deadline, body), spec.notation());
                replies.requireComplete(answer, rows);
                given.add(rows);
            } else if (body != null) {
                Document document = document(answer, maps, name, run.workspace().file("message"));
                replies.requireComplete(answer, document);
                documents.add(document);
            }
            deadline.extend();
        }));
        if (given.isEmpty() && documents.isEmpty()) {
            throw Failure.outside(
                    "Cannot read " + name + ": there is nothing there. Check the address, or run again when there is.");
        }
        Rows rows = given.isEmpty()
                ? Documents.read(FileOrder.sorted(documents, Document::name, spec, run), spec, run)
                : given.get(0);
        // A backfill loads only some of a file's rows.
        Runnable consume = run.options().range().backfill() ? () -> {} : () -> endpoints.commit(name);
        return ReadResult.of(rows, Checkpoint.afterCommit(consume));
    }

    private Deadline deadline(RunContext run, String name) {
        String written = spec.timeout() == null ? Deadline.DEFAULT.toMinutes() + "m" : run.fill(spec.timeout());
        return new Deadline(
                Durations.parse(written)
                        .orElseThrow(
                                () -> Failure.definition("Cannot use the timeout of " + name + ". Write it like 30m.")),
                Failure.outside("Cannot read " + name + ": it timed out, since no answer, file or row came for "
                        + written + ". Run again, or raise the source's timeout."));
    }

    /** Wraps the maps so that reading each one extends the deadline. */
    private static @Nullable Object extending(Deadline deadline, @Nullable Object maps) {
        if (maps instanceof Map || maps instanceof Rows) {
            return maps;
        }
        Iterator<?> each = maps instanceof Iterable<?> all ? all.iterator() : (Iterator<?>) requireNonNull(maps);
        return Stream.iterate(each, Iterator::hasNext, UnaryOperator.identity())
                .map(rest -> {
                    deadline.extend();
                    return rest.next();
                })
                .iterator();
    }

    private Document document(Endpoints.Answer answer, boolean maps, String name, Path file) {
        try {
            if (maps) {
                return new Document(Files.writeString(file, Json.write(answer.body())), name, FormatSpec.Format.JSON);
            }
            if (!answer.save(file)) {
                throw Failure.data("Cannot read " + name + ": it gives a "
                        + requireNonNull(answer.body()).getClass().getSimpleName()
                        + ". Make it give a list of maps, a file or text.");
            }
        } catch (IOException e) {
            throw Failure.io("read " + name, e);
        }
        String fileName = answer.fileName().isEmpty() ? name : answer.fileName();
        Download download = new Download(file, fileName, answer.contentType(), fileName);
        if (!download.isXmlFor(spec.layout())) {
            Reply.requireData(name, Reply.start(file, name), answer.contentType());
        }
        return download.document(spec.layout());
    }

    private static String requireSafe(String value, String name) {
        if (!SAFE_VALUE.matcher(value).matches()) {
            throw Failure.data(
                    "Cannot put " + Wording.quoted(value) + " into the address " + name
                            + ": Camel might take it for more than a value. Use the header of that name, such as :#NAME in sql:.");
        }
        return value;
    }
}
