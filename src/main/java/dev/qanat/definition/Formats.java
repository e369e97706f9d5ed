package dev.qanat.definition;

import dev.qanat.definition.FormatSpec.Format;
import dev.qanat.definition.bind.Key;
import dev.qanat.definition.bind.Specs;
import dev.qanat.failure.Failure;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The format that a file's name stands for, and the keys of a source that each format uses. */
public final class Formats {
    private static final List<String> WORKBOOK_KEYS =
            List.of("sheet", "sheets", "sheet-column", "range", "fill-merged");

    private Formats() {}

    public static Optional<Format> of(String name) {
        String extension =
                name.toLowerCase(Locale.ROOT).replaceFirst("\\.gz$", "").replaceFirst("(?s).*\\.", ".");
        return Optional.ofNullable(
                switch (extension) {
                    case ".csv", ".tsv", ".tab", ".txt", ".psv" -> Format.CSV;
                    case ".json" -> Format.JSON;
                    case ".jsonl", ".ndjson" -> Format.JSONL;
                    case ".xml" -> Format.XML;
                    case ".xlsx", ".xlsm", ".xls" -> Format.XLSX;
                    case ".parquet" -> Format.PARQUET;
                    default -> null;
                });
    }

    /** Fails if a key has no effect on this format. For documents whose format is known only at run time. */
    public static void requireUsed(FormatSpec source, Format format, String name) {
        requireNone(unusedKeys(source, format), name);
    }

    /** Fails if a key has no effect on rows that come as maps. For a source that might have given a file. */
    public static void requireUsedByMaps(FormatSpec source, String name) {
        requireNone(unusedByMaps(source), name);
    }

    private static void requireNone(Map<String, String> unused, String name) {
        unused.values().stream().findFirst().ifPresent(why -> {
            throw Failure.definition("Cannot read " + name + ": " + why);
        });
    }

    /** The keys that would have no effect on this format, each with its error message. */
    public static Map<String, String> unusedKeys(FormatSpec source, Format format) {
        Map<String, String> unused = new LinkedHashMap<>();
        Specs.given(source).stream()
                .filter(key -> !uses(format, key))
                .forEach(key -> unused.put(
                        key,
                        key + " has no effect on " + Key.word(format)
                                + ". Remove it, or set format if that is wrong."));
        return unused;
    }

    /** The keys that would have no effect on rows that come as maps, as a query's do, each with its error message. */
    public static Map<String, String> unusedByMaps(FormatSpec source) {
        Map<String, String> unused = new LinkedHashMap<>();
        Specs.given(source).stream()
                .filter(key -> !Specs.given(source.values()).contains(key))
                // A format such as JSON still says that the maps may leave out their nulls.
                .filter(key -> !(key.equals("format") && source.omitsNulls(false)))
                .forEach(key -> unused.put(
                        key, key + " is for files, and has no effect on a query's rows or other maps. Remove it."));
        return unused;
    }

    private static boolean uses(Format format, String key) {
        return switch (key) {
            case "delimiter", "quote", "escape" -> format == Format.CSV;
            case "widths" -> format == Format.FIXED;
            case "records" -> format == Format.JSON || format == Format.JSONL || format == Format.XML;
            case "lists" -> format == Format.XML;
            case "encoding" -> format != Format.XLSX && format != Format.PARQUET;
            // JSON may be a list of lists, which is read like a sheet.
            case "header-row", "skip-footer" -> format != Format.PARQUET && format != Format.XML;
            default -> format == Format.XLSX || !WORKBOOK_KEYS.contains(key);
        };
    }
}
