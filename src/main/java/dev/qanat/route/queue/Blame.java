package dev.qanat.route.queue;

import dev.qanat.failure.Failure;
import dev.qanat.load.Sieve;
import java.util.regex.Pattern;

/** What a failed run says about the messages that it had. */
enum Blame {
    /** Nothing: a server is away, or the definition or a table has to change. */
    NONE,
    /** One of them has a value that was refused. */
    VALUE,
    /** A step could not work on them, which is their fault only if it works without them. */
    STEP;

    private static final Pattern ABOUT_VALUES = Pattern.compile(
            "Correct the rows, or the table's rule|(Conversion|Invalid Input|Out of Range) Error|Cannot read column"
                    + "|Cannot look inside|Cannot add the column .* columns already|have the same key|Cannot fill the column"
                    + "|Cannot tell (the columns|which column|which row)|conflicts with a system column");

    static Blame of(Failure failure) {
        if (failure.kind() != Failure.Kind.DATA) {
            return NONE;
        }
        if (Sieve.isRefusal(failure)) {
            return VALUE;
        }
        String message = failure.message();
        return message.contains("bad-rows: reject") || message.contains("max-rejects")
                ? NONE
                : ABOUT_VALUES.matcher(message).find() ? VALUE : message.startsWith("In ") ? STEP : NONE;
    }
}
