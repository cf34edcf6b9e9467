/** What the records of a watched job carry for its watch. */
@NullMarked
package dev.weir.stage.job.watched;

import org.jspecify.annotations.NullMarked;
