package dev.qanat.rows;

import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.rows.type.NestedType;
import dev.qanat.rows.type.TextType;
import dev.qanat.rows.type.Type;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A column of a set of rows.
 *
 * @param untyped whether the column is text whose type has not been inferred yet
 * @param written the hidden column that keeps the source text from which the values were parsed, so that a text
 *     destination gets "1.50" and "TRUE" unchanged
 * @param expression SQL for a field inside another column, such as address.city, which the relation has no column for
 * @param provenance null if the column has the notation of its rows and no step has worked on it
 */
public record Column(
        String name,
        Type type,
        boolean untyped,
        @Nullable String written,
        @Nullable String expression,
        @Nullable Provenance provenance) {
    public Column(String name, Type type, boolean untyped, @Nullable String written, @Nullable String expression) {
        this(name, type, untyped, written, expression, null);
    }

    public Column(String name, Type type, boolean untyped, @Nullable String written) {
        this(name, type, untyped, written, null);
    }

    public static Column of(String name, Type type) {
        return new Column(name, type, false, null);
    }

    public static Column untyped(String name) {
        return new Column(name, TextType.ANY, true, null);
    }

    public Column renamed(String newName) {
        return new Column(newName, type, untyped, written, expression, provenance);
    }

    public Column withProvenance(@Nullable Provenance other) {
        return new Column(name, type, untyped, written, expression, other);
    }

    /** Unlinks the column from its source's values, for when its own values have changed. The notation stays. */
    public Column unlinked() {
        return provenance == null
                ? this
                : withProvenance(new Provenance(provenance.notation(), null, provenance.accuracy()));
    }

    /** For a column with no rows: whether it is untyped, and no step has dropped values that would show its type. */
    public boolean hasShownNoType() {
        return untyped
                && (provenance == null
                        || provenance.source() == null
                        || provenance.source().isEmpty());
    }

    /** Whether the column's {@link #written} text is plain regardless of the source's locale, as JSON's numbers are. */
    public boolean hasPlainText() {
        return written != null && (expression != null || written.startsWith(Rows.HIDDEN + ColumnKinds.PLAIN_TEXT_HINT));
    }

    /** Whether the column's type was inferred from its text, or is still to be inferred. */
    public boolean isInferred() {
        return type instanceof TextType ? untyped : written != null && !hasPlainText() && !(type instanceof NestedType);
    }

    public String sql() {
        return expression != null ? expression : Sql.name(name);
    }

    /** Returns SQL for the values as text: the source text if it was kept, or else plain text. */
    public String text() {
        return written != null ? written : type.format(sql());
    }

    /** Whether {@link #text} is the source's own text, which may be in any format. */
    boolean isFreeText() {
        return written != null || type instanceof TextType;
    }

    /** Fails unless the columns can stand side by side in a set of rows. */
    static void requireDistinct(List<Column> columns) {
        Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (Column column : columns) {
            if (!seen.add(column.name())) {
                throw Failure.data("Cannot have two columns named " + Wording.quoted(column.name())
                        + ", whatever their letter case. Rename one of them.");
            }
            if (column.name().toLowerCase(Locale.ROOT).startsWith(Rows.HIDDEN)) {
                throw Failure.data("Cannot have a column named " + Wording.quoted(column.name())
                        + ": such names are Qanat's own. Rename it.");
            }
        }
    }
}
