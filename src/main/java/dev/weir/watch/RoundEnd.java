package dev.weir.watch;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.event.Result;
import dev.weir.event.RoundSummary;
import dev.weir.job.JobKeys.Kind;
import dev.weir.job.OutgoingRecord;
import dev.weir.job.WatchCommand;
import dev.weir.store.Table;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;

/**
 * The work after a round's last result, a piece at a time: count the records that it lacks, report
 * those that differ, and then those that are gone. Each change commits with the memory of it.
 */
final class RoundEnd {
  /** A round is doubted if it lacks over half of more than this many records. */
  private static final int FEW = 10;

  private final Round round;
  private final RoundState state;
  private final WatchMemory memory;
  private final WatchHead head;

  /** The bytes of changes that this piece has sent. */
  private long sent;

  RoundEnd(Round round) {
    this.round = round;
    state = round.state;
    memory = round.memory;
    head = round.head;
  }

  void advance(boolean complete) {
    switch (state.phase) {
      case LOADING ->
          state.phase = complete ? RoundState.Phase.COUNTING : RoundState.Phase.REPORTING;
      case COUNTING -> {
        if (visit(memory.marks, (record, mark) -> count(mark))) {
          judge();
          state.phase = RoundState.Phase.REPORTING;
        }
      }
      case REPORTING -> {
        if (visit(round.jobKeys.key(Kind.DIFFERENCE), this::report)) {
          state.phase = state.goneBefore > 0 ? RoundState.Phase.SWEEPING : RoundState.Phase.ENDED;
        }
      }
      case SWEEPING -> {
        if (visit(memory.marks, this::sweep)) {
          state.phase = RoundState.Phase.ENDED;
        }
      }
      case ENDED -> {}
    }
  }

  /** Shows the next entries under the prefix, by record. Returns true once none is left. */
  private boolean visit(byte[] prefix, BiConsumer<byte[], byte[]> visitor) {
    List<Map.Entry<byte[], byte[]>> entries =
        WatchKeys.some(
            round.watches.table, Objects.requireNonNullElse(state.cursor, prefix), prefix);
    state.cursor = null;
    for (int i = 0; i < entries.size() && sent < round.watches.limits.result(); i++) {
      byte[] key = entries.get(i).getKey();
      visitor.accept(WatchKeys.digest(key), entries.get(i).getValue());
      state.cursor = Table.after(key);
    }
    return entries.isEmpty();
  }

  private void count(byte[] stored) {
    WatchMemory.Mark mark = WatchMemory.MARK.read(stored);
    if (mark.settled() > 0) {
      state.remembered++;
      state.missing += mark.seen() < state.number ? 1 : 0;
      state.missingTwice += mark.seen() < head.doubted ? 1 : 0;
    }
  }

  private void judge() {
    boolean suspect = state.remembered > FEW && 2 * state.missing > state.remembered;
    boolean second = head.doubted > 0 && head.doubted < state.number;
    state.goneBefore = !suspect ? state.number : second ? head.doubted : 0;
    boolean believed = !suspect || (second && state.missingTwice == state.missing);
    state.outcome = believed ? RoundSummary.Outcome.COMPLETE : RoundSummary.Outcome.DOUBTED;
    head.doubted = believed ? 0 : Math.max(head.doubted, state.number);
    if (state.goneBefore > 0) {
      head.believed = state.number;
    }
  }

  /** Compares again, since an overlapping round may have changed the memory meanwhile. */
  private void report(byte[] record, byte[] stored) {
    WatchMemory.Mark mark = memory.mark(record);
    if (mark.settled() >= state.number) {
      return;
    }
    Result result = Round.HELD.read(stored);
    WatchMemory.Known before = memory.known(record, mark);
    Difference difference = round.difference(before, result);
    // The old values of fields with problems can make a record too large to store.
    if (difference != null
        && round.watches.limits.oversizedDraft(result.with(difference.value(), List.of()), 0)
            == null) {
      RecordKey key = Objects.requireNonNull(RecordKey.of(result, round.start.key()));
      WatchMemory.Known now =
          new WatchMemory.Known(
              before == null ? key.json() : before.key(),
              result.url(),
              difference.value(),
              result.keep());
      memory.put(record, now);
      ObjectNode change = change(before == null ? "new" : "changed", now, result.fetchedAt());
      change.set("value", now.value());
      if (before == null) {
        state.added++;
        head.records++;
      } else {
        state.changed++;
        change.set("before", before.value());
        difference.fields().forEach(change.putArray("fields")::add);
      }
      result
          .problems()
          .forEach(problem -> change.withArrayProperty("problems").add(problem.toJson()));
      send(now, change);
    } else if (before == null) {
      return;
    }
    memory.put(record, new WatchMemory.Mark(Math.max(state.number, mark.seen()), state.number));
  }

  private void sweep(byte[] record, byte[] stored) {
    WatchMemory.Mark mark = WatchMemory.MARK.read(stored);
    if (mark.seen() >= state.goneBefore) {
      return;
    }
    WatchMemory.Known before = memory.known(record, mark);
    memory.delete(record);
    if (before != null) {
      state.gone++;
      head.records--;
      String now = Result.time(Instant.ofEpochMilli(round.watches.millis.getAsLong()));
      send(before, change("gone", before, now).putNull("value").set("before", before.value()));
    }
  }

  private ObjectNode change(String kind, WatchMemory.Known record, String time) {
    WatchCommand.Start start = round.start;
    ObjectNode change =
        Json.object()
            .put("id", start.job().id())
            .put("watch", start.watch().name())
            .put("change", kind);
    change.set("key", record.key());
    return change
        .put("url", record.url())
        .put("source", start.watch().url())
        .put("fetchedAt", time);
  }

  private void send(WatchMemory.Known record, ObjectNode change) {
    if (!record.keep().isEmpty()) {
      change.set("keep", record.keep());
    }
    if (state.recipeChanged) {
      change.put("recipeChanged", true);
    }
    String key = round.start.watch().name() + "/" + new RecordKey(record.key(), false).shown();
    OutgoingRecord out = round.watches.limits.change(round.start.job(), key, change);
    sent += out.value().length;
    round.watches.out.accept(out);
  }
}
