/** A one-node Kafka broker inside this process. */
@NullMarked
package dev.weir.kafka.broker;

import org.jspecify.annotations.NullMarked;
