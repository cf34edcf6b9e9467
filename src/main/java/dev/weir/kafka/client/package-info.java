/** Uses a deployment from outside: sends events, and reads answers and the status. */
@NullMarked
package dev.weir.kafka.client;

import org.jspecify.annotations.NullMarked;
