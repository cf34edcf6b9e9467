/** How to reach a Kafka cluster, and what its faults mean to an operator. */
@NullMarked
package dev.weir.kafka.cluster;

import org.jspecify.annotations.NullMarked;
