/** Decides which request may start now: per-host queues, caps and delays, on a given clock. */
@NullMarked
package dev.weir.frontier;

import org.jspecify.annotations.NullMarked;
