/** The fetch stage: a durable queue for each host, and which of its tasks are in memory. */
@NullMarked
package dev.weir.stage.frontier.queue;

import org.jspecify.annotations.NullMarked;
