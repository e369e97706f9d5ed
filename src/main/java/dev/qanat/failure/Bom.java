package dev.qanat.failure;

/** The byte order mark that Windows programs put at the start of a text, and that Java's decoders keep. */
public final class Bom {
    private Bom() {}

    public static String strip(String text) {
        return text.startsWith("\uFEFF") ? text.substring(1) : text;
    }
}
