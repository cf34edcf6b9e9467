/** The parts of a result that several pages make. */
@NullMarked
package dev.weir.stage.job.draft;

import org.jspecify.annotations.NullMarked;
