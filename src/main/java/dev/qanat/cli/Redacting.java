package dev.qanat.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.qanat.failure.Secrets;
import java.io.PrintStream;
import org.jspecify.annotations.Nullable;

/** Standard error, where libraries log, with secrets hidden. */
final class Redacting extends PrintStream {
    Redacting(PrintStream target) {
        super(target, true, UTF_8);
    }

    @Override
    public void print(@Nullable String text) {
        super.print(text == null ? null : Secrets.hide(text));
    }

    @Override
    public void println(@Nullable String text) {
        super.println(text == null ? null : Secrets.hide(text));
    }

    @Override
    public void println(@Nullable Object value) {
        println(String.valueOf(value));
    }
}
