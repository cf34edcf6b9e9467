/** Health checks and Prometheus metrics. */
@NullMarked
package dev.weir.kafka.monitor;

import org.jspecify.annotations.NullMarked;
