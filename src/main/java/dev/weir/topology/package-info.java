/** The Kafka Streams topology: thin processors and their stores. */
@NullMarked
package dev.weir.topology;

import org.jspecify.annotations.NullMarked;
