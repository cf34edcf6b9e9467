/** Runs the stages on Kafka Streams. Only this package and those above it use Kafka's classes. */
@NullMarked
package dev.weir.kafka;

import org.jspecify.annotations.NullMarked;
