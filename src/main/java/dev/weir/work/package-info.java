/** Wires up the worker threads for pages and steps, and runs the stages without Kafka for try. */
@NullMarked
package dev.weir.work;

import org.jspecify.annotations.NullMarked;
