/** JSON and JSON Lines. */
@NullMarked
package dev.qanat.source.json;

import org.jspecify.annotations.NullMarked;
