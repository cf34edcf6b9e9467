package dev.weir.watch;

import dev.weir.event.Fault;
import dev.weir.event.Reason;
import dev.weir.event.Result;
import dev.weir.event.RoundSummary;
import dev.weir.event.UserObject;
import dev.weir.job.JobKeys;
import dev.weir.job.JobKeys.Kind;
import dev.weir.job.WatchCommand;
import dev.weir.store.StoredFormat;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One job of a watch. While its pages load, it marks each record as seen and holds the results that
 * differ from the memory. {@link RoundEnd} then reports them. It is read from the table for each
 * report or chore, so call {@link #save} after a change.
 */
public final class Round {
  static final StoredFormat<Result> HELD = new StoredFormat<>(Result.class);

  final Watches watches;
  final WatchCommand.Start start;
  final RoundState state;
  final JobKeys jobKeys;
  final WatchMemory memory;
  final WatchHead head;
  private final boolean forgotten;

  Round(Watches watches, RoundState state) {
    this.watches = watches;
    this.state = state;
    start = Objects.requireNonNull(state.start);
    jobKeys = new JobKeys(start.job().key());
    memory = new WatchMemory(watches.table, start.watch(), state.epoch);
    head = memory.head();
    forgotten = state.epoch != watches.epoch(start.watch().name());
  }

  /** Takes a result. Returns the fault to report if its key is missing or repeated. */
  public @Nullable Fault see(Result result) {
    RecordKey key = RecordKey.of(result, start.key());
    if (key == null) {
      return new Fault(
          Reason.CHECK_FAILED,
          "the watch's key '%s' is missing in a result of %s, so that result is not compared"
              .formatted(UserObject.shorten(String.valueOf(start.key())), result.url()));
    } else if (isOvertaken()) {
      return null;
    }
    long number = state.number;
    byte[] record = key.digest();
    byte[] held = WatchKeys.under(jobKeys.key(Kind.DIFFERENCE), record);
    WatchMemory.Mark mark = memory.mark(record);
    // A newer round may have replaced this round's mark.
    if (mark.seen() == number
        || mark.settled() == number
        || (mark.seen() > number && watches.table.get(held) != null)) {
      watches.table.delete(held);
      return new Fault(
          Reason.CHECK_FAILED,
          "the watch's key '%s' occurs more than once in this round, so none of its results is compared; give the watch a key that tells them apart"
              .formatted(key.shown()));
    }
    WatchMemory.Known known = memory.known(record, mark);
    boolean differs = difference(known, result) != null;
    if (differs) {
      watches.table.put(held, HELD.write(result));
    }
    long settled = known != null && !differs ? Math.max(number, mark.settled()) : mark.settled();
    memory.put(record, new WatchMemory.Mark(Math.max(number, mark.seen()), settled));
    return null;
  }

  /** One of the job's failures says that its page does not exist. */
  public void absent() {
    state.absent++;
  }

  /** Whether changes may still have to be sent. */
  public boolean hasMore() {
    return state.phase != RoundState.Phase.ENDED && !isOvertaken();
  }

  /**
   * Sends the next few changes. Call it only once the job has all its results.
   *
   * @param truncated the job stopped at its page limit
   */
  public void reportSome(long failures, boolean truncated) {
    new RoundEnd(this).advance(failures == state.absent && !truncated);
    memory.save(head);
  }

  public void save() {
    watches.table.put(jobKeys.key(Kind.ROUND), RoundState.FORMAT.write(state));
  }

  /** Ends the round. What a stopped round has not sent is not remembered, so the next finds it. */
  public RoundSummary close() {
    RoundSummary.Outcome outcome =
        state.phase == RoundState.Phase.ENDED ? state.outcome : RoundSummary.Outcome.INCOMPLETE;
    RoundSummary summary =
        new RoundSummary(outcome, state.added, state.changed, state.gone, state.recipeChanged);
    if (!isOvertaken()) {
      if (outcome == RoundSummary.Outcome.COMPLETE) {
        head.recipe = start.recipe();
      } else if (state.recipeChanged) {
        head.recipe = "";
      }
      head.last = summary;
      head.lastEndedAt = watches.millis.getAsLong();
      memory.save(head);
    }
    watches.closed(start.watch());
    return summary;
  }

  @Nullable Difference difference(WatchMemory.@Nullable Known known, Result result) {
    return Difference.between(known == null ? null : known.value(), result, start.ignore());
  }

  private boolean isOvertaken() {
    return forgotten || head.believed > state.number;
  }
}
