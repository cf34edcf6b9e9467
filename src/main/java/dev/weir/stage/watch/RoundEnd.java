package dev.weir.stage.watch;

import dev.weir.event.answer.Result;
import dev.weir.event.answer.RoundSummary;
import dev.weir.stage.job.Job;
import dev.weir.stage.store.JobKeys.Kind;
import dev.weir.stage.store.Table;
import dev.weir.stage.watch.RoundState.Phase;
import dev.weir.stage.watch.WatchMemory.Mark;
import dev.weir.stage.watch.compare.Comparison;
import dev.weir.stage.watch.compare.Difference;
import dev.weir.stage.watch.compare.RememberedRecord;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;

/**
 * Finishes a round after its last result, a batch at a time. It counts the remembered records that
 * the round lacks, reports those that are new or changed, and then those that are gone.
 */
final class RoundEnd {
  /** A loss needs a second look if it is over half of more than this many records. */
  private static final int FEW = 10;

  private final Round round;
  private final RoundState state;
  private final WatchMemory memory;
  private final WatchHead head;
  private final ChangeSender changes;

  RoundEnd(Round round) {
    this.round = round;
    state = round.state;
    memory = round.memory;
    head = round.head;
    changes = new ChangeSender(round);
  }

  /** With {@code faultless}, the job has had no failure but for pages that do not exist. */
  void advance(boolean faultless) {
    switch (state.phase) {
      case LOADING -> {
        if (visit(round.jobKeys.key(Kind.MERGED), round.coverage::judge)) {
          // After an edit, the user has said what the query should find.
          state.vanished = state.edited ? List.of() : state.census.vanished(head.usual);
          state.phase = afterLoading(faultless);
        }
      }
      case COUNTING -> {
        if (visit(memory.marks, this::count)) {
          judgeLosses();
          state.phase = Phase.REPORTING;
        }
      }
      case REPORTING -> {
        if (visit(round.jobKeys.key(Kind.DIFFERENCE), this::report)) {
          state.phase = state.goneBefore > 0 ? Phase.SWEEPING : Phase.ENDED;
        }
      }
      case SWEEPING -> {
        if (visit(memory.marks, this::sweep)) {
          state.phase = Phase.SWEEPING_PAGES;
        }
      }
      case SWEEPING_PAGES -> {
        if (visit(memory.pages, this::sweepPage)) {
          state.phase = Phase.ENDED;
        }
      }
      case ENDED -> {}
    }
  }

  /** Shows the next entries under the prefix, by digest. Returns true once none is left. */
  private boolean visit(byte[] prefix, BiConsumer<byte[], byte[]> visitor) {
    List<Map.Entry<byte[], byte[]>> entries =
        WatchKeys.batch(
            round.context.table(), Objects.requireNonNullElse(state.cursor, prefix), prefix);
    state.cursor = null;
    for (int i = 0; i < entries.size() && changes.bytes() < round.context.limits().result(); i++) {
      byte[] key = entries.get(i).getKey();
      visitor.accept(WatchKeys.digest(key), entries.get(i).getValue());
      state.cursor = Table.after(key);
    }
    return entries.isEmpty();
  }

  private Phase afterLoading(boolean faultless) {
    // Every record of a join has a part of each file.
    if (round.start.job().shape() == Job.Shape.JOIN && state.hiddenBy != null) {
      state.unseen = state.hiddenBy;
      return Phase.ENDED;
    }
    return faultless && state.unseen == null ? Phase.COUNTING : Phase.REPORTING;
  }

  private void count(byte[] record, byte[] stored) {
    Mark mark = WatchMemory.MARK.read(stored);
    if (mark.settled() == 0) {
      return;
    }
    if (mark.seen() >= state.number) {
      state.remembered++;
      return;
    }
    boolean absent = isAbsent(record, mark);
    if (!absent && mark.seen() <= state.hiddenUpTo) {
      state.hidden++;
      return;
    }
    state.remembered++;
    state.missing++;
    if (isSecondLook() && mark.seen() < head.doubted) {
      state.missingTwice++;
    } else if (absent) {
      state.missingAbsent++;
    }
  }

  /** Whether this round began after one that doubted its losses had loaded all its pages. */
  private boolean isSecondLook() {
    return head.doubted > 0 && state.number > Math.max(head.doubted, head.roundsAtDoubt);
  }

  private boolean isAbsent(byte[] record, Mark mark) {
    RememberedRecord known = state.absent == 0 ? null : memory.known(record, mark);
    return known != null && round.coverage.isAbsent(known.url());
  }

  private void judgeLosses() {
    if (state.cutBy != null && state.missing > state.cutPageSize) {
      state.unseen = state.cutBy;
      return;
    }
    state.unseen = state.hidden > 0 ? state.hiddenBy : null;
    boolean large = state.remembered > FEW && 2 * state.missing > state.remembered;
    state.absentAreGone = !large;
    long certain = state.missingTwice + (large ? 0 : state.missingAbsent);
    boolean sure = !large && !state.unsure;
    boolean believed = sure || certain == state.missing;
    // An overlapping round may have added a record since the count, which has had no second look.
    // No round is older than 1, so that sweeps only the records whose own page does not exist.
    state.goneBefore = sure ? state.number : isSecondLook() ? head.doubted : 1;
    state.outcome = believed ? RoundSummary.Outcome.COMPLETE : RoundSummary.Outcome.DOUBTED;
    if (believed || head.doubted == 0 || isSecondLook()) {
      head.doubted = believed ? 0 : state.number;
      head.roundsAtDoubt = head.rounds;
    }
    head.believed = state.number;
    head.swept = state.number;
  }

  /** Compares again, since an overlapping round may have changed the memory meanwhile. */
  private void report(byte[] record, byte[] stored) {
    Mark mark = memory.mark(record);
    Result result = Round.HELD.read(stored);
    RememberedRecord before = memory.known(record, mark);
    if (mark.settled() >= state.number || (state.unseen != null && result.value().isNull())) {
      return;
    } else if (round.coverage.isDistrusted(result.finalUrl())) {
      state.unread = state.unread == null ? state.hiddenBy : state.unread;
      return;
    }
    Comparison comparison = round.comparison();
    Difference difference = comparison.between(before, result);
    Result earlier = memory.takeUnconfirmed(record, mark);
    // Rounds that overlap may both have met the same shift.
    Difference firstLook =
        earlier == null || mark.unconfirmed() >= state.number
            ? null
            : comparison.between(before, earlier);
    boolean waits = difference != null && !difference.isConfirmedBy(firstLook);
    if (waits) {
      // A list that changes in every round is reported one round late.
      if (earlier != null && firstLook != null && firstLook.isConfirmedBy(difference)) {
        changes.report(record, before, earlier, firstLook);
      }
      memory.putUnconfirmed(record, stored);
      if (state.outcome == RoundSummary.Outcome.COMPLETE) {
        state.outcome = RoundSummary.Outcome.DOUBTED;
      }
    } else if (difference == null || !changes.report(record, before, result, difference)) {
      if (before == null) {
        return;
      }
      round.rows.unchanged(record, before, result);
    }
    memory.put(
        record,
        new Mark(Math.max(state.number, mark.seen()), state.number, waits ? head.rounds : 0));
  }

  private void sweep(byte[] record, byte[] stored) {
    Mark mark = WatchMemory.MARK.read(stored);
    boolean neverReported = mark.settled() == 0 && state.outcome == RoundSummary.Outcome.COMPLETE;
    boolean lost = mark.seen() < state.goneBefore || neverReported;
    if (mark.seen() < state.number
        && (isAbsent(record, mark)
            ? lost || state.absentAreGone
            : lost && mark.seen() > state.hiddenUpTo)) {
      RememberedRecord before = memory.known(record, mark);
      memory.delete(record, mark);
      if (before != null) {
        changes.gone(record, before);
      }
    } else if (mark.seen() < state.number
        && state.outcome == RoundSummary.Outcome.COMPLETE
        && mark.seen() > state.hiddenUpTo) {
      state.outcome = RoundSummary.Outcome.DOUBTED;
    }
  }

  private void sweepPage(byte[] page, byte[] stored) {
    WatchMemory.Page known = WatchMemory.PAGE.read(stored);
    if (Math.max(known.seen(), known.silent()) < state.number) {
      memory.deletePage(page);
    }
  }
}
