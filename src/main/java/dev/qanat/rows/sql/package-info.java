/**
 * Rewrites users' SQL so that each use of a column decides how its text is read. {@link dev.qanat.rows.sql.StepSql} is
 * the way in. DuckDB parses the SQL; each node is then bound to an {@link dev.qanat.rows.sql.Operand}, and printed again.
 */
@NullMarked
package dev.qanat.rows.sql;

import org.jspecify.annotations.NullMarked;
