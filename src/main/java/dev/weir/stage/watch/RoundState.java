package dev.weir.stage.watch;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import dev.weir.event.answer.RoundSummary;
import dev.weir.stage.job.WatchCommand;
import dev.weir.stage.store.StoredFormat;
import dev.weir.stage.watch.compare.FieldCounts;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How far an open round has come. The names of its fields and constants are stored. */
@JsonAutoDetect(fieldVisibility = JsonAutoDetect.Visibility.ANY)
final class RoundState {
  static final StoredFormat<RoundState> FORMAT = new StoredFormat<>(RoundState.class);

  /** The parts of a round, in order. An incomplete round skips the count and the sweeps. */
  enum Phase {
    LOADING,
    COUNTING,
    REPORTING,
    SWEEPING,
    SWEEPING_PAGES,
    ENDED
  }

  WatchCommand.@Nullable Start start;
  long epoch;
  long number;

  /** See {@link WatchCommand.RowSource#era}. */
  long rowEra;

  boolean recipeChanged;

  /** The recipe is not that of the last round that had results. */
  boolean edited;

  /** The failures that were a 404 or a 410. */
  long absent;

  FieldCounts census = new FieldCounts();
  List<String> vanished = List.of();

  /** Why the round may have missed any record although nothing failed; null if it cannot have. */
  @Nullable String unseen;

  /** Why it may have missed the records that were last seen up to a certain round. */
  @Nullable String hiddenBy;

  long hiddenUpTo;

  /** Names the first result that could not be compared. */
  @Nullable String unread;

  /** Names a list that ends sooner than before, on a full page of so many items. */
  @Nullable String cutBy;

  long cutPageSize;
  boolean lastPageWasShort;

  /** Its records are pages that lead on to others. */
  boolean crawls;

  /** A record may have slipped past it, so a missing one needs a second look. */
  boolean unsure;

  /** The same for the members of a list inside a value. */
  boolean pagedValues;

  Phase phase = Phase.LOADING;

  /** The key at which the phase goes on; null at its start. */
  byte @Nullable [] cursor;

  RoundSummary.Outcome outcome = RoundSummary.Outcome.INCOMPLETE;

  /** The remembered records; those that this round lacks; those that the doubted one lacked too. */
  long remembered;

  long missing;
  long missingTwice;

  /** The other missing records whose own page does not exist, and whether that is believed. */
  long missingAbsent;

  boolean absentAreGone;

  /** The missing records that are held back for {@link #hiddenBy}. They are in no other count. */
  long hidden;

  /** A record that no round from this one on has seen is gone. 0 if none is. */
  long goneBefore;

  long added;
  long changed;
  long gone;
}
