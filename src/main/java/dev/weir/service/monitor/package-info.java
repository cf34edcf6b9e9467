/** Health checks and Prometheus metrics. */
@NullMarked
package dev.weir.service.monitor;

import org.jspecify.annotations.NullMarked;
