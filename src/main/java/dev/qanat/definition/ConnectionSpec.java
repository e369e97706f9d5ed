package dev.qanat.definition;

import java.util.List;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;
import java.util.Optional;
import java.util.regex.Pattern;
import dev.qanat.failure.Wording;

/** A named connection. Every value may hold Camel property placeholders. */
public record ConnectionSpec(
        @Doc("A JDBC address, such as jdbc:postgresql://host/database.") String url,
        @Doc("The user's name.") @Nullable String user,
        @Doc("The password; best a placeholder such as {{env:PASSWORD}}.") @Nullable String password) {

    /** The embedded DuckDB file. */
    public static final String LOCAL = "local";

    /** Stands for the connection of destinations that are files. */
    public static final String FILES = "qanat-files";

    /** The databases that can be destinations, by the word after "jdbc:". */
    public static final List<String> DATABASES = List.of("postgresql", "mysql", "mariadb", "sqlite", "sqlserver", "duckdb");

    /** The word after "jdbc:" in an address. */
    public static Optional<String> database(String url) {
        Matcher word = Pattern.compile("jdbc:(\\w+):").matcher(url);
        return word.lookingAt() ? Optional.of(word.group(1)) : Optional.empty();
    }

    /** Why tables cannot be loaded at an address, if they cannot. */
    public static Optional<String> refusal(String url) {
        Optional<String> database = database(url);
        if (database.isEmpty()) {
            return Optional.of("its url is not a JDBC address. Write it as jdbc:postgresql://host:5432/database.");
        }
        return database.filter(word -> !DATABASES.contains(word))
                .map(word -> "Qanat cannot load the database " + Wording.quoted(word) + ". "
                        + Wording.suggestion(word, DATABASES));
    }
}
