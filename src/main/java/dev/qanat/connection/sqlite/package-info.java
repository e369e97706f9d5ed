/** /** SQLite. */
@NullMarked
package dev.qanat.connection.sqlite;

import org.jspecify.annotations.NullMarked;
