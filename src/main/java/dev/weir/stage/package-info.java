/**
 * The logic of the three stages: {@code admit}, {@code frontier} for the fetch stage, and {@code
 * crawl} with {@code watch} and {@code join}. They see records and sorted tables, and nothing of
 * Kafka.
 */
@NullMarked
package dev.weir.stage;

import org.jspecify.annotations.NullMarked;
