/** Registers Avro schemas with a schema registry, through Confluent's HTTP API. */
@NullMarked
package dev.weir.kafka.registry;

import org.jspecify.annotations.NullMarked;
