/** One run: its options, lock, workspace, progress and result. */
@NullMarked
package dev.qanat.run;

import org.jspecify.annotations.NullMarked;
