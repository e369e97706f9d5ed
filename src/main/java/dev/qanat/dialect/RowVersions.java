package dev.qanat.dialect;

import java.math.BigDecimal;
import java.util.List;

/** How a source's table, called {@code t}, shows where its rows lie and which write made them. */
public interface RowVersions {
    /** A text that changes if a row may have another value although it has the same place and writer. */
    String epoch();

    /** SQL for a row's place, as text. */
    String place();

    /** SQL for the transaction that wrote a row, as text. */
    String writer();

    /** What follows the table in a query for the rows at these places. */
    String at(List<String> places);

    /** What follows the table in a query for about this share of its rows, in percent. */
    String sample(BigDecimal percent);
}
