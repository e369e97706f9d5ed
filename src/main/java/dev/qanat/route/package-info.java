/** Camel: the route generator, the {@code qanat:} component and its policies. No other package knows routing types. */
@NullMarked
package dev.qanat.route;

import org.jspecify.annotations.NullMarked;
