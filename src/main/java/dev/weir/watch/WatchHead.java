package dev.weir.watch;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import dev.weir.event.RoundSummary;
import dev.weir.job.WatchId;
import dev.weir.store.StoredFormat;
import org.jspecify.annotations.Nullable;

/** What a watch remembers apart from its records. The names of its fields are stored. */
@JsonAutoDetect(fieldVisibility = JsonAutoDetect.Visibility.ANY)
final class WatchHead {
  static final StoredFormat<WatchHead> FORMAT = new StoredFormat<>(WatchHead.class);

  @Nullable WatchId watch;

  /** How many rounds have begun. They are numbered from 1. */
  long rounds;

  /** The newest round that may report records as gone. Older rounds have nothing to add to it. */
  long believed;

  /** The round whose losses wait for another to agree, or 0. */
  long doubted;

  long records;

  /** The digest of the recipe that gave the records. Empty if several recipes may have. */
  @Nullable String recipe;

  @Nullable RoundSummary last;
  long lastEndedAt;
}
