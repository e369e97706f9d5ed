/** Loading rows into a table: mapping, comparing, the guards, and the {@link dev.qanat.load.Destination} they write to. */
@NullMarked
package dev.qanat.load;

import org.jspecify.annotations.NullMarked;
