/** Reading any database from one snapshot, with no right but to read; and databases that only a project's own driver knows. */
@NullMarked
package dev.qanat.connection.jdbc;

import org.jspecify.annotations.NullMarked;
