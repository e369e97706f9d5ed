package dev.qanat.source.http;

import dev.qanat.definition.SourceSpec;
import dev.qanat.run.Run;
import dev.qanat.source.Reading;
import dev.qanat.source.Request;
import dev.qanat.source.Source;

/** A web API. */
public record HttpSource(SourceSpec spec) implements Source {
    @Override
    public Reading read(Run run, Request request) {
        throw new UnsupportedOperationException();
    }
}
