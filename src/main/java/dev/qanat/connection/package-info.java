/** Opening databases, and reading and writing their tables. A package for each database has its types, catalogue and SQL. */
@NullMarked
package dev.qanat.connection;

import org.jspecify.annotations.NullMarked;
