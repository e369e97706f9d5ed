/** CSV, as people really save it. */
@NullMarked
package dev.qanat.source.csv;

import org.jspecify.annotations.NullMarked;
