/** Gathers the records that a task sends, and checks that they fit their topics. */
@NullMarked
package dev.weir.stage.job.outgoing;

import org.jspecify.annotations.NullMarked;
