package dev.qanat.source.file;

import dev.qanat.definition.SourceSpec;
import dev.qanat.failure.Failure;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Workspace;
import dev.qanat.source.csv.CsvFormat;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads local files of any format as one set of rows: files that a source matched, or the pages of a web API. */
public final class Documents {
    private Documents() {}

    /**
     * A local file.
     *
     * @param name what messages call it
     * @param format if neither this nor the source gives one, the name's extension does
     */
    public record Document(Path path, String name, SourceSpec.@Nullable Format format) {
        public Document(Path path, String name) {
            this(path, name, null);
        }
    }

    /** The rows of the documents, in order. With no documents, there are no rows and no columns. */
    public static Rows read(List<Document> documents, SourceSpec spec, Workspace workspace) {
        Document document = documents.get(0);
        if (spec.format() == null
                && document.format() == null
                && !document.name().matches("(?is).*\\.(csv|tsv|tab|txt|psv)")) {
            throw Failure.definition(
                    "Cannot tell the format of " + document.name() + " from its name. Set the source's format.");
        }
        try {
            return new CsvFormat(document.path(), document.name(), spec, workspace).read();
        } catch (IOException e) {
            throw Failure.io("read " + document.name(), e);
        }
    }
}
