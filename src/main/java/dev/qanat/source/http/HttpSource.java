package dev.qanat.source.http;

import dev.qanat.definition.SourceSpec;
import dev.qanat.run.Run;
import dev.qanat.source.Reading;
import dev.qanat.source.Request;
import dev.qanat.source.Source;
import dev.qanat.source.file.Documents;
import java.util.Map;

/** A web API. Every page is on disk before any row goes on. */
public record HttpSource(SourceSpec spec) implements Source {
    @Override
    public Reading read(Run run, Request request) {
        Requests requests = new Requests(
                spec,
                run,
                request.window() == null ? Map.of() : request.window().placeholders());
        PagedRead read = new PagedRead(spec, run, requests);
        return Reading.of(Documents.read(read.all(read.first(), spec.records()), spec, run));
    }
}
