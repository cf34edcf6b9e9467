/** Merges the results of a run that retries failures into the output of the earlier run. */
@NullMarked
package dev.weir.output.rerun;

import org.jspecify.annotations.NullMarked;
