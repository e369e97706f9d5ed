package dev.qanat.source.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * How a text file ends, in any encoding that has ASCII's line ends.
 *
 * @param ended whether a line end follows the last text
 * @param bytes the last line with text, or the end of a long one, at a character for each byte
 * @param only whether it is also the first line
 */
public record LastLine(boolean ended, String bytes, boolean only) {
    private static final int TAIL = 4096;

    /** Blanks, the other half of a character in UTF-16, and the mark with which DOS ends a file. */
    private static final String FILLER = " \t\0\u001a";

    public static LastLine of(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return of(in, Files.size(file));
        }
    }

    static LastLine of(InputStream in, long size) throws IOException {
        in.skipNBytes(Math.max(0, size - TAIL));
        String tail = new String(in.readNBytes(TAIL), ISO_8859_1);
        int end = tail.length();
        boolean ended = false;
        for (; end > 0 && (isLineEnd(tail.charAt(end - 1)) || FILLER.indexOf(tail.charAt(end - 1)) >= 0); end--) {
            ended |= isLineEnd(tail.charAt(end - 1));
        }
        int start = end;
        while (start > 0 && !isLineEnd(tail.charAt(start - 1))) {
            start--;
        }
        return new LastLine(ended, tail.substring(start, end), start == 0 && size <= TAIL);
    }

    static boolean isLineEnd(int character) {
        return character == '\n' || character == '\r';
    }
}
