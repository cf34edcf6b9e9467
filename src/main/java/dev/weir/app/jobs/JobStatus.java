package dev.weir.app.jobs;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import dev.weir.kafka.client.BatchReader;
import dev.weir.stage.job.progress.BatchRecord;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How far the events with one id have come.
 *
 * @param pagesWaiting stored pages and step runs, and unread events; 0 only if all are answered
 * @param withProblems those of the results that have problems
 * @param truncated an event has stopped at its page limit
 * @param reasons the open failures
 * @param retryable those of them that a retry would take up
 * @param closedFailures those that a retry, or a watch's next round, has closed
 * @param fillRates by field, the share of the results that has a value in it
 * @param nextRound when the first of its schedules is due
 */
public record JobStatus(
    String id,
    State state,
    Instant startedAt,
    Instant updatedAt,
    long events,
    long pagesWaiting,
    long results,
    long withProblems,
    boolean truncated,
    long cancelledEvents,
    Map<Reason, Long> reasons,
    Map<Reason, Long> retryable,
    long closedFailures,
    Map<String, Double> fillRates,
    List<Wait> waitingFor,
    @Nullable Instant nextRound) {

  /** A job that is cancelled is still running until its last page has stopped. */
  public enum State {
    RUNNING,
    PAUSED,
    DONE,
    CANCELLED;

    public String json() {
      return name().toLowerCase(Locale.ROOT);
    }

    static State of(BatchRecord record) {
      if (record.paused) {
        return PAUSED;
      }
      return !record.isFinished() ? RUNNING : record.cancelled ? CANCELLED : DONE;
    }
  }

  /**
   * One thing that holds up some of a job's pages.
   *
   * @param why a word for programs
   * @param message a sentence for people
   */
  public record Wait(String why, @Nullable String host, long pages, String message) {}

  static JobStatus of(BatchReader.Found found, List<Wait> waits, @Nullable Instant nextRound) {
    BatchRecord record = found.record();
    return new JobStatus(
        record.batch,
        State.of(record),
        Instant.ofEpochMilli(record.startedAt),
        Instant.ofEpochMilli(record.updatedAt),
        record.events,
        record.isFinished() ? 0 : Math.max(1, record.pages + found.unread()),
        record.results,
        record.incomplete,
        record.truncated,
        record.cancelledEvents,
        record.failures,
        record.cancelled ? Map.of() : record.retryable,
        record.closedFailures,
        record.fills == null ? Map.of() : record.fills.rates(),
        waits,
        nextRound);
  }

  /** How many failures are open. */
  public long failures() {
    return sum(reasons, null);
  }

  /** How many failures a retry would take up. Null stands for every reason. */
  public long retryable(@Nullable Reason reason) {
    return sum(retryable, reason);
  }

  /** How many failures with this reason are open. Null stands for every reason. */
  public long failures(@Nullable Reason reason) {
    return sum(reasons, reason);
  }

  private static long sum(Map<Reason, Long> counts, @Nullable Reason only) {
    return only != null
        ? counts.getOrDefault(only, 0L)
        : counts.values().stream().mapToLong(Long::longValue).sum();
  }

  public ObjectNode toJson() {
    ObjectNode json =
        Json.object()
            .put("id", id)
            .put("state", state.json())
            .put("startedAt", startedAt.toString())
            .put("updatedAt", updatedAt.toString())
            .put("events", events)
            .put("pagesWaiting", pagesWaiting)
            .put("results", results)
            .put("withProblems", withProblems)
            .put("truncated", truncated)
            .put("cancelledEvents", cancelledEvents)
            .put("failures", failures());
    ObjectNode byReason = json.putObject("reasons");
    reasons.forEach((reason, count) -> byReason.put(reason.json(), count));
    json.put("retryable", retryable(null)).put("closedFailures", closedFailures);
    fillRates.forEach(json.putObject("fillRates")::put);
    if (nextRound != null) {
      json.put("nextRound", nextRound.toString());
    }
    ArrayNode waits = json.putArray("waitingFor");
    for (Wait wait : waitingFor) {
      ObjectNode one = waits.addObject().put("why", wait.why());
      if (wait.host() != null) {
        one.put("host", wait.host());
      }
      one.put("pages", wait.pages()).put("message", wait.message());
    }
    return json;
  }
}
