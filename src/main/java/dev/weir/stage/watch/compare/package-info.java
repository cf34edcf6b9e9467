/** Compares a result with its remembered record, and leaves out what the round could not see. */
@NullMarked
package dev.weir.stage.watch.compare;

import org.jspecify.annotations.NullMarked;
