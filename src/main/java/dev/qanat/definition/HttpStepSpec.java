package dev.qanat.definition;

import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The step {@code http}. */
public record HttpStepSpec(
        @Doc("The web API's connection.") @Nullable String connection,

        @Doc("The path to call, with {column} for a row's value.")
        String path,

        @Doc("The fields of the reply to add as columns.") List<String> take,
        @Doc("How many calls are made at once.") @Nullable Integer parallel,

        @Doc("Whether finding nothing gives nulls instead of a bad row.")
        boolean optional) {

    /** A column in the path. Double braces are a parameter. */
    public static final Pattern COLUMN = Pattern.compile("(?<!\\{)\\{([^{}]+)}(?!})");
}
