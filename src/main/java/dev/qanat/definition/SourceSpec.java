package dev.qanat.definition;

import java.nio.charset.Charset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import dev.qanat.rows.spelling.Notation;
import org.jspecify.annotations.Nullable;
import java.util.Optional;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

/** Where a query's rows come from. */
public record SourceSpec(
        @Doc("The path of a file.") @Nullable String file,
        @Doc("The name of another query of this dataflow.") @Nullable String from,
        @Doc("The file's format, if its extension does not say.") @Nullable Format format,
        @Doc("The line that names the columns, counted from 1.") @Nullable Integer headerRow,
        @Doc("How many rows at the end are not data.") @Nullable Integer skipFooter,
        @Doc("The character between cells, or tab.") @Nullable String delimiter,
        @Doc("The text's encoding; UTF-8 by default.") @Nullable String encoding,
        @Doc("Whose numbers and dates the text has, such as de-DE.") @Nullable String locale,
        @Doc("How dates are written, such as dd/MM/yyyy.") @Nullable String dateFormat,
        @Doc("The zone of times that have no offset; UTC by default.") @Nullable String zone,
        @Doc("Texts that mean null, such as NA.") List<String> nulls,
        @Doc("Types for columns, in place of those their values show.") Map<String, String> types) {

    /** How a file is laid out. */
    public enum Format {
        CSV
    }

    public Notation notation() {
        return new Notation(
                locale == null ? null : Locale.forLanguageTag(locale.replace('_', '-')),
                dateFormat,
                requireNonNullElse(zone, "UTC"),
                false);
    }

    public Charset charset() {
        return encoding == null ? UTF_8 : Charset.forName(encoding);
    }

    public Optional<Character> separator() {
        return Optional.ofNullable(delimiter).map(text -> text.equals("tab") || text.equals("\\t") ? '\t' : text.charAt(0));
    }
}
