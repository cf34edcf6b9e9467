/** Parquet files of results: choosing their columns, writing them, and reading them back. */
@NullMarked
package dev.weir.output.parquet;

import org.jspecify.annotations.NullMarked;
