package dev.qanat.failure;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** The secrets that this process has seen, so that no message repeats one. */
public final class Secrets {
    private static final String MASK = "***";
    /** Hiding anything shorter would blank out parts of ordinary words and numbers. */
    private static final int SHORTEST = 4;

    private static final Set<String> KNOWN = ConcurrentHashMap.newKeySet();
    private static final Pattern IN_ADDRESS =
            Pattern.compile("(?i)((?:password|pwd|secret|token)=)[^&;\\s]+|(://[^/:@\\s]{1,200}:)[^/\\s]{1,200}(?=@)");

    private Secrets() {}

    public static void remember(String secret) {
        if (secret.length() >= SHORTEST) {
            KNOWN.add(secret);
        }
    }

    public static String hide(String text) {
        String hidden = IN_ADDRESS.matcher(text).replaceAll("$1$2" + MASK);
        for (String secret : KNOWN) {
            // Whole words only: with the password "post", "postgresql" would otherwise give it away.
            if (hidden.contains(secret)) {
                hidden = hidden.replaceAll("(?<!\\p{Alnum})" + Pattern.quote(secret) + "(?!\\p{Alnum})", MASK);
            }
        }
        return hidden;
    }
}
