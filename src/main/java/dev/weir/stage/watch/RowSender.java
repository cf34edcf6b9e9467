package dev.weir.stage.watch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import dev.weir.event.answer.Done;
import dev.weir.event.answer.Problem;
import dev.weir.event.answer.Result;
import dev.weir.recipe.row.RowTopic;
import dev.weir.recipe.row.RowWriter;
import dev.weir.recipe.value.Drafts;
import dev.weir.stage.job.Job;
import dev.weir.stage.job.WatchCommand;
import dev.weir.stage.job.outgoing.OutgoingRecord;
import dev.weir.stage.job.watched.WatchId;
import dev.weir.stage.store.JobKeys;
import dev.weir.stage.watch.compare.RememberedRecord;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Tells {@link WatchedRows} of each record that a round has seen or lost, if the round's recipe has
 * an output. A row has the value that the watch remembers, so a field whose page did not load keeps
 * its old value there too.
 */
final class RowSender {
  /** An era is the memory's epoch, and then the number of a round in so many bits. */
  private static final int ROUND_BITS = 40;

  private final Round round;
  private final Job job;
  private final @Nullable RowTopic topic;

  RowSender(Round round) {
    this.round = round;
    job = round.start.job();
    topic = job.rows();
  }

  /** Gives a new round its era. The caller saves the round and the head. */
  void begin() {
    WatchHead head = round.head;
    String name = topic == null ? null : topic.name();
    if (!Objects.equals(name, head.rowTopic)) {
      head.rowTopic = name;
      head.rowTopicSince = round.state.number;
    }
    round.state.rowEra = name == null ? 0 : (round.state.epoch << ROUND_BITS) + head.rowTopicSince;
  }

  void changed(byte[] record, RememberedRecord now, Result result) {
    if (topic != null) {
      seen(topic, record, now, result, true);
    }
  }

  /** The topic may still lack the row, as when the recipe has only now got its output. */
  void unchanged(byte[] record, RememberedRecord known, Result result) {
    if (topic != null) {
      // A kept value that has turned blank may only be unread.
      boolean sure =
          RowWriter.of(topic).keptNames().stream()
              .noneMatch(name -> isBlank(result.keep(), name) && !isBlank(known.keep(), name));
      seen(topic, record, known, result, sure);
    }
  }

  void gone(byte[] record) {
    if (topic != null) {
      send(topic, new WatchCommand.RowGone(source(topic), record, job.headers()));
    }
  }

  /** Returns false if the job has no rows. */
  boolean end(boolean complete, @Nullable Done done) {
    if (topic != null) {
      send(topic, new WatchCommand.RowsEnd(source(topic), job, complete, done));
    }
    return topic != null;
  }

  private void seen(
      RowTopic to, byte[] record, RememberedRecord known, Result result, boolean sure) {
    JsonNode value = value(known, result);
    // The memory does not follow the ignored fields.
    OutgoingRecord row =
        row(result.with(withFields(value, result, round.start.ignore()), result.problems()));
    // With its old values a row can be too large, or lack its key. The result's own was checked.
    row = row != null ? row : row(result);
    if (row == null) {
      return;
    }
    String key = new String(Objects.requireNonNull(row.key()), UTF_8);
    ObjectNode kept =
        Json.object().<ObjectNode>setAll(result.keep()).retain(RowWriter.of(to).keptNames());
    byte[] content =
        JobKeys.digest(to.key() == null ? "" : key, Json.canonical(value), Json.canonical(kept));
    byte[] layout =
        JobKeys.digest(
            to.id(), String.valueOf(to.key()), to.format().name(), "" + to.schemaId(), to.type());
    send(
        to,
        new WatchCommand.RowSeen(
            source(to), record, key, row.value(), job.headers(), layout, sure ? content : null));
  }

  /**
   * The remembered value, with the result's own in place of what the page has but the query could
   * not convert, such as "sold out" for a price. The old price would pass for the present one.
   */
  private static JsonNode value(RememberedRecord known, Result result) {
    List<String> paths =
        result.problems().stream()
            .filter(problem -> problem.reason() == Reason.EXTRACT_ERROR)
            .map(Problem::path)
            .toList();
    if (paths.isEmpty()) {
      return known.value();
    } else if (!result.value().isObject()) {
      return result.value();
    }
    List<String> fields =
        result
            .value()
            .propertyStream()
            .map(Map.Entry::getKey)
            .filter(name -> paths.stream().anyMatch(path -> isIn(path, name)))
            .toList();
    return withFields(known.value(), result, fields);
  }

  private static boolean isIn(String path, String field) {
    return path.equals(field) || path.startsWith(field + ".") || path.startsWith(field + "[");
  }

  /** The value, with these fields as the result has them. */
  private static JsonNode withFields(JsonNode value, Result result, List<String> fields) {
    if (fields.isEmpty()
        || !(value instanceof ObjectNode old)
        || !(result.value() instanceof ObjectNode now)) {
      return value;
    }
    ObjectNode fresh = Json.object().<ObjectNode>setAll(now).retain(fields);
    return Json.object().<ObjectNode>setAll(old).remove(fields).setAll(fresh);
  }

  private @Nullable OutgoingRecord row(Result result) {
    try {
      return round.context.limits().row(job, result.toJson());
    } catch (Fault unfit) {
      return null;
    }
  }

  private static boolean isBlank(ObjectNode keep, String name) {
    return !keep.has(name) || Drafts.isEmpty(keep.get(name));
  }

  private WatchCommand.RowSource source(RowTopic to) {
    WatchId watch = round.start.watch();
    return new WatchCommand.RowSource(
        to.name(),
        watch.digest(),
        JobKeys.digest(watch.name()),
        JobKeys.digest(watch.url()),
        round.state.rowEra,
        job.timestamp());
  }

  private void send(RowTopic to, WatchCommand command) {
    round.context.send(OutgoingRecord.toRowsOf(to.name(), command));
  }
}
