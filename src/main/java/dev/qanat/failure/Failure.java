package dev.qanat.failure;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Something that stops a command or a run, told in words that a user can act on: "Cannot (action): (reason)", then the
 * remedy. Exit codes and retries follow from its {@link Kind}.
 */
public final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Whose fault it is. */
    public enum Kind {
        /** Wrong usage or an invalid definition. */
        DEFINITION,
        /** The rows, or the way they fit the table. Running again gives the same result. */
        DATA,
        /** A server, the network or the disk. Running again may help. */
        OUTSIDE,
        /** The commit was sent and no answer came: the table is wholly old or wholly new. */
        COMMIT_UNKNOWN,
        /** Someone stopped the run. */
        CANCELLED,
        /** The process is stopping, and rolled the run back. */
        INTERRUPTED,
        /** Qanat's own. */
        BUG
    }

    /** What a failure of the kind {@link Kind#DATA} says about the rows. Code decides by this, never by the message. */
    public enum Code {
        /** Nothing: with other rows it would be the same, or a limit that the user set was passed. */
        OTHER,
        /** Some row has a value or a field that cannot be worked with. */
        BAD_VALUE,
        /** A database refused some row: for a constraint, in a trigger, or for a value. */
        ROW_REFUSED,
        /** A step or an expression failed, which may be the fault of the rows or of the definition. */
        STEP_FAILED,
        /** An edited route lacks a change of its definition, so that not even an earlier version of it may run. */
        ROUTE_CONFLICT
    }

    private final Kind kind;
    private final Code code;

    /** A failure that only rewords its {@code cause} keeps that one's code. */
    public Failure(Kind kind, String message, @Nullable Throwable cause) {
        this(kind, cause instanceof Failure inner ? inner.code : Code.OTHER, message, cause);
    }

    public Failure(Kind kind, Code code, String message, @Nullable Throwable cause) {
        super(Secrets.hide(message), cause);
        this.kind = kind;
        this.code = kind == Kind.DATA || code == Code.ROUTE_CONFLICT ? code : Code.OTHER;
    }

    public static Failure definition(String message) {
        return new Failure(Kind.DEFINITION, message, null);
    }

    public static Failure data(String message) {
        return new Failure(Kind.DATA, message, null);
    }

    /** A failure that some row causes, and that the other rows would not. See {@link Code#BAD_VALUE}. */
    public static Failure badValue(String message) {
        return new Failure(Kind.DATA, Code.BAD_VALUE, message, null);
    }

    public static Failure outside(String message) {
        return new Failure(Kind.OUTSIDE, message, null);
    }

    /** The failure to {@code action}, such as "read orders.csv", because of a file or network error. */
    public static Failure io(String action, IOException cause) {
        String reason = cause instanceof NoSuchFileException
                ? "there is no such file or folder. Check the path"
                : cause instanceof AccessDeniedException
                        ? "permission is denied. Check who may use " + cause.getMessage()
                        : cause.getMessage();
        return new Failure(Kind.OUTSIDE, "Cannot " + action + ": " + reason + ".", cause);
    }

    /** The failure of a wait that was broken off. A run that was cancelled gives its own reason instead. */
    public static Failure interrupted(InterruptedException cause) {
        Thread.currentThread().interrupt();
        return new Failure(Kind.INTERRUPTED, "Cannot go on waiting: Qanat is stopping.", cause);
    }

    /** The failure that {@code thrown} wraps, or a bug if it wraps none. */
    public static Failure of(Throwable thrown) {

        return within(thrown)
                .orElseGet(() -> new Failure(
                        Kind.BUG,
                        "Cannot go on: " + thrown + ". This is a fault in Qanat; --verbose shows where.",
                        thrown));
    }

    public static Optional<Failure> within(Throwable thrown) {
        for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
            if (cause instanceof Failure failure) {
                return Optional.of(failure);
            }
            if (cause instanceof OutOfMemoryError error) {
                return Optional.of(FatalErrors.outOfMemory(error));
            }
        }
        return Optional.empty();
    }

    public Kind kind() {
        return kind;
    }

    public Code code() {
        return code;
    }

    /** This failure as that of a step or an expression, in a message that says which. */
    public Failure inStep(String message) {
        return new Failure(kind, code == Code.OTHER ? Code.STEP_FAILED : code, message, this);
    }

    public String message() {
        return requireNonNull(getMessage());
    }
}
