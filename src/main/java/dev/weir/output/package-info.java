/** Writes results, failures and progress, and what an interrupted run needs to go on. */
@NullMarked
package dev.weir.output;

import org.jspecify.annotations.NullMarked;
