package dev.qanat.failure;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** One thing wrong in a file that a user wrote. Lines and columns count from 1; line 0 means the whole file. */
public record Mistake(String file, int line, int column, String message) {
    /** One failure that lists every mistake, a line each. */
    public static Failure failure(List<Mistake> mistakes) {
        return Failure.definition(mistakes.stream().map(Mistake::toString).collect(joining("\n")));
    }

    @Override
    public String toString() {
        return line == 0 ? file + ": " + message : file + ":" + line + ":" + column + ": " + message;
    }
}
