/** The run's DuckDB workspace, the sets of rows in it, exact conversion and bad rows. */
@NullMarked
package dev.qanat.rows;

import org.jspecify.annotations.NullMarked;
