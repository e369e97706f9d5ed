package dev.qanat.source;

import dev.qanat.definition.SourceSpec;
import dev.qanat.run.Run;

/** Any Camel endpoint. */
record CamelSource(SourceSpec spec) implements Source {
    @Override
    public Reading read(Run run, Request request) {
        throw new UnsupportedOperationException();
    }
}
