package dev.weir.stage.watch;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.event.answer.Result;
import dev.weir.stage.job.WatchCommand;
import dev.weir.stage.job.outgoing.OutgoingRecord;
import dev.weir.stage.watch.compare.Difference;
import dev.weir.stage.watch.compare.RememberedRecord;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Sends a round's changes. Each commits with the memory of it. */
final class ChangeSender {
  private final Round round;
  private final RoundState state;
  private long bytes;

  ChangeSender(Round round) {
    this.round = round;
    state = round.state;
  }

  /** The size of all that this object has sent. */
  long bytes() {
    return bytes;
  }

  /** Reports a record that is new or has changed. Returns false if it is too large to remember. */
  boolean report(
      byte[] record, @Nullable RememberedRecord before, Result result, Difference difference) {
    // The old values of fields with problems can make a record larger than any result.
    if (round.context.limits().oversizedDraft(result.with(difference.value(), List.of()), 0)
        != null) {
      return false;
    }
    RecordKey key = Objects.requireNonNull(RecordKey.of(result, round.start.key()));
    RememberedRecord now =
        new RememberedRecord(
            before == null ? key.json() : before.key(),
            result.url(),
            difference.value(),
            result.keep(),
            difference.sources(),
            round.comparison().stepProblems(result));
    round.memory.put(record, now);
    ObjectNode change = change(before == null ? "new" : "changed", now, result.fetchedAt());
    change.set("value", now.value());
    if (before == null) {
      state.added++;
      round.head.records++;
    } else {
      state.changed++;
      change.set("before", before.value());
      difference.fields().forEach(change.putArray("fields")::add);
    }
    result
        .problems()
        .forEach(problem -> change.withArrayProperty("problems").add(problem.toJson()));
    send(now, change);
    round.rows.changed(record, now, result);
    return true;
  }

  void gone(byte[] record, RememberedRecord before) {
    round.rows.gone(record);
    state.gone++;
    round.head.records--;
    String now = Result.time(Instant.ofEpochMilli(round.context.now()));
    send(before, change("gone", before, now).putNull("value").set("before", before.value()));
  }

  private ObjectNode change(String kind, RememberedRecord record, String time) {
    WatchCommand.Start start = round.start;
    ObjectNode change =
        Json.object()
            .put("id", start.job().id())
            .put("watch", start.watch().name())
            .put("change", kind);
    change.set("key", record.key());
    change.put("url", record.url()).put("source", start.watch().url());
    if (start.watch().variant() != null) {
      change.put("variant", start.watch().variant());
    }
    return change.put("fetchedAt", time);
  }

  private void send(RememberedRecord record, ObjectNode change) {
    if (!record.keep().isEmpty()) {
      change.set("keep", record.keep());
    }
    if (state.recipeChanged) {
      change.put("recipeChanged", true);
    }
    String key = round.start.watch().name() + "/" + new RecordKey(record.key(), false).shown();
    OutgoingRecord out = round.context.limits().change(round.start.job(), key, change);
    bytes += out.value().length;
    round.context.send(out);
  }
}
