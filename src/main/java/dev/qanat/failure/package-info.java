/** Failures by cause, with place and remedy. */
@NullMarked
package dev.qanat.failure;

import org.jspecify.annotations.NullMarked;
