/** Works out how many events are unanswered, and commits that as the lag of a consumer group. */
@NullMarked
package dev.weir.kafka.lag;

import org.jspecify.annotations.NullMarked;
