/** Tables and queries as sources. */
@NullMarked
package dev.qanat.source.database;

import org.jspecify.annotations.NullMarked;
