package dev.qanat.failure;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.qanat.failure.SecretPlaces.Place;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The secrets that this process has seen, and {@link #hide}, through which every failure, log line and shown route
 * passes. A secret is hidden where the text around it gives it away, and wherever its value is repeated. Definitions are
 * searched for secrets as they are read; where one is a placeholder, its value is learned when that is filled in.
 */
public final class Secrets {
    private static final String MASK = "***";
    /** Hiding anything shorter would blank out parts of ordinary words and numbers. */
    private static final int SHORTEST = 4;

    private static final int SHORTEST_TOKEN = 8;

    private static final Pattern PLACEHOLDER = Pattern.compile("\\{\\{([^{}]++)}}");
    /** A placeholder only names its secret, unless it has a default. */
    private static final Pattern ONLY_PLACEHOLDER =
            Pattern.compile("[\"']?(\\w+ )?\\{\\{(env:|sys:|definition:)?[^{}:]*}}[\"',. }]*");

    /** Too vague to hide a value wherever it is repeated, but reason enough not to copy it into another file. */
    private static final Pattern MAY_NAME_A_KEY = Pattern.compile("(?i)(.*[-_.])?(key|auth)");

    private static final Pattern TOKEN = Pattern.compile("[\\w+=-]{20,200}");
    private static final Pattern WEB_HOOK = Pattern.compile("https?://(?:[^/]*@)?([^/?]++/[^?]{8,}+)");
    /** A long part of a path, in which letters and digits are mixed, and which is no file's name. */
    private static final Pattern RANDOM =
            Pattern.compile("(?=[^.]{12,}$).*(?=[A-Za-z]*+\\d)(?=\\d*+[A-Za-z])\\p{Alnum}{8}.*");

    private static final Map<String, Secret> KNOWN = new ConcurrentHashMap<>();
    /** Those that were given as a password or a token, rather than found in some text. */
    private static final Set<String> GIVEN = ConcurrentHashMap.newKeySet();
    /** The placeholders that stand where a secret does, and how to remember the value of each. */
    private static final Map<String, Consumer<String>> AWAITED = new ConcurrentHashMap<>();

    private Secrets() {}

    public static void remember(String secret) {
        if (secret.length() >= SHORTEST) {
            GIVEN.add(secret);
            learn(secret);
        }
    }

    /** Remembers the value of a setting, header or parameter if its name says that it is secret, and any secrets in it. */
    public static void rememberSetting(String name, String value) {
        if (SecretPlaces.isSecretName(name)) {
            expect(value, Secrets::learn);
        }
        rememberIn(value);
    }

    /** Remembers the secrets in an address, or in any text that may have one. */
    public static void rememberIn(String text) {
        SecretPlaces.credentials(text).forEach(place -> expect(place.in(text), Secrets::learnWithPieces));
        for (Place place : SecretPlaces.pathSegments(text)) {
            if (place.in(text).contains("{{") || RANDOM.matcher(place.in(text)).matches()) {
                expectToken(place.in(text));
            }
        }
        SecretPlaces.queryValues(text).stream()
                .map(place -> place.in(text))
                .filter(value -> value.contains("{{") || RANDOM.matcher(value).matches())
                .forEach(Secrets::expectToken);
    }

    /**
     * A setting's value, with each secret that is written out in it, rather than named by a placeholder, replaced. The
     * result depends on nothing that this process has learned.
     */
    public static String replaceSpelledOut(String name, String value, UnaryOperator<String> replacement) {
        boolean whole = SecretPlaces.isSecretName(name)
                || MAY_NAME_A_KEY.matcher(name).matches()
                || (TOKEN.matcher(value).matches() && RANDOM.matcher(value).matches());
        List<Place> places =
                new ArrayList<>(whole ? List.of(new Place(0, value.length())) : SecretPlaces.credentials(value));
        Stream.concat(SecretPlaces.pathSegments(value).stream(), SecretPlaces.queryValues(value).stream())
                .filter(place -> RANDOM.matcher(place.in(value)).matches())
                .forEach(places::add);
        return replaced(value, places, replacement);
    }

    /** The same for the passwords that SQL statements set, as CREATE USER and CREATE SECRET do. */
    public static String replaceInSql(String sql, UnaryOperator<String> replacement) {
        return replaced(sql, SecretPlaces.inSql(sql), replacement);
    }

    private static String replaced(String text, List<Place> places, UnaryOperator<String> replacement) {
        StringBuilder result = new StringBuilder();
        int from = 0;
        for (Place place :
                places.stream().sorted(Comparator.comparing(Place::start)).toList()) {
            String secret = place.in(text);
            if (place.start() >= from
                    && !secret.isEmpty()
                    && !ONLY_PLACEHOLDER.matcher(secret).matches()) {
                result.append(text, from, place.start()).append(replacement.apply(secret));
                from = place.end();
            }
        }
        return result.append(text, from, text.length()).toString();
    }

    public static void rememberInYaml(String yaml) {
        rememberIn(yaml);
        SecretPlaces.settings(yaml).forEach(place -> expect(place.in(yaml), Secrets::learn));
    }

    /**
     * Remembers the secrets that have gone into a text.
     *
     * @param resolve gives the value of one of its placeholders
     */
    public static void rememberFilled(String written, String filled, UnaryOperator<String> resolve) {
        rememberIn(written);
        for (MatchResult placeholder : PLACEHOLDER.matcher(written).results().toList()) {
            String name = placeholder.group(1);
            // The shell's PWD is the current folder.
            boolean named =
                    !name.equals("env:PWD") && Stream.of(name.split(":")).anyMatch(SecretPlaces::isSecretName);
            if (named || AWAITED.containsKey(name)) {
                String value = written.equals(placeholder.group()) ? filled : resolve.apply(placeholder.group());
                AWAITED.getOrDefault(name, Secrets::learn).accept(value);
                if (named) {
                    learn(value);
                }
            }
        }
        rememberIn(filled);
        // A web hook's path is its password, which is a reason to keep a whole address in a placeholder.
        Matcher hook = WEB_HOOK.matcher(filled);
        if (written.startsWith("{{") && hook.lookingAt()) {
            learn(hook.group(1));
        }
    }

    /** Hands over a secret now or, if placeholders stand for it, their values once they are filled in. */
    private static void expect(String written, Consumer<String> learner) {
        if (written.contains("{{")) {
            PLACEHOLDER.matcher(written).results().forEach(name -> AWAITED.put(name.group(1), learner));
        } else {
            learner.accept(written.replaceFirst("(?s)^(?:RAW[({]|[{\"'])(.*)[)}\"']$", "$1"));
        }
    }

    /** For a place that may as well hold a version or a page's size. */
    private static void expectToken(String written) {
        PLACEHOLDER.matcher(written).results().forEach(name -> AWAITED.putIfAbsent(name.group(1), Secrets::learnToken));
        if (!written.contains("{{")) {
            learnToken(written);
        }
    }

    private static void learnToken(String value) {
        if (value.length() >= SHORTEST_TOKEN) {
            learn(value);
        }
    }

    /** A driver that misreads an address repeats a piece of the password as a host, a port or an option, in any case. */
    private static void learnWithPieces(String secret) {
        learn(secret);
        String[] pieces = secret.split("[:/?@&;,=#]", -1);
        if (pieces.length > 1 && !secret.contains("://")) {
            for (String piece : pieces) {
                learn(piece);
                learn(piece.toLowerCase(Locale.ROOT));
                learn(piece.toUpperCase(Locale.ROOT));
            }
        }
    }

    private static void learn(String secret) {
        Stream<String> decoded = secret.contains("%") && !secret.matches("(?s).*%(?!\\p{XDigit}{2}).*")
                ? URLDecoder.decode(secret, UTF_8).lines()
                : Stream.empty();
        Stream.concat(secret.lines(), decoded)
                .map(String::strip)
                .filter(line -> line.length() >= SHORTEST)
                .forEach(line -> KNOWN.computeIfAbsent(line, Secret::new));
    }

    public static String hide(String text) {
        return masked(text, List.of());
    }

    /** Like {@link #hide}, for a route's text, where a key's name also tells of a secret. */
    public static String hideInYaml(String yaml) {
        return masked(yaml, SecretPlaces.settings(yaml));
    }

    private static String masked(String text, List<Place> further) {
        List<Place> places = new ArrayList<>(further);
        places.addAll(SecretPlaces.credentials(text));
        places.addAll(SecretPlaces.queryValues(text));
        places.removeIf(place -> ONLY_PLACEHOLDER.matcher(place.in(text)).matches());
        KNOWN.values().forEach(secret -> places.addAll(secret.places(text)));
        places.sort(Comparator.comparing(Place::start));
        StringBuilder shown = new StringBuilder();
        int from = 0;
        for (Place place : places) {
            if (place.start() >= from) {
                shown.append(text, from, place.start()).append(MASK);
            }
            from = Math.max(from, place.end());
        }
        return shown.append(text, from, text.length()).toString();
    }

    /**
     * An address that stays the same when its password changes. Digests of the result are stored with watermarks, so it
     * must not follow what {@link #hide} learns to find.
     */
    public static String withoutPassword(String address) {
        String plain = address.replaceAll(
                "(?i)((?:password|pwd|secret|token)=)[^&;\\s]+|(://[^/:@\\s]{1,200}:)[^/\\s]{1,200}(?=@)",
                "$1$2" + MASK);
        for (String secret : GIVEN) {
            if (plain.contains(secret)) {
                plain = plain.replaceAll("(?<!\\p{Alnum})" + Pattern.quote(secret) + "(?!\\p{Alnum})", MASK);
            }
        }
        return plain;
    }
}
