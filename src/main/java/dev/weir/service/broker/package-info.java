/** A one-node Kafka broker inside this process. */
@NullMarked
package dev.weir.service.broker;

import org.jspecify.annotations.NullMarked;
