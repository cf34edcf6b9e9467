/** Runs the stages on Kafka Streams. Only this package and {@code app} use Kafka's classes. */
@NullMarked
package dev.weir.kafka;

import org.jspecify.annotations.NullMarked;
