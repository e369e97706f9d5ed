/** Where rows come from: one small class or package for each kind of source. */
@NullMarked
package dev.qanat.source;

import org.jspecify.annotations.NullMarked;
