/** Checks the routes that people wrote or edited against Camel's YAML schema and its catalogue. */
@NullMarked
package dev.qanat.route.validate;

import org.jspecify.annotations.NullMarked;
