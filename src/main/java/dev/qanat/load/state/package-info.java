/** Reading a source a part at a time, exactly once: watermarks, loaded files and rows to retry, kept with the table. */
@NullMarked
package dev.qanat.load.state;

import org.jspecify.annotations.NullMarked;
