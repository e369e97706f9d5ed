/** A dataflow as the YAML of a Camel route: writing it, reading it back, and merging edits. Nothing here starts Camel. */
@NullMarked
package dev.qanat.definition.route;

import org.jspecify.annotations.NullMarked;
