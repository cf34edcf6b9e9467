package dev.weir.stage.job.progress;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.weir.event.Reason;
import dev.weir.stage.store.StoredFormat;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How far a batch has come: the sum of its {@link BatchChange}s, and of what its retries have
 * closed. The jobs topic has a copy. The names of its fields are stored.
 */
public final class BatchRecord {
  public static final StoredFormat<BatchRecord> FORMAT = new StoredFormat<>(BatchRecord.class);

  /**
   * How long a failure can be retried, and how long a record outlives its batch's last change,
   * unless that is paused or still runs.
   */
  public static final Duration KEPT = Duration.ofDays(7);

  /** How many of the latest {@link #requests} are known. */
  public static final int REQUESTS = 100;

  public String batch = "";

  /** No output of the batch has an earlier timestamp. */
  public long startedAt;

  public long updatedAt;
  public long events;

  /** Events and retried pages that have not ended. */
  public long open;

  public long results;
  public long incomplete;
  public boolean truncated;

  /** Null until it has a result. */
  public @Nullable FillCounts fills;

  /** It has had a round of a watch, and so may have a schedule. */
  public boolean watched;

  public boolean paused;
  public boolean cancelled;
  public long cancelledEvents;

  /** The open failures. */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public Map<Reason, Long> failures = new TreeMap<>();

  /** Those of them that a retry can take up. */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public Map<Reason, Long> retryable = new TreeMap<>();

  public long closedFailures;

  /** Tasks that have not ended. */
  public long pages;

  /** Those of a few of the batch's queues. */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public Map<String, Long> queues = new TreeMap<>();

  /** How many further queues have tasks, and the name from which the next are moved in here. */
  public long otherQueues;

  public @Nullable String nextQueue;

  /** As {@link BatchChange#read}. */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public Map<Integer, Long> read = new TreeMap<>();

  /** The requests that may not be repeated, as digests of their idempotency keys and bodies. */
  public List<String> requests = new ArrayList<>();

  /** The offset after the last record of the crawl topic whose changes it has. */
  public long folded;

  /** Retries that have yet to send all their pages. */
  public long retrying;

  /** The input partition of a retry that the lag counts until the batch is finished. */
  public @Nullable Integer owed;

  /** When to look for failures that are too old to keep; 0 while none is kept. */
  public long dropAt;

  /** How many numbers have been given to the batch's stored entries. */
  public long serial;

  public static BatchRecord of(String batch) {
    BatchRecord record = new BatchRecord();
    record.batch = batch;
    return record;
  }

  /** Adds all of a change but its {@link BatchChange#queues}. */
  public void add(BatchChange change) {
    startedAt = startedAt == 0 ? change.from : Math.min(startedAt, change.from);
    updatedAt = Math.max(updatedAt, change.to);
    events += change.events;
    open += change.open;
    results += change.results;
    incomplete += change.incomplete;
    if (change.fills != null) {
      fills = Objects.requireNonNullElseGet(fills, FillCounts::new);
      fills.add(change.fills);
    }
    truncated |= change.truncated;
    cancelledEvents += change.cancelledEvents;
    change.failures.forEach((reason, more) -> BatchChange.add(failures, reason, more));
    change.queues.values().forEach(more -> pages += more);
    watched |= !change.rounds.isEmpty();
    read.putAll(change.read);
    retrying += change.retries.size();
    paused = Objects.requireNonNullElse(change.paused, paused);
    if (change.cancelled != null) {
      // A cancel that finds nothing to stop leaves a batch as it has ended.
      cancelled = change.cancelled && (cancelled || !isFinished());
    } else if (change.events > 0) {
      cancelled = false;
    }
    requests.addAll(change.requests);
    requests.subList(0, Math.max(0, requests.size() - REQUESTS)).clear();
  }

  public boolean isFinished() {
    return open <= 0 && retrying == 0;
  }

  /** False if nothing is known of the batch that would be worth a record. */
  public boolean exists() {
    return events > 0 || paused;
  }
}
