/**
 * Finds what has changed between two runs of an event, and repeats events on a schedule.
 *
 * <p>Each run is a {@link Round}, and rounds are numbered. The {@link WatchMemory} holds each
 * record's last reported value, and a <i>mark</i> with the last round that saw it. When a round's
 * pages have loaded, {@link RoundEnd} reports the records that are new or changed. It reports one
 * as gone only if {@link Coverage} shows that the round looked where the record was.
 */
@NullMarked
package dev.weir.stage.watch;

import org.jspecify.annotations.NullMarked;
