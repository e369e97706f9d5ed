/** PostgreSQL 14 and later. */
@NullMarked
package dev.qanat.connection.postgres;

import org.jspecify.annotations.NullMarked;
