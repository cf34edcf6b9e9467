package dev.weir.stage.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.event.Reason;
import dev.weir.stage.job.BatchCommand;
import dev.weir.stage.job.Job;
import dev.weir.stage.job.Task;
import dev.weir.stage.job.outgoing.MissingFields;
import dev.weir.stage.job.outgoing.OutgoingRecord;
import dev.weir.stage.job.progress.BatchChange;
import dev.weir.stage.job.progress.Batching;
import dev.weir.stage.job.progress.FillCounts;
import dev.weir.stage.store.ListWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongSupplier;
import java.util.function.ObjIntConsumer;
import java.util.function.ToIntFunction;

/**
 * Sums up what the stages do to each batch during one transaction, from the very records that they
 * send. The sums must be {@link #take}n and sent within that transaction. For one thread.
 */
public final class BatchNews {
  /** The Kafka key of a record of news, by which a reader finds those among the reports. */
  public static final byte[] KEY = "/news".getBytes(UTF_8);

  private static final int RECORD_BYTES = 256 * 1024;

  /** A change with more entries than this is continued in another. */
  private static final int ENTRIES = 500;

  private final LongSupplier millis;
  private final List<BatchChange> changes = new ArrayList<>();
  private Map<String, BatchChange> latest = new HashMap<>();

  /** {@code millis} must give the timestamp of a record that has just been sent. */
  public BatchNews(LongSupplier millis) {
    this.millis = millis;
  }

  /** The batch's change, to add to. */
  public BatchChange of(String batch) {
    long now = millis.getAsLong();
    BatchChange change = latest.get(batch);
    if (change == null
        || change.queues.size()
                + change.rounds.size()
                + change.retries.size()
                + change.requests.size()
            > ENTRIES) {
      change = new BatchChange();
      change.batch = batch;
      change.from = now;
      changes.add(change);
      latest.put(batch, change);
    }
    change.from = Math.min(change.from, now);
    change.to = Math.max(change.to, now);
    return change;
  }

  public void sent(OutgoingRecord record) {
    OutgoingRecord.Share share = record.share();
    if (share == null) {
      return;
    }
    BatchChange change = of(share.batch());
    change.cancelledEvents += share.cancelled() || record.reason() == Reason.CANCELLED ? 1 : 0;
    switch (record.channel()) {
      case RESULTS -> {
        change.results++;
        change.incomplete += share.incomplete() ? 1 : 0;
        MissingFields gaps = record.gaps();
        if (gaps != null && isDetailed(change.batch)) {
          change.fills = Objects.requireNonNullElseGet(change.fills, FillCounts::new);
          change.fills.count(gaps.whole(), gaps.names(), gaps.fields());
        }
      }
      case FAILURES -> BatchChange.add(change.failures, Objects.requireNonNull(record.reason()), 1);
      case DONE -> change.truncated |= share.incomplete();
      default -> {
        if (isDetailed(change.batch)) {
          BatchChange.add(
              change.queues, new String(Objects.requireNonNull(record.key()), UTF_8), 1);
        }
      }
    }
  }

  /** The task has left its queue. */
  public void ended(Task task) {
    String batch = task.job().batch();
    if (batch != null && isDetailed(batch)) {
      BatchChange.add(of(batch).queues, task.queue(), -1);
    }
  }

  /** The job, or a retry of it, has its last answer. */
  public void answered(Job job) {
    String batch = job.batch();
    if (batch != null) {
      of(batch).open--;
    }
  }

  /** Nobody asks about a run's batch, so it is spared a count for each host and each field. */
  private static boolean isDetailed(String batch) {
    return !batch.equals(Batching.RUN);
  }

  public boolean isEmpty() {
    return changes.isEmpty();
  }

  /**
   * Hands over the values of records for the crawl topic, and starts afresh.
   *
   * @param partitionOf gives the partition of a {@link BatchCommand#key}
   */
  public void take(ToIntFunction<byte[]> partitionOf, ObjIntConsumer<byte[]> out) {
    Map<Integer, ListWriter<BatchChange>> open = new HashMap<>();
    for (BatchChange change : changes) {
      int partition = partitionOf.applyAsInt(BatchCommand.key(change.batch));
      ListWriter<BatchChange> news =
          open.computeIfAbsent(
              partition,
              p ->
                  new ListWriter<>(BatchCommand.News.NAME, Map.of(), "changes", BatchChange.class));
      news.add(change);
      if (news.size() > RECORD_BYTES) {
        open.remove(partition);
        out.accept(news.finish(), partition);
      }
    }
    open.forEach((partition, news) -> out.accept(news.finish(), partition));
    changes.clear();
    latest = new HashMap<>();
  }
}
