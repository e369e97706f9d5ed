package dev.qanat.load;

import dev.qanat.connection.Table;
import dev.qanat.connection.TableColumn;
import dev.qanat.rows.Problem;
import dev.qanat.rows.Sql;
import dev.qanat.rows.type.Types;
import dev.qanat.run.Journal;
import java.util.List;
import java.util.Optional;

/**
 * The columns for numbers that Qanat made. Their type was only a guess from the rows so far, which a later 01234 shows
 * to be wrong. In a column that a user declared, the same text is a number with padding.
 *
 * @param table the connection and the table's name
 */
record Guesses(Journal journal, String table) {
    /** Digits that a number would not give back: a postal code, an account, a telephone number. */
    private static final String CODE = "\\s*(0\\d+|\\+\\d{7,})\\s*";

    boolean has(TableColumn column) {
        return journal.lastColumns(entry(column)).contains(column.declared());
    }

    /** Notes those that were added or widened on the way from one shape of the table to another. */
    void note(Optional<Table> before, Table after) {
        after.columns().stream()
                .filter(column -> Types.isNumber(column.type()))
                .filter(column -> before.flatMap(old -> old.find(column.name()))
                        .map(this::has)
                        .orElse(true))
                .forEach(column -> journal.loaded(entry(column), List.of(column.declared())));
    }

    private String entry(TableColumn column) {
        return "made:" + table + "/" + column.name();
    }

    /** SQL for the problem of a row whose text for such a column is a code. */
    static String problem(Offer.Supply supply) {
        String text = supply.source().text();
        // The comparison spares nearly all values the pattern.
        return Problem.when(
                "CASE WHEN %s < '1' THEN regexp_full_match(%1$s, '%s') END".formatted(text, CODE),
                supply.label(),
                text,
                Sql.text("looks like a code, but its column was made for numbers and would drop its start (change the"
                        + " column to text, or declare a number under the source's types)"));
    }
}
