/** Decides which of an earlier run's rows a retry replaces. */
@NullMarked
package dev.weir.output.rerun;

import org.jspecify.annotations.NullMarked;
