/** One running instance: Kafka Streams and the background duties around it. */
@NullMarked
package dev.weir.kafka.engine;

import org.jspecify.annotations.NullMarked;
