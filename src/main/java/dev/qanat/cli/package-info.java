/** The command line: a thin face on the engine. */
@NullMarked
package dev.qanat.cli;

import org.jspecify.annotations.NullMarked;
