package dev.qanat.load;

import dev.qanat.connection.TableColumn;
import dev.qanat.definition.LookupSpec;
import dev.qanat.rows.Problem;
import dev.qanat.rows.Sql;
import dev.qanat.rows.type.Type;
import org.jspecify.annotations.Nullable;

/** A destination column and what feeds it. */
record Feed(TableColumn column, Offer.Supply supply, boolean round, boolean insertOnly) {
    Type type() {
        return column.type();
    }

    @Nullable
    LookupSpec lookup() {
        return supply.field().lookup();
    }

    /** SQL for the problem of a row in which {@code value} is null, if the column does not allow that. */
    String missing(String value, boolean key) {
        return key || column.is(TableColumn.Trait.NOT_NULL)
                ? Problem.when(
                        value + " IS NULL",
                        supply.label(),
                        "NULL",
                        Sql.text(
                                key
                                        ? "is empty, but a key needs a value"
                                        : "is empty, but " + column.name() + " does not allow null"))
                : "NULL::VARCHAR";
    }
}
