package dev.qanat.source.http;

import dev.qanat.connection.http.Outline;
import dev.qanat.connection.http.Reply;
import dev.qanat.definition.SourceSpec;
import dev.qanat.definition.SourceSpec.Format;
import dev.qanat.failure.Failure;
import dev.qanat.rows.Workspace;
import dev.qanat.source.file.Documents;
import dev.qanat.source.file.Documents.Document;
import dev.qanat.source.file.Packed;
import java.io.IOException;
import java.nio.file.Path;
import java.util.OptionalLong;

/** Looks into a downloaded document, which may be gzipped, without keeping its rows. */
public final class Contents {
    private Contents() {}

    /** Its fields, if it is JSON. A bare list has none, so it is spared a pass unless its {@code items} are wanted. */
    public static Outline outline(Document document, SourceSpec spec, boolean items, Workspace workspace) {
        if (document.format() != Format.JSON) {
            return Outline.EMPTY;
        }
        Path file = unpacked(document, workspace);
        return Reply.start(file, document.name()).startsWith("[") && !items && spec.records() == null
                ? Outline.EMPTY
                : Outline.of(file, spec.charset(), document.name(), true);
    }

    /** The number of its records. Empty unless it is JSON or JSON Lines, and has the source's {@code records}. */
    static OptionalLong count(Document document, SourceSpec spec, Workspace workspace) {
        return document.format() == Format.JSON || document.format() == Format.JSONL
                ? Documents.countRecords(
                        new Document(unpacked(document, workspace), document.name(), document.format()), spec)
                : OptionalLong.empty();
    }

    private static Path unpacked(Document document, Workspace workspace) {
        try {
            return Packed.unpacked(document.path(), document.name(), workspace);
        } catch (IOException e) {
            throw Failure.io("read " + document.name(), e);
        }
    }
}
