/** What a column can hold. Each type reads plain text exactly, and writes its values as plain text. */
@NullMarked
package dev.qanat.rows.type;

import org.jspecify.annotations.NullMarked;
