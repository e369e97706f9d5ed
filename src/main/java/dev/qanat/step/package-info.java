/** The steps that shape rows. */
@NullMarked
package dev.qanat.step;

import org.jspecify.annotations.NullMarked;
