package dev.qanat.source.file;

import dev.qanat.source.csv.CsvFormat;
import dev.qanat.failure.Failure;
import java.io.IOException;
import java.nio.file.Path;
import dev.qanat.rows.Rows;
import dev.qanat.run.Run;
import dev.qanat.source.Source;
import dev.qanat.definition.SourceSpec;
import dev.qanat.rows.Workspace;
import static java.util.Objects.requireNonNull;

/** A file. */
public record FileSource(SourceSpec spec) implements Source {
    @Override
    public Rows read(Run run) {
        String name = run.fill(requireNonNull(spec.file()));
        return read(run.environment().project().path(name), name, spec, run.workspace());
    }

    /** The rows of a file that messages call {@code name}. */
    public static Rows read(Path file, String name, SourceSpec spec, Workspace workspace) {
        if (spec.format() == null && !name.matches("(?is).*\\.(csv|tsv|tab|txt|psv)")) {
            throw Failure.definition("Cannot tell the format of " + name + " from its name. Set the source's format.");
        }
        try {
            return new CsvFormat(file, name, spec, workspace).read();
        } catch (IOException e) {
            throw Failure.io("read " + name, e);
        }
    }
}
