/** Creates a deployment's topics, and checks those that exist. */
@NullMarked
package dev.weir.kafka.topics;

import org.jspecify.annotations.NullMarked;
