/** Excel workbooks. */
@NullMarked
package dev.qanat.source.xlsx;

import org.jspecify.annotations.NullMarked;
