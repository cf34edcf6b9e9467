/**
 * The Kafka Streams topology, which {@link Pipeline} builds. Each {@link Stage} connects one
 * stage's logic to its topic, its stores and the commits.
 */
@NullMarked
package dev.weir.kafka.topology;

import org.jspecify.annotations.NullMarked;
