package dev.qanat.step;

import dev.qanat.rows.Column;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Typing;

/** Values that a step got from outside, as plain text, on their way into rows that may be written another way. */
final class PlainRows {
    private PlainRows() {}

    /** Beside rows from a German file, an untyped 1.234 would be read as a thousand and more, so it is typed first. */
    static Rows fitFor(Rows others, Rows plain) {
        if (others.notation().trustsPlainText()) {
            return plain;
        }
        Rows typed = Typing.inferred(plain);
        return typed.project(typed.columns().stream()
                .map(column -> new Rows.Projection(Column.of(column.name(), column.type()), column.sql()))
                .toList());
    }
}
