/** Runs tasks off the stream thread: requests, retries, extraction and steps. Knows no Kafka. */
@NullMarked
package dev.weir.work;

import org.jspecify.annotations.NullMarked;
