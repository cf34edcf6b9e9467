package dev.weir.stage.watch;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import dev.weir.event.answer.RoundSummary;
import dev.weir.stage.job.watched.WatchId;
import dev.weir.stage.store.StoredFormat;
import java.util.List;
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

  /** How many rounds had begun when that one had loaded its pages. Only a later one can agree. */
  long roundsAtDoubt;

  /** The newest round that has seen all its pages, or 0. */
  long swept;

  long records;

  /** The digest of the recipe that gave the records. Empty if several recipes may have. */
  @Nullable String recipe;

  /** The digest of the recipe of the last round that had results. */
  @Nullable String lastRecipe;

  /** The fields that most records had in that round. */
  List<String> usual = List.of();

  /**
   * The topic that the latest round's rows went to, and the first of the rounds in a row that did
   * so.
   */
  @Nullable String rowTopic;

  long rowTopicSince;

  @Nullable RoundSummary last;
  long lastEndedAt;

  /** The newest first. */
  List<PastRound> past = List.of();
}
