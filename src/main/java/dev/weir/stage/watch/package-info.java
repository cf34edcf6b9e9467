/**
 * Remembers the results of watched jobs, finds what has changed, and repeats events on a schedule.
 */
@NullMarked
package dev.weir.stage.watch;

import org.jspecify.annotations.NullMarked;
