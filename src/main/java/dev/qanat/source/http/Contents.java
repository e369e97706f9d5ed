package dev.qanat.source.http;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.qanat.connection.http.Outline;
import dev.qanat.connection.http.Reply;
import dev.qanat.definition.SourceSpec;
import dev.qanat.definition.SourceSpec.Format;
import dev.qanat.failure.Failure;
import dev.qanat.rows.Workspace;
import dev.qanat.source.file.Documents;
import dev.qanat.source.file.Documents.Document;
import dev.qanat.source.file.Packed;
import dev.qanat.source.json.RecordPath;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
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

    /**
     * Fails if the path to the rows leads through a list, as orders.lines.data does, and one of its items has only a part
     * of its own. The outline keeps few items, so they are read again.
     *
     * @param problem why no more is read and what to do, to follow "but"
     */
    public static void requireWholeItems(
            Document document, SourceSpec spec, Signs signs, Workspace workspace, String problem) {
        String inner = signs.inItems();
        boolean nested = !inner.isEmpty()
                && signs.list().orElseThrow().stream()
                        .anyMatch(item ->
                                Signs.inRow(new Outline(item), inner).list().isPresent());
        if (!nested) {
            return;
        }
        String path = RecordPath.plain(requireNonNull(spec.records()));
        String outer = path.substring(0, Math.max(0, path.length() - inner.length() - 1));
        try (InputStream bytes = Files.newInputStream(unpacked(document, workspace));
                JsonParser parser = Outline.parser(bytes, spec.charset())) {
            parser.nextToken();
            RecordPath.walk(parser, outer, items -> {
                while (items.nextToken() != JsonToken.END_ARRAY) {
                    signOfMore(Outline.of(items), inner).ifPresent(sign -> {
                        throw Completeness.failure(
                                "all of " + path + " in " + document.name(), sign + ", but " + problem);
                    });
                }
            });
        } catch (IOException e) {
            throw Failure.io("read " + document.name(), e);
        }
    }

    private static Optional<String> signOfMore(Outline item, String path) {
        Signs signs = Signs.inRow(item, path);
        return Completeness.signOfMore(signs)
                .or(() -> signs.list().filter(list -> !signs.inItems().isEmpty()).stream()
                        .flatMap(List::stream)
                        .flatMap(inner -> signOfMore(new Outline(inner), signs.inItems()).stream())
                        .findFirst());
    }

    private static Path unpacked(Document document, Workspace workspace) {
        try {
            return Packed.unpacked(document.path(), document.name(), workspace);
        } catch (IOException e) {
            throw Failure.io("read " + document.name(), e);
        }
    }
}
