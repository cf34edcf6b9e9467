package dev.weir.stage.watch;

import dev.weir.event.Fault;
import dev.weir.event.Reason;
import dev.weir.event.UserObject;
import dev.weir.event.answer.Done;
import dev.weir.event.answer.Result;
import dev.weir.event.answer.RoundSummary;
import dev.weir.stage.CrawlContext;
import dev.weir.stage.job.WatchCommand;
import dev.weir.stage.job.watched.FieldRules;
import dev.weir.stage.store.JobKeys;
import dev.weir.stage.store.JobKeys.Kind;
import dev.weir.stage.store.StoredFormat;
import dev.weir.stage.store.Table;
import dev.weir.stage.watch.compare.Comparison;
import dev.weir.stage.watch.compare.RememberedRecord;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One job of a watch. While its pages load, it marks each record as seen and holds the results that
 * differ from the memory. {@link RoundEnd} then reports them. It is read from the table for each
 * report or chore, so call {@link #save} after a change.
 */
public final class Round {
  static final StoredFormat<Result> HELD = new StoredFormat<>(Result.class);

  /** The most fields that a summary names. */
  private static final int FIELDS_SHOWN = 20;

  public final Coverage coverage;
  final CrawlContext context;
  final WatchCommand.Start start;
  final RoundState state;
  final JobKeys jobKeys;
  final WatchMemory memory;
  final WatchHead head;
  final RowSender rows;
  private final Watches watches;
  private final boolean forgotten;

  Round(CrawlContext context, Watches watches, RoundState state) {
    this.context = context;
    this.watches = watches;
    this.state = state;
    start = Objects.requireNonNull(state.start);
    jobKeys = new JobKeys(start.job().key());
    memory = new WatchMemory(context.table(), start.watch(), state.epoch);
    head = memory.head();
    forgotten = state.epoch != watches.epoch(start.watch().name());
    coverage = new Coverage(this);
    rows = new RowSender(this);
  }

  /** Gives a new round the next number of its watch, and stores it. */
  static void begin(CrawlContext context, Watches watches, WatchCommand.Start start) {
    RoundState state = new RoundState();
    state.start = start;
    state.epoch = watches.epoch(start.watch().name());
    Round round = new Round(context, watches, state);
    WatchHead head = round.head;
    head.watch = start.watch();
    if (head.recipe == null) {
      head.recipe = start.recipe();
    }
    state.number = ++head.rounds;
    round.rows.begin();
    state.recipeChanged = !start.recipe().equals(head.recipe);
    state.edited = !start.recipe().equals(Objects.requireNonNullElse(head.lastRecipe, head.recipe));
    round.memory.save(head);
    round.save();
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
    byte[] held = Table.under(jobKeys.key(Kind.DIFFERENCE), record);
    WatchMemory.Mark mark = memory.mark(record);
    // A newer round may have replaced this round's mark.
    if (mark.seen() == number
        || mark.settled() == number
        || (mark.seen() > number && context.table().get(held) != null)) {
      context.table().delete(held);
      return new Fault(
          Reason.CHECK_FAILED,
          "the watch's key '%s' occurs more than once in this round, so none of its results is compared; give the watch a key that tells them apart"
              .formatted(key.shown()));
    }
    RememberedRecord known = memory.known(record, mark);
    boolean differs = comparison().between(known, result) != null;
    if (differs) {
      context.table().put(held, HELD.write(result));
    }
    state.census.add(result.value(), known != null, fields());
    if (known != null && !known.value().equals(result.value())) {
      state.census.addBefore(known.value(), result.value(), fields());
    }
    String unread = known == null ? null : comparison().whyUnread(known, result);
    if (unread != null) {
      String why = "the record " + key.shown() + " " + unread;
      state.unread = state.unread == null ? why : state.unread;
      if (state.crawls) {
        coverage.hide(mark.settled(), why);
      }
    }
    boolean agrees = known != null && !differs && unread == null && number > mark.settled();
    if (agrees) {
      memory.takeUnconfirmed(record, mark);
      rows.unchanged(record, Objects.requireNonNull(known), result);
    }
    memory.put(
        record,
        new WatchMemory.Mark(
            Math.max(number, mark.seen()),
            agrees ? number : mark.settled(),
            agrees ? 0 : mark.unconfirmed()));
    return null;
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
    context.table().put(jobKeys.key(Kind.ROUND), RoundState.FORMAT.write(state));
  }

  /** Ends the round. What a stopped round has not sent is not remembered, so the next finds it. */
  public RoundSummary close() {
    String unseen = state.unseen != null ? state.unseen : state.unread;
    RoundSummary.Outcome outcome =
        state.phase == RoundState.Phase.ENDED && unseen == null
            ? state.outcome
            : RoundSummary.Outcome.INCOMPLETE;
    RoundSummary summary =
        new RoundSummary(
            outcome,
            state.added,
            state.changed,
            state.gone,
            state.recipeChanged,
            unseen,
            state.vanished.stream().limit(FIELDS_SHOWN).toList());
    if (!isOvertaken()) {
      // A busy list may have a doubt in every round. Two of them have settled the edit's losses.
      if (outcome == RoundSummary.Outcome.COMPLETE || (state.goneBefore > 1 && !state.edited)) {
        head.recipe = start.recipe();
      } else if (state.recipeChanged) {
        head.recipe = "";
      }
      if (state.phase == RoundState.Phase.ENDED && state.census.hasResults()) {
        head.lastRecipe = start.recipe();
        head.usual = state.census.usual(state.vanished);
      }
      head.last = summary;
      head.lastEndedAt = context.now();
      head.past = PastRound.after(head.past, summary, context.now());
      memory.save(head);
    }
    watches.closed(start.watch());
    return summary;
  }

  /** Leaves it to the partition with the job's rows to close the job. False if it has no rows. */
  public boolean closeAfterRows(RoundSummary summary, @Nullable Done done) {
    return rows.end(summary.outcome() == RoundSummary.Outcome.COMPLETE && !isOvertaken(), done);
  }

  Comparison comparison() {
    boolean hasSteps = !start.job().options().steps().isEmpty();
    return new Comparison(
        fields(), start.ignore(), state.vanished, hasSteps, state.pagedValues, state.edited);
  }

  private FieldRules fields() {
    return Objects.requireNonNullElse(start.fields(), FieldRules.NONE);
  }

  private boolean isOvertaken() {
    return forgotten || head.believed > state.number;
  }
}
