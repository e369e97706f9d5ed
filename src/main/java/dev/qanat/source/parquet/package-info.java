/** Parquet files, which DuckDB reads. */
@NullMarked
package dev.qanat.source.parquet;

import org.jspecify.annotations.NullMarked;
