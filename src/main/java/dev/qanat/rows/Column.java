package dev.qanat.rows;

import dev.qanat.rows.type.TextType;
import dev.qanat.rows.type.Type;
import org.jspecify.annotations.Nullable;

/**
 * A column of a set of rows.
 *
 * @param untyped whether it is text whose type has not been looked for yet
 * @param written the hidden column that keeps the text which this column's values were read from, so that a text
 *     destination gets "1.50" and "TRUE" as they stood in the source
 * @param expression SQL for a field inside another column, such as address.city; the relation has no column for it
 */
public record Column(
        String name,
        Type type,
        boolean untyped,
        @Nullable String written,
        @Nullable String expression) {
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
        return new Column(newName, type, untyped, written, expression);
    }

    public String sql() {
        return expression != null ? expression : Sql.name(name);
    }

    /** SQL for the values as text: as they were written, or else plain. */
    public String text() {
        return written != null ? written : type.format(sql());
    }

    /** Whether {@link #text} is in whatever spelling its author chose. */
    boolean freeText() {
        return written != null || type instanceof TextType;
    }
}
