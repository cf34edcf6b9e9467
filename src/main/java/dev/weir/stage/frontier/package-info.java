/**
 * The URL frontier: {@code queue} stores each host's tasks, and {@code pace} decides which request
 * may start.
 */
@NullMarked
package dev.weir.stage.frontier;

import org.jspecify.annotations.NullMarked;
