package dev.weir.watch;

import dev.weir.event.RoundSummary;
import dev.weir.store.StoredFormat;
import org.jspecify.annotations.Nullable;

/**
 * A watch as {@code weir status} shows it. Each has one key in the compacted status topic.
 *
 * @param id that of its schedule, or null if it has none
 * @param nextAt when its next round is due, or 0
 * @param lastEndedAt when {@code last} ended, or 0
 */
public record WatchStatus(
    String name,
    String url,
    @Nullable String id,
    long everyMillis,
    long nextAt,
    boolean running,
    long records,
    @Nullable RoundSummary last,
    long lastEndedAt) {
  public static final StoredFormat<WatchStatus> FORMAT = new StoredFormat<>(WatchStatus.class);

  /** Tells these keys from the topic's others. */
  public static final String KEY_PREFIX = "watch/";
}
