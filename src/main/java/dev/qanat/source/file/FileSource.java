package dev.qanat.source.file;

import static java.util.Objects.requireNonNull;

import dev.qanat.definition.SourceSpec;
import dev.qanat.run.Run;
import dev.qanat.source.Reading;
import dev.qanat.source.Request;
import dev.qanat.source.Source;
import java.util.List;

/** Files. */
public record FileSource(SourceSpec spec) implements Source {
    @Override
    public Reading read(Run run, Request request) {
        String name = run.fill(requireNonNull(spec.file()));
        return Reading.of(Documents.read(
                List.of(new Documents.Document(run.environment().project().path(name), name)), spec, run.workspace()));
    }
}
