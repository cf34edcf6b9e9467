package dev.weir.stage.batch;

import dev.weir.stage.CrawlContext;
import dev.weir.stage.job.BatchCommand;
import dev.weir.stage.job.Cancel;
import dev.weir.stage.job.CancelMarks;
import dev.weir.stage.job.Job;
import dev.weir.stage.job.Task;
import dev.weir.stage.job.outgoing.OutgoingRecord;
import dev.weir.stage.job.progress.BatchChange;
import dev.weir.stage.job.progress.BatchRecord;
import dev.weir.stage.job.progress.Batching;
import dev.weir.stage.store.Table;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * The batches whose records one partition of the crawl stage keeps. It adds up the {@link
 * BatchNews} of all stages, and publishes each record in the transaction that changes it. For one
 * thread.
 */
public final class Batches {
  private static final long BETWEEN_EXPIRIES = Duration.ofMinutes(10).toMillis();
  private static final int EXPIRIES_AT_ONCE = 1000;

  private final CrawlContext context;
  private final Table table;
  private final CancelMarks cancels;
  private final OpenFailures failures;
  private long expireAt;
  private byte[] expireFrom = BatchKeys.RECORDS;

  /** Goes on from what the table holds. */
  public Batches(CrawlContext context, CancelMarks cancels) {
    this.context = context;
    this.cancels = cancels;
    table = context.table();
    failures = new OpenFailures(context);
    expireAt = context.now() + BETWEEN_EXPIRIES;
  }

  /** Takes the record at this offset of the crawl topic. */
  public void accept(BatchCommand command, long offset) {
    if (command instanceof BatchCommand.News news) {
      news.changes().forEach(change -> add(change, offset));
    } else if (command instanceof BatchCommand.Failed failed) {
      keep(failed, offset);
    } else if (command instanceof BatchCommand.Restore restore) {
      restore.entries().forEach(saved -> table.put(saved.key(), saved.value()));
    }
  }

  /** A cancel is final, so that it also wipes the requests that a retry would have needed. */
  public void cancel(Cancel cancel) {
    BatchRecord record = table.get(BatchKeys.record(cancel.id()), BatchRecord.FORMAT);
    if (record != null && failures.drop(record)) {
      store(record);
    }
  }

  private void add(BatchChange change, long offset) {
    BatchRecord record = read(change.batch);
    boolean existed = record.exists();
    record.add(change);
    record.folded = offset + 1;
    new BatchQueues(table, record).add(change.queues);
    change.rounds.forEach(watch -> failures.closeRoundsOf(record, watch));
    for (BatchChange.Retry retry : change.retries) {
      // One open retry is enough to keep the lag above zero.
      answerRetry(record);
      record.owed = retry.partition();
      if (record.retryable.isEmpty() || record.cancelled) {
        record.retrying--;
      } else {
        failures.retry(record, retry.reason());
      }
    }
    if (existed || record.exists()) {
      save(record);
    } else {
      answerRetry(record);
    }
  }

  /** The news of the same transaction follows, and publishes the record. */
  private void keep(BatchCommand.Failed failed, long offset) {
    Task task = failed.task();
    if (task != null && cancels.stops(task.job())) {
      failures.letGo(failed);
    } else {
      BatchRecord record = read(failed.batch());
      failures.add(record, failed);
      record.folded = offset + 1;
      store(record);
    }
  }

  /** The ids of the failures that an entry of the table keeps open. */
  public static List<String> failuresIn(byte[] key, byte[] value) {
    return BatchKeys.isFailure(key)
        ? OpenFailures.FAILED.read(value).failures().stream()
            .map(BatchCommand.OpenFailure::id)
            .toList()
        : List.of();
  }

  public boolean hasChores() {
    return failures.next() != null;
  }

  /** Does a few milliseconds of work, if there is any. */
  public void doChore() {
    String batch = failures.next();
    if (batch != null) {
      BatchRecord record = read(batch);
      failures.sweepSome(record);
      save(record);
    }
  }

  /** Deletes some of the records that have grown too old. Call it about once a second. */
  public void tidy() {
    long now = context.now();
    if (now < expireAt) {
      return;
    }
    long before = now - BatchRecord.KEPT.toMillis();
    if (failures.expire(before)) {
      return;
    }
    List<Map.Entry<byte[], byte[]>> some =
        table.batch(expireFrom, BatchKeys.RECORDS, EXPIRIES_AT_ONCE, Long.MAX_VALUE);
    for (Map.Entry<byte[], byte[]> entry : some) {
      expireFrom = Table.after(entry.getKey());
      BatchRecord record = BatchRecord.FORMAT.read(entry.getValue());
      if (record.batch.equals(Batching.RUN)) {
        continue;
      }
      if (record.updatedAt >= before || record.paused || !record.isFinished()) {
        if (failures.dropOld(record)) {
          store(record);
        }
      } else if (failures.drop(record)) {
        store(record); // It goes in the next pass.
      } else {
        table.delete(entry.getKey());
        context.send(OutgoingRecord.ofJobs(BatchCommand.key(record.batch), new byte[0]));
      }
    }
    if (some.size() < EXPIRIES_AT_ONCE) {
      expireFrom = BatchKeys.RECORDS;
      expireAt = now + BETWEEN_EXPIRIES;
    }
  }

  private BatchRecord read(String batch) {
    BatchRecord stored = table.get(BatchKeys.record(batch), BatchRecord.FORMAT);
    return stored == null ? BatchRecord.of(batch) : stored;
  }

  private void save(BatchRecord record) {
    if (record.isFinished()) {
      answerRetry(record);
    }
    context.send(OutgoingRecord.ofJobs(BatchCommand.key(record.batch), store(record)));
  }

  private byte[] store(BatchRecord record) {
    byte[] value = BatchRecord.FORMAT.write(record);
    table.put(BatchKeys.record(record.batch), value);
    return value;
  }

  private void answerRetry(BatchRecord record) {
    Integer partition = record.owed;
    if (partition != null) {
      record.owed = null;
      context.answered().accept(Job.ofControl(partition));
    }
  }
}
