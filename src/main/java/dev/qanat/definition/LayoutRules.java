package dev.qanat.definition;

import java.util.List;
import java.util.Optional;

/** The rules for the keys that say which sheets, cells and columns of a file are read. */
final class LayoutRules {
    static final String KEYS = "sheets exclude sheet-column range fill-merged columns ";

    private static final List<String> TYPES = List.of("text", "bigint", "double", "boolean", "date", "timestamp");

    private LayoutRules() {}

    static void check(SourceSpec source, String path, Checks checks) {
        if (source.kind() == SourceSpec.Kind.FILE) {
            Optional.ofNullable(source.format())
                    .or(() -> Optional.ofNullable(source.file()).flatMap(Formats::of))
                    .ifPresent(format -> Formats.unusedKeys(source, format)
                            .forEach((key, why) -> checks.add(path + "/" + key, why)));
        }
        checks.refuse(
                source.sheet() != null && !source.sheets().isEmpty(),
                path + "/sheets",
                "sheets does not go with sheet. Remove one of them.");
        checks.refuse(
                source.file() != null
                        && source.sheets().isEmpty()
                        && !source.exclude().isEmpty(),
                path + "/exclude",
                "exclude leaves out some of the sheets. Add sheets: \"*\", or remove it.");
        source.columns()
                .forEach((name, type) -> checks.refuse(
                        !TYPES.contains(type),
                        path + "/columns/" + name,
                        "A type under columns is one of " + String.join(", ", TYPES) + ". For others, use types."));
        checks.refuse(
                !source.columns().isEmpty() && source.dateFormat() != null,
                path + "/date-format",
                "date-format does not go with columns. Set a locale, or list the column as text and parse it in a step.");
    }
}
