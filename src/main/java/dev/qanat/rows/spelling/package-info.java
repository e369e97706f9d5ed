/** The ways people write numbers and dates, and how a column's values show which one is meant. */
@NullMarked
package dev.qanat.rows.spelling;

import org.jspecify.annotations.NullMarked;
