package dev.qanat.source.database;

import dev.qanat.definition.SourceSpec;
import dev.qanat.run.Run;
import dev.qanat.source.Reading;
import dev.qanat.source.Request;
import dev.qanat.source.Source;
import java.util.List;

/** A table or a query. */
public record DatabaseSource(SourceSpec spec) implements Source {
    /** The names, as {@code table} would take them, that {@code tables} and {@code exclude} select, in a fixed order. */
    public static List<String> tables(Run run, SourceSpec spec) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Reading read(Run run, Request request) {
        throw new UnsupportedOperationException();
    }
}
