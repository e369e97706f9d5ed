package dev.qanat.definition;

import dev.qanat.rows.spelling.DatePattern;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import dev.qanat.failure.Wording;
import java.time.ZoneId;

/** The rules for a source. */
final class SourceRules {
    private SourceRules() {}

    static void check(SourceSpec source, DataflowSpec dataflow, String path, Checks checks) {
        List<String> given = Specs.given(source);
        checks.need(checks.fed() || source.file() != null || source.from() != null, path, "The source needs file, or from.");
        if (source.from() != null) {
            checks.query(source.from(), dataflow.queries().keySet(), path + "/from");
            given.stream()
                    .filter(key -> !key.equals("from"))
                    .forEach(key -> checks.add(path + "/" + key, key + " does not go with from. Remove it."));
        }
        checks.types(source.types(), path + "/types");
        checks.refuse(Objects.equals(source.headerRow(), 0), path + "/header-row", "header-row counts from 1.");
        text(source, path, checks);
    }

    private static void text(SourceSpec source, String path, Checks checks) {
        checks.refuse(
                source.delimiter() != null && !source.delimiter().matches("[^\"\r\n]|tab|\\\\t"),
                path + "/delimiter",
                "delimiter is one character, such as \";\", or the word tab.");
        try {
            source.charset();
        } catch (IllegalArgumentException e) {
            checks.add(path + "/encoding", "There is no such encoding. Use one such as windows-1252 or UTF-16.");
        }
        if (source.zone() != null && !ZoneId.getAvailableZoneIds().contains(source.zone())) {
            checks.add(path + "/zone", "There is no zone " + Wording.quoted(source.zone()) + ". Use one such as Europe/Berlin.");
        }
        Locale locale = source.notation().locale();
        checks.refuse(
                locale != null && !List.of(Locale.getISOLanguages()).contains(locale.getLanguage()),
                path + "/locale",
                "There is no such locale. Use a language and a country, such as en-US or de-DE.");
        if (source.dateFormat() != null) {
            try {
                DatePattern.of(source.dateFormat(), Locale.ROOT);
            } catch (IllegalArgumentException e) {
                checks.add(path + "/date-format", "This is no date-format: " + e.getMessage() + ". Use one such as dd/MM/yyyy.");
            }
        }
    }
}
