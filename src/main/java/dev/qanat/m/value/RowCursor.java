package dev.qanat.m.value;

import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One pass over a table's rows. */
@FunctionalInterface
public interface RowCursor extends AutoCloseable {
    /** The next row's cells, one per column, or null at the end. Nobody changes the array afterwards. */
    Object @Nullable [] next();

    /** Lets go of files and connections; may be called more than once. */
    @Override
    default void close() {}

    static RowCursor over(List<Object[]> rows) {
        Iterator<Object[]> each = rows.iterator();
        return () -> each.hasNext() ? each.next() : null;
    }

    /** The rows of each cursor that {@code parts} gives, until it gives null. One is open at a time. */
    static RowCursor chain(Parts parts) {
        return new RowCursor() {
            private @Nullable RowCursor current = () -> null;

            @Override
            public Object @Nullable [] next() {
                while (current != null) {
                    Object[] row = current.next();
                    if (row != null) {
                        return row;
                    }
                    current.close();
                    current = parts.next();
                }
                return null;
            }

            @Override
            public void close() {
                if (current != null) {
                    current.close();
                }
            }
        };
    }

    /** Gives cursors one by one, then null. */
    @FunctionalInterface
    interface Parts {
        @Nullable
        RowCursor next();
    }

    /** Hands over every row, and closes. */
    default void drain(Consumer<Object[]> action) {
        try (RowCursor rows = this) {
            for (Object[] row = rows.next(); row != null; row = rows.next()) {
                action.accept(row);
            }
        }
    }

    /** These rows, and then those of a cursor that is asked for after them. */
    default RowCursor then(Supplier<RowCursor> rest) {
        int[] parts = {0};
        return feeding(chain(() -> parts[0]++ == 0 ? this : parts[0] == 2 ? rest.get() : null));
    }

    /** A changed copy of each row. */
    default RowCursor map(UnaryOperator<Object[]> change) {
        return feeding(() -> {
            Object[] row = next();
            return row == null ? null : change.apply(row);
        });
    }

    default RowCursor filter(Predicate<Object[]> keep) {
        return feeding(() -> {
            Object[] row = next();
            while (row != null && !keep.test(row)) {
                row = next();
            }
            return row;
        });
    }

    /** The rows of the cursor that {@code expand} gives for each row. */
    default RowCursor flatMap(Function<Object[], RowCursor> expand) {
        return feeding(chain(() -> {
            Object[] row = next();
            return row == null ? null : expand.apply(row);
        }));
    }

    /** A cursor that gives the rows of {@code rows}, which draws on this one, and closes this one. */
    default RowCursor feeding(RowCursor rows) {
        RowCursor source = this;
        return new RowCursor() {
            @Override
            public Object @Nullable [] next() {
                return rows.next();
            }

            @Override
            public void close() {
                try (source) {
                    rows.close();
                }
            }
        };
    }
}
