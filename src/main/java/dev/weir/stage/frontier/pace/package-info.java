/** Decides which request may start now: caps, delays, pauses and outages, on a given clock. */
@NullMarked
package dev.weir.stage.frontier.pace;

import org.jspecify.annotations.NullMarked;
