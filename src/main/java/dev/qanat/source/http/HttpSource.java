package dev.qanat.source.http;

import static java.util.Objects.requireNonNull;

import dev.qanat.connection.http.Call;
import dev.qanat.connection.http.Outline;
import dev.qanat.connection.http.Reply;
import dev.qanat.connection.http.WebApi;
import dev.qanat.definition.SourceSpec;
import dev.qanat.failure.Failure;
import dev.qanat.rows.Workspace;
import dev.qanat.run.Run;
import dev.qanat.source.Reading;
import dev.qanat.source.Request;
import dev.qanat.source.Source;
import dev.qanat.source.file.Documents;
import dev.qanat.source.file.Documents.Document;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A web API. Every page is on disk before any row goes on. */
public record HttpSource(SourceSpec spec) implements Source {
    private static final long MOST_BYTES = 10L << 30;
    private static final Pattern FILE_NAME = Pattern.compile("(?i)filename=\"?([^\";]+)");

    @Override
    public Reading read(Run run, Request request) {
        Requests requests = new Requests(
                spec,
                run,
                request.window() == null ? Map.of() : request.window().placeholders());
        WebApi api = requests.api();
        Pager pager = new Pager(spec.paging(), requests);
        Success success = spec.success() == null ? null : new Success(spec.success(), run);
        List<Document> documents = new ArrayList<>();
        long bytes = 0;
        for (Optional<Call> call = Optional.of(pager.first()); call.isPresent(); ) {
            Reply reply = api.send(call.get(), run.workspace().file("page"), MOST_BYTES);
            api.require(reply);
            bytes += reply.body().toFile().length();
            if (bytes > MOST_BYTES) {
                throw Failure.data("Cannot read " + reply.call().name() + ": the pages come to more than the limit of "
                        + (MOST_BYTES >> 30) + " GB. Read a part at a time, with incremental and --until.");
            }
            Document document = document(reply, documents);
            Page page = Page.of(reply, document == null ? Outline.EMPTY : outline(reply, document), spec.records());
            if (success != null && document != null) {
                success.require(page, api);
            }
            long rows = document == null ? 0 : count(page, document, run.workspace());
            if (success == null && rows == 0 && !page.errors().isEmpty()) {
                throw Failure.outside("Cannot read " + page.name() + ": the reply has no rows, and says "
                        + page.complaint(api) + ". Check the request, or say under success what a good reply is.");
            }
            // An empty last page may have none of the first one's columns.
            if (document != null && (rows > 0 || documents.isEmpty())) {
                documents.add(document);
            }
            run.options().progress().advance(rows);
            call = pager.after(page, rows);
        }
        pager.requireFirstPage(call -> withRows(call, api, run.workspace()));
        return Reading.of(Documents.read(documents, spec, run.workspace()));
    }

    /** The page for a call that the API need not accept. */
    private Optional<Page> withRows(Call call, WebApi api, Workspace workspace) {
        try {
            Reply reply = api.send(call, workspace.file("page"), MOST_BYTES);
            api.require(reply);
            Document document = document(reply, List.of());
            return Optional.ofNullable(document)
                    .map(found -> Page.of(reply, outline(reply, found), spec.records()))
                    .filter(page -> count(page, requireNonNull(document), workspace) > 0);
        } catch (Failure refused) {
            return Optional.empty();
        }
    }

    /** Null for a reply that says it has no content. An empty body says so only after pages of lines. */
    private @Nullable Document document(Reply reply, List<Document> earlier) {
        boolean empty = reply.body().toFile().length() == 0;
        boolean lines = !earlier.isEmpty() && earlier.get(0).format() != SourceSpec.Format.JSON;
        if (reply.status() == 204 || (empty && lines)) {
            return null;
        }
        if (empty) {
            throw Failure.outside(
                    "Cannot read " + reply.call().name() + ": the reply is empty. Run again, or check the address.");
        }
        Matcher offered = FILE_NAME.matcher(reply.header("Content-Disposition"));
        String fileName =
                offered.find() ? offered.group(1) : reply.call().address().getPath();
        return new Download(reply.body(), reply.call().name(), reply.header(Call.CONTENT_TYPE), fileName)
                .document(spec);
    }

    /** A bare list, or a packed file, has no fields to look at, so with no paging it is spared a pass. */
    private Outline outline(Reply reply, Document document) {
        String start = reply.start();
        boolean plain = start.startsWith("\u001f") || (start.startsWith("[") && spec.paging() == null);
        return document.format() != SourceSpec.Format.JSON || plain
                ? Outline.EMPTY
                : Outline.of(document.path(), spec.charset(), document.name(), true);
    }

    /** The rows of a page. Without paging, any number above 0 will do for a file. */
    private long count(Page page, Document document, Workspace workspace) {
        if (page.records() != null) {
            return page.records().size();
        }
        if (spec.records() == null && (spec.paging() == null || !page.errors().isEmpty())) {
            return spec.paging() == null ? 1 : 0;
        }
        boolean json = document.format() == SourceSpec.Format.JSON || document.format() == SourceSpec.Format.JSONL;
        OptionalLong counted = json && !page.reply().start().startsWith("\u001f")
                ? Documents.countRecords(document, spec)
                : OptionalLong.empty();
        return counted.orElseGet(() -> page.errors().isEmpty()
                ? Documents.read(List.of(document), spec, workspace).size()
                : 0);
    }
}
