package dev.weir.watch;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import dev.weir.event.RoundSummary;
import dev.weir.job.WatchCommand;
import dev.weir.store.StoredFormat;
import org.jspecify.annotations.Nullable;

/** How far an open round has come. The names of its fields and constants are stored. */
@JsonAutoDetect(fieldVisibility = JsonAutoDetect.Visibility.ANY)
final class RoundState {
  static final StoredFormat<RoundState> FORMAT = new StoredFormat<>(RoundState.class);

  /** The parts of a round, in order. An incomplete round skips the count and the sweep. */
  enum Phase {
    LOADING,
    COUNTING,
    REPORTING,
    SWEEPING,
    ENDED
  }

  WatchCommand.@Nullable Start start;
  long epoch;
  long number;
  boolean recipeChanged;

  /** The failures that were a 404 or a 410. */
  long absent;

  Phase phase = Phase.LOADING;

  /** The key at which the phase goes on; null at its start. */
  byte @Nullable [] cursor;

  RoundSummary.Outcome outcome = RoundSummary.Outcome.INCOMPLETE;

  /** The remembered records; those that this round lacks; those that the doubted one lacked too. */
  long remembered;

  long missing;
  long missingTwice;

  /** A record that no round from this one on has seen is gone. 0 if none is. */
  long goneBefore;

  long added;
  long changed;
  long gone;
}
