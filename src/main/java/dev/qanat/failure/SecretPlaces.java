package dev.qanat.failure;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The places in a text where secrets are written, known by the text around them. Each pattern's group 1 is the secret. */
final class SecretPlaces {
    /** How the name of a secret ends. The short words must stand alone: "bypass" is no password. */
    private static final String NAME = "(?i:password|passwd|pwd|passphrase|secret|credentials?|authorization|signature"
            + "|(?<!next|page|skip|continuation|(?:next|page|skip|continuation)[-_.])token"
            + "|(?:api|access|account|app|auth|secret|subscription|functions)[-_.]?key"
            + "|(?<![a-z])(?:pass|pw|sig|bearer|cookie))\\d{0,2}";

    private static final Pattern SECRET_NAME = Pattern.compile(NAME + "$");

    /** Up to the last @ before the options, since a password may hold one. Digits and then a path are a port. */
    private static final String BEFORE_HOST =
            "://[^/:\\s\\[?;=]{0,200}+:(?!\\d++(?:[/?;,#\\s]|$))([^\\s@]{1,500}+(?:@[^\\s@?;]{0,200}+(?=@)){0,9})@";

    private static final List<Pattern> CREDENTIALS = List.of(
            Pattern.compile(BEFORE_HOST),
            Pattern.compile("https?://([^/:@\\s?#]{1,500}+)(?::[^/@\\s]{0,500}+)?@"),
            Pattern.compile("jdbc:oracle:\\w++:[^/@\\s]{1,200}+/(\"[^\"]{1,200}+\"|\\S{1,200})@"),
            Pattern.compile(
                    NAME
                            + "=(RAW\\([^\n]{0,2000}?\\)(?![^&\\s\"'])|\\{(?!\\{)(?:[^}]++|}}){0,99}+}|\"[^\"\n]++\"|'[^'\n]++'|[^&;\\s]++)"),
            Pattern.compile(NAME + "\"\\s*+:\\s*+\"([^\"\n]++)\""),
            Pattern.compile("\\b(?:Bearer|Basic) (\\{\\{\\S+}}|(?=[\\w.~+/=-]{0,40}\\d)[\\w.~+/=-]{8,}+)"));

    /** In YAML: a key with a secret's name, and the constant that a header of such a name is set to. */
    private static final List<Pattern> SETTINGS = List.of(
            Pattern.compile(NAME + "[\"']?:[ \\t]++(\\S.*)"),
            Pattern.compile("name:\\s*+[\"']?[\\w-]{0,60}" + NAME
                    + "[\"']?[\\s,]++(?:expression:[\\s{]*+)?(?:constant|simple):[\\s{]*?(?:expression:)?"
                    + "[ \\t]++(\"[^\"\n]*+\"|'[^'\n]*+'|[^\\s{].*)"));

    private static final Pattern SQL_SECRET =
            Pattern.compile("(?i)\\b(?:password|secret|session_token|identified\\s++by)\\s++'([^'\n]++)'");

    private static final Pattern WEB_ADDRESS =
            Pattern.compile("https?://[^/?\\s\"'<>]*+([^?\\s\"'<>]*+)([^\\s\"'<>]*+)");
    private static final Pattern QUERY_VALUE = Pattern.compile("[?&](?:[^=&]*+=)?([^&]*[^&.,:;)\\]])");
    private static final Pattern SEGMENT = Pattern.compile("/([^/]++)");

    private SecretPlaces() {}

    /** A part of a text. */
    record Place(int start, int end) {
        String in(String text) {
            return text.substring(start, end);
        }
    }

    static boolean isSecretName(String name) {
        return SECRET_NAME.matcher(name).find();
    }

    /** Passwords and tokens in addresses, connection strings, headers and JSON. */
    static List<Place> credentials(String text) {
        return all(CREDENTIALS, text);
    }

    static List<Place> inSql(String sql) {
        return all(List.of(SQL_SECRET), sql);
    }

    static List<Place> settings(String yaml) {
        return all(SETTINGS, yaml);
    }

    /** The values in the queries of web addresses, where a key may have any name. */
    static List<Place> queryValues(String text) {
        return inWebAddresses(text, 2, QUERY_VALUE);
    }

    /** The parts between the slashes of web addresses. */
    static List<Place> pathSegments(String text) {
        return inWebAddresses(text, 1, SEGMENT);
    }

    private static List<Place> inWebAddresses(String text, int part, Pattern pattern) {
        List<Place> places = new ArrayList<>();
        for (MatchResult address : WEB_ADDRESS.matcher(text).results().toList()) {
            collect(pattern.matcher(text).region(address.start(part), address.end(part)), places);
        }
        return places;
    }

    private static List<Place> all(List<Pattern> patterns, String text) {
        List<Place> places = new ArrayList<>();
        patterns.forEach(pattern -> collect(pattern.matcher(text), places));
        return places;
    }

    private static void collect(Matcher matcher, List<Place> places) {
        while (matcher.find()) {
            places.add(new Place(matcher.start(1), matcher.end(1)));
        }
    }
}
