/** How far a batch has come, and the changes that the stages report of it. */
@NullMarked
package dev.weir.stage.job.progress;

import org.jspecify.annotations.NullMarked;
