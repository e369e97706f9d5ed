package dev.qanat.failure;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.qanat.failure.SecretPlaces.Place;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One secret, which is found in a text however an address or JSON has escaped it. */
final class Secret {
    /** What is not met by chance inside another word. */
    private static final Pattern DISTINCTIVE = Pattern.compile("(?![A-Z]?[a-z]{1,11}$).{8,}");

    private static final Pattern ESCAPABLE = Pattern.compile("[^\\w.-]");

    private final String text;
    /** Its longest part that is never escaped. Most texts lack it, and need no search. */
    private final String core;

    Secret(String text) {
        this.text = text;
        this.core = ESCAPABLE
                .splitAsStream(text)
                .max(Comparator.comparing(String::length))
                .orElse("");
    }

    List<Place> places(String in) {
        if (!in.contains(core)) {
            return List.of();
        }
        String spellings = ESCAPABLE.matcher(text).replaceAll(symbol -> spellings(symbol.group()));
        String literal = spellings.replace(".", "\\.");
        // Whole words only: with the password "post", "postgresql" would otherwise give it away.
        String pattern = DISTINCTIVE.matcher(text).matches()
                ? literal
                : "(?:(?<!\\p{Alnum})|(?<=%\\p{XDigit}{2}))" + literal + "(?!\\p{Alnum})";
        return Pattern.compile(pattern)
                .matcher(in)
                .results()
                .map(match -> new Place(match.start(), match.end()))
                .toList();
    }

    /** A pattern for a symbol, as a replacement: percent-encoded once or twice, as it is, or after a backslash. */
    private static String spellings(String symbol) {
        String encoded = HexFormat.of().withPrefix("%(?:25)?").formatHex(symbol.getBytes(UTF_8));
        String plain = "\\\\?\\x{" + Integer.toHexString(symbol.codePointAt(0)) + "}";
        return Matcher.quoteReplacement(
                "(?:(?i:" + encoded + ")|" + plain + (symbol.matches("[ +]") ? "|[ +]|%2[0B]" : "") + ")");
    }
}
