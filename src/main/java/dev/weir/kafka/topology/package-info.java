/** The Kafka Streams topology: thin processors and their stores. */
@NullMarked
package dev.weir.kafka.topology;

import org.jspecify.annotations.NullMarked;
