/** Runs the topology: the broker, topics, lag, health and metrics. */
@NullMarked
package dev.weir.service;

import org.jspecify.annotations.NullMarked;
